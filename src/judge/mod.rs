//! From rows to verdicts, as `docs/verdicts.md` states the rules. Nothing here does I/O or knows a label or a URL.

mod cell;
mod group;
mod ledger;
mod run;
mod signature;
mod status;
mod tally;
mod upgrade;

pub use cell::{Cell, Evidence, Finding, Output, Reason, Shows, State};
pub use group::Group;
pub use ledger::Ledger;
pub use run::{Class, classify};
pub use signature::{Signature, is_diagnostic, is_generic};
pub use status::{FamilyVerdict, Regression, Status};
pub use upgrade::Upgrade;

use crate::model::{Config, Issue, Outcome, keywords};

keywords! {
    /// The step at which an issue shows.
    Step { Run = "run", Link = "link", Compile = "compile" }
}

/// Everything that the rows say about one issue.
#[derive(Debug)]
pub struct Verdict {
    /// The matrix of the program, then that of each control.
    pub matrices: Vec<Vec<Cell>>,
    /// By release, then target.
    findings: Vec<Finding>,
    targets: usize,
    /// Each family that has the issue or is named in `affected`.
    pub families: Vec<FamilyVerdict>,
    pub status: Status,
    /// The release that fixed or changed it.
    pub status_release: Option<usize>,
    pub step: Step,
}

impl Verdict {
    fn new(config: &Config, issue: &Issue, matrices: Vec<Vec<Cell>>) -> Self {
        let (cells, targets) = (&matrices[0], config.targets.len());
        let worst = |release: &crate::model::Release, target| {
            let findings = release.toolchains.clone().map(|toolchain| cells[config.cell(toolchain, target)].finding());
            findings.min().unwrap_or(Finding::NotApplicable)
        };
        let findings =
            config.releases.iter().flat_map(|release| (0..targets).map(move |t| worst(release, t))).collect();
        let step = step(issue.outcome, cells);
        let mut verdict = Self {
            matrices,
            findings,
            targets,
            families: Vec::new(),
            status: Status::NotRun,
            status_release: None,
            step,
        };
        verdict.families = status::of_families(config, issue, &verdict);
        (verdict.status, verdict.status_release) = status::of_issue(issue, &verdict);
        verdict
    }

    /// The program's cells.
    pub fn cells(&self) -> &[Cell] {
        &self.matrices[0]
    }

    /// A release's finding on each target. Where two installs share one, the worse stands.
    pub fn findings(&self, release: usize) -> &[Finding] {
        &self.findings[release * self.targets..][..self.targets]
    }

    /// The targets on which a release has this finding.
    pub fn targets_with(&self, release: usize, wanted: Finding) -> Vec<usize> {
        (0..self.targets).filter(|&target| self.findings(release)[target] == wanted).collect()
    }

    pub fn family_has_issue(&self, family: usize) -> bool {
        self.families.iter().any(|verdict| verdict.family == family && verdict.has_issue())
    }

    /// Releases with a correct cell, from families where no cell has the issue.
    pub fn witnesses(&self, config: &Config) -> Vec<usize> {
        let is_witness = |&index: &usize| {
            let release = &config.releases[index];
            let cells = &self.cells()[config.cells_of(release.toolchains.clone())];
            !self.family_has_issue(release.family) && cells.iter().any(|cell| cell.state == State::Correct)
        };
        (0..config.releases.len()).filter(is_witness).collect()
    }

    /// The cells whose commands are shown: each failing toolchain's first, and last a correct one.
    pub fn showcase(&self, config: &Config) -> Vec<usize> {
        let cells = self.cells();
        let first_failing = |toolchain| config.cells_of(toolchain..toolchain + 1).find(|&cell| cells[cell].has_issue());
        let correct = (0..cells.len()).filter(|&cell| cells[cell].state == State::Correct);
        let correct = correct.min_by_key(|&cell| self.family_has_issue(config.at(cell).0.family));
        (0..config.toolchains.len()).filter_map(first_failing).chain(correct).collect()
    }
}

fn step(outcome: Outcome, cells: &[Cell]) -> Step {
    let mut shown = cells.iter().filter(|cell| cell.has_issue()).filter_map(|cell| cell.evidence.as_deref());
    match outcome {
        Outcome::Rejected | Outcome::Ice if shown.any(|evidence| evidence.names_link_step) => Step::Link,
        Outcome::Rejected | Outcome::Ice => Step::Compile,
        Outcome::Timeout if shown.any(|evidence| evidence.compiler_hung) => Step::Compile,
        Outcome::Timeout | Outcome::WrongAnswer | Outcome::FellBackToHost | Outcome::Crash | Outcome::RunError => {
            Step::Run
        }
    }
}
