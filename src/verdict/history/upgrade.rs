//! What going from one release to another does to each program, on each target.
//!
//! Any two releases can be compared, so the answers are not listed pair by pair. Each program has
//! a *result* for each release and target, a catalog has few distinct results, and one table gives
//! the outcome for any two of them. The comparison page gets that table, and so holds no rule.

use super::{Caveats, History};
use crate::catalog::{Config, IssueId, ReleaseId, TargetId};
use crate::keyword::keywords;
use crate::verdict::{Cell, Conclusion, Demand, Passes};
use index_vec::{IndexVec, index_vec};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::collections::{BTreeMap, BTreeSet};

keywords! {
    /// What an upgrade does: each is a list on the comparison page. The most cautious comes first,
    /// and a defect takes the first that any of its programs has.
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

/// What an upgrade does to one program on one target. Outcomes sort by their fields, so the most
/// cautious is the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outcome {
    pub upgrade: Upgrade,
    /// The worse conclusion of the two sides. It is here for the order alone: among outcomes with
    /// the same `upgrade`, what is known to fail comes before what never ran.
    worst: Conclusion,
    pub before: Side,
    pub after: Side,
}

/// How one program does with one release on one target. Two of these decide an [`Outcome`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct ReleaseResult {
    side: Side,
    basis: Basis,
}

/// What a result offers or asks for, when it comes to calling a failure gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Basis {
    /// It has the issue, and a later release needs these passes.
    Needs(Demand),
    /// It is correct, with these passes.
    Has(Passes),
    /// It is correct, but with too few passes for the nearest earlier release that has the issue.
    /// So it fixes nothing, even if one upgrades from a still older release that needs fewer.
    MayBeLuck,
    /// It neither has the issue nor is correct.
    Neither,
}

impl Side {
    fn new(history: History, program: IssueId, release: ReleaseId, target: TargetId) -> Self {
        let verdict = &history.verdicts[program];
        let conclusion = match verdict.conclusions(release)[target] {
            Conclusion::HasIssue => Conclusion::HasIssue,
            // One such run is enough, even where the other runs pass.
            _ if verdict.has_any_other_failure(release, target) => Conclusion::FailsOtherwise,
            other => other,
        };
        // The caveats are those of the cells that the conclusion comes from.
        let shows_conclusion = |cell: &&Cell| match conclusion {
            Conclusion::HasIssue => cell.has_issue(),
            Conclusion::FailsOtherwise => cell.fails_otherwise(),
            Conclusion::Correct => cell.conclusion() == Conclusion::Correct,
            Conclusion::Unknown | Conclusion::NotApplicable => false,
        };
        let cells = history.cells(program, release, target);
        Self {
            conclusion,
            caveats: Caveats::of(cells.filter(shows_conclusion)),
        }
    }
}

impl ReleaseResult {
    /// `last_demand` is that of the nearest earlier release that has the issue on the target.
    fn new(
        history: History,
        program: IssueId,
        release: ReleaseId,
        target: TargetId,
        last_demand: Option<Demand>,
    ) -> Self {
        let verdict = &history.verdicts[program];
        let side = Side::new(history, program, release, target);
        let passes = verdict.passes(release, target);
        let are_too_few = last_demand.is_some_and(|demand| !demand.is_met_by(passes));
        let basis = match side.conclusion {
            Conclusion::HasIssue => Basis::Needs(verdict.demand(release, target)),
            Conclusion::Correct if are_too_few => Basis::MayBeLuck,
            Conclusion::Correct => Basis::Has(passes),
            Conclusion::FailsOtherwise | Conclusion::Unknown | Conclusion::NotApplicable => {
                Basis::Neither
            }
        };
        Self { side, basis }
    }

    /// The outcome of going from this result to the one `after`. It is `None` when there is
    /// nothing to say: the program is correct on both sides, or applies on neither.
    fn outcome(self, after: Self) -> Option<Outcome> {
        use Conclusion::{Correct, FailsOtherwise, HasIssue, NotApplicable, Unknown};
        let passes_are_enough = match (self.basis, after.basis) {
            (Basis::Needs(demand), Basis::Has(passes)) => demand.is_met_by(passes),
            _ => false,
        };
        let upgrade = match (self.side.conclusion, after.side.conclusion) {
            (Correct, Correct) | (NotApplicable, NotApplicable) => return None,
            (Correct, HasIssue) => Upgrade::NewlyFailing,
            (Correct, FailsOtherwise) => Upgrade::NewlyFailingOtherwise,
            (HasIssue, HasIssue) => Upgrade::StillFailing,
            (HasIssue, Correct) if passes_are_enough => Upgrade::NowCorrect,
            // The passes may be luck.
            (HasIssue, Correct) => Upgrade::CannotTell,
            // Another failure may hide the issue.
            (HasIssue, FailsOtherwise) | (FailsOtherwise, _) => Upgrade::CannotTell,
            // One side has no verdict.
            (Unknown | NotApplicable, _) | (_, Unknown | NotApplicable) => Upgrade::CannotTell,
        };
        Some(Outcome {
            upgrade,
            worst: self.side.conclusion.min(after.side.conclusion),
            before: self.side,
            after: after.side,
        })
    }
}

/// The results that occur, each once. A result's position here is its number in the table.
type DistinctResults = IndexSet<ReleaseResult, FxBuildHasher>;

/// The outcome of every upgrade, for every program.
pub struct UpgradeTable<'a> {
    history: History<'a>,
    /// Each outcome that occurs, the most cautious first.
    pub outcomes: Vec<Outcome>,
    /// `table[before][after]`, for the numbers of two results, is an index in `outcomes`. It is
    /// `None` where there is nothing to say.
    pub table: Vec<Vec<Option<usize>>>,
    /// For each program, the number of its result with each release on each target: first all
    /// targets of the first release, then those of the second, and so on.
    pub results: IndexVec<IssueId, Vec<usize>>,
}

impl<'a> UpgradeTable<'a> {
    /// Works out the results of every defect's programs, and the table for those that occur.
    pub fn new(history: History<'a>) -> Self {
        let mut distinct = DistinctResults::default();
        let mut results = index_vec![Vec::new(); history.verdicts.len()];
        for &defect in history.defects {
            for program in history.programs(defect) {
                for result in results_of(history, program) {
                    let (number, _is_new) = distinct.insert_full(result);
                    results[program].push(number);
                }
            }
        }
        let outcomes = sorted_outcomes(&distinct);
        Self {
            history,
            table: outcome_table(&distinct, &outcomes),
            outcomes,
            results,
        }
    }

    /// How many defects each kind of [`Upgrade`] happens to, from one release to another. A defect
    /// counts once for each kind that it has on any of the compared targets.
    pub fn counts(&self, from: ReleaseId, to: ReleaseId) -> BTreeMap<Upgrade, usize> {
        let targets = compared_targets(self.history.config, from, to);
        let mut counts = BTreeMap::new();
        let mut counted = Vec::new();
        for &defect in self.history.defects {
            counted.clear();
            for &target in &targets {
                if let Some(upgrade) = self.of_defect(defect, from, to, target)
                    && !counted.contains(&upgrade)
                {
                    counted.push(upgrade);
                    *counts.entry(upgrade).or_default() += 1;
                }
            }
        }
        counts
    }

    /// What an upgrade does to a defect on one target: the most cautious of what it does to the
    /// defect's programs.
    fn of_defect(
        &self,
        defect: IssueId,
        from: ReleaseId,
        to: ReleaseId,
        target: TargetId,
    ) -> Option<Upgrade> {
        let outcome_index = |program: IssueId| {
            let before = self.result_number(program, from, target);
            let after = self.result_number(program, to, target);
            self.table[before][after]
        };
        let most_cautious = self
            .history
            .programs(defect)
            .filter_map(outcome_index)
            .min()?;
        Some(self.outcomes[most_cautious].upgrade)
    }

    fn result_number(&self, program: IssueId, release: ReleaseId, target: TargetId) -> usize {
        let target_count = self.history.config.targets.len();
        self.results[program][release.index() * target_count + target.index()]
    }
}

/// One program's result with each release, on each target. Releases are numbered family by family,
/// so they come in the order of their ids.
fn results_of(history: History, program: IssueId) -> Vec<ReleaseResult> {
    let config = history.config;
    let mut results = Vec::with_capacity(config.releases.len() * config.targets.len());
    for family in &config.families {
        // For each target, the demand of the latest release so far that has the issue there.
        let mut last_demands: IndexVec<TargetId, _> = index_vec![None; config.targets.len()];
        for &release in &family.releases {
            for target in config.targets.indices() {
                let result =
                    ReleaseResult::new(history, program, release, target, last_demands[target]);
                if let Basis::Needs(demand) = result.basis {
                    last_demands[target] = Some(demand);
                }
                results.push(result);
            }
        }
    }
    results
}

/// Each outcome that some pair of the results has, once, the most cautious first.
fn sorted_outcomes(results: &DistinctResults) -> Vec<Outcome> {
    let mut outcomes = BTreeSet::new();
    for &before in results {
        for &after in results {
            outcomes.extend(before.outcome(after));
        }
    }
    Vec::from_iter(outcomes)
}

/// For each pair of the results, the position of its outcome in the sorted `outcomes`.
fn outcome_table(results: &DistinctResults, outcomes: &[Outcome]) -> Vec<Vec<Option<usize>>> {
    let mut table = Vec::new();
    for &before in results {
        let mut row = Vec::new();
        for &after in results {
            let outcome = before.outcome(after);
            row.push(outcome.and_then(|outcome| outcomes.binary_search(&outcome).ok()));
        }
        table.push(row);
    }
    table
}

/// The targets that both releases have. If they share none, those that either has.
fn compared_targets(config: &Config, from: ReleaseId, to: ReleaseId) -> Vec<TargetId> {
    let before = release_targets(config, from);
    let after = release_targets(config, to);
    if before.is_disjoint(&after) {
        before.union(&after).copied().collect()
    } else {
        before.intersection(&after).copied().collect()
    }
}

/// The targets that any build of a release runs on.
pub fn release_targets(config: &Config, release: ReleaseId) -> BTreeSet<TargetId> {
    let cells = config.cells_of(&config.releases[release].toolchains);
    let installed = cells.filter(|&cell| config.install(cell).is_some());
    installed.map(|cell| cell.target).collect()
}
