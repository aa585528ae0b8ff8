//! Words for the parts of an issue, which its page and its reports share.

mod expectation;
mod placeholders;
mod settings;

pub use expectation::{correct_behaviour, literal_output};
pub use placeholders::{Placeholder, redactions_in, variable};
pub use settings::{conditions, control_settings};

use super::labels;
use crate::catalog::{CellId, Citation, Config, Issue, Ticket};
use crate::verdict::{Output, Status, Verdict};
use itertools::Itertools;
use std::borrow::Cow;

/// What a failing run showed: its output, or how it ended when it printed nothing.
pub fn observed_text(output: &Output) -> &str {
    match output.text().trim_end() {
        "" => output.stage_line(),
        text => text,
    }
}

/// The [`observed_text`], in about `bytes` at most. A longer output is cut around its cause, and
/// each cut is marked.
pub fn observed_within<'a>(config: &Config, output: &'a Output, bytes: usize) -> Cow<'a, str> {
    let text = observed_text(output);
    if text.len() <= bytes {
        return text.into();
    }
    output.excerpt_within(&config.log_reader, bytes)
}

/// `OpenMP C`, or only the language for a program that uses no programming model.
pub fn kind_of_program(issue: &Issue) -> String {
    let lang = labels::lang(issue.program.source.lang());
    match issue.program.stated_model {
        Some(model) => format!("{} {lang}", labels::model(model)),
        None => lang.to_owned(),
    }
}

/// `OpenMP 5.2 §5.8.3`
pub fn cited_section(citation: &Citation) -> String {
    match citation.section.as_str() {
        "" => citation.spec.clone(),
        section => format!("{} §{section}", citation.spec),
    }
}

/// `OpenMP 5.2 §5.8.3 p.154`
pub fn citation_label(citation: &Citation) -> String {
    match &citation.location {
        Some(location) => format!("{} {location}", cited_section(citation)),
        None => cited_section(citation),
    }
}

/// A short name for a ticket: its id, or else the end of its address. A number gets a `#`, so both
/// `…/issues/1234#top` and `…/show_bug.cgi?id=1234` give `#1234`.
pub fn ticket_label(ticket: &Ticket) -> String {
    if let Some(id) = &ticket.id {
        return id.clone();
    }
    let url = ticket.url.as_deref().unwrap_or_default();
    let page = url.split_once('#').map_or(url, |(page, _)| page);
    let page = page.trim_end_matches('/');
    let end = page.rsplit_once(['/', '=']).map_or(page, |(_, end)| end);
    if end.bytes().all(|byte| byte.is_ascii_digit()) {
        format!("#{end}")
    } else {
        end.to_owned()
    }
}

/// Its state and its date, as far as they are known: `open, 2026-10-01`.
pub fn ticket_note(ticket: &Ticket) -> String {
    let known = [ticket.state.as_deref(), ticket.date.as_deref()];
    known.into_iter().flatten().join(", ")
}

/// What must stand beside a ticket's `fix`: only runs make an issue fixed.
pub fn fix_caveat(ticket: &Ticket, verdict: &Verdict) -> Option<&'static str> {
    let family = verdict
        .families
        .iter()
        .find(|family| family.family == ticket.family);
    let is_confirmed = family.is_some_and(|family| family.status == Status::Fixed);
    (!is_confirmed).then_some("not yet confirmed in a release")
}

/// Whether free text, such as a ticket's `fix`, is an address that is safe to link to.
pub fn is_web_address(text: &str) -> bool {
    let has_scheme = text.starts_with("https://") || text.starts_with("http://");
    has_scheme && !text.contains(|c: char| c.is_whitespace() || matches!(c, '<' | '>'))
}

/// How run.sh is called for one cell.
pub fn script_call(config: &Config, cell: CellId) -> String {
    let (toolchain, target) = config.at(cell);
    format!("bash run.sh {} {}", toolchain.id, target.id)
}

/// How a vendor calls run.sh for a build that the catalog lacks: with this cell's recipe, and so
/// that the result is kept as a row.
pub fn newer_build_call(config: &Config, cell: CellId) -> String {
    script_call(config, cell) + " --release VERSION --row result.jsonl"
}
