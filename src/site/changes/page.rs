//! What `templates/changes.html` gets: every event, day by day.

use super::feed::Channel;
use crate::catalog::Date;
use crate::paths;
use crate::verdict::history::{Event, Happened};
use crate::view::{Link, Mention, SiteView};
use crate::wording::history;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct ChangesPage<'a> {
    feeds: Vec<Link>,
    /// The newest first.
    days: Vec<Day<'a>>,
}

#[derive(Serialize)]
struct Day<'a> {
    /// `None` for the events that have no date.
    date: Option<String>,
    lines: Vec<Line<'a>>,
}

#[derive(Serialize)]
struct Line<'a> {
    happened: Happened,
    words: &'static str,
    issue: Mention<'a>,
}

impl<'a> ChangesPage<'a> {
    pub fn new(site: &'a SiteView, events: &[Event], channels: &[Channel]) -> Self {
        let mut days: Vec<Day> = Vec::new();
        for event in events {
            let date = event.date.map(Date::day);
            let line = Line::new(site, event);
            match days.last_mut() {
                Some(day) if day.date == date => day.lines.push(line),
                _ => days.push(Day {
                    date,
                    lines: vec![line],
                }),
            }
        }
        let feeds = channels.iter().map(|channel| Link {
            text: channel.name.unwrap_or("All compilers").to_owned(),
            href: paths::href(&channel.path),
        });
        Self {
            feeds: feeds.collect(),
            days,
        }
    }
}

impl<'a> Line<'a> {
    fn new(site: &'a SiteView, event: &Event) -> Self {
        let note = history::event_detail(site.history(), event);
        Self {
            happened: event.happened,
            words: history::happened(event.happened),
            issue: site.mention_for(event.defect, event.program, note),
        }
    }
}
