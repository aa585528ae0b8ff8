//! The page of one issue: what `issue.html` and the templates that it includes get as `page`.

use super::commands::Commands;
use super::controls::Control;
use super::head::Head;
use super::matrix::{IssueMatrix, WaysBack};
use super::messages::{MessageRow, MessageTable};
use super::outputs::Outputs;
use super::reproduce::Reproduce;
use crate::catalog::{Citation, Ticket};
use crate::markup::{self, Html, Markdown};
use crate::paths;
use crate::verdict::Staleness;
use crate::view::{FeedbackUrls, IssueDetails, IssueView, Mention};
use crate::wording::cells::Places;
use crate::wording::issue::{self as words, Placeholder};
use crate::wording::summary::{self, Summary, badges};
use serde::Serialize;

/// The anchors of the templates, which headings in the notes must not take.
const SECTIONS: [&str; 12] = [
    "main",
    "variants",
    "messages",
    "reproduce",
    "program",
    "newer-build",
    "expected",
    "specification",
    "evidence",
    "notes",
    "report",
    "reproducers",
];

/// The sections, in the order of the page.
#[derive(Serialize)]
pub struct IssuePage<'a> {
    id: &'a str,
    head: Head<'a>,
    /// The summary as one paragraph.
    story: &'a str,
    summary: &'a Summary,
    staleness: Staleness,
    /// Some cell is second-hand.
    has_reported: bool,
    workaround: Option<Html>,
    tickets: Vec<TicketLine<'a>>,
    matrix: IssueMatrix<'a>,
    messages: Vec<MessageRow>,
    /// The placeholders that stand for private text in its outputs and its files.
    redactions: Vec<Placeholder>,
    reproduce: Reproduce<'a>,
    #[serde(flatten)]
    outputs: Outputs<'a>,
    citations: Vec<Quote<'a>>,
    citations_from: Option<Mention<'a>>,
    controls: Vec<Control<'a>>,
    witnesses: Vec<String>,
    notes: Option<Html>,
    found_in: Option<Html>,
    members: Vec<Mention<'a>>,
    /// The further members, which only the head's page lists.
    more_members: usize,
    feedback: FeedbackUrls,
    json: String,
}

impl<'a> IssuePage<'a> {
    /// `commands` are those of this issue.
    pub fn new(details: &IssueDetails<'a>, commands: &Commands, ways_back: &WaysBack) -> Self {
        let site = details.site;
        let config = site.config;
        let IssueView {
            id, issue, verdict, ..
        } = details.view;
        let notes = &issue.notes;
        let staleness = Staleness::of(verdict.program.values());
        let places = Places::new(config, &verdict.program).unless_all_stale(staleness);
        let messages = MessageTable::new(details, places);
        let citations = site.citations(details.view);
        let members = OtherMembers::new(details);
        let tickets = details.tickets().into_iter();
        let in_notes = Markdown {
            under_heading: 2,
            link_base: "",
            taken_ids: &SECTIONS,
        };
        Self {
            id: &issue.id,
            head: Head::new(details),
            story: site.summary(id),
            summary: site.summary_by_family(id),
            staleness,
            has_reported: verdict.all_cells().any(|cell| cell.is_reported()),
            workaround: notes.workaround.as_deref().map(markup::inline),
            tickets: tickets
                .map(|ticket| TicketLine::new(details, ticket))
                .collect(),
            matrix: IssueMatrix::new(details, places, commands, ways_back),
            reproduce: Reproduce::new(details, commands, &messages.cited_lines),
            messages: messages.rows,
            redactions: redactions(details.view),
            outputs: Outputs::new(details),
            citations: citations.list.iter().map(Quote::new).collect(),
            citations_from: citations
                .borrowed_from
                .map(|owner| site.mention(owner.id, owner.issue.id.clone())),
            controls: issue
                .controls
                .indices()
                .map(|id| Control::new(details, id))
                .collect(),
            witnesses: summary::witnesses(config, verdict, places),
            notes: (!notes.body.is_empty()).then(|| markup::markdown(&notes.body, in_notes)),
            found_in: notes.found_in.as_deref().map(markup::inline),
            members: members.listed,
            more_members: members.left_out,
            feedback: details.feedback_urls(),
            json: paths::href(&paths::issue_json(&issue.page)),
        }
    }
}

/// The placeholders that redaction left in an issue's notes, its sources and its program's outputs.
fn redactions(view: IssueView) -> Vec<Placeholder> {
    let mut texts = vec![view.issue.notes.body.as_str()];
    texts.extend(view.issue.sources().map(|source| source.text()));
    for cell in view.verdict.program.values() {
        texts.extend(cell.outputs().iter().map(|output| output.text()));
    }
    words::redactions_in(texts)
}

/// The members of an issue's group, but for itself and the head, which is named at the top.
struct OtherMembers<'a> {
    listed: Vec<Mention<'a>>,
    left_out: usize,
}

impl<'a> OtherMembers<'a> {
    fn new(details: &IssueDetails<'a>) -> Self {
        let site = details.site;
        let own = details.view.id;
        let head = site.issue(details.view.issue.head);
        let others = site
            .members(head)
            .filter(|member| member.id != head.id && member.id != own);
        let mut listed = Vec::new();
        for member in others.take(details.most_of_group()) {
            let status = badges::status(site.config, member.issue, member.verdict);
            listed.push(site.mention(member.id, format!("{}: {}", member.issue.id, status.words)));
        }
        let itself_and_head = if details.view.is_head() { 1 } else { 2 };
        Self {
            left_out: head.group.issues.len() - itself_and_head - listed.len(),
            listed,
        }
    }
}

#[derive(Serialize)]
struct TicketLine<'a> {
    tracker: &'a str,
    label: String,
    url: Option<&'a str>,
    note: String,
    fix: Option<&'a str>,
    fix_is_url: bool,
    fix_caveat: Option<&'static str>,
}

impl<'a> TicketLine<'a> {
    fn new(details: &IssueDetails<'a>, ticket: &'a Ticket) -> Self {
        let family = &details.site.config.families[ticket.family];
        Self {
            tracker: family
                .tracker
                .as_ref()
                .map_or(&family.name, |tracker| &tracker.name),
            label: words::ticket_label(ticket),
            url: ticket.url.as_deref(),
            note: words::ticket_note(ticket),
            fix: ticket.fix.as_deref(),
            fix_is_url: ticket.fix.as_deref().is_some_and(words::is_web_address),
            fix_caveat: words::fix_caveat(ticket, details.view.verdict),
        }
    }
}

#[derive(Serialize)]
struct Quote<'a> {
    label: String,
    url: Option<&'a str>,
    quote: Option<&'a str>,
    note: Option<Html>,
}

impl<'a> Quote<'a> {
    fn new(citation: &'a Citation) -> Self {
        Self {
            label: words::citation_label(citation),
            url: citation.url.as_deref(),
            quote: citation.quote.as_deref(),
            note: citation.note.as_deref().map(markup::inline),
        }
    }
}
