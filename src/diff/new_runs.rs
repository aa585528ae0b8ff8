//! Tells new runs in a cell from old rows that were deleted, or are now judged otherwise.
//!
//! Only new runs make a fix or a regression. A snapshot has no rows, and rows may lack dates, so
//! the counts of runs are evidence too.

use super::snapshot::CellState;
use crate::verdict::Conclusion;

/// All that two snapshots tell of one cell's runs.
pub(super) struct CellHistory {
    pub old: CellState,
    pub new: CellState,
    /// Whether its newest row has a later date than its newest row had before.
    pub has_later_row: bool,
    /// Whether the issue's `expect`, `symptom` and outcome, which class its runs, are unchanged.
    pub has_same_rules: bool,
}

impl CellHistory {
    /// Whether the cell's present result comes from runs that the old snapshot did not have.
    pub fn rests_on_new_runs(&self) -> bool {
        let has_new_rows = self.has_later_row || self.has_more_rows() || self.has_replaced_rows();
        // A result that has turned stale comes from the runs of an earlier program.
        let has_turned_stale = self.new.stale && !self.old.stale;
        has_new_rows && self.new.has_result() && !has_turned_stale
    }

    /// Whether rows were added.
    fn has_more_rows(&self) -> bool {
        match (self.old.row_counts, self.new.row_counts) {
            (Some(old), Some(new)) => new.all > old.all,
            // The snapshot of version 0.1 has only the runs that its verdict rests on.
            _ => self.new.runs > self.old.runs,
        }
    }

    /// Whether other rows seem to have taken the place of old ones, as when a file of undated rows
    /// is overwritten: the cell gained runs with its present result, and no edit explains that.
    fn has_replaced_rows(&self) -> bool {
        self.has_gained_agreeing_runs() && !self.may_be_judged_anew()
    }

    /// Whether its verdict rests on more passes if it is correct now, or else on more failures. The
    /// first runs of an edited program are a gain too, however few they are.
    fn has_gained_agreeing_runs(&self) -> bool {
        if self.old.stale && !self.new.stale {
            return true;
        }
        match self.new.conclusion() {
            Conclusion::Correct => self.new.passes > self.old.passes,
            _ => self.new.failures() > self.old.failures(),
        }
    }

    /// Whether the old rows themselves may now give another result.
    fn may_be_judged_anew(&self) -> bool {
        !self.has_same_rules || self.has_the_same_totals()
    }

    /// Whether its rows add up as before, over all texts of the program. If its result has changed
    /// all the same, then an edit of `also_sha` or of the program has made other rows current.
    fn has_the_same_totals(&self) -> bool {
        match (self.old.row_counts, self.new.row_counts) {
            (Some(old), Some(new)) => old == new,
            // The snapshot of version 0.1 has no totals.
            _ => false,
        }
    }
}
