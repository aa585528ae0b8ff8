//! One cell before and after, and how it has changed.

use super::new_runs::CellHistory;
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
        let history = CellHistory {
            old: old.cell(old_issue, self.in_old),
            new: new.cell(new_issue, self.in_new),
            has_later_result: new_issue.newest(self.in_new) > old_issue.newest(self.in_old),
            has_same_rules: new_issue.rules == old_issue.rules,
        };
        CellPair {
            toolchain: self.toolchain,
            target: self.target,
            old: history.old,
            new: history.new,
            rests_on_new_runs: history.rests_on_new_runs(),
        }
    }
}

/// A cell in both snapshots. One that a snapshot's matrix lacks was not run there.
pub(super) struct CellPair<'a> {
    pub toolchain: &'a Toolchain,
    pub target: &'a Target,
    pub old: CellState,
    pub new: CellState,
    /// Otherwise any change comes from deleting rows, or from judging old rows anew.
    rests_on_new_runs: bool,
}

impl CellPair<'_> {
    /// Whether new runs changed the cell's conclusion to this one.
    pub fn newly(&self, conclusion: Conclusion) -> bool {
        self.rests_on_new_runs
            && self.new.conclusion() == conclusion
            && self.old.conclusion() != conclusion
    }

    /// Whether the cell is correct, and new runs added to its passes. That can complete the fix of
    /// an intermittent failure, which takes many passes.
    pub fn passes_more_often(&self) -> bool {
        self.rests_on_new_runs
            && self.new.state == State::Correct
            && self.new.passes > self.old.passes
    }

    /// Whether it had a failure of any kind, and has changed without new runs.
    pub fn failure_has_vanished(&self) -> bool {
        self.old.failures() > 0 && self.has_changed() && !self.rests_on_new_runs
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
