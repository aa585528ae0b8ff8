//! One cell before and after, and whether new runs are what changed it.

use super::snapshot::{CellState, IssueState, Snapshot, Target, Toolchain};
use crate::verdict::{Conclusion, State};
use indexmap::IndexMap;

/// A toolchain and a target of either snapshot, with its position in the matrix of each.
pub(super) struct CellPlace<'a> {
    toolchain: &'a Toolchain,
    target: &'a Target,
    in_old: Option<usize>,
    in_new: Option<usize>,
}

/// The cells of both matrices, matched by their ids. Those of the new one come first.
pub(super) fn align<'a>(old: &'a Snapshot, new: &'a Snapshot) -> Vec<CellPlace<'a>> {
    let unplaced = |toolchain, target| CellPlace {
        toolchain,
        target,
        in_old: None,
        in_new: None,
    };
    let mut places = IndexMap::new();
    for (position, (toolchain, target)) in new.cells().enumerate() {
        let place = places.entry((&toolchain.id, &target.id));
        place.or_insert(unplaced(toolchain, target)).in_new = Some(position);
    }
    for (position, (toolchain, target)) in old.cells().enumerate() {
        let place = places.entry((&toolchain.id, &target.id));
        place.or_insert(unplaced(toolchain, target)).in_old = Some(position);
    }
    places.into_values().collect()
}

impl<'a> CellPlace<'a> {
    /// What one issue has here in each snapshot.
    pub fn pair(
        &self,
        old: &Snapshot,
        old_issue: &IssueState,
        new: &Snapshot,
        new_issue: &IssueState,
    ) -> CellPair<'a> {
        CellPair {
            toolchain: self.toolchain,
            target: self.target,
            old: old.cell(old_issue, self.in_old),
            new: new.cell(new_issue, self.in_new),
            has_later_run: new_issue.newest(self.in_new) > old_issue.newest(self.in_old),
            same_rules: new_issue.rules == old_issue.rules,
        }
    }
}

/// A cell in both snapshots. One that a snapshot's matrix lacks was not run there.
pub(super) struct CellPair<'a> {
    pub toolchain: &'a Toolchain,
    pub target: &'a Target,
    pub old: CellState,
    pub new: CellState,
    /// Whether its newest run has a later date than its newest run had before.
    has_later_run: bool,
    /// Whether the issue's `expect`, `symptom` and outcome, which class its runs, are unchanged.
    same_rules: bool,
}

impl CellPair<'_> {
    /// Whether new runs gave the cell this conclusion. A conclusion that comes from deleting rows,
    /// or from judging old rows anew, does not count.
    pub fn newly(&self, conclusion: Conclusion) -> bool {
        let is_new = self.new.conclusion() == conclusion && self.old.conclusion() != conclusion;
        let fell_back_to_older_runs = self.new.stale && !self.old.stale;
        is_new && !fell_back_to_older_runs && self.ran_again(conclusion)
    }

    /// Whether the cell is correct, and new runs added to its passes. That can complete the fix of
    /// an intermittent failure, which takes many passes.
    pub fn passes_more_often(&self) -> bool {
        self.new.state == State::Correct
            && self.new.passes > self.old.passes
            && self.same_rules
            && !self.is_known_to_have_no_new_row()
    }

    /// Whether it had the issue and has it no more, with no new run to explain that. Its failing
    /// rows were deleted, or no longer count.
    pub fn failure_has_vanished(&self) -> bool {
        let now = self.new.conclusion();
        let has_stopped_failing =
            self.old.conclusion() == Conclusion::HasIssue && now != Conclusion::HasIssue;
        has_stopped_failing && (self.is_lost() || !self.newly(now))
    }

    /// Whether new runs were made that can explain this conclusion. Rows may lack dates, so there
    /// are four signs of them.
    fn ran_again(&self, conclusion: Conclusion) -> bool {
        // 1. Its newest run has a later date.
        if self.has_later_run {
            return true;
        }
        // The other signs can also come from an edit of `also_sha`, which makes other rows count.
        if self.is_known_to_have_no_new_row() {
            return false;
        }
        // 2. Runs were added.
        let has_more_runs = self.new.runs > self.old.runs;
        // 3. An edited program has had its first runs, which may be fewer than its old text had.
        let is_no_longer_stale = self.old.stale && !self.new.stale;
        // 4. Rows were replaced: where one run failed, one now passes. An edited pattern can do
        //    that to old rows, so it counts only under the same rules.
        let were_replaced = self.same_rules
            && runs_that_agree(self.new, conclusion) > runs_that_agree(self.old, conclusion);
        has_more_runs || is_no_longer_stale || were_replaced
    }

    /// Whether the snapshots show the same rows in the cell. That of version 0.1 cannot show it.
    fn is_known_to_have_no_new_row(&self) -> bool {
        match (self.old.rows_of_any_text, self.new.rows_of_any_text) {
            (Some(old), Some(new)) => old == new && !self.has_later_run,
            _ => false,
        }
    }

    /// Whether it had a result and has none now.
    pub fn is_lost(&self) -> bool {
        self.old.has_result() && !self.new.has_result()
    }

    /// Whether a reader would see a difference. A cell that had no result and still has none has
    /// not changed, even if the reason has.
    pub fn has_changed(&self) -> bool {
        match (self.old.has_result(), self.new.has_result()) {
            (false, false) => false,
            (true, false) | (false, true) => true,
            (true, true) => {
                self.old.state != self.new.state || self.old.conclusion() != self.new.conclusion()
            }
        }
    }
}

/// A cell's passes if the conclusion is "correct", and else its failures.
fn runs_that_agree(cell: CellState, conclusion: Conclusion) -> u32 {
    if conclusion == Conclusion::Correct {
        cell.passes
    } else {
        cell.runs.saturating_sub(cell.passes)
    }
}
