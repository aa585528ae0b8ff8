//! From rows to verdicts, as `docs/verdicts.md` states the rules.
//!
//! A [`Judge`] takes the rows. It gives each a [`Class`], and each failure a [`Signature`]. It then
//! sets aside the runs of broken installs, and makes a [`Verdict`] for each issue: a [`Cell`] for
//! each toolchain and target, and a [`Status`] for each family. [`history`] asks questions of many
//! verdicts. Nothing here does I/O, or knows a label or a URL.

mod builds;
mod cell;
mod evidence;
mod excerpt;
mod fix;
mod group;
pub mod history;
mod install;
mod judge;
mod known;
mod later;
mod losses;
mod reading;
mod release;
mod run;
mod runs;
mod signature;
mod status;
mod tally;

pub use builds::misordered_builds;
pub use cell::{Cell, Conclusion, Reason, Staleness, State};
pub use evidence::{DatedPass, Evidence, Output, Recorded, SetAside};
pub use fix::{Demand, Passes};
pub use group::Group;
pub use judge::{Breakages, Judge, Judged};
pub use known::KnownFailure;
pub use later::Shortfall;
pub use losses::Loss;
pub use reading::CauseId;
pub use run::{Class, Shows, Why, classify, read_output};
pub use runs::{EnvSet, Runs};
pub use signature::Signature;
pub use status::{FamilyVerdict, Regression, Status};

use crate::catalog::{
    CellId, Config, ControlId, FamilyId, Issue, Matrix, Outcome, ReleaseId, TargetId, VariantId,
};
use crate::keyword::keywords;
use index_vec::IndexVec;
use release::ReleaseResults;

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
    /// The cells of the program, merged for each release.
    by_release: IndexVec<ReleaseId, ReleaseResults>,
    /// How the affected toolchains fail; without `affected`, how any does.
    pub known_failures: Vec<KnownFailure>,
    /// Each family that has the issue or is named in `affected`.
    pub families: Vec<FamilyVerdict>,
    /// The most open status of any family.
    pub status: Status,
    /// The release that fixed or changed it.
    pub status_release: Option<ReleaseId>,
    /// The step at which the issue shows.
    pub step: Step,
}

impl Verdict {
    /// The verdict that follows from the decided cells.
    fn new(
        config: &Config,
        issue: &Issue,
        program: Matrix<Cell>,
        controls: IndexVec<ControlId, Matrix<Cell>>,
        known_failures: Vec<KnownFailure>,
    ) -> Self {
        let of_release = |release| ReleaseResults::new(config, release, &program);
        let mut verdict = Self {
            by_release: config.releases.iter().map(of_release).collect(),
            step: step(issue.outcome, &program),
            status: status::status_without_issue(program.values().map(|cell| cell.state)),
            status_release: None,
            families: Vec::new(),
            program,
            controls,
            known_failures,
        };
        verdict.add_families(config, issue);
        verdict
    }

    /// Works out what became of the issue in each family, from the cells and the releases' results.
    /// If any family has a verdict, the most open one gives the issue its status.
    fn add_families(&mut self, config: &Config, issue: &Issue) {
        let of_family = |family| FamilyVerdict::new(config, issue, self, family);
        self.families = config.families.indices().filter_map(of_family).collect();
        if let Some(most_open) = self.families.iter().min_by_key(|family| family.status) {
            self.status = most_open.status;
            self.status_release = most_open.release;
        } else if issue.notes.mixed_reason.is_some() {
            self.status = Status::Mixed;
        }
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

    /// Every cell of the program and of its controls, for redaction to change their outputs.
    pub fn all_cells_mut(&mut self) -> impl Iterator<Item = &mut Cell> {
        self.program
            .values_mut()
            .chain(self.controls.iter_mut().flat_map(Matrix::values_mut))
    }

    /// A release's conclusion on each target. Where two installs share one, the worse stands.
    pub fn conclusions(&self, release: ReleaseId) -> &IndexVec<TargetId, Conclusion> {
        &self.by_release[release].conclusions
    }

    /// What it takes to call a release's failure on a target gone.
    pub fn demand(&self, release: ReleaseId, target: TargetId) -> Demand {
        self.by_release[release].runs[target].demand
    }

    /// A release's passes on a target.
    pub fn passes(&self, release: ReleaseId, target: TargetId) -> Passes {
        self.by_release[release].runs[target].passes
    }

    /// Whether any run of a release on a target fails in another way.
    pub fn has_any_other_failure(&self, release: ReleaseId, target: TargetId) -> bool {
        self.by_release[release].runs[target].has_any_other_failure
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

    /// The releases that show that the program can work: each has a correct cell, and is of a
    /// family in which no cell has the issue.
    pub fn witnesses(&self, config: &Config) -> Vec<ReleaseId> {
        let mut witnesses = Vec::new();
        for (id, release) in config.releases.iter_enumerated() {
            let mut cells = self.program.rows(&release.toolchains);
            if !self.family_has_issue(release.family)
                && cells.any(|cell| cell.state == State::Correct)
            {
                witnesses.push(id);
            }
        }
        witnesses
    }

    /// The cells whose commands a page shows: for each toolchain, the first cell that has the
    /// issue, and after those one cell that is correct.
    pub fn showcase(&self, config: &Config) -> Vec<CellId> {
        let mut shown = Vec::new();
        for toolchain in config.toolchains.indices() {
            let mut cells = config.cells_of_toolchain(toolchain);
            shown.extend(cells.find(|&cell| self.program[cell].has_issue()));
        }
        shown.extend(self.best_correct_cell(config));
        shown
    }

    /// The first correct cell of a family that does not have the issue, or else of any family.
    fn best_correct_cell(&self, config: &Config) -> Option<CellId> {
        let mut first = None;
        for cell in self
            .program
            .cells_where(|cell| cell.state == State::Correct)
        {
            if !self.family_has_issue(config.toolchains[cell.toolchain].family) {
                return Some(cell);
            }
            first = first.or(Some(cell));
        }
        first
    }
}

/// The step at which an issue with this outcome shows, going by the cells of its program.
fn step(outcome: Outcome, cells: &Matrix<Cell>) -> Step {
    let mut failures = cells
        .values()
        .filter(|cell| cell.has_issue())
        .filter_map(|cell| cell.evidence.as_deref());
    match outcome {
        Outcome::Rejected | Outcome::Ice => {
            let link_failed = failures.any(|evidence| evidence.names_link_step);
            if link_failed {
                Step::Link
            } else {
                Step::Compile
            }
        }
        Outcome::Timeout => {
            let compiler_hung = failures.any(|evidence| evidence.compiler_hung);
            if compiler_hung {
                Step::Compile
            } else {
                Step::Run
            }
        }
        Outcome::WrongAnswer | Outcome::FellBackToHost | Outcome::Crash | Outcome::RunError => {
            Step::Run
        }
    }
}
