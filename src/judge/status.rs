//! Open, changed or fixed; and regressions.

use super::{Finding, State, Verdict};
use crate::model::{Config, Issue, keywords};
use std::collections::BTreeSet;
use std::ops::Range;

keywords! {
    /// The most open first.
    Status {
        Open = "open",
        Changed = "changed",
        Mixed = "mixed",
        Fixed = "fixed",
        NotReproduced = "not-reproduced",
        NotRun = "not-run",
    }
}

/// A release has the issue on a target where the nearest earlier one with a verdict is correct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Regression {
    pub release: usize,
    pub last_good: usize,
    pub target: usize,
}

#[derive(Clone, Debug)]
pub struct FamilyVerdict {
    pub family: usize,
    pub status: Status,
    /// The release that fixed or changed it.
    pub release: Option<usize>,
    /// Where it has the issue.
    pub toolchains: BTreeSet<usize>,
    pub targets: BTreeSet<usize>,
    pub regressions: BTreeSet<Regression>,
    /// When fixed: targets that had the issue, and no correct release since.
    pub not_rerun: BTreeSet<usize>,
}

impl FamilyVerdict {
    pub fn has_issue(&self) -> bool {
        !self.toolchains.is_empty()
    }
}

pub(super) fn of_families(config: &Config, issue: &Issue, verdict: &Verdict) -> Vec<FamilyVerdict> {
    let of_family = |family| {
        let failing = config.cells_of(config.toolchains_of(family)).filter(|&cell| verdict.cells()[cell].has_issue());
        let (toolchains, targets): (BTreeSet<_>, BTreeSet<_>) = failing.map(|cell| config.split(cell)).unzip();
        let releases = config.families[family].releases.clone();
        let (status, release) = match toolchains.last() {
            Some(&newest) => course(verdict, config.toolchains[newest].release, releases.end),
            None => (unseen(config, issue, verdict, family)?, None),
        };
        let (status, release) =
            if issue.notes.mixed_reason.is_some() { (Status::Mixed, None) } else { (status, release) };
        let is_settled = |&target: &usize| {
            let mut findings = releases.clone().rev().map(|release| verdict.findings(release)[target]);
            findings.find(|finding| matches!(finding, Finding::Correct | Finding::HasIssue)) == Some(Finding::Correct)
        };
        let not_rerun =
            targets.iter().copied().filter(|target| status == Status::Fixed && !is_settled(target)).collect();
        let regressions = targets.iter().flat_map(|&target| regressions(verdict, releases.clone(), target)).collect();
        Some(FamilyVerdict { family, status, release, toolchains, targets, regressions, not_rerun })
    };
    (0..config.families.len()).filter_map(of_family).collect()
}

/// What became of the issue after `newest`, the last release that has it.
fn course(verdict: &Verdict, newest: usize, end: usize) -> (Status, Option<usize>) {
    let targets = verdict.targets_with(newest, Finding::HasIssue);
    let found = |release, wanted| targets.iter().filter(|&&target| verdict.findings(release)[target] == wanted).count();
    let changed = || (newest + 1..end).filter(|&release| found(release, Finding::FailsOtherwise) > 0);
    let calm_from = changed().next_back().unwrap_or(newest) + 1;
    match ((calm_from..end).find(|&release| found(release, Finding::Correct) == targets.len()), changed().next()) {
        (Some(release), _) => (Status::Fixed, Some(release)),
        (None, Some(release)) => (Status::Changed, Some(release)),
        (None, None) => (Status::Open, None),
    }
}

/// The status of a family in which no cell has the issue; `None` unless it is named in `affected`.
fn unseen(config: &Config, issue: &Issue, verdict: &Verdict, family: usize) -> Option<Status> {
    let named = issue.affected.iter().filter(|affected| config.toolchains[affected.toolchain].family == family);
    let statuses = named.map(|affected| {
        let targets = affected.target.map_or(0..config.targets.len(), |target| target..target + 1);
        ran_without_it(targets.map(|target| verdict.cells()[config.cell(affected.toolchain, target)].state))
    });
    statuses.min()
}

fn ran_without_it(mut states: impl Iterator<Item = State>) -> Status {
    let ran = states.any(|state| matches!(state, State::Correct | State::FailsDifferently));
    if ran { Status::NotReproduced } else { Status::NotRun }
}

fn regressions(verdict: &Verdict, releases: Range<usize>, target: usize) -> Vec<Regression> {
    let findings = releases.map(|release| (release, verdict.findings(release)[target]));
    let known: Vec<_> = findings.filter(|(_, finding)| finding.is_verdict()).collect();
    let regression = |pair: &[(usize, Finding)]| match *pair {
        [(last_good, Finding::Correct), (release, Finding::HasIssue)] => {
            Some(Regression { release, last_good, target })
        }
        _ => None,
    };
    known.windows(2).filter_map(regression).collect()
}

pub(super) fn of_issue(issue: &Issue, verdict: &Verdict) -> (Status, Option<usize>) {
    match verdict.families.iter().min_by_key(|family| family.status) {
        Some(family) => (family.status, family.release),
        None if issue.notes.mixed_reason.is_some() => (Status::Mixed, None),
        None => (ran_without_it(verdict.cells().iter().map(|cell| cell.state)), None),
    }
}
