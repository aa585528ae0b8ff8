//! What was first seen, regressed or was fixed, dated by the rows and never by the clock.

use super::SiteWriter;
use crate::catalog::{Date, FamilyId, IssueId, ReleaseId, TargetId, ToolchainId};
use crate::keyword::{Keyword, keywords};
use crate::paths;
use crate::verdict::{Evidence, FamilyVerdict, Status};
use crate::view::{IssueView, Link, Mention, SiteView};
use crate::wording::{cells, summary, titles};
use rayon::prelude::*;
use serde::Serialize;
use std::cmp::Reverse;

/// A feed is for what is new; the page has the rest.
const FEED_ENTRIES: usize = 200;

keywords! { Happened { Fixed = "fixed", Regressed = "regressed", FirstSeen = "first-seen" } }

impl Happened {
    fn words(self) -> &'static str {
        match self {
            Self::Fixed => "Fixed",
            Self::Regressed => "Regressed",
            Self::FirstSeen => "First seen",
        }
    }
}

pub struct Event {
    date: Option<Date>,
    happened: Happened,
    issue: IssueId,
    family: FamilyId,
    /// The release, where an issue can have this event more than once.
    release: Option<ReleaseId>,
    detail: String,
}

/// Newest first, the undated last.
pub fn events(site: &SiteView) -> Vec<Event> {
    let of_defect = |view: IssueView| {
        view.group
            .families
            .iter()
            .flat_map(|family| of_family(site, view, family))
            .collect::<Vec<_>>()
    };
    let mut events: Vec<Event> = site.defects().flat_map(of_defect).collect();
    events.sort_by_key(|event| {
        (
            Reverse(event.date),
            event.happened,
            event.issue,
            event.family,
            event.release,
        )
    });
    events
}

fn of_family(site: &SiteView, view: IssueView, family: &FamilyVerdict) -> Vec<Event> {
    let config = site.config;
    let earliest =
        |toolchains: &[ToolchainId], targets: &[TargetId], date: fn(&Evidence) -> Option<Date>| {
            let cells = config
                .cells_of(toolchains)
                .filter(|&cell| targets.contains(&cell.target));
            let evidence = cells.flat_map(|cell| {
                site.members(view)
                    .filter_map(move |m| m.verdict.program[cell].evidence.as_deref())
            });
            evidence.filter_map(date).min()
        };
    let event = |happened, date, release, detail| Event {
        date,
        happened,
        issue: view.id,
        family: family.family,
        release,
        detail,
    };
    let (failing, installs) = (
        Vec::from_iter(family.targets.iter().copied()),
        |release: ReleaseId| &config.releases[release].toolchains,
    );
    let mut events = Vec::new();
    if family.has_issue() {
        let date = earliest(config.toolchains_of(family.family), &failing, |evidence| {
            evidence.issue.first
        });
        events.push(event(
            Happened::FirstSeen,
            date,
            None,
            format!("with {}", config.families[family.family].name),
        ));
    }
    for ((release, good), targets) in family.regressions_by_release() {
        if events
            .last()
            .is_some_and(|last| last.release == Some(release))
        {
            continue;
        }
        let date = earliest(installs(release), &targets, |evidence| evidence.issue.first);
        let (label, good) = (
            &config.releases[release].label,
            &config.releases[good].version,
        );
        events.push(event(
            Happened::Regressed,
            date,
            Some(release),
            format!(
                "in {label}, correct in {good} on {}",
                cells::targets(config, targets)
            ),
        ));
    }
    if let Some(release) = family.release.filter(|_| family.status == Status::Fixed) {
        // A fix is known once the last of its targets has passed.
        let date = failing
            .iter()
            .filter_map(|&target| {
                earliest(installs(release), &[target], |evidence| evidence.pass.first)
            })
            .max();
        let caveat = summary::not_rerun(config, family)
            .map(|note| format!(", {note}"))
            .unwrap_or_default();
        events.push(event(
            Happened::Fixed,
            date,
            Some(release),
            format!("in {}{caveat}", config.releases[release].label),
        ));
    }
    events
}

#[derive(Serialize)]
pub struct ChangesPage<'a> {
    feeds: Vec<Link>,
    days: Vec<Day<'a>>,
}

#[derive(Serialize)]
struct Day<'a> {
    /// `None` for events whose rows have no date.
    date: Option<String>,
    lines: Vec<Line<'a>>,
}

#[derive(Serialize)]
struct Line<'a> {
    happened: Happened,
    words: &'static str,
    issue: Mention<'a>,
}

/// The family (or `None`, for all) and the path of each feed. Without a `base_url` there are none.
pub fn feed_paths(site: &SiteView) -> Vec<(Option<FamilyId>, String)> {
    let families = site
        .config
        .families
        .iter_enumerated()
        .map(|(id, family)| (Some(id), paths::family_feed(&family.id)));
    std::iter::once((None, paths::FEED.to_owned()))
        .chain(families)
        .filter(|_| site.config.site.base_url.is_some())
        .collect()
}

impl<'a> ChangesPage<'a> {
    pub fn new(site: &'a SiteView, events: &[Event]) -> Self {
        let mut days: Vec<Day> = Vec::new();
        for event in events {
            let day = event.date.map(Date::day);
            let line = Line {
                happened: event.happened,
                words: event.happened.words(),
                issue: site.mention(event.issue, event.detail.clone()),
            };
            match days.last_mut() {
                Some(last) if last.date == day => last.lines.push(line),
                _ => days.push(Day {
                    date: day,
                    lines: vec![line],
                }),
            }
        }
        let feed = |(family, path): (Option<FamilyId>, String)| Link {
            text: family
                .map_or("All compilers", |family| &site.config.families[family].name)
                .to_owned(),
            href: paths::href(&path),
        };
        Self {
            feeds: feed_paths(site).into_iter().map(feed).collect(),
            days,
        }
    }
}

#[derive(Serialize)]
pub struct Feed {
    title: String,
    author: String,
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

impl Feed {
    pub fn new(site: &SiteView, events: &[Event], family: Option<FamilyId>, path: &str) -> Self {
        let config = site.config;
        let entry = |event: &Event| {
            let view = site.issue(event.issue);
            let url = site.url(&paths::issue(&view.issue.page))?;
            let version = event
                .release
                .map(|release| format!("-{}", paths::href(&config.releases[release].version)))
                .unwrap_or_default();
            Some(FeedEntry {
                id: format!(
                    "{url}?event={}-{}{version}",
                    event.happened.as_str(),
                    config.families[event.family].id
                ),
                title: format!(
                    "{} {}: {}",
                    event.happened.words(),
                    event.detail,
                    view.title
                ),
                updated: event.date?.rfc3339(),
                summary: site.summary(event.issue).to_owned(),
                url,
            })
        };
        let chosen = events
            .iter()
            .filter(|event| family.is_none_or(|family| family == event.family));
        let entries: Vec<FeedEntry> = chosen.filter_map(entry).take(FEED_ENTRIES).collect();
        Self {
            title: format!(
                "{}: {}",
                config.site.title,
                family.map_or("changes", |family| &config.families[family].name)
            ),
            author: config.site.title.clone(),
            url: site.url(path).unwrap_or_default(),
            page: site.url(paths::CHANGES).unwrap_or_default(),
            // Atom demands a date even of an empty feed.
            updated: entries
                .first()
                .map_or("1970-01-01T00:00:00Z".to_owned(), |entry| {
                    entry.updated.clone()
                }),
            entries,
        }
    }
}

/// Writes `changes.html` and the feeds.
pub(super) fn write(out: &SiteWriter) {
    let events = events(out.site);
    let page = ChangesPage::new(out.site, &events);
    out.page(
        "changes.html",
        paths::CHANGES,
        paths::CHANGES,
        titles::changes(),
        &page,
    );
    feed_paths(out.site).par_iter().for_each(|(family, path)| {
        let feed = Feed::new(out.site, &events, *family, path);
        out.template("atom.xml", path, &tera::context! { feed });
    });
}
