//! "Expected and observed" on an issue's page.

use crate::markup::{self, Html};
use crate::view::IssueDetails;
use crate::wording::issue::{correct_behaviour, observed_within};
use crate::wording::labels::{self, Kind};
use serde::Serialize;

/// The bytes of output beside "Expected". The cell's panel has the rest.
const LONGEST_OBSERVED: usize = 4000;

/// What a correct run does, and what a failing one does. Its fields are fields of `page`.
#[derive(Default, Serialize)]
pub struct Outputs<'a> {
    expected: Option<&'a str>,
    /// The cell that printed `expected`, when the issue does not state it.
    expected_from: Option<&'a str>,
    /// What a correct run does, when `expected` has no text.
    expected_words: Option<Html>,
    /// `None` when no run shows the issue.
    observed: Option<Html>,
    observed_words: &'static str,
    /// Where the `observed` text was reported, when it is second-hand.
    observed_source: Option<&'a str>,
}

impl<'a> Outputs<'a> {
    /// It always has either `expected` or `expected_words`.
    pub fn new(details: &IssueDetails<'a>) -> Self {
        let site = details.site;
        let issue = details.view.issue;
        let mut outputs = Self::default();
        if let Some(expected) = details.expected() {
            outputs.expected = Some(expected.text);
            outputs.expected_from = expected.printed_by.map(|cell| site.cell_name(cell));
        } else {
            outputs.expected_words = Some(markup::inline(&correct_behaviour(issue)));
        }
        if let Some(run) = details.observed() {
            let text = observed_within(site.config, run.output, LONGEST_OBSERVED);
            outputs.observed = Some(markup::printed(&text));
            outputs.observed_source = run.output.source.as_deref();
            outputs.observed_words = match labels::kind(issue.outcome) {
                Kind::Unsupported => "is not supported",
                Kind::Incorrect => "behaves incorrectly",
            };
        }
        outputs
    }
}
