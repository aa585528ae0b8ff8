//! What going from one release to another does to each program, on each target.
//!
//! Any two releases can be compared, so the answers are not listed pair by pair. Each program has
//! a *result* for each release and target, a catalog has few distinct results, and one table gives
//! the outcome for any two of them. The comparison page gets that table, and so holds no rule.

use super::{Caveats, History};
use crate::catalog::{CellId, Config, IssueId, ReleaseId, TargetId};
use crate::keyword::keywords;
use crate::verdict::{Conclusion, Demand, Passes, Verdict};
use index_vec::{IndexVec, index_vec};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::collections::{BTreeMap, BTreeSet};

keywords! {
    /// The most cautious first: a defect takes the first that any of its programs has.
    Upgrade {
        NewlyFailing = "newly",
        NewlyFailingOtherwise = "otherwise",
        StillFailing = "still",
        CannotTell = "unsure",
        NowCorrect = "fixed",
    }
}

/// What a reader is told of one release on one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Side {
    pub conclusion: Conclusion,
    pub caveats: Caveats,
}

/// What an upgrade does to one program on one target. The most cautious sorts first; within a
/// group, what is known to fail comes before what never ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outcome {
    pub upgrade: Upgrade,
    worst: Conclusion,
    pub before: Side,
    pub after: Side,
}

/// All that decides an outcome, of one program with one release on one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct ReleaseResult {
    side: Side,
    /// Where it has the issue: the passes that it takes to call that gone.
    demand: Option<Demand>,
    /// Where it is correct: its passes, unless they are too few for the last release that failed.
    passes: Option<Passes>,
}

impl ReleaseResult {
    /// `last_demand` is that of the nearest earlier release that has the issue on the target.
    fn new(
        config: &Config,
        verdict: &Verdict,
        release: ReleaseId,
        target: TargetId,
        last_demand: Option<Demand>,
    ) -> Self {
        let mut conclusion = verdict.conclusions(release)[target];
        if conclusion != Conclusion::HasIssue && verdict.fails_otherwise(release, target) {
            conclusion = Conclusion::FailsOtherwise;
        }
        let builds = config.releases[release].toolchains.iter();
        let cells = builds.map(|&toolchain| &verdict.program[CellId::new(toolchain, target)]);
        let telling_cells = cells.filter(|cell| match conclusion {
            Conclusion::HasIssue => cell.has_issue(),
            Conclusion::FailsOtherwise => cell.other_failures() > 0,
            Conclusion::Correct => cell.conclusion() == Conclusion::Correct,
            Conclusion::Unknown | Conclusion::NotApplicable => false,
        });
        let caveats = Caveats::of(telling_cells);
        let demand = (conclusion == Conclusion::HasIssue).then(|| verdict.demand(release, target));
        let passes = (conclusion == Conclusion::Correct).then(|| verdict.passes(release, target));
        Self {
            side: Side {
                conclusion,
                caveats,
            },
            demand,
            passes: passes.filter(|&passes| last_demand.is_none_or(|last| last.is_met_by(passes))),
        }
    }

    /// `None` when there is nothing to say: correct on both sides, or applicable on neither.
    fn outcome(self, after: Self) -> Option<Outcome> {
        use Conclusion::{Correct, FailsOtherwise, HasIssue, NotApplicable, Unknown};
        let passes_are_enough = match (self.demand, after.passes) {
            (Some(demand), Some(passes)) => demand.is_met_by(passes),
            (None, _) | (_, None) => false,
        };
        let upgrade = match (self.side.conclusion, after.side.conclusion) {
            (Correct, Correct) | (NotApplicable, NotApplicable) => return None,
            (Correct, HasIssue) => Upgrade::NewlyFailing,
            (Correct, FailsOtherwise) => Upgrade::NewlyFailingOtherwise,
            (HasIssue, HasIssue) => Upgrade::StillFailing,
            (HasIssue, Correct) if passes_are_enough => Upgrade::NowCorrect,
            (HasIssue, Correct | FailsOtherwise)
            | (FailsOtherwise | Unknown | NotApplicable, _)
            | (_, Unknown | NotApplicable) => Upgrade::CannotTell,
        };
        Some(Outcome {
            upgrade,
            worst: self.side.conclusion.min(after.side.conclusion),
            before: self.side,
            after: after.side,
        })
    }
}

/// The outcome of every upgrade, for every program.
pub struct UpgradeTable<'a> {
    history: History<'a>,
    /// Each outcome that occurs, the most cautious first.
    pub outcomes: Vec<Outcome>,
    /// For a result before and then a result after, an index in `outcomes`. `None` where there is
    /// nothing to say.
    pub table: Vec<Vec<Option<usize>>>,
    /// For each program, each release and then each target: its result, as an index in `table`.
    pub results: IndexVec<IssueId, Vec<usize>>,
}

impl<'a> UpgradeTable<'a> {
    /// Works out the results of every defect's programs, and the table for those that occur.
    pub fn new(history: History<'a>) -> Self {
        let mut distinct = IndexSet::<ReleaseResult, FxBuildHasher>::default();
        let mut results = index_vec![Vec::new(); history.verdicts.len()];
        for &defect in history.defects {
            for program in history.programs(defect) {
                for result in results_of(history.config, &history.verdicts[program]) {
                    let (index, _) = distinct.insert_full(result);
                    results[program].push(index);
                }
            }
        }

        let mut occurring = BTreeSet::new();
        for before in &distinct {
            occurring.extend(distinct.iter().filter_map(|&after| before.outcome(after)));
        }
        let outcomes = Vec::from_iter(occurring);

        let mut table = Vec::new();
        for before in &distinct {
            let index_of_outcome = |&after: &ReleaseResult| {
                let outcome = before.outcome(after)?;
                outcomes.binary_search(&outcome).ok()
            };
            table.push(distinct.iter().map(index_of_outcome).collect());
        }
        Self {
            history,
            outcomes,
            table,
            results,
        }
    }

    /// How many defects are in each group, on the targets that both releases have; or, if they
    /// share none, on those that either has. A defect counts once in each group that it is in.
    pub fn counts(&self, from: ReleaseId, to: ReleaseId) -> BTreeMap<Upgrade, usize> {
        let before = release_targets(self.history.config, from);
        let after = release_targets(self.history.config, to);
        let mut targets: Vec<TargetId> = before.intersection(&after).copied().collect();
        if targets.is_empty() {
            targets = before.union(&after).copied().collect();
        }
        let mut counts = BTreeMap::new();
        let mut groups = Vec::new();
        for &defect in self.history.defects {
            groups.clear();
            for &target in &targets {
                if let Some(upgrade) = self.of_defect(defect, from, to, target)
                    && !groups.contains(&upgrade)
                {
                    groups.push(upgrade);
                    *counts.entry(upgrade).or_default() += 1;
                }
            }
        }
        counts
    }

    fn of_defect(
        &self,
        defect: IssueId,
        from: ReleaseId,
        to: ReleaseId,
        target: TargetId,
    ) -> Option<Upgrade> {
        let width = self.history.config.targets.len();
        let of_program = |program: IssueId| {
            let result = |release: ReleaseId| {
                self.results[program][release.index() * width + target.index()]
            };
            self.table[result(from)][result(to)]
        };
        let most_cautious = self.history.programs(defect).filter_map(of_program).min()?;
        Some(self.outcomes[most_cautious].upgrade)
    }
}

/// One program's result with each release, on each target.
fn results_of(config: &Config, verdict: &Verdict) -> Vec<ReleaseResult> {
    let mut results = Vec::with_capacity(config.releases.len() * config.targets.len());
    for family in &config.families {
        let mut last_demands: IndexVec<TargetId, _> = index_vec![None; config.targets.len()];
        for &release in &family.releases {
            for (target, last_demand) in last_demands.iter_mut_enumerated() {
                let result = ReleaseResult::new(config, verdict, release, target, *last_demand);
                *last_demand = result.demand.or(*last_demand);
                results.push(result);
            }
        }
    }
    results
}

/// The targets that any build of a release runs on.
pub fn release_targets(config: &Config, release: ReleaseId) -> BTreeSet<TargetId> {
    let cells = config.cells_of(&config.releases[release].toolchains);
    let installed = cells.filter(|&cell| config.install(cell).is_some());
    installed.map(|cell| cell.target).collect()
}
