//! How many passes it takes to call a failure gone. One pass does not fix a race.

use super::runs::EnvSet;
use super::{Cell, Reason};
use crate::catalog::Env;

/// The greatest chance at which we accept that passes were mere luck.
const LUCK: f64 = 0.1;

/// The passes that a later release needs on one target, before a failure there counts as gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Demand {
    /// The fewest passes: 1 for a steady failure.
    pub passes: u32,
    /// Environments that must be among those of the passes.
    pub envs: EnvSet,
}

/// The passes of one release on one target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Passes {
    /// How many there are.
    pub count: u32,
    /// Where they ran. A repeat counts as the first environment.
    pub envs: EnvSet,
}

impl Default for Demand {
    fn default() -> Self {
        Self {
            passes: 1,
            envs: EnvSet::default(),
        }
    }
}

impl Demand {
    /// Whether these passes are enough.
    pub fn is_met_by(self, passes: Passes) -> bool {
        self.left_after(passes).is_none()
    }

    /// What is still needed after these passes; `None` if they are enough.
    pub fn left_after(self, passes: Passes) -> Option<Self> {
        let missing_envs = self.envs.without(passes.envs);
        let missing_passes = self.passes.saturating_sub(passes.count);
        // Each missing environment needs a pass, even if there are enough passes in all.
        let needed = missing_passes.max(missing_envs.iter().count() as u32);
        (needed > 0).then_some(Self {
            passes: needed,
            envs: missing_envs,
        })
    }

    /// Raises the demand so that it covers the failure in this cell too, if the cell has the issue.
    pub(super) fn include(&mut self, cell: &Cell) {
        if !cell.has_issue() {
            return;
        }
        // A race takes many passes, in any environments.
        if cell.reason == Reason::VariesBetweenRuns {
            let passes = passes_to_fix(cell.issue_runs(), cell.runs());
            self.passes = self.passes.max(passes);
        }
        // A failure in only some environments takes a pass in each of them.
        self.envs = self.envs.union(only_failing_envs(cell));
    }
}

/// The environments in which a cell has the issue, if it also ran in others. Otherwise none.
fn only_failing_envs(cell: &Cell) -> EnvSet {
    let Some(evidence) = &cell.evidence else {
        return EnvSet::default();
    };
    let ran_in = evidence.runs.envs.with_repeat_as_first();
    let failed_in = evidence.issue.envs.with_repeat_as_first();
    if failed_in == ran_in {
        EnvSet::default()
    } else {
        failed_in
    }
}

impl Passes {
    /// Adds one pass.
    pub(super) fn add(&mut self, env: Env) {
        self.count += 1;
        self.envs = self
            .envs
            .union(EnvSet::from_iter([env]).with_repeat_as_first());
    }

    /// Adds the passes of a cell.
    pub(super) fn include(&mut self, cell: &Cell) {
        if let Some(evidence) = &cell.evidence {
            self.count += evidence.pass.count;
            self.envs = self.envs.union(evidence.pass.envs.with_repeat_as_first());
        }
    }
}

/// How many passes in a row are too many to be luck: the least n with (1 − p)ⁿ ≤ [`LUCK`], where p
/// is the share of runs that show the issue. For 1 run in 8, it is 18.
fn passes_to_fix(issue_runs: u32, runs: u32) -> u32 {
    let chance_of_a_pass = f64::from(runs - issue_runs) / f64::from(runs);
    let passes = LUCK.ln() / chance_of_a_pass.ln();
    (passes.ceil() as u32).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rarer_failure_needs_more_passes() {
        for (issue_runs, runs, passes) in
            [(1, 8, 18), (1, 2, 4), (7, 8, 2), (9, 10, 1), (1, 100, 230)]
        {
            assert_eq!(
                passes_to_fix(issue_runs, runs),
                passes,
                "{issue_runs} of {runs}"
            );
        }
    }

    #[test]
    fn passes_elsewhere_do_not_stand_for_an_environment_that_failed() {
        let envs = EnvSet::from_iter([Env::OtherDirectory]);
        let demand = Demand { passes: 1, envs };
        let elsewhere = Passes {
            count: 50,
            envs: EnvSet::from_iter([Env::First]),
        };
        assert_eq!(demand.left_after(elsewhere), Some(demand));
        assert!(demand.is_met_by(Passes { count: 1, envs }));
    }
}
