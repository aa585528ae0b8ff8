//! The matrix of an issue page, and the evidence behind each cell.

use super::Commands;
use crate::catalog::{CellId, Matrix, Outcome};
use crate::keyword::Keyword;
use crate::markup::matrix::{Panel, Printed, Square};
use crate::markup::{self, Html};
use crate::verdict::{Cell, Output, Staleness, State};
use crate::view::grid::Line;
use crate::view::{IssueView, SiteView};
use crate::wording::{labels, runs};
use serde::Serialize;

/// The matrix of an issue page.
#[derive(Serialize)]
pub struct IssueMatrix<'a> {
    rows: Vec<IssueRow<'a>>,
    panels: Html,
    /// The anchors of the cells that have no panel.
    inapplicable: Vec<&'a str>,
}

#[derive(Serialize)]
struct IssueRow<'a> {
    label: &'a str,
    href: &'a str,
    cells: Html,
}

impl<'a> IssueMatrix<'a> {
    /// `commands` has those of each cell.
    pub fn new(
        site: &'a SiteView,
        view: IssueView,
        staleness: Staleness,
        commands: &Commands,
    ) -> Self {
        let (cells, outcome) = (&view.verdict.program, view.issue.outcome);
        let squares = Matrix::from_fn(site.config, |cell| square(site, view, staleness, cell));
        let row = |line: &'a Line| IssueRow {
            label: line.label,
            href: &line.href,
            cells: markup::matrix::squares(line.cells.iter().map(|&cell| squares[cell].as_ref())),
        };
        let panel = |(index, cell)| {
            let square: &Option<Square> = &squares[index];
            Some(Panel {
                square: square.as_ref()?,
                name: site.cell_name(index),
                runs: runs::describe(cell),
                outputs: printed(outcome, cell),
                command: commands[index].as_ref(),
            })
        };
        Self {
            rows: site.lines.iter().map(row).collect(),
            panels: markup::matrix::panels(cells.iter().filter_map(panel)),
            inapplicable: squares
                .cells_where(Option::is_none)
                .map(|cell| site.anchor(cell))
                .collect(),
        }
    }
}

/// `None` for a cell that does not apply.
fn square<'a>(
    site: &'a SiteView,
    view: IssueView,
    staleness: Staleness,
    index: CellId,
) -> Option<Square<'a>> {
    let cell = &view.verdict.program[index];
    let mut note = labels::unknown_because(cell);
    if staleness == Staleness::Some && cell.is_stale() {
        note = if note.is_empty() {
            "stale".into()
        } else {
            format!("{note}, stale").into()
        };
    }
    let words = labels::state(view.issue.outcome, cell.state);
    let applies = cell.state != State::NotApplicable || cell.evidence.is_some();
    applies.then(|| Square {
        anchor: site.anchor(index),
        class: class(cell),
        words,
        note,
    })
}

fn class(cell: &Cell) -> &'static str {
    if cell.is_intermittent() {
        "intermittent"
    } else {
        cell.state.as_str()
    }
}

fn printed<'a>(outcome: Outcome, cell: &'a Cell) -> Vec<Printed<'a>> {
    let describe = |output: &'a Output| Printed {
        result: (labels::state_of(output.shows) != cell.state)
            .then(|| labels::shows(outcome, output.shows)),
        stage: output.stage_line(),
        text: output.text().trim_end(),
    };
    cell.outputs().iter().map(describe).collect()
}
