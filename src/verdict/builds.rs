//! Dates the builds that differ only by a hash, since nothing else can put them in order.

use super::{Cell, Verdict};
use crate::catalog::{Config, Date, FirstRuns, ReleaseId, VersionOrder};

/// Checks that the builds which differ only by a hash are in the order of their first runs. If they
/// are, this is `None`. If not, it is the dates of those runs, with which the catalog must be read
/// again.
pub fn misordered_builds(config: &Config, verdicts: &[Verdict]) -> Option<FirstRuns> {
    let mut first_runs = FirstRuns::default();
    let mut is_in_order = true;
    for builds in builds_of_equal_version(config) {
        let mut dates = Vec::new();
        for &build in builds {
            let date = first_run(config, verdicts, build);
            dates.push(date);
            if let Some(date) = date {
                let release = &config.releases[build];
                first_runs.insert((release.family, release.version.clone()), date);
            }
        }
        // A build that has not run belongs last.
        is_in_order &= dates.iter().is_sorted_by_key(|date| (date.is_none(), date));
    }
    (!is_in_order).then_some(first_runs)
}

/// Each set of two or more releases of one family that their versions cannot put in order.
fn builds_of_equal_version(config: &Config) -> Vec<&[ReleaseId]> {
    let order = |&release: &ReleaseId| VersionOrder::of(&config.releases[release].version);
    let mut sets = Vec::new();
    for family in &config.families {
        sets.extend(family.releases.chunk_by(|a, b| order(a) == order(b)));
    }
    sets.retain(|builds| builds.len() > 1);
    sets
}

/// The date of a release's earliest row, for any issue.
fn first_run(config: &Config, verdicts: &[Verdict], release: ReleaseId) -> Option<Date> {
    let toolchains = &config.releases[release].toolchains;
    let cells = verdicts
        .iter()
        .flat_map(|verdict| verdict.program.rows(toolchains));
    cells.filter_map(Cell::first_run).min()
}
