//! Counts the rows that were read and skipped, for a command's summary.

use super::doubts::Doubts;
use super::strays::Strays;
use crate::catalog::Date;
use crate::prose::count;
use std::fmt;

/// What became of the rows. It prints as one line.
#[derive(Debug, Default)]
pub struct RowCounts {
    /// The files that were read.
    pub files: usize,
    /// The rows that reached a cell.
    pub counted: usize,
    /// The harness's other records, which have neither `case` nor `obs`.
    pub(super) not_runs: usize,
    /// Errors of the harness that came before a mode was chosen, and so name no target.
    pub(super) without_mode: usize,
    pub(super) before_since: usize,
    /// The rows of cases that are skipped on purpose.
    pub(super) unpublished: usize,
    /// Last lines of files that end in the middle of their JSON.
    pub(super) cut_short: usize,
    pub(super) strays: Strays,
    pub(super) doubts: Doubts,
}

impl RowCounts {
    /// Set when some rows are dated far past all the others: the latest date to believe.
    pub fn last_credible_date(&self) -> Option<Date> {
        self.doubts.last_credible_date()
    }

    pub(super) fn merge(mut self, other: Self) -> Self {
        self.files += other.files;
        self.counted += other.counted;
        self.not_runs += other.not_runs;
        self.without_mode += other.without_mode;
        self.before_since += other.before_since;
        self.unpublished += other.unpublished;
        self.cut_short += other.cut_short;
        self.strays.merge(other.strays);
        self.doubts.merge(other.doubts);
        self
    }
}

impl fmt::Display for RowCounts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut skipped = 0;
        let mut reasons = Vec::new();
        for (rows, reason) in [
            (self.not_runs, "not a run"),
            (self.without_mode, "harness error without a mode"),
            (self.before_since, "dated before `since`"),
            (self.unpublished, "unpublished or ignored"),
            (self.strays.rows(), "not in the catalog"),
            (self.cut_short, "cut short"),
        ] {
            if rows > 0 {
                skipped += rows;
                reasons.push(format!("{rows} {reason}"));
            }
        }
        let rows = count(self.counted + skipped, "row");
        let files = count(self.files, "file");
        write!(f, "{rows} read from {files}, {skipped} skipped")?;
        if !reasons.is_empty() {
            write!(f, " ({})", reasons.join(", "))?;
        }
        Ok(())
    }
}
