//! What one issue's runs printed, for a search by words and for a pasted log.

use super::cause::KnownCause;
use crate::logs::{Cause, Log, Role};
use crate::verdict::Shows;
use crate::view::IssueDetails;
use crate::wording::issue::ticket_label;
use crate::{markup, prose};
use rustc_hash::FxHashSet;

/// A search by words looks at this many lines of each output, besides those of its cause.
const FIRST_LINES: usize = 8;
const LONGEST_LINE: usize = 400;
/// The different outputs of one issue that are searched. Its own come first.
const MOST_OUTPUTS: usize = 24;

/// What one issue can be found by, beyond what its `issue.md` says.
pub struct Searchable {
    /// From the runs that show the issue.
    pub(super) own: Printed,
    /// From the runs that fail another way.
    pub(super) other: Printed,
    text: String,
}

/// What some failing runs printed.
#[derive(Default)]
pub(super) struct Printed {
    pub lines: Vec<String>,
    pub causes: Vec<KnownCause>,
}

impl Searchable {
    pub fn new(details: &IssueDetails) -> Self {
        let reader = &details.site.config.log_reader;
        let program = &details.view.issue.program;
        let mut own = Printed::default();
        let mut other = Printed::default();
        let mut seen = FxHashSet::default();
        for alike in details.messages.alike.iter().take(MOST_OUTPUTS) {
            let output = alike[0].output;
            let log = output.log(reader);
            let cause = log.cause();
            let printed = if output.shows == Shows::Issue {
                &mut own
            } else {
                &mut other
            };
            printed
                .causes
                .extend(KnownCause::of(&log, cause.as_ref(), output.stage, program));
            for line in worded_lines(&log, cause) {
                if seen.insert(markup::without_numbers(line)) {
                    printed.lines.push(prose::clip(line, LONGEST_LINE));
                }
            }
        }
        Self {
            text: plain_text(details, &own.lines),
            own,
            other,
        }
    }

    /// The `search` field of the issue's JSON.
    pub fn text(&self) -> String {
        self.text.clone()
    }
}

/// The lines of a log that a reader may remember words of: those of its cause, and its first few.
///
/// Quoted source is left out, because the reader's program is another one. So is a `check=` line,
/// which every wrong answer has.
fn worded_lines<'a>(log: &Log<'a>, cause: Option<Cause>) -> Vec<&'a str> {
    let is_worded = |&line: &usize| {
        !matches!(log.role(line), Some(Role::Source | Role::Trailer))
            && log.line(line).contains(char::is_alphabetic)
            && !log.line(line).contains("check=")
    };
    let mut lines = cause.map(|cause| cause.lines).unwrap_or_default();
    lines.extend(log.numbers().filter(is_worded).take(FIRST_LINES));
    lines
        .into_iter()
        .map(|line| log.line(line).trim())
        .collect()
}

/// All the words of an issue, in lower case.
fn plain_text(details: &IssueDetails, lines: &[String]) -> String {
    let issue = details.view.issue;
    let labels: Vec<String> = issue.tickets.iter().map(ticket_label).collect();
    let mut parts = vec![details.view.title, &issue.id];
    parts.extend(
        issue
            .constructs
            .iter()
            .map(|construct| construct.name.as_str()),
    );
    parts.extend(issue.aliases.iter().map(String::as_str));
    parts.extend(
        issue
            .tickets
            .iter()
            .filter_map(|ticket| ticket.url.as_deref()),
    );
    parts.extend(labels.iter().map(String::as_str));
    parts.extend(issue.notes.summary.as_deref());
    parts.extend(lines.iter().map(String::as_str));
    parts.join(" ").to_lowercase()
}
