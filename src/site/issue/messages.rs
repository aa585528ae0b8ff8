//! The table of messages on an issue's page.

use crate::markup::{self, Html};
use crate::prose;
use crate::verdict::State;
use crate::view::messages::{Message, Messages};
use crate::view::{IssueView, SiteView};
use crate::wording::{cells, labels};
use serde::Serialize;
use std::collections::BTreeSet;
use std::ops::Range;

const MOST_VARIANTS: usize = 12;

/// The table of the page, and the lines of the program that it links to.
pub fn rows<'a>(
    messages: &Messages<'a>,
    site: &SiteView,
    view: IssueView,
) -> (Vec<MessageRow<'a>>, BTreeSet<usize>) {
    let program: Vec<&str> = prose::lines(view.issue.program.source.text()).collect();
    let mut marked = BTreeSet::new();
    let row = |alike: &Vec<Message<'a>>| {
        let citing = alike
            .iter()
            .map(|message| (message, markup::cited_lines(&message.text, &program)));
        let (shown, cited) = citing
            .take(MOST_VARIANTS)
            .find(|(_, cited)| !cited.is_empty())
            .unwrap_or((&alike[0], Vec::new()));
        marked.extend(cited.iter().map(|(_, line)| line));
        let (varying, variants) = variants(site, shown, alike);
        MessageRow {
            state: labels::state_of(shown.output.shows),
            words: labels::shows(view.issue.outcome, shown.output.shows),
            places: cells::phrases(
                site.config,
                alike.iter().flat_map(|message| &message.cells).copied(),
            ),
            ending: labels::ending(shown.output.stage),
            message: (!shown.text.is_empty())
                .then(|| markup::message(&shown.text, &cited, &varying)),
            more_variants: alike.len().saturating_sub(MOST_VARIANTS),
            variants,
        }
    };
    (messages.0.iter().map(row).collect(), marked)
}

#[derive(Serialize)]
pub struct MessageRow<'a> {
    state: State,
    words: &'a str,
    places: Vec<String>,
    ending: &'static str,
    message: Option<Html>,
    variants: Vec<Variant>,
    more_variants: usize,
}

/// The values that one of several alike messages has.
#[derive(Serialize)]
struct Variant {
    values: String,
    places: String,
}

/// The parts of `shown` that differ among the alike messages, and what each has there.
fn variants(
    site: &SiteView,
    shown: &Message,
    alike: &[Message],
) -> (Vec<Range<usize>>, Vec<Variant>) {
    if alike.len() == 1 {
        return Default::default();
    }
    let values: Vec<Vec<&str>> = alike
        .iter()
        .map(|m| {
            markup::varying_parts(&m.text)
                .map(|part| &m.text[part])
                .collect()
        })
        .collect();
    let differs = |at: &usize| {
        values
            .iter()
            .any(|other| other.get(*at) != values[0].get(*at))
    };
    let (positions, ranges): (Vec<usize>, Vec<_>) = markup::varying_parts(&shown.text)
        .enumerate()
        .filter(|(at, _)| differs(at))
        .unzip();
    let variant = |(message, values): (&Message, &Vec<&str>)| {
        let mut own: Vec<&str> = positions
            .iter()
            .filter_map(|&at| values.get(at).copied())
            .collect();
        own.dedup();
        Variant {
            values: prose::clip(&own.join(", "), 60),
            places: cells::describe(site.config, message.cells.iter().copied()),
        }
    };
    let variants = alike
        .iter()
        .zip(&values)
        .take(MOST_VARIANTS)
        .filter(|_| !positions.is_empty())
        .map(variant)
        .collect();
    (ranges, variants)
}
