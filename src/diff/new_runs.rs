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
    /// Whether its newest run has a later date than its newest run had before.
    pub has_later_run: bool,
    /// Whether the issue's `expect`, `symptom` and outcome, which class its runs, are unchanged.
    pub has_same_rules: bool,
}

impl CellHistory {
    /// Whether the cell's present result comes from runs that the old snapshot did not have.
    pub fn rests_on_new_runs(&self) -> bool {
        let Self { old, new, .. } = self;
        let fell_back_to_older_runs = new.stale && !old.stale;
        if !new.has_result() || fell_back_to_older_runs {
            return false;
        }
        if self.has_later_run {
            return true;
        }
        // An edit of `also_sha` changes which rows count, but not which there are.
        if old.rows_of_any_text.is_some() && old.rows_of_any_text == new.rows_of_any_text {
            return false;
        }
        let has_more_runs = new.runs > old.runs;
        let edited_program_has_run = old.stale && !new.stale;
        has_more_runs || edited_program_has_run || self.rows_were_replaced()
    }

    /// Whether rows with the present result took the place of others, as when a campaign's file is
    /// overwritten: where one run failed, one now passes.
    fn rows_were_replaced(&self) -> bool {
        if !self.has_same_rules {
            // An edited pattern turns old failures into passes too.
            return false;
        }
        if self.new.conclusion() == Conclusion::Correct {
            self.new.passes > self.old.passes
        } else {
            self.new.failures() > self.old.failures()
        }
    }
}
