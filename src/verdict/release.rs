//! What one release comes to on each target, over all its installs.

use super::{Cell, Conclusion, Demand, Passes};
use crate::catalog::{CellId, Config, Matrix, Release, TargetId};
use index_vec::IndexVec;

/// The cells of one release, merged by target.
#[derive(Debug)]
pub(super) struct ReleaseResults {
    /// Where two installs share a target, the worse stands.
    pub conclusions: IndexVec<TargetId, Conclusion>,
    pub runs: IndexVec<TargetId, ReleaseRuns>,
}

/// What the rule for "fixed" needs to know of a release's runs on one target.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ReleaseRuns {
    /// What a later release must show, if this one has the issue.
    pub demand: Demand,
    pub passes: Passes,
    /// Whether any run fails in another way, even in a cell that has the issue too.
    pub has_any_other_failure: bool,
}

impl ReleaseResults {
    /// Merges the `cells` of a release's toolchains.
    pub fn new(config: &Config, release: &Release, cells: &Matrix<Cell>) -> Self {
        let mut results = Self {
            conclusions: IndexVec::with_capacity(config.targets.len()),
            runs: IndexVec::with_capacity(config.targets.len()),
        };
        for target in config.targets.indices() {
            let mut worst = Conclusion::NotApplicable;
            let mut runs = ReleaseRuns::default();
            for &toolchain in &release.toolchains {
                let cell = &cells[CellId::new(toolchain, target)];
                worst = worst.min(cell.conclusion());
                runs.demand.include(cell);
                runs.passes.include(cell);
                runs.has_any_other_failure |= cell.other_failures() > 0;
            }
            results.conclusions.push(worst);
            results.runs.push(runs);
        }
        results
    }
}
