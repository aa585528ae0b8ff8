//! `run --all`, which runs even the cells that have results, and goes on after an interruption.
//!
//! The cells cannot tell how far it has got. So the [`Claim`] keeps a note of where the rows file
//! ended when it began, and the rows after that point are its own.

use crate::campaign::{Claim, RowsFile, Summary, WrittenRow};
use crate::commands::terminal;
use crate::diagnostic::Diagnostic;

/// One campaign with `--all`.
pub struct RunAll<'a> {
    rows: &'a RowsFile,
    /// The issues that its command line names. With other issues, it is another campaign.
    issues: &'a [String],
    /// Where its rows start in the file, if it was begun earlier and not finished.
    began_at: Option<u64>,
}

impl<'a> RunAll<'a> {
    /// The unfinished campaign with these issues, or else a new one. Nothing is written yet.
    pub fn find(rows: &'a RowsFile, issues: &'a [String]) -> Self {
        Self {
            rows,
            issues,
            began_at: Claim::start_of_unfinished(rows, issues),
        }
    }

    /// The rows that it wrote before it was interrupted.
    pub fn rows_so_far(&self) -> Vec<WrittenRow> {
        match self.began_at {
            Some(offset) => self.rows.rows_after(offset),
            None => Vec::new(),
        }
    }

    /// Notes where a new campaign begins, or says that an earlier one goes on.
    pub fn begin_or_resume(&self, claim: &Claim) -> Result<(), Diagnostic> {
        if self.began_at.is_none() {
            return claim.begin(self.rows, self.issues);
        }
        terminal::note(&format!(
            "Going on with an earlier --all. To start afresh, delete {}.",
            Claim::path_for(self.rows).display()
        ));
        Ok(())
    }

    /// Removes the note if the campaign is done, so that the same command starts afresh.
    ///
    /// It need not have a row for every run, since some programs may never give a result on this
    /// machine. But it keeps its progress if a job was lost, or if no run gave a row this time, as
    /// when the compiler's module was not loaded.
    pub fn finish_if_done(&self, claim: &Claim, summary: &Summary) -> Result<(), Diagnostic> {
        let nothing_worked = summary.rows == 0 && !summary.without_row.is_empty();
        if summary.lost_a_job || nothing_worked {
            return Ok(());
        }
        if !summary.without_row.is_empty() {
            terminal::note("This --all is finished. To repeat only a few runs, add --issue to it.");
        }
        claim.finish(self.rows, self.issues)
    }
}
