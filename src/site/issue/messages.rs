//! The table of messages on an issue's page. Messages that differ only in numbers share a row.

use crate::markup::{self, CitedLine, Html};
use crate::prose;
use crate::verdict::State;
use crate::view::messages::Message;
use crate::view::{IssueDetails, SiteView};
use crate::wording::cells::{self, Places};
use crate::wording::labels;
use itertools::Itertools;
use serde::Serialize;
use std::collections::BTreeSet;
use std::ops::Range;

/// A row lists the values of this many of its messages.
const MOST_VARIANTS: usize = 12;
const LONGEST_VALUES: usize = 60;

/// The rows, and what they mean for the listing of the program.
#[derive(Default)]
pub struct MessageTable {
    pub rows: Vec<MessageRow>,
    /// The lines of the program that the messages link to.
    pub cited_lines: BTreeSet<usize>,
}

/// One message, standing for all that are alike.
#[derive(Serialize)]
pub struct MessageRow {
    state: State,
    words: &'static str,
    places: Vec<String>,
    ending: &'static str,
    message: Option<Html>,
    variants: Vec<Variant>,
    more_variants: usize,
}

/// The values that one of several alike messages has, and where.
#[derive(Serialize)]
struct Variant {
    values: String,
    places: String,
}

impl MessageTable {
    /// The issue's own messages come first. `places` names their cells.
    pub fn new(details: &IssueDetails, places: Places) -> Self {
        let issue = details.view.issue;
        let program: Vec<&str> = issue.program.source.text().lines().collect();
        let mut table = Self::default();
        for alike in &details.messages.alike {
            let Shown { message, cited } = Shown::choose(alike, &program);
            let differences = Differences::new(details.site, message, alike);
            let all_cells = alike.iter().flat_map(|each| &each.cells).copied();
            let html = markup::message(message.text, &cited, &differences.in_shown);
            table.rows.push(MessageRow {
                state: labels::state_of(message.output.shows),
                words: labels::shows(issue.outcome, message.output.shows),
                places: places.phrases(all_cells),
                ending: labels::ending(message.output.stage),
                message: (!message.text.is_empty()).then_some(html),
                variants: differences.variants,
                more_variants: alike.len().saturating_sub(MOST_VARIANTS),
            });
            table
                .cited_lines
                .extend(cited.iter().map(|line| line.number));
        }
        table
    }
}

/// The message that a row shows.
struct Shown<'m, 'a> {
    message: &'m Message<'a>,
    cited: Vec<CitedLine>,
}

impl<'m, 'a> Shown<'m, 'a> {
    /// The first of some alike messages that points at a line of the program as it is published, so
    /// that it can link there. If none does, it is the first of all.
    fn choose(alike: &'m [Message<'a>], program: &[&str]) -> Self {
        for message in alike.iter().take(MOST_VARIANTS) {
            let cited = markup::cited_lines(message.text, program);
            if !cited.is_empty() {
                return Self { message, cited };
            }
        }
        Self {
            message: &alike[0],
            cited: Vec::new(),
        }
    }
}

/// Where alike messages differ.
#[derive(Default)]
struct Differences {
    /// The parts of the shown message that others have another value for.
    in_shown: Vec<Range<usize>>,
    /// What each message has in those parts.
    variants: Vec<Variant>,
}

impl Differences {
    /// Compares the numbers of alike messages, position by position. In `rc=1 at 7` and
    /// `rc=1 at 9` only the second differs, so the variants are `7` and `9`.
    fn new(site: &SiteView, shown: &Message, alike: &[Message]) -> Self {
        let mut differences = Self::default();
        if alike.len() == 1 {
            return differences;
        }
        let values_by_message: Vec<Vec<&str>> = alike.iter().map(values_in).collect();
        let mut differing_positions = Vec::new();
        for (position, range) in markup::varying_parts(shown.text).enumerate() {
            let mut at_position = values_by_message.iter().map(|values| values.get(position));
            if !at_position.all_equal() {
                differing_positions.push(position);
                differences.in_shown.push(range);
            }
        }
        if differing_positions.is_empty() {
            return differences;
        }
        for (message, values) in alike.iter().zip(&values_by_message).take(MOST_VARIANTS) {
            let own = differing_positions
                .iter()
                .filter_map(|&position| values.get(position));
            differences.variants.push(Variant {
                values: prose::clip(&own.dedup().join(", "), LONGEST_VALUES),
                places: cells::describe(site.config, message.cells.iter().copied()),
            });
        }
        differences
    }
}

fn values_in<'m>(message: &'m Message) -> Vec<&'m str> {
    let parts = markup::varying_parts(message.text);
    parts.map(|part| &message.text[part]).collect()
}
