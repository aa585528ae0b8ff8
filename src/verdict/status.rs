//! Open, changed or fixed; and regressions.

use super::{Conclusion, State, Verdict};
use crate::catalog::{CellId, Config, FamilyId, Issue, ReleaseId, TargetId, ToolchainId};
use crate::keyword::keywords;
use std::collections::{BTreeMap, BTreeSet};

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
    pub release: ReleaseId,
    pub last_good: ReleaseId,
    pub target: TargetId,
}

#[derive(Clone, Debug)]
pub struct FamilyVerdict {
    pub family: FamilyId,
    pub status: Status,
    /// The release that fixed or changed it.
    pub release: Option<ReleaseId>,
    /// Where it has the issue.
    pub toolchains: BTreeSet<ToolchainId>,
    pub targets: BTreeSet<TargetId>,
    pub regressions: BTreeSet<Regression>,
    /// When fixed: targets that had the issue, and no correct release since.
    pub not_rerun: BTreeSet<TargetId>,
}

impl FamilyVerdict {
    /// The targets of each pair of a first bad and a last good release.
    pub fn regressions_by_release(&self) -> BTreeMap<(ReleaseId, ReleaseId), Vec<TargetId>> {
        let mut pairs = BTreeMap::<_, Vec<TargetId>>::new();
        for regression in &self.regressions {
            pairs
                .entry((regression.release, regression.last_good))
                .or_default()
                .push(regression.target);
        }
        pairs
    }

    pub fn has_issue(&self) -> bool {
        !self.toolchains.is_empty()
    }
}

pub(super) fn of_families(config: &Config, issue: &Issue, verdict: &Verdict) -> Vec<FamilyVerdict> {
    let of_family = |family| {
        let failing = config
            .cells_of(config.toolchains_of(family))
            .filter(|&cell| verdict.program[cell].has_issue());
        let (toolchains, targets): (BTreeSet<_>, BTreeSet<_>) =
            failing.map(|cell| (cell.toolchain, cell.target)).unzip();
        let releases = &config.families[family].releases;
        let (status, release) = match toolchains.last() {
            Some(&newest) => course(verdict, config.toolchains[newest].release, releases),
            None => (unseen(config, issue, verdict, family)?, None),
        };
        let (status, release) = if issue.notes.mixed_reason.is_some() {
            (Status::Mixed, None)
        } else {
            (status, release)
        };
        let is_settled = |&target: &TargetId| {
            let mut conclusions = releases
                .iter()
                .rev()
                .map(|&release| verdict.conclusions(release)[target]);
            conclusions
                .find(|conclusion| matches!(conclusion, Conclusion::Correct | Conclusion::HasIssue))
                == Some(Conclusion::Correct)
        };
        let not_rerun = targets
            .iter()
            .copied()
            .filter(|target| status == Status::Fixed && !is_settled(target))
            .collect();
        let regressions = targets
            .iter()
            .flat_map(|&target| regressions(verdict, releases, target))
            .collect();
        Some(FamilyVerdict {
            family,
            status,
            release,
            toolchains,
            targets,
            regressions,
            not_rerun,
        })
    };
    config.families.indices().filter_map(of_family).collect()
}

/// What became of the issue after `newest`, the last release that has it.
fn course(
    verdict: &Verdict,
    newest: ReleaseId,
    releases: &[ReleaseId],
) -> (Status, Option<ReleaseId>) {
    let targets = verdict.targets_with(newest, Conclusion::HasIssue);
    let found = |release, wanted| {
        targets
            .iter()
            .filter(|&&target| verdict.conclusions(release)[target] == wanted)
            .count()
    };
    let after = |earlier| {
        releases
            .iter()
            .copied()
            .filter(move |&release| release > earlier)
    };
    let changed =
        || after(newest).filter(|&release| found(release, Conclusion::FailsOtherwise) > 0);
    let last_trouble = changed().next_back().unwrap_or(newest);
    let fixed =
        after(last_trouble).find(|&release| found(release, Conclusion::Correct) == targets.len());
    match (fixed, changed().next()) {
        (Some(release), _) => (Status::Fixed, Some(release)),
        (None, Some(release)) => (Status::Changed, Some(release)),
        (None, None) => (Status::Open, None),
    }
}

/// The status of a family in which no cell has the issue; `None` unless it is named in `affected`.
fn unseen(config: &Config, issue: &Issue, verdict: &Verdict, family: FamilyId) -> Option<Status> {
    let named = issue
        .affected
        .iter()
        .filter(|affected| config.toolchains[affected.toolchain].family == family);
    let statuses = named.map(|affected| {
        let targets = config
            .targets
            .indices()
            .filter(|&target| affected.target.is_none_or(|named| named == target));
        ran_without_it(
            targets.map(|target| verdict.program[CellId::new(affected.toolchain, target)].state),
        )
    });
    statuses.min()
}

fn ran_without_it(mut states: impl Iterator<Item = State>) -> Status {
    let ran = states.any(|state| matches!(state, State::Correct | State::FailsDifferently));
    if ran {
        Status::NotReproduced
    } else {
        Status::NotRun
    }
}

fn regressions(verdict: &Verdict, releases: &[ReleaseId], target: TargetId) -> Vec<Regression> {
    let conclusions = releases
        .iter()
        .map(|&release| (release, verdict.conclusions(release)[target]));
    let known: Vec<_> = conclusions
        .filter(|(_, conclusion)| conclusion.is_verdict())
        .collect();
    let regression = |pair: &[(ReleaseId, Conclusion)]| match *pair {
        [
            (last_good, Conclusion::Correct),
            (release, Conclusion::HasIssue),
        ] => Some(Regression {
            release,
            last_good,
            target,
        }),
        _ => None,
    };
    known.windows(2).filter_map(regression).collect()
}

pub(super) fn of_issue(issue: &Issue, verdict: &Verdict) -> (Status, Option<ReleaseId>) {
    match verdict.families.iter().min_by_key(|family| family.status) {
        Some(family) => (family.status, family.release),
        None if issue.notes.mixed_reason.is_some() => (Status::Mixed, None),
        None => (
            ran_without_it(verdict.program.values().map(|cell| cell.state)),
            None,
        ),
    }
}
