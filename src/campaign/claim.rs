//! A hidden file beside a column's rows, which lets one campaign at a time work on that column.
//!
//! It also notes where each unfinished campaign with `--all` began, as a line of JSON. The cells
//! cannot tell how far such a campaign has got, since they had results before it; the rows that
//! follow that point can. Campaigns that name different issues each have a note of their own.

use super::rows_file::{RowsFile, open_to_append};
use crate::diagnostic::{Diagnostic, Place};
use crate::output::{allow_unsupported_lock, is_still_at};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The right to run a column. The system takes it back from a campaign that is killed.
pub struct Claim {
    path: PathBuf,
    file: File,
}

/// A campaign with `--all` that is not finished yet.
#[derive(Serialize, Deserialize)]
struct Unfinished {
    /// The issues that its command line named, sorted. Empty if it is for all issues.
    issues: Vec<String>,
    /// Where the rows ended when it began, in bytes.
    began_at: u64,
}

impl Claim {
    /// Fails at once if another campaign writes these rows.
    pub fn take(rows: &RowsFile) -> Result<Self, Diagnostic> {
        let path = Self::path_for(rows);
        match open_locked(&path) {
            Ok(file) => Ok(Self { path, file }),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                Err(Place::absolute(rows.path()).error(
                    "another campaign is writing these rows",
                    "let it end, or stop it: the same command goes on where it stopped",
                ))
            }
            Err(error) => Err(unwritable(&path, &error)),
        }
    }

    /// Where the claim on these rows is kept: `rows/.a-b.campaign` for `rows/a-b.jsonl`.
    pub fn path_for(rows: &RowsFile) -> PathBuf {
        let stem = rows.path().file_stem().unwrap_or_default();
        rows.path()
            .with_file_name(format!(".{}.campaign", stem.display()))
    }

    /// The length that the rows file had when a campaign with `--all` and these issues began.
    /// `None` if there was no such campaign, or if it is finished.
    pub fn start_of_unfinished(rows: &RowsFile, issues: &[String]) -> Option<u64> {
        let issues = sorted_once_each(issues);
        let note = read_notes(rows)
            .into_iter()
            .find(|note| note.issues == issues)?;
        Some(note.began_at)
    }

    /// Notes that a campaign with `--all` and these issues begins now.
    pub fn begin(&self, rows: &RowsFile, issues: &[String]) -> Result<(), Diagnostic> {
        let mut notes = notes_of_other_campaigns(rows, issues);
        notes.push(Unfinished {
            issues: sorted_once_each(issues),
            began_at: rows.end_of_last_row(),
        });
        self.write_notes(&notes)
    }

    /// Notes that the campaign with `--all` and these issues is finished, so that the same command
    /// starts afresh next time.
    pub fn finish(&self, rows: &RowsFile, issues: &[String]) -> Result<(), Diagnostic> {
        self.write_notes(&notes_of_other_campaigns(rows, issues))
    }

    /// Writes in place, since the lock is on this very file.
    fn write_notes(&self, notes: &[Unfinished]) -> Result<(), Diagnostic> {
        let mut lines = String::new();
        for note in notes {
            lines += &format!("{}\n", serde_json::json!(note));
        }
        let mut file = &self.file;
        file.set_len(0)
            .and_then(|()| file.write_all(lines.as_bytes()))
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

/// Opens a file and locks it, or fails with `WouldBlock`.
fn open_locked(path: &Path) -> io::Result<File> {
    loop {
        let file = open_to_append(path)?;
        allow_unsupported_lock(file.try_lock().map_err(io::Error::from))?;
        // A campaign that has just ended may have removed the file between those two steps.
        if is_still_at(&file, path)? {
            return Ok(file);
        }
    }
}

/// The unfinished campaigns on these rows. One that began past the present end of the rows is left
/// out: somebody has deleted rows since.
fn read_notes(rows: &RowsFile) -> Vec<Unfinished> {
    let text = fs::read_to_string(Claim::path_for(rows)).unwrap_or_default();
    let end_of_rows = rows.end_of_last_row();
    text.lines()
        .filter_map(|line| serde_json::from_str::<Unfinished>(line).ok())
        .filter(|note| note.began_at <= end_of_rows)
        .collect()
}

fn notes_of_other_campaigns(rows: &RowsFile, issues: &[String]) -> Vec<Unfinished> {
    let issues = sorted_once_each(issues);
    let mut notes = read_notes(rows);
    notes.retain(|note| note.issues != issues);
    notes
}

/// So that `--issue a --issue b` and `--issue b --issue a` are the same campaign.
fn sorted_once_each(issues: &[String]) -> Vec<String> {
    issues.iter().cloned().sorted().dedup().collect()
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let fix = "run the campaign in a copy of the catalog that you may write to";
    Place::absolute(path).unwritable(error, fix)
}
