//! The evidence beside an issue's own cells: what a control does, and who runs the program right.

use crate::catalog::{CellId, Config, Matrix, Outcome, ToolchainId};
use crate::verdict::{Cell, Conclusion, Staleness, State, Verdict};
use crate::wording::cells::{self, Places};
use crate::wording::labels;
use serde::Serialize;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// One result that a control has, and the cells that have it.
#[derive(Serialize)]
pub struct ResultLine {
    pub state: State,
    pub words: Cow<'static, str>,
    pub places: String,
}

/// The results of a control on some toolchains: a line for each result, with the cells that have
/// it, and the correct ones first. Every cell that has rows is in one line.
///
/// When all the cells are stale, none is marked so, and the caller must say it.
pub fn results(
    config: &Config,
    outcome: Outcome,
    matrix: &Matrix<Cell>,
    toolchains: &[ToolchainId],
) -> Vec<ResultLine> {
    let mut by_result = BTreeMap::<_, Vec<CellId>>::new();
    for id in config.cells_of(toolchains) {
        let cell = &matrix[id];
        if cell.evidence.is_some() {
            by_result
                .entry(result_of(outcome, cell))
                .or_default()
                .push(id);
        }
    }
    let places =
        Places::new(config, matrix).unless_all_stale(Staleness::of(matrix.rows(toolchains)));
    let mut lines = Vec::new();
    for ((state, words), cells) in by_result {
        let places = places.describe(cells);
        lines.push(ResultLine {
            state,
            words,
            places,
        });
    }
    lines.sort_by_key(|line| line.state != State::Correct);
    lines
}

/// The state that a control's cell is listed under, and the words for it. An intermittent cell is
/// listed with those that have the issue.
fn result_of(outcome: Outcome, cell: &Cell) -> (State, Cow<'static, str>) {
    let state = if cell.has_issue() {
        State::FailsLike
    } else {
        cell.state
    };
    let words = match state {
        State::Unknown if cell.runs() == 0 => labels::unknown_because(cell),
        State::Unknown => "runs disagree".into(),
        _ => labels::state(outcome, state).into(),
    };
    (state, words)
}

/// A line for each release of another family that runs the program correctly, which says where. If
/// that release also has failing runs, the line says so.
pub fn witnesses(config: &Config, verdict: &Verdict, places: Places) -> Vec<String> {
    let mut lines = Vec::new();
    for release in verdict.witnesses(config) {
        let release = &config.releases[release];
        let mut correct = Vec::new();
        let mut failing = Vec::new();
        for id in config.cells_of(&release.toolchains) {
            let cell = &verdict.program[id];
            if cell.conclusion() == Conclusion::Correct {
                correct.push(id);
            } else if cell.runs() > 0 {
                failing.push(id);
            }
        }
        let mut line = places.phrases(correct).join(", and ");
        if !failing.is_empty() {
            if cells::has_rival_builds(config, release) {
                let builds = cells::phrases(config, failing).join(", and ");
                line += &format!(" only: runs fail with {builds}");
            } else {
                let targets = cells::targets(config, failing.iter().map(|cell| cell.target));
                line += &format!(" only: it has failing runs on {targets}");
            }
        }
        lines.push(line);
    }
    lines
}
