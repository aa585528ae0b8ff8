//! What `templates/atom.xml` gets: the dated events of all families, or of one.

use crate::catalog::{Config, FamilyId};
use crate::keyword::Keyword;
use crate::paths;
use crate::verdict::history::Event;
use crate::view::SiteView;
use crate::wording::history;
use serde::Serialize;

/// A feed is for what is new; the page has the rest.
const MOST_ENTRIES: usize = 200;
/// Atom demands a date even of an empty feed.
const NEVER: &str = "1970-01-01T00:00:00Z";

/// Which events a feed has, and where it is.
pub(super) struct Channel<'a> {
    /// The family whose events it has; `None` for all families.
    family: Option<FamilyId>,
    /// That family's name.
    pub name: Option<&'a str>,
    pub path: String,
}

/// The feeds of a site: one for all families, and one for each. A feed's links must be absolute, so
/// without a `base_url` there are none.
pub(super) fn channels(config: &Config) -> Vec<Channel<'_>> {
    if config.site.base_url.is_none() {
        return Vec::new();
    }
    let mut channels = vec![Channel {
        family: None,
        name: None,
        path: paths::FEED.to_owned(),
    }];
    for (id, family) in config.families.iter_enumerated() {
        channels.push(Channel {
            family: Some(id),
            name: Some(&family.name),
            path: paths::family_feed(&family.id),
        });
    }
    channels
}

#[derive(Serialize)]
pub(super) struct Feed<'a> {
    title: String,
    /// Says why events are missing, if any are.
    subtitle: Option<String>,
    author: &'a str,
    url: String,
    page: String,
    updated: String,
    entries: Vec<FeedEntry>,
}

#[derive(Serialize)]
struct FeedEntry {
    id: String,
    title: String,
    url: String,
    updated: String,
    summary: String,
}

impl<'a> Feed<'a> {
    /// `events` are all of the site's, the newest first.
    pub fn new(site: &'a SiteView, events: &[Event], channel: &Channel) -> Self {
        let is_wanted = |event: &&Event| channel.family.is_none_or(|id| id == event.family);
        let events = events.iter().filter(is_wanted);
        let undated = events.clone().filter(|event| event.date.is_none()).count();
        let entries = events.filter_map(|event| FeedEntry::new(site, event));
        let entries: Vec<FeedEntry> = entries.take(MOST_ENTRIES).collect();
        let updated = entries.first().map_or(NEVER, |entry| &entry.updated);
        let site_title = &site.config.site.title;
        Self {
            title: format!("{site_title}: {}", channel.name.unwrap_or("changes")),
            subtitle: history::undated_events(undated),
            author: site_title,
            url: site.url(&channel.path).unwrap_or_default(),
            page: site.url(paths::CHANGES).unwrap_or_default(),
            updated: updated.to_owned(),
            entries,
        }
    }
}

impl FeedEntry {
    /// `None` for an event with no date.
    fn new(site: &SiteView, event: &Event) -> Option<Self> {
        let date = event.date?;
        let program = site.issue(event.program);
        let label = history::happened(event.happened);
        let detail = history::event_detail(site.history(), event);
        Some(Self {
            id: entry_id(site, event)?,
            title: format!(
                "{label} {detail}: {}",
                history::without_ticks(program.title)
            ),
            url: site.issue_url(program.issue)?,
            updated: date.rfc3339(),
            summary: history::without_ticks(site.summary(event.program)),
        })
    }
}

/// A feed reader shows an entry again when its id changes. So the id has the defect, and not the
/// program or the date, which later runs can change.
fn entry_id(site: &SiteView, event: &Event) -> Option<String> {
    let config = site.config;
    let url = site.issue_url(site.issue(event.defect).issue)?;
    let family = &config.families[event.family].id;
    let mut id = format!("{url}?event={}-{family}", event.happened.as_str());
    if let Some(release) = event.release {
        id += &format!("-{}", paths::href(&config.releases[release].version));
    }
    Some(id)
}
