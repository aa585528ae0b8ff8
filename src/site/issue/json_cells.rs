//! The cells of a program or a control, as an issue's JSON file has them.

use crate::catalog::{CellId, Config, Matrix, Stage};
use crate::verdict::{Cell, Reason, State};
use serde::Serialize;
use serde_json::value::RawValue;
use std::sync::OnceLock;

/// One element of `cells`.
#[derive(Serialize)]
#[serde(untagged)]
pub enum CellJson<'a> {
    WithRows(CellFields<'a>),
    /// The same text for every issue.
    WithoutRows(&'a RawValue),
}

/// The keys of a cell, which `docs/site.md` documents.
#[derive(Serialize)]
pub struct CellFields<'a> {
    tc: &'a str,
    version: &'a str,
    target: &'a str,
    state: State,
    outcome: Option<Stage>,
    message: Option<&'a str>,
    output: Option<&'a str>,
    envs: u32,
    reason: Reason,
    runs: u32,
    issue_runs: u32,
    stale: bool,
    /// The address of a second-hand `output`.
    #[serde(skip_serializing_if = "Option::is_none")]
    reported_at: Option<&'a str>,
}

impl<'a> CellFields<'a> {
    fn new(config: &'a Config, id: CellId, cell: &'a Cell) -> Self {
        let (toolchain, target) = config.at(id);
        let run = cell.outputs().first();
        let failure = run.filter(|run| run.is_failure());
        let runs = cell.evidence.as_ref().map(|evidence| &evidence.runs);
        Self {
            tc: &toolchain.id,
            version: config.label(toolchain),
            target: &target.id,
            state: cell.state,
            outcome: run.map(|run| run.stage),
            message: failure.map(|run| run.message(&config.log_reader)),
            output: run.map(|run| run.text()),
            envs: runs.map_or(0, |runs| runs.envs.iter().count() as u32),
            reason: cell.reason,
            runs: cell.runs(),
            issue_runs: cell.issue_runs(),
            stale: cell.is_stale(),
            reported_at: run.and_then(|run| run.source.as_deref()),
        }
    }
}

/// Turns matrices into JSON. Most cells have no rows, and their text is made once for all issues.
pub struct CellWriter<'a> {
    config: &'a Config,
    without_rows: Matrix<WithoutRows>,
}

/// The two texts that one cell can have without rows.
#[derive(Default)]
struct WithoutRows {
    not_run: OnceLock<Box<RawValue>>,
    not_applicable: OnceLock<Box<RawValue>>,
}

impl<'a> CellWriter<'a> {
    /// One serves all issues, from any thread.
    pub fn new(config: &'a Config) -> Self {
        Self {
            config,
            without_rows: Matrix::from_fn(config, |_| WithoutRows::default()),
        }
    }

    /// Every cell of a matrix, toolchain by toolchain.
    pub fn cells<'s>(&'s self, matrix: &'s Matrix<Cell>) -> Vec<CellJson<'s>> {
        matrix
            .iter()
            .map(|(id, cell)| self.cell(id, cell))
            .collect()
    }

    fn cell<'s>(&'s self, id: CellId, cell: &'s Cell) -> CellJson<'s> {
        if cell.evidence.is_some() {
            return CellJson::WithRows(CellFields::new(self.config, id, cell));
        }
        let text = if cell.state == State::NotApplicable {
            &self.without_rows[id].not_applicable
        } else {
            &self.without_rows[id].not_run
        };
        CellJson::WithoutRows(text.get_or_init(|| {
            serde_json::value::to_raw_value(&CellFields::new(self.config, id, cell))
                .expect("a struct of text and numbers")
        }))
    }
}
