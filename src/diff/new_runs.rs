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
    /// Whether its newest result has a later date than its newest result had before.
    pub has_later_result: bool,
    /// Whether the issue's `expect`, `symptom` and outcome, which class its runs, are unchanged.
    pub has_same_rules: bool,
}

impl CellHistory {
    /// Whether the cell's present verdict comes from runs that the old snapshot did not have.
    pub fn rests_on_new_runs(&self) -> bool {
        // A verdict that has turned stale comes from the runs of an earlier program.
        let has_turned_stale = self.new.stale && !self.old.stale;
        if !self.new.has_result() || has_turned_stale {
            return false;
        }
        let (Some(before), Some(now)) = (self.old.totals, self.new.totals) else {
            // The snapshot of version 0.1 has no totals, but only the runs behind the verdict.
            return self.has_later_result
                || self.new.runs > self.old.runs
                || (self.has_same_rules && self.more_runs_agree());
        };
        let has_more_results = now.results > before.results;

        if !self.has_same_rules {
            // An edited pattern can give an old row a result that it did not have. That result
            // comes with no new row.
            if has_more_results {
                return now.rows > before.rows;
            }
            return self.has_later_result;
        }
        if self.has_later_result || has_more_results {
            return true;
        }
        // Undated rows may have been replaced by others. If the totals are as before, it was
        // rather an edit of `also_sha` or of the program that made other rows count.
        let has_same_totals = now.results == before.results && now.passes == before.passes;
        !has_same_totals && self.more_runs_agree()
    }

    /// Whether more runs speak for its present verdict than did before: passes if it is correct,
    /// and else failures. So do the first runs of an edited program, however few they are.
    fn more_runs_agree(&self) -> bool {
        if self.old.stale && !self.new.stale {
            return true;
        }
        match self.new.conclusion() {
            Conclusion::Correct => self.new.passes > self.old.passes,
            _ => self.new.failures() > self.old.failures(),
        }
    }
}
