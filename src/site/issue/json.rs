//! `data/issues/<page>.json`: an issue's entry with its evidence.
//!
//! The names of the fields are the keys that `docs/site.md` documents.

use super::entry::{IssueEntry, target_ids};
use super::json_cells::{CellJson, CellWriter};
use crate::catalog::{Citation, Config, ControlId, Stage, Ticket, VariantId};
use crate::verdict::{Cell, Conclusion, State, Verdict};
use crate::view::messages::Message;
use crate::view::{Download, FeedbackUrls, IssueDetails, IssueView, SiteView};
use crate::wording::issue::{citation_label, observed_text};
use crate::wording::labels;
use indexmap::IndexMap;
use serde::Serialize;

/// The whole file.
#[derive(Serialize)]
pub struct IssueJson<'a> {
    #[serde(flatten)]
    entry: &'a IssueEntry<'a>,
    summary: Option<&'a str>,
    workaround: Option<&'a str>,
    found_in: Option<&'a str>,
    withdrawn: Option<&'a str>,
    source: &'a str,
    source_url: Option<String>,
    files: Vec<FileJson<'a>>,
    compile_only: bool,
    args: &'a [String],
    expected: Option<&'a str>,
    observed: Option<&'a str>,
    citations: Vec<CitationJson<'a>>,
    citations_from: Option<&'a str>,
    witnesses: Vec<&'a str>,
    members: Vec<MemberJson<'a>>,
    defect_page: &'a str,
    report_urls: FeedbackUrls,
    reports: Vec<TicketJson<'a>>,
    messages: Vec<MessageJson<'a>>,
    commands: Vec<CommandJson<'a>>,
    controls: Vec<ControlJson<'a>>,
    not_rerun: IndexMap<&'a str, Vec<&'a str>>,
    cells: Vec<CellJson<'a>>,
}

impl<'a> IssueJson<'a> {
    /// `entry` is that of the same issue.
    pub fn new(
        details: &'a IssueDetails<'a>,
        entry: &'a IssueEntry<'a>,
        cell_writer: &'a CellWriter,
    ) -> Self {
        let site = details.site;
        let config = site.config;
        let IssueView { issue, verdict, .. } = details.view;
        let citations = site.citations(details.view);
        let witnesses = verdict.witnesses(config).into_iter();
        let witnesses = witnesses.map(|release| config.releases[release].label.as_str());
        let members = site.members(details.view).skip(1).map(MemberJson::new);
        let tickets = issue
            .tickets
            .iter()
            .map(|ticket| TicketJson::new(config, ticket));
        let messages = details
            .messages
            .all()
            .map(|message| MessageJson::new(site, message));
        let controls = issue.controls.indices();
        let controls = controls.map(|id| ControlJson::new(details, id, cell_writer));
        Self {
            entry,
            summary: issue.notes.summary.as_deref(),
            workaround: issue.notes.workaround.as_deref(),
            found_in: issue.notes.found_in.as_deref(),
            withdrawn: issue.notes.withdrawn.as_deref(),
            source: issue.program.source.text(),
            source_url: details.source_url(),
            files: details
                .downloads
                .program
                .iter()
                .map(FileJson::new)
                .collect(),
            compile_only: issue.is_compile_only(),
            args: &issue.program.rules.args,
            expected: details.expected().map(|expected| expected.text),
            observed: details.observed().map(|run| observed_text(run.output)),
            citations: citations.list.iter().map(CitationJson::new).collect(),
            citations_from: citations.borrowed_from.map(|owner| owner.issue.id.as_str()),
            witnesses: witnesses.collect(),
            members: members.collect(),
            defect_page: &site.issue(issue.head).issue.page,
            report_urls: details.feedback_urls(),
            reports: tickets.collect(),
            messages: messages.collect(),
            commands: commands(details),
            controls: controls.collect(),
            not_rerun: not_rerun(config, verdict),
            cells: cell_writer.cells(&verdict.program),
        }
    }
}

/// For each family whose fix is not confirmed everywhere, the targets that lack it.
fn not_rerun<'a>(config: &'a Config, verdict: &Verdict) -> IndexMap<&'a str, Vec<&'a str>> {
    let mut by_family = IndexMap::new();
    for family in &verdict.families {
        if !family.not_rerun.is_empty() {
            let id = config.families[family.family].id.as_str();
            by_family.insert(id, target_ids(config, &family.not_rerun));
        }
    }
    by_family
}

#[derive(Serialize)]
struct FileJson<'a> {
    name: &'a str,
    path: &'a str,
}

impl<'a> FileJson<'a> {
    fn new(file: &'a Download) -> Self {
        Self {
            name: &file.name,
            path: &file.path,
        }
    }
}

#[derive(Serialize)]
struct CitationJson<'a> {
    text: String,
    version: &'a str,
    section: &'a str,
    quote: Option<&'a str>,
}

impl<'a> CitationJson<'a> {
    fn new(citation: &'a Citation) -> Self {
        let label = citation_label(citation);
        Self {
            text: label.strip_prefix("OpenMP ").unwrap_or(&label).to_owned(),
            version: &citation.spec,
            section: &citation.section,
            quote: citation.quote.as_deref(),
        }
    }
}

#[derive(Serialize)]
struct MemberJson<'a> {
    id: &'a str,
    page: &'a str,
}

impl<'a> MemberJson<'a> {
    fn new(member: IssueView<'a>) -> Self {
        Self {
            id: &member.issue.id,
            page: &member.issue.page,
        }
    }
}

#[derive(Serialize)]
struct TicketJson<'a> {
    family: &'a str,
    url: Option<&'a str>,
    id: Option<&'a str>,
    date: Option<&'a str>,
    state: Option<&'a str>,
    fix: Option<&'a str>,
}

impl<'a> TicketJson<'a> {
    fn new(config: &'a Config, ticket: &'a Ticket) -> Self {
        Self {
            family: &config.families[ticket.family].id,
            url: ticket.url.as_deref(),
            id: ticket.id.as_deref(),
            date: ticket.date.as_deref(),
            state: ticket.state.as_deref(),
            fix: ticket.fix.as_deref(),
        }
    }
}

#[derive(Serialize)]
struct MessageJson<'a> {
    state: State,
    outcome: Stage,
    message: &'a str,
    r#where: Vec<&'a str>,
}

impl<'a> MessageJson<'a> {
    fn new(site: &'a SiteView, message: &'a Message) -> Self {
        let cells = message.cells.iter().map(|&cell| site.cell_name(cell));
        Self {
            state: labels::state_of(message.output.shows),
            outcome: message.output.stage,
            message: message.text,
            r#where: cells.collect(),
        }
    }
}

#[derive(Serialize)]
struct CommandJson<'a> {
    tc: &'a str,
    target: &'a str,
    label: &'a str,
    role: &'static str,
    text: String,
}

fn commands<'a>(details: &IssueDetails<'a>) -> Vec<CommandJson<'a>> {
    let mut commands = Vec::new();
    for shown in &details.commands {
        let (toolchain, target) = details.site.config.at(shown.cell);
        commands.push(CommandJson {
            tc: &toolchain.id,
            target: &target.id,
            label: details.site.cell_name(shown.cell),
            role: if shown.fails { "fails" } else { "correct" },
            text: shown.recipe.text(),
        });
    }
    commands
}

#[derive(Serialize)]
struct ControlJson<'a> {
    id: &'a str,
    path: Option<&'a str>,
    what: &'a str,
    source: &'a str,
    results: Vec<ResultJson<'a>>,
    cells: Vec<CellJson<'a>>,
}

/// A release's worst conclusion on any target where it ran the control.
#[derive(Serialize)]
struct ResultJson<'a> {
    label: &'a str,
    state: Conclusion,
}

impl<'a> ControlJson<'a> {
    fn new(details: &IssueDetails<'a>, id: ControlId, cell_writer: &'a CellWriter) -> Self {
        let IssueView { issue, verdict, .. } = details.view;
        let control = &issue.controls[id];
        let matrix = &verdict.controls[id];
        let mut results = Vec::new();
        for release in &details.site.config.releases {
            let ran = matrix
                .rows(&release.toolchains)
                .filter(|cell| cell.runs() > 0);
            // The worst conclusion is the least.
            if let Some(state) = ran.map(Cell::conclusion).min() {
                let label = &release.label;
                results.push(ResultJson { label, state });
            }
        }
        Self {
            id: &control.name,
            path: control.own_source.as_ref().map(|own| own.path.as_str()),
            what: &control.change,
            source: issue.variant(VariantId::Control(id)).source.text(),
            results,
            cells: cell_writer.cells(matrix),
        }
    }
}
