//! What the releases after the last failing one prove: a fix, another failure, or not yet enough.

use super::{Conclusion, EnvSet, Verdict};
use crate::catalog::{Config, ReleaseId, TargetId};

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

/// The releases of a family that follow the last one with the issue.
pub(super) struct LaterReleases<'a> {
    config: &'a Config,
    verdict: &'a Verdict,
    /// All releases of the family, the oldest first.
    of_family: &'a [ReleaseId],
    /// The last release that has the issue.
    last_failing: ReleaseId,
    /// The targets on which that release has it.
    targets: Vec<TargetId>,
    /// The first later release that fails another way on one of those targets.
    pub first_change: Option<ReleaseId>,
    /// The releases after the last failure of any kind on those targets, the oldest first. Only
    /// they can be a fix, since another failure may hide the issue.
    candidates: Vec<ReleaseId>,
}

impl<'a> LaterReleases<'a> {
    /// Sorts the releases after `last_failing` into those that may be a fix and those that cannot.
    pub fn new(config: &'a Config, verdict: &'a Verdict, last_failing: ReleaseId) -> Self {
        let of_family = &config.families[config.releases[last_failing].family].releases;
        let targets = verdict.targets_with(last_failing, Conclusion::HasIssue);
        let mut first_change = None;
        let mut candidates = Vec::new();
        for &release in of_family.iter().filter(|&&release| release > last_failing) {
            let fails_otherwise =
                |&target: &TargetId| verdict.has_any_other_failure(release, target);
            if targets.iter().any(fails_otherwise) {
                first_change = first_change.or(Some(release));
                candidates.clear();
            } else {
                candidates.push(release);
            }
        }
        Self {
            config,
            verdict,
            of_family,
            last_failing,
            targets,
            first_change,
            candidates,
        }
    }

    /// The candidates that prove the issue gone on all the targets, the oldest first.
    pub fn fixes(&self) -> impl Iterator<Item = ReleaseId> {
        self.candidates.iter().copied().filter(|&release| {
            let mut targets = self.targets.iter();
            targets.all(|&target| self.proves_gone(self.last_failing, release, target))
        })
    }

    /// The oldest fix that is no pre-release.
    pub fn first_released_fix(&self) -> Option<ReleaseId> {
        self.fixes().find(|&release| self.is_released(release))
    }

    fn is_released(&self, release: ReleaseId) -> bool {
        !self.config.releases[release].prerelease
    }

    /// Whether `later` is correct on a target, with passes enough for how `failing` failed there.
    fn proves_gone(&self, failing: ReleaseId, later: ReleaseId, target: TargetId) -> bool {
        let is_correct = self.verdict.conclusions(later)[target] == Conclusion::Correct;
        let demand = self.verdict.demand(failing, target);
        is_correct && demand.is_met_by(self.verdict.passes(later, target))
    }

    /// Whether a release has proved the issue gone on a target, since the last one that has it
    /// there. That one may be older than `last_failing`, which need not have run on this target.
    pub fn is_settled_on(&self, target: TargetId) -> bool {
        let has_issue = |&release: &ReleaseId| {
            self.verdict.conclusions(release)[target] == Conclusion::HasIssue
        };
        let Some(position) = self.of_family.iter().rposition(has_issue) else {
            return true;
        };
        let failing = self.of_family[position];
        let mut since = self.of_family[position + 1..].iter();
        since.any(|&later| self.is_released(later) && self.proves_gone(failing, later, target))
    }

    /// The shortfalls of the newest candidate that has any.
    pub fn newest_shortfalls(&self) -> Vec<Shortfall> {
        for &release in self.candidates.iter().rev() {
            let shortfalls = self.shortfalls_of(release);
            if !shortfalls.is_empty() {
                return shortfalls;
            }
        }
        Vec::new()
    }

    /// What a release still needs on each target where it has passed, but not often enough.
    fn shortfalls_of(&self, release: ReleaseId) -> Vec<Shortfall> {
        let mut shortfalls = Vec::new();
        for &target in &self.targets {
            let demand = self.verdict.demand(self.last_failing, target);
            let passes = self.verdict.passes(release, target);
            if passes.count > 0
                && let Some(left) = demand.left_after(passes)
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
}
