//! `data/issues/<page>.json`

use super::entry::{IssueEntry, target_ids};
use crate::catalog::{CellId, Config, ControlId, Matrix, Stage, VariantId};
use crate::verdict::{Cell, Conclusion, Reason, State};
use crate::view::{IssueDetails, IssueView, SiteView, messages};
use crate::wording::issue::{citation_label, observed_text};
use crate::wording::labels;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::sync::OnceLock;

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
    expected: Option<&'a str>,
    observed: Option<&'a str>,
    citations: Vec<CitationJson<'a>>,
    citations_from: Option<&'a str>,
    witnesses: Vec<&'a str>,
    members: Vec<Member<'a>>,
    defect_page: &'a str,
    report_urls: IndexMap<&'static str, String>,
    reports: Vec<TicketJson<'a>>,
    messages: Vec<MessageJson<'a>>,
    commands: Vec<CommandJson<'a>>,
    controls: Vec<ControlJson<'a>>,
    not_rerun: IndexMap<&'a str, Vec<&'a str>>,
    cells: Vec<AnyCell<'a>>,
}

#[derive(Serialize)]
struct CitationJson<'a> {
    text: String,
    version: &'a str,
    section: &'a str,
    quote: Option<&'a str>,
}

#[derive(Serialize)]
struct Member<'a> {
    id: &'a str,
    page: &'a str,
}

#[derive(Serialize)]
struct TicketJson<'a> {
    family: &'a str,
    url: Option<&'a str>,
    id: Option<&'a str>,
    date: Option<&'a str>,
    state: Option<&'a str>,
}

#[derive(Serialize)]
struct MessageJson<'a> {
    state: State,
    outcome: Stage,
    message: &'a str,
    r#where: Vec<&'a str>,
}

#[derive(Serialize)]
struct CommandJson<'a> {
    tc: &'a str,
    target: &'a str,
    label: &'a str,
    role: &'static str,
    text: String,
}

#[derive(Serialize)]
struct ControlJson<'a> {
    id: &'a str,
    path: Option<&'a str>,
    what: &'a str,
    source: &'a str,
    results: Vec<ResultJson<'a>>,
    cells: Vec<AnyCell<'a>>,
}

#[derive(Serialize)]
struct ResultJson<'a> {
    label: &'a str,
    state: Conclusion,
}

#[derive(Serialize)]
struct CellJson<'a> {
    tc: &'a str,
    version: &'a str,
    target: &'a str,
    state: State,
    outcome: Option<Stage>,
    message: Option<Cow<'a, str>>,
    output: Option<&'a str>,
    envs: u32,
    reason: Reason,
    runs: u32,
    issue_runs: u32,
    stale: bool,
}

impl<'a> IssueJson<'a> {
    pub fn new(
        details: &'a IssueDetails<'a>,
        entry: &'a IssueEntry<'a>,
        empty: &'a Matrix<EmptyCell>,
    ) -> Self {
        let (site, view @ IssueView { issue, verdict, .. }) = (details.site, details.view);
        let (config, notes) = (site.config, &issue.notes);
        let (citations, cited_by) = site.citations(view);
        let unconfirmed = verdict
            .families
            .iter()
            .filter(|family| !family.not_rerun.is_empty());
        Self {
            entry,
            summary: notes.summary.as_deref(),
            workaround: notes.workaround.as_deref(),
            found_in: notes.found_in.as_deref(),
            withdrawn: notes.withdrawn.as_deref(),
            source: issue.program.source.text(),
            source_url: details.source_url(),
            expected: details.expected().map(|expected| expected.text),
            observed: details.messages.observed().map(observed_text),
            citations: citations.iter().map(citation).collect(),
            citations_from: cited_by.map(|owner| owner.issue.id.as_str()),
            witnesses: verdict
                .witnesses(config)
                .into_iter()
                .map(|release| config.releases[release].label.as_str())
                .collect(),
            members: site
                .members(view)
                .skip(1)
                .map(|member| Member {
                    id: &member.issue.id,
                    page: &member.issue.page,
                })
                .collect(),
            defect_page: &site.issue(issue.head).issue.page,
            report_urls: details.feedback_urls(),
            reports: issue
                .tickets
                .iter()
                .map(|each| ticket(config, each))
                .collect(),
            messages: details
                .messages
                .all()
                .map(|each| message(site, each))
                .collect(),
            commands: (details.commands.iter())
                .map(|(cell, recipe)| {
                    let (toolchain, target) = config.at(*cell);
                    let role = if verdict.program[*cell].has_issue() {
                        "fails"
                    } else {
                        "correct"
                    };
                    CommandJson {
                        tc: &toolchain.id,
                        target: &target.id,
                        label: site.cell_name(*cell),
                        role,
                        text: recipe.text(),
                    }
                })
                .collect(),
            controls: issue
                .controls
                .indices()
                .map(|index| control(site, view, index, empty))
                .collect(),
            not_rerun: unconfirmed
                .map(|f| {
                    (
                        config.families[f.family].id.as_str(),
                        target_ids(config, &f.not_rerun),
                    )
                })
                .collect(),
            cells: cells(site, &verdict.program, empty),
        }
    }
}

fn citation(citation: &crate::catalog::Citation) -> CitationJson<'_> {
    let label = citation_label(citation);
    CitationJson {
        text: label.strip_prefix("OpenMP ").unwrap_or(&label).to_owned(),
        version: &citation.spec,
        section: &citation.section,
        quote: citation.quote.as_deref(),
    }
}

fn ticket<'a>(config: &'a Config, ticket: &'a crate::catalog::Ticket) -> TicketJson<'a> {
    let [url, id, date, state] =
        [&ticket.url, &ticket.id, &ticket.date, &ticket.state].map(Option::as_deref);
    TicketJson {
        family: &config.families[ticket.family].id,
        url,
        id,
        date,
        state,
    }
}

fn message<'a>(site: &'a SiteView, message: &'a messages::Message) -> MessageJson<'a> {
    MessageJson {
        state: labels::state_of(message.output.shows),
        outcome: message.output.stage,
        message: &message.text,
        r#where: message
            .cells
            .iter()
            .map(|&cell| site.cell_name(cell))
            .collect(),
    }
}

fn control<'a>(
    site: &'a SiteView,
    IssueView { issue, verdict, .. }: IssueView<'a>,
    index: ControlId,
    empty: &'a Matrix<EmptyCell>,
) -> ControlJson<'a> {
    let (config, variant, matrix) = (
        site.config,
        &issue.controls[index],
        &verdict.controls[index],
    );
    let result = |release: &'a crate::catalog::Release| {
        let ran = matrix
            .rows(&release.toolchains)
            .filter(|cell| cell.runs() > 0);
        Some(ResultJson {
            label: &release.label,
            state: ran.map(Cell::conclusion).min()?,
        })
    };
    ControlJson {
        id: &variant.name,
        path: variant
            .own_source
            .as_ref()
            .map(|source| source.path.as_str()),
        what: &variant.change,
        source: issue.variant(VariantId::Control(index)).source.text(),
        results: config.releases.iter().filter_map(result).collect(),
        cells: cells(site, matrix, empty),
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum AnyCell<'a> {
    Own(CellJson<'a>),
    Shared(&'a Option<Box<RawValue>>),
}

/// The JSON of one cell without rows, as not run and as not applicable. Most cells are one of the two.
pub type EmptyCell = [OnceLock<Option<Box<RawValue>>>; 2];

fn cells<'a>(
    site: &'a SiteView,
    matrix: &'a Matrix<Cell>,
    empty: &'a Matrix<EmptyCell>,
) -> Vec<AnyCell<'a>> {
    let any = |(index, cell): (CellId, &'a Cell)| {
        let shared = &empty[index][usize::from(cell.state == State::NotApplicable)];
        match cell.evidence {
            Some(_) => AnyCell::Own(describe(site.config, index, cell)),
            None => AnyCell::Shared(shared.get_or_init(|| {
                serde_json::value::to_raw_value(&describe(site.config, index, cell)).ok()
            })),
        }
    };
    matrix.iter().map(any).collect()
}

fn describe<'a>(config: &'a Config, index: CellId, cell: &'a Cell) -> CellJson<'a> {
    let ((toolchain, target), run) = (config.at(index), cell.outputs().first());
    CellJson {
        tc: &toolchain.id,
        version: config.label(toolchain),
        target: &target.id,
        state: cell.state,
        outcome: run.map(|run| run.stage),
        message: run
            .filter(|run| run.is_failure())
            .map(|run| messages::message(run.text())),
        output: run.map(|run| run.text()),
        envs: cell
            .evidence
            .as_ref()
            .map_or(0, |evidence| evidence.runs.envs.count_ones()),
        reason: cell.reason,
        runs: cell.runs(),
        issue_runs: cell.issue_runs(),
        stale: cell.is_stale(),
    }
}
