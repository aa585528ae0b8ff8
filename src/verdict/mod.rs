//! From rows to verdicts, as `docs/verdicts.md` states the rules.
//!
//! A [`Judge`] takes the rows, and gives a [`Verdict`] for each issue: a [`Cell`] for each toolchain
//! and target, and a [`Status`] for each family. [`history`] asks questions of many verdicts.
//! Nothing here does I/O, or knows a label or a URL.

mod cell;
mod group;
pub mod history;
mod judge;
mod run;
mod signature;
mod status;
mod tally;

pub use cell::{Cell, Conclusion, Evidence, Output, Reason, Shows, Staleness, State};
pub use group::Group;
pub use judge::{Judge, Judged};
pub use run::{Class, classify};
pub use signature::{Signature, is_diagnostic, is_generic};
pub use status::{FamilyVerdict, Regression, Status};

use crate::catalog::{
    CellId, Config, ControlId, FamilyId, Issue, Matrix, Outcome, Release, ReleaseId, TargetId,
    VariantId,
};
use crate::keyword::keywords;
use index_vec::IndexVec;

keywords! {
    /// The step at which an issue shows.
    Step { Run = "run", Link = "link", Compile = "compile" }
}

/// Everything that the rows say about one issue.
#[derive(Debug)]
pub struct Verdict {
    /// The cells of the program.
    pub program: Matrix<Cell>,
    /// The cells of each control.
    pub controls: IndexVec<ControlId, Matrix<Cell>>,
    by_release: IndexVec<ReleaseId, IndexVec<TargetId, Conclusion>>,
    /// Each family that has the issue or is named in `affected`.
    pub families: Vec<FamilyVerdict>,
    pub status: Status,
    /// The release that fixed or changed it.
    pub status_release: Option<ReleaseId>,
    pub step: Step,
}

impl Verdict {
    fn new(
        config: &Config,
        issue: &Issue,
        program: Matrix<Cell>,
        controls: IndexVec<ControlId, Matrix<Cell>>,
    ) -> Self {
        let mut verdict = Self {
            by_release: config
                .releases
                .iter()
                .map(|release| of_release(config, release, &program))
                .collect(),
            step: step(issue.outcome, &program),
            program,
            controls,
            families: Vec::new(),
            status: Status::NotRun,
            status_release: None,
        };
        verdict.families = status::of_families(config, issue, &verdict);
        (verdict.status, verdict.status_release) = status::of_issue(issue, &verdict);
        verdict
    }

    /// The cells of the program or of one control.
    pub fn matrix(&self, variant: VariantId) -> &Matrix<Cell> {
        match variant {
            VariantId::Program => &self.program,
            VariantId::Control(control) => &self.controls[control],
        }
    }

    /// Every cell of the program and of its controls.
    pub fn all_cells(&self) -> impl Iterator<Item = &Cell> {
        self.program
            .values()
            .chain(self.controls.iter().flat_map(Matrix::values))
    }

    /// The same, to redact their outputs.
    pub fn all_cells_mut(&mut self) -> impl Iterator<Item = &mut Cell> {
        self.program
            .values_mut()
            .chain(self.controls.iter_mut().flat_map(Matrix::values_mut))
    }

    /// A release's conclusion on each target. Where two installs share one, the worse stands.
    pub fn conclusions(&self, release: ReleaseId) -> &IndexVec<TargetId, Conclusion> {
        &self.by_release[release]
    }

    /// The targets on which a release has this conclusion.
    pub fn targets_with(&self, release: ReleaseId, wanted: Conclusion) -> Vec<TargetId> {
        let conclusions = self.conclusions(release);
        conclusions
            .indices()
            .filter(|&target| conclusions[target] == wanted)
            .collect()
    }

    /// Whether any cell of a family has the issue.
    pub fn family_has_issue(&self, family: FamilyId) -> bool {
        self.families
            .iter()
            .any(|verdict| verdict.family == family && verdict.has_issue())
    }

    /// Releases with a correct cell, from families where no cell has the issue.
    pub fn witnesses(&self, config: &Config) -> Vec<ReleaseId> {
        let is_witness = |&id: &ReleaseId| {
            let release = &config.releases[id];
            let mut cells = self.program.rows(&release.toolchains);
            !self.family_has_issue(release.family) && cells.any(|cell| cell.state == State::Correct)
        };
        config.releases.indices().filter(is_witness).collect()
    }

    /// The cells whose commands are shown: each failing toolchain's first, and last a correct one.
    pub fn showcase(&self, config: &Config) -> Vec<CellId> {
        let first_failing = |toolchain| {
            config
                .cells_of_toolchain(toolchain)
                .find(|&cell| self.program[cell].has_issue())
        };
        let correct = self
            .program
            .cells_where(|cell| cell.state == State::Correct);
        let correct = correct
            .min_by_key(|&cell| self.family_has_issue(config.toolchains[cell.toolchain].family));
        config
            .toolchains
            .indices()
            .filter_map(first_failing)
            .chain(correct)
            .collect()
    }
}

/// On each target, the worst conclusion of a release's installs.
fn of_release(
    config: &Config,
    release: &Release,
    cells: &Matrix<Cell>,
) -> IndexVec<TargetId, Conclusion> {
    let worst = |target| {
        let installs = release.toolchains.iter();
        let conclusions =
            installs.map(|&toolchain| cells[CellId::new(toolchain, target)].conclusion());
        conclusions.min().unwrap_or(Conclusion::NotApplicable)
    };
    config.targets.indices().map(worst).collect()
}

fn step(outcome: Outcome, cells: &Matrix<Cell>) -> Step {
    let mut shown = cells
        .values()
        .filter(|cell| cell.has_issue())
        .filter_map(|cell| cell.evidence.as_deref());
    match outcome {
        Outcome::Rejected | Outcome::Ice if shown.any(|evidence| evidence.names_link_step) => {
            Step::Link
        }
        Outcome::Rejected | Outcome::Ice => Step::Compile,
        Outcome::Timeout if shown.any(|evidence| evidence.compiler_hung) => Step::Compile,
        Outcome::Timeout
        | Outcome::WrongAnswer
        | Outcome::FellBackToHost
        | Outcome::Crash
        | Outcome::RunError => Step::Run,
    }
}
