//! The sentence that says what one family of compilers does with an issue.

use super::{outcome, rests_on_stale};
use crate::catalog::{CellId, Config, Issue, TargetId};
use crate::verdict::{Cell, Conclusion, FamilyVerdict, Reason, State, Status, Verdict};
use crate::wording::cells::{self, Places};
use crate::wording::runs;

/// One issue's results with one family.
pub struct FamilyResults<'a> {
    pub config: &'a Config,
    pub issue: &'a Issue,
    pub verdict: &'a Verdict,
    pub family: &'a FamilyVerdict,
    pub places: Places<'a>,
}

impl FamilyResults<'_> {
    /// For example `fails with CCE 19.0.0 on MI300A; not run with CCE on MI250X.`
    ///
    /// Where the family has the issue, it starts with `opening`: `fails`, or how it fails.
    pub fn sentence(&self, opening: &str) -> String {
        let mut clauses = self.result_clauses(opening);
        clauses.extend(self.regression_clauses());
        clauses.extend(outcome(self.config, self.verdict, self.family, self.places));
        let not_run = self.gaps(is_not_run);
        clauses.extend(clause("not run with", ", nor with ", not_run));
        let undecided = self.gaps(ran_without_verdict);
        clauses.extend(clause("no verdict with", ", nor with ", undecided));
        if clauses.is_empty() {
            clauses.push(format!("{} has no recipe for it", self.family_name()));
        }

        let mut text = clauses.join("; ") + ".";
        if let Some(fix) = runs::unconfirmed_fix(self.config, self.family) {
            text.extend([" ", &fix]);
        }
        text
    }

    /// Where the family has the issue. Only if that is nowhere, they say instead where it is
    /// correct and where it fails another way.
    fn result_clauses(&self, opening: &str) -> Vec<String> {
        const AND: &str = ", and with ";
        let mut clauses = Vec::new();
        let failing = self.phrases_where(Cell::has_issue);
        if failing.is_empty() {
            let correct = self.phrases_where(|cell| cell.state == State::Correct);
            clauses.extend(clause("correct with", AND, correct));
            let otherwise = self.phrases_where(|cell| cell.state == State::FailsDifferently);
            clauses.extend(clause("fails another way with", AND, otherwise));
        } else {
            clauses.extend(clause(&format!("{opening} with"), AND, failing));
        }
        clauses
    }

    /// `a regression in CCE 20.0.2 from 19.0.0 on MI300A`, for each pair of releases.
    fn regression_clauses(&self) -> Vec<String> {
        let config = self.config;
        let mut clauses = Vec::new();
        for ((bad, good), targets) in self.family.regressions_by_release() {
            let regressions = self.family.regressions.iter();
            let is_stale = regressions
                .filter(|each| each.release == bad && each.last_good == good)
                .all(|each| rests_on_stale(config, each, self.places));
            clauses.push(format!(
                "a regression in {} from {}{}{}",
                config.releases[bad].label,
                config.releases[good].version,
                cells::on_targets(config, targets),
                if is_stale { " (stale)" } else { "" }
            ));
        }
        clauses
    }

    /// The phrases for the family's cells that pass a test.
    fn phrases_where(&self, test: impl Fn(&Cell) -> bool) -> Vec<String> {
        let passing = self
            .cells()
            .filter(|&cell| test(&self.verdict.program[cell]));
        self.places.phrases(passing)
    }

    /// The phrases for the cells that lack a verdict in the way that `is_gap` tests for.
    ///
    /// A target on which the family has only such cells is named once: `CCE on MI250X`. Of the
    /// other cells, only those are named that [could change the status](Self::could_decide).
    fn gaps(&self, is_gap: fn(&Cell) -> bool) -> Vec<String> {
        let config = self.config;
        let mut whole_targets = Vec::new();
        for target in config.targets.indices() {
            if self.has_only_gaps_on(target, is_gap) {
                whole_targets.push(target);
            }
        }
        let single_cells = self.cells().filter(|&cell| {
            is_gap(&self.verdict.program[cell])
                && self.could_decide(cell)
                && !whole_targets.contains(&cell.target)
        });

        let mut phrases = cells::phrases(config, single_cells);
        if !whole_targets.is_empty() {
            let on_targets = cells::on_targets(config, whole_targets);
            phrases.push(format!("{}{on_targets}", self.family_name()));
        }
        phrases
    }

    /// Whether the family can run the program on a target, and each cell there that can is a gap.
    fn has_only_gaps_on(&self, target: TargetId, is_gap: fn(&Cell) -> bool) -> bool {
        let mut has_a_gap = false;
        for &toolchain in self.config.toolchains_of(self.family.family) {
            let cell = &self.verdict.program[CellId::new(toolchain, target)];
            if cell.state == State::NotApplicable {
                continue;
            }
            if !is_gap(cell) {
                return false;
            }
            has_a_gap = true;
        }
        has_a_gap
    }

    /// Whether a verdict in this cell could change the family's status.
    fn could_decide(&self, cell: CellId) -> bool {
        let Some(&last_failing) = self.family.toolchains.last() else {
            // Nothing has failed yet, so what counts is where the issue is said to be.
            return self.issue.is_affected(cell.toolchain);
        };
        // A later toolchain could show a fix, on a target that has had the issue.
        self.family.status != Status::Fixed
            && cell.toolchain > last_failing
            && self.family.targets.contains(&cell.target)
    }

    /// Every cell of the family.
    fn cells(&self) -> impl Iterator<Item = CellId> {
        let toolchains = self.config.toolchains_of(self.family.family);
        self.config.cells_of(toolchains)
    }

    fn family_name(&self) -> &str {
        &self.config.families[self.family.family].name
    }
}

fn is_not_run(cell: &Cell) -> bool {
    cell.reason == Reason::NotRun
}

fn ran_without_verdict(cell: &Cell) -> bool {
    cell.conclusion() == Conclusion::Unknown && !is_not_run(cell)
}

/// `lead`, and then the phrases with `separator` between them. `None` if there are no phrases.
fn clause(lead: &str, separator: &str, phrases: Vec<String>) -> Option<String> {
    (!phrases.is_empty()).then(|| format!("{lead} {}", phrases.join(separator)))
}
