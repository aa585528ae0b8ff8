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
        if self.has_only_lost_rows() {
            return false;
        }
        self.has_later_run || self.counts_show_new_runs()
    }

    /// Whether it has no result now, or has fallen back to the runs of an earlier program.
    fn has_only_lost_rows(&self) -> bool {
        let has_become_stale = self.new.stale && !self.old.stale;
        !self.new.has_result() || has_become_stale
    }

    /// Whether the counts show new runs, where the dates do not.
    fn counts_show_new_runs(&self) -> bool {
        if self.has_the_same_rows() {
            return false;
        }
        let has_more_runs = self.new.runs > self.old.runs;
        let edited_program_has_run = self.old.stale && !self.new.stale;
        has_more_runs || edited_program_has_run || self.rows_were_replaced()
    }

    /// Whether it has as many rows and passes as before, among those of all texts of the program.
    /// Its verdict can change all the same, since an edit of `also_sha` makes other rows count.
    fn has_the_same_rows(&self) -> bool {
        match (self.old.rows_of_any_text, self.new.rows_of_any_text) {
            (Some(old), Some(new)) => old == new,
            // The snapshot of version 0.1 does not say.
            _ => false,
        }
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
