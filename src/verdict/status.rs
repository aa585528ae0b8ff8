//! Open, changed or fixed, for each family of compilers; and regressions.

use super::later::{LaterReleases, Shortfall};
use super::{Conclusion, State, Verdict};
use crate::catalog::{CellId, Config, FamilyId, Issue, ReleaseId, TargetId, ToolchainId};
use crate::keyword::keywords;
use std::collections::{BTreeMap, BTreeSet};

keywords! {
    /// Where an issue stands. The most open comes first.
    Status {
        /// No release is known to have fixed it.
        Open = "open",
        /// A later release fails in another way.
        Changed = "changed",
        /// The maintainers find the evidence mixed.
        Mixed = "mixed",
        /// A later release is correct wherever the last failing one had it.
        Fixed = "fixed",
        /// It ran, and no run shows it.
        NotReproduced = "not-reproduced",
        /// No cell has a verdict: nothing ran, or its runs disagree or were set aside.
        NotRun = "not-run",
    }
}

/// A release has the issue on a target where the nearest earlier one with a verdict is correct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Regression {
    /// The release that has the issue.
    pub release: ReleaseId,
    /// The earlier one that is correct.
    pub last_good: ReleaseId,
    /// Where.
    pub target: TargetId,
}

/// What became of one issue in one family of compilers.
#[derive(Clone, Debug)]
pub struct FamilyVerdict {
    /// Which family.
    pub family: FamilyId,
    /// Where the issue stands in it.
    pub status: Status,
    /// The release that fixed or changed it.
    pub release: Option<ReleaseId>,
    /// The toolchains that have the issue.
    pub toolchains: BTreeSet<ToolchainId>,
    /// The targets on which any of them has it.
    pub targets: BTreeSet<TargetId>,
    /// Each step from correct to having the issue.
    pub regressions: BTreeSet<Regression>,
    /// When fixed: the targets that had the issue, and on which no release has proved it gone.
    pub not_rerun: BTreeSet<TargetId>,
    /// When not fixed: the first pre-release that would have fixed it, had it been a release.
    pub fixed_in_prerelease: Option<ReleaseId>,
    /// When not fixed: what the newest passing release still needs.
    pub shortfalls: Vec<Shortfall>,
}

impl FamilyVerdict {
    /// The targets of the regressions, by the release that has the issue and the last good one.
    pub fn regressions_by_release(&self) -> BTreeMap<(ReleaseId, ReleaseId), Vec<TargetId>> {
        let mut pairs = BTreeMap::<_, Vec<TargetId>>::new();
        for regression in &self.regressions {
            let pair = (regression.release, regression.last_good);
            pairs.entry(pair).or_default().push(regression.target);
        }
        pairs
    }

    /// Whether a release regressed on a target.
    pub fn regressed(&self, release: ReleaseId, target: TargetId) -> bool {
        let is_this = |each: &Regression| each.release == release && each.target == target;
        self.regressions.iter().any(is_this)
    }

    /// The release that fixed it. One that only changed it does not count.
    pub fn fixed_in(&self) -> Option<ReleaseId> {
        self.release.filter(|_| self.status == Status::Fixed)
    }

    /// Whether any of the family's cells has the issue.
    pub fn has_issue(&self) -> bool {
        !self.toolchains.is_empty()
    }

    /// The newest release that has the issue.
    pub(super) fn last_failing_release(&self, config: &Config) -> Option<ReleaseId> {
        let newest_toolchain = *self.toolchains.last()?;
        Some(config.toolchains[newest_toolchain].release)
    }

    /// The verdict on an issue in one family. It is `None` for a family that neither has the issue
    /// nor is named in `affected`.
    pub(super) fn new(
        config: &Config,
        issue: &Issue,
        verdict: &Verdict,
        family: FamilyId,
    ) -> Option<Self> {
        let mut this = Self::open(config, verdict, family);
        if !this.has_issue() {
            this.status = status_when_unseen(config, issue, verdict, family)?;
        }
        if issue.notes.mixed_reason.is_some() {
            this.status = Status::Mixed;
        } else if let Some(last_failing) = this.last_failing_release(config) {
            this.judge_later_releases(&LaterReleases::new(config, verdict, last_failing));
        }
        Some(this)
    }

    /// Where a family has the issue and where it regressed, with the status "open".
    fn open(config: &Config, verdict: &Verdict, family: FamilyId) -> Self {
        let mut toolchains = BTreeSet::new();
        let mut targets = BTreeSet::new();
        for cell in config.cells_of(config.toolchains_of(family)) {
            if verdict.program[cell].has_issue() {
                toolchains.insert(cell.toolchain);
                targets.insert(cell.target);
            }
        }
        let releases = &config.families[family].releases;
        let mut regressions = BTreeSet::new();
        for &target in &targets {
            regressions.extend(regressions_on(verdict, releases, target));
        }
        Self {
            family,
            status: Status::Open,
            release: None,
            toolchains,
            targets,
            regressions,
            not_rerun: BTreeSet::new(),
            fixed_in_prerelease: None,
            shortfalls: Vec::new(),
        }
    }

    /// Finds what became of the issue after the last release that has it: it was fixed, it changed
    /// into another failure, or it is still open.
    fn judge_later_releases(&mut self, later: &LaterReleases) {
        if let Some(release) = later.first_released_fix() {
            self.status = Status::Fixed;
            self.release = Some(release);
            for &target in &self.targets {
                if !later.is_settled_on(target) {
                    self.not_rerun.insert(target);
                }
            }
            return;
        }
        if let Some(release) = later.first_change {
            self.status = Status::Changed;
            self.release = Some(release);
        }
        // No release fixes it, so any fix is in a pre-release.
        self.fixed_in_prerelease = later.fixes().next();
        self.shortfalls = later.newest_shortfalls();
    }
}

/// The status of a family in which no cell has the issue; `None` unless it is named in `affected`.
fn status_when_unseen(
    config: &Config,
    issue: &Issue,
    verdict: &Verdict,
    family: FamilyId,
) -> Option<Status> {
    let mut states = Vec::new();
    for affected in &issue.affected {
        if config.toolchains[affected.toolchain].family != family {
            continue;
        }
        for target in config.targets.indices() {
            if affected.target.is_none_or(|named| named == target) {
                states.push(verdict.program[CellId::new(affected.toolchain, target)].state);
            }
        }
    }
    (!states.is_empty()).then(|| status_without_issue(states.into_iter()))
}

/// The status for cells of which none has the issue: "not reproduced" if any of them has a
/// verdict, and else "not run".
pub(super) fn status_without_issue(mut states: impl Iterator<Item = State>) -> Status {
    let ran = states.any(|state| matches!(state, State::Correct | State::FailsDifferently));
    if ran {
        Status::NotReproduced
    } else {
        Status::NotRun
    }
}

/// The regressions on one target, among a family's `releases` from the oldest to the newest. A
/// release with no verdict there is passed over.
fn regressions_on(verdict: &Verdict, releases: &[ReleaseId], target: TargetId) -> Vec<Regression> {
    let mut regressions = Vec::new();
    let mut last_good = None;
    for &release in releases {
        match verdict.conclusions(release)[target] {
            Conclusion::Correct => last_good = Some(release),
            Conclusion::HasIssue => {
                if let Some(last_good) = last_good.take() {
                    regressions.push(Regression {
                        release,
                        last_good,
                        target,
                    });
                }
            }
            Conclusion::FailsOtherwise => last_good = None,
            Conclusion::Unknown | Conclusion::NotApplicable => {}
        }
    }
    regressions
}
