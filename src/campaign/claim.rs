//! A hidden file beside a column's rows, which lets one campaign at a time work on that column.
//!
//! It also notes where a campaign with `--all` began. The cells cannot tell how far such a campaign
//! has got, since they had results before it; the rows that follow that point can.

use super::rows_file::{RowsFile, open_to_append, unless_unsupported};
use crate::diagnostic::{Diagnostic, Place};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// The right to run a column. The system takes it back from a campaign that is killed.
pub struct Claim {
    path: PathBuf,
    file: File,
}

/// A campaign with `--all` that is not through yet.
#[derive(Serialize, Deserialize)]
struct Unfinished {
    /// The issues that its command line named.
    issues: Vec<String>,
    /// Where the rows ended when it began, in bytes.
    began_at: u64,
}

impl Claim {
    /// Fails at once if another campaign writes these rows.
    pub fn take(rows: &RowsFile) -> Result<Self, Diagnostic> {
        let path = Self::path_for(rows);
        let file = open_to_append(&path).map_err(|error| unwritable(&path, &error))?;
        match unless_unsupported(file.try_lock().map_err(io::Error::from)) {
            Ok(()) => Ok(Self { path, file }),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                Err(Place::absolute(rows.path()).error(
                    "another campaign is writing these rows",
                    "let it end, or stop it: the same command goes on where it stopped",
                ))
            }
            Err(error) => Err(unwritable(&path, &error)),
        }
    }

    /// Where the claim on these rows is kept.
    pub fn path_for(rows: &RowsFile) -> PathBuf {
        let stem = rows.path().file_stem().unwrap_or_default();
        rows.path()
            .with_file_name(format!(".{}.campaign", stem.display()))
    }

    /// Where the rows ended when a campaign with `--all` and these issues began, if that
    /// campaign is not through.
    pub fn unfinished(rows: &RowsFile, issues: &[String]) -> Option<u64> {
        let bytes = fs::read(Self::path_for(rows)).ok()?;
        let noted: Unfinished = serde_json::from_slice(&bytes).ok()?;
        (noted.issues == in_order(issues) && noted.began_at <= rows.end_of_last_row())
            .then_some(noted.began_at)
    }

    /// Notes that a campaign with `--all` and these issues begins now.
    pub fn begin(&self, rows: &RowsFile, issues: &[String]) -> Result<(), Diagnostic> {
        self.finish()?;
        let unfinished = Unfinished {
            issues: in_order(issues),
            began_at: rows.end_of_last_row(),
        };
        serde_json::to_writer(&self.file, &unfinished)
            .map_err(|error| unwritable(&self.path, &error.into()))
    }

    /// Notes that the campaign with `--all` is through, so that the next one starts afresh.
    pub fn finish(&self) -> Result<(), Diagnostic> {
        self.file
            .set_len(0)
            .map_err(|error| unwritable(&self.path, &error))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.file.metadata().is_ok_and(|file| file.len() == 0) {
            // An empty file that stays does no harm.
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// The order in which issues are named makes no other campaign.
fn in_order(issues: &[String]) -> Vec<String> {
    issues.iter().cloned().sorted().dedup().collect()
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Place::absolute(path).error(
        format!("it cannot be written: {error}"),
        "run the campaign in a copy of the catalog that you may write to",
    )
}
