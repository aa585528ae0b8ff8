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
        match (self.old.all_rows, self.new.all_rows) {
            (Some(old), Some(new)) => new.count > old.count,
            // The snapshot of version 0.1 has only the runs that its verdict rests on.
            _ => self.new.runs > self.old.runs,
        }
    }

    /// Whether other rows took the place of old ones, as when a campaign's file is overwritten.
    fn has_replaced_rows(&self) -> bool {
        // An edit of a pattern or of `also_sha` changes the result of the very same rows.
        let may_be_an_edit = !self.has_same_rules || self.new.all_rows == self.old.all_rows;
        if may_be_an_edit {
            return false;
        }
        let is_no_longer_stale = self.old.stale && !self.new.stale;
        let more_runs_agree = match self.new.conclusion() {
            Conclusion::Correct => self.new.passes > self.old.passes,
            _ => self.new.failures() > self.old.failures(),
        };
        is_no_longer_stale || more_runs_agree
    }
}
