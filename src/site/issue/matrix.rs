//! The matrix of an issue page, and the evidence behind each cell that has rows.

use super::commands::Commands;
use crate::catalog::{Matrix, Outcome};
use crate::keyword::Keyword;
use crate::markup::matrix::{Panel, Printed, Square};
use crate::markup::{self, Html};
use crate::verdict::history::Caveats;
use crate::verdict::{Cell, Output, State};
use crate::view::{IssueDetails, SiteView};
use crate::wording::cells::{Places, besides_intermittent, caveat_words};
use crate::wording::{labels, runs};
use itertools::Itertools;
use serde::Serialize;
use std::borrow::Cow;

/// The anchors that lead from a panel back to its cell. They are the same on every page.
pub struct WaysBack {
    /// `None` for a cell that is not drawn, since another build of its release has that column.
    anchors: Matrix<Option<String>>,
}

impl WaysBack {
    /// Numbers the drawn cells `C0`, `C1` and so on. A heading's anchor is in lower case, so none
    /// can clash with these.
    pub fn new(site: &SiteView) -> Self {
        let mut anchors = Matrix::from_fn(site.config, |_| None);
        for (number, &cell) in site.lines.iter().flat_map(|line| &line.cells).enumerate() {
            anchors[cell] = Some(format!("C{number}"));
        }
        Self { anchors }
    }
}

/// What `issue-matrix.html` gets.
#[derive(Serialize)]
pub struct IssueMatrix<'a> {
    rows: Vec<IssueRow<'a>>,
    panels: Html,
    /// The anchors of the cells that are not drawn and have no panel.
    inapplicable: Vec<&'a str>,
}

#[derive(Serialize)]
struct IssueRow<'a> {
    label: &'a str,
    href: &'a str,
    cells: Html,
}

impl<'a> IssueMatrix<'a> {
    /// `places` decides which caveats a cell is marked with.
    pub fn new(
        details: &IssueDetails<'a>,
        places: Places,
        commands: &Commands,
        ways_back: &WaysBack,
    ) -> Self {
        let site = details.site;
        let cells = &details.view.verdict.program;
        let outcome = details.view.issue.outcome;
        let squares = Matrix::from_fn(site.config, |id| {
            let cell = &cells[id];
            let (class, words) = class_and_words(outcome, cell);
            let way_back = if has_panel(cell) {
                ways_back.anchors[id].as_deref()
            } else {
                None
            };
            Square {
                anchor: site.anchor(id),
                way_back,
                class,
                words,
                note: note(cell, places.caveats(id)),
            }
        });

        let rows = site.lines.iter().map(|line| IssueRow {
            label: line.label,
            href: &line.href,
            cells: markup::matrix::squares(line.cells.iter().map(|&id| &squares[id])),
        });
        let panels = cells.cells_where(has_panel).map(|id| {
            let cell = &cells[id];
            let outputs = cell.outputs().iter();
            Panel {
                square: &squares[id],
                name: site.cell_name(id),
                runs: runs::describe(cell),
                sources: cell.sources().unique().collect(),
                outputs: outputs.map(|run| printed(outcome, cell, run)).collect(),
                command: commands.html(id),
            }
        });
        // Every cell's anchor must be on the page, even if neither a square nor a panel has it.
        let mut inapplicable = Vec::new();
        for (id, way_back) in ways_back.anchors.iter() {
            let is_drawn = way_back.is_some();
            if !is_drawn && !has_panel(&cells[id]) {
                inapplicable.push(site.anchor(id));
            }
        }
        Self {
            rows: rows.collect(),
            panels: markup::matrix::panels(panels),
            inapplicable,
        }
    }
}

/// Whether a cell opens a panel of evidence, as each one does that has rows.
pub fn has_panel(cell: &Cell) -> bool {
    cell.evidence.is_some()
}

/// The class that a cell is drawn with, and the words in it.
fn class_and_words(outcome: Outcome, cell: &Cell) -> (&'static str, &'static str) {
    if cell.is_intermittent() {
        ("intermittent", "intermittent")
    } else if cell.state == State::Unknown && cell.fails_otherwise() {
        (cell.state.as_str(), "sometimes fails another way")
    } else {
        (cell.state.as_str(), labels::state(outcome, cell.state))
    }
}

/// The small type in a cell: why it is unknown or how often it fails, and its caveats.
fn note(cell: &Cell, caveats: Caveats) -> Cow<'static, str> {
    let reason = if cell.is_intermittent() {
        format!("{} of {} runs", cell.issue_runs(), cell.runs()).into()
    } else {
        labels::unknown_because(cell)
    };
    let unsaid = besides_intermittent(caveats);
    if unsaid == Caveats::default() {
        return reason;
    }
    let unsaid = caveat_words(unsaid).join(", ");
    if reason.is_empty() {
        unsaid.into()
    } else {
        format!("{reason}, {unsaid}").into()
    }
}

fn printed<'a>(outcome: Outcome, cell: &Cell, output: &'a Output) -> Printed<'a> {
    let differs = labels::state_of(output.shows) != cell.state;
    Printed {
        result: differs.then(|| labels::shows(outcome, output.shows)),
        is_reported: output.source.is_some(),
        stage: output.stage_line(),
        text: output.text().trim_end(),
    }
}
