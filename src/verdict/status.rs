//! Open, changed or fixed, for each family of compilers; and regressions.

use super::{Conclusion, EnvSet, State, Verdict};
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
        /// No run has a result.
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

/// A release passes on a target, but not yet often enough to fix an intermittent failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortfall {
    /// The release that passes.
    pub release: ReleaseId,
    /// Where.
    pub target: TargetId,
    /// How many more passes it needs.
    pub passes: u32,
    /// Environments that failed, and in which it has not passed yet.
    pub envs: EnvSet,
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
    /// When fixed: targets that had the issue, and no release since that proves it gone.
    pub not_rerun: BTreeSet<TargetId>,
    /// When not fixed: the first pre-release that would have fixed it, had it been a release.
    pub fixed_in_prerelease: Option<ReleaseId>,
    /// When not fixed: what the newest passing release still needs.
    pub shortfalls: Vec<Shortfall>,
}

impl FamilyVerdict {
    /// The targets of each pair of a first bad and a last good release.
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

    /// `None` for a family that neither has the issue nor is named in `affected`.
    pub(super) fn new(
        config: &Config,
        issue: &Issue,
        verdict: &Verdict,
        family: FamilyId,
    ) -> Option<Self> {
        let mut this = Self {
            family,
            status: Status::Open,
            release: None,
            toolchains: BTreeSet::new(),
            targets: BTreeSet::new(),
            regressions: BTreeSet::new(),
            not_rerun: BTreeSet::new(),
            fixed_in_prerelease: None,
            shortfalls: Vec::new(),
        };
        for cell in config.cells_of(config.toolchains_of(family)) {
            if verdict.program[cell].has_issue() {
                this.toolchains.insert(cell.toolchain);
                this.targets.insert(cell.target);
            }
        }
        let releases = &config.families[family].releases;
        for &target in &this.targets {
            this.regressions
                .extend(regressions(verdict, releases, target));
        }
        let newest = this
            .toolchains
            .last()
            .map(|&id| config.toolchains[id].release);
        match newest {
            None => this.status = status_when_unseen(config, issue, verdict, family)?,
            Some(_) if issue.notes.mixed_reason.is_some() => {}
            Some(newest) => this.follow(config, verdict, newest),
        }
        if issue.notes.mixed_reason.is_some() {
            this.status = Status::Mixed;
        }
        Some(this)
    }

    /// Finds what became of the issue after `newest`, the last release that has it: it was fixed,
    /// it changed into another failure, or it is still open.
    fn follow(&mut self, config: &Config, verdict: &Verdict, newest: ReleaseId) {
        let releases = &config.families[self.family].releases;
        let targets = verdict.targets_with(newest, Conclusion::HasIssue);
        let fails_otherwise = |release: ReleaseId| {
            let fails_on = |&target: &TargetId| verdict.fails_otherwise(release, target);
            targets.iter().any(fails_on)
        };
        let proves_fix = |release: ReleaseId| {
            let is_gone_on = |&target: &TargetId| proves_gone(verdict, newest, release, target);
            targets.iter().all(is_gone_on)
        };

        let mut changed = releases_after(releases, newest);
        changed.retain(|&release| fails_otherwise(release));
        // Only a release after the last failure of any kind can be a fix.
        let last_failing = changed.last().copied().unwrap_or(newest);
        let candidates = releases_after(releases, last_failing);
        let mut fixes = candidates.clone();
        fixes.retain(|&release| proves_fix(release));

        let is_released = |&release: &ReleaseId| !config.releases[release].prerelease;
        if let Some(release) = fixes.iter().copied().find(is_released) {
            self.status = Status::Fixed;
            self.release = Some(release);
            let is_unproven = |&target: &TargetId| !is_settled(config, verdict, releases, target);
            self.not_rerun = self.targets.iter().copied().filter(is_unproven).collect();
            return;
        }
        if let Some(&release) = changed.first() {
            self.status = Status::Changed;
            self.release = Some(release);
        }
        self.fixed_in_prerelease = fixes.first().copied();
        for &release in candidates.iter().rev() {
            self.shortfalls = shortfalls(verdict, newest, release, &targets);
            if !self.shortfalls.is_empty() {
                break;
            }
        }
    }
}

fn releases_after(releases: &[ReleaseId], earlier: ReleaseId) -> Vec<ReleaseId> {
    let later = releases.iter().filter(|&&release| release > earlier);
    later.copied().collect()
}

/// Whether `later` is correct on a target, with passes enough for how `failing` failed there.
fn proves_gone(verdict: &Verdict, failing: ReleaseId, later: ReleaseId, target: TargetId) -> bool {
    verdict.conclusions(later)[target] == Conclusion::Correct
        && verdict
            .demand(failing, target)
            .is_met_by(verdict.passes(later, target))
}

/// Whether some release proves the issue gone after the last one that has it on this target.
fn is_settled(
    config: &Config,
    verdict: &Verdict,
    releases: &[ReleaseId],
    target: TargetId,
) -> bool {
    let has_issue =
        |&release: &ReleaseId| verdict.conclusions(release)[target] == Conclusion::HasIssue;
    let Some(last) = releases.iter().rposition(has_issue) else {
        return true;
    };
    releases[last + 1..].iter().any(|&later| {
        !config.releases[later].prerelease && proves_gone(verdict, releases[last], later, target)
    })
}

/// What `release` still needs on each target where it has passed, but not often enough.
fn shortfalls(
    verdict: &Verdict,
    failing: ReleaseId,
    release: ReleaseId,
    targets: &[TargetId],
) -> Vec<Shortfall> {
    let mut shortfalls = Vec::new();
    for &target in targets {
        let passes = verdict.passes(release, target);
        if passes.count > 0
            && let Some(left) = verdict.demand(failing, target).left_after(passes)
        {
            shortfalls.push(Shortfall {
                release,
                target,
                passes: left.passes,
                envs: left.envs,
            });
        }
    }
    shortfalls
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

/// The status of some cells of which none has the issue.
pub(super) fn status_without_issue(mut states: impl Iterator<Item = State>) -> Status {
    let ran = states.any(|state| matches!(state, State::Correct | State::FailsDifferently));
    if ran {
        Status::NotReproduced
    } else {
        Status::NotRun
    }
}

fn regressions(verdict: &Verdict, releases: &[ReleaseId], target: TargetId) -> Vec<Regression> {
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
