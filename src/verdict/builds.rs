//! Dates the builds that differ only by a hash, since nothing else can put them in order.

use super::{Cell, Verdict};
use crate::catalog::{Config, Date, FirstRuns, ReleaseId, VersionOrder};
use itertools::Itertools;

/// When each such build first ran, if the catalog does not have them in that order. It must then
/// be read again with these dates.
pub fn misordered_builds(config: &Config, verdicts: &[Verdict]) -> Option<FirstRuns> {
    let mut first_runs = FirstRuns::default();
    let mut is_in_order = true;
    for family in &config.families {
        let order = |&release: &ReleaseId| VersionOrder::of(&config.releases[release].version);
        for builds in family.releases.chunk_by(|a, b| order(a) == order(b)) {
            if builds.len() == 1 {
                continue;
            }
            let dates = builds
                .iter()
                .map(|&build| first_run(config, verdicts, build))
                .collect_vec();
            // A build that has not run belongs last.
            is_in_order &= dates.iter().is_sorted_by_key(|date| (date.is_none(), date));
            for (&build, date) in builds.iter().zip(dates) {
                let release = &config.releases[build];
                if let Some(date) = date {
                    first_runs.insert((release.family, release.version.clone()), date);
                }
            }
        }
    }
    (!is_in_order).then_some(first_runs)
}

fn first_run(config: &Config, verdicts: &[Verdict], release: ReleaseId) -> Option<Date> {
    let toolchains = &config.releases[release].toolchains;
    let cells = verdicts
        .iter()
        .flat_map(|verdict| verdict.program.rows(toolchains));
    cells.filter_map(Cell::first_run).min()
}
