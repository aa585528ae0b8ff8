//! A file in `rows/` that grows a whole row at a time.

use crate::catalog::{CellId, Config, Env};
use crate::diagnostic::{Diagnostic, Place};
use crate::input::is_cut_short;
use crate::output::allow_unsupported_lock;
use serde::Deserialize;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

/// A file of rows. It is not made until its first row is appended.
pub struct RowsFile {
    path: PathBuf,
}

/// The fields of a row that say which run it was.
#[derive(Deserialize)]
pub struct WrittenRow {
    pub case: String,
    pub variant: String,
    pub env: Env,
    pub sha: String,
}

impl RowsFile {
    /// The file that campaigns on one column write: `rows/cce22-mi250x.jsonl`.
    pub fn of_column(catalog_folder: &Path, config: &Config, column: CellId) -> Self {
        let (toolchain, target) = config.at(column);
        Self::named(catalog_folder, &format!("{}-{}", toolchain.id, target.id))
    }

    /// `rows/<stem>.jsonl`
    pub fn named(catalog_folder: &Path, stem: &str) -> Self {
        Self {
            path: catalog_folder.join(format!("rows/{stem}.jsonl")),
        }
    }

    /// Its path as the user would type it, without a leading `./`.
    pub fn path(&self) -> &Path {
        self.path.strip_prefix(".").unwrap_or(&self.path)
    }

    /// Its length in bytes without a last row that was cut short, which the next row replaces.
    pub fn end_of_last_row(&self) -> u64 {
        length_of_whole_rows(&fs::read(&self.path).unwrap_or_default()) as u64
    }

    /// The whole rows that follow the first `offset` bytes.
    pub fn rows_after(&self, offset: u64) -> Vec<WrittenRow> {
        let bytes = fs::read(&self.path).unwrap_or_default();
        let later = bytes.get(offset as usize..).unwrap_or_default();
        later
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect()
    }

    /// Appends one JSON object as a line. Several processes may do so at once. After an error, such
    /// as a full disk, no part of the row is left.
    pub fn append(&self, row: &str) -> Result<(), Diagnostic> {
        self.try_append(row).map_err(|error| {
            Place::absolute(&self.path).error(
                format!("a row cannot be written: {error}"),
                "make room or allow writing there, and give the same command again",
            )
        })
    }

    fn try_append(&self, row: &str) -> io::Result<()> {
        let mut file = open_to_append(&self.path)?;
        allow_unsupported_lock(file.lock())?;
        finish_last_line(&mut file)?;
        let size = file.metadata()?.len();
        let written = file.write_all(format!("{row}\n").as_bytes());
        if written.is_err() {
            file.set_len(size)?;
        }
        written
    }
}

/// Opens a file to read it and to append to it, and makes it and its folder if need be.
pub(super) fn open_to_append(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)
}

/// Makes the file end with a line end, so that a row can follow. A whole last row gets one. A row
/// that a crash cut short is removed: the reader skips it at the end of a file, but before another
/// row it would be an error.
fn finish_last_line(file: &mut File) -> io::Result<()> {
    let size = file.metadata()?.len();
    if size == 0 {
        return Ok(());
    }
    let mut last_byte = [0];
    file.read_exact_at(&mut last_byte, size - 1)?;
    if last_byte == [b'\n'] {
        return Ok(());
    }
    let mut bytes = vec![0; size as usize];
    file.read_exact_at(&mut bytes, 0)?;
    let length = length_of_whole_rows(&bytes);
    if length < bytes.len() {
        file.set_len(length as u64)
    } else {
        file.write_all(b"\n")
    }
}

/// The length of a file's bytes, less a last row that was cut short.
fn length_of_whole_rows(bytes: &[u8]) -> usize {
    let start_of_last_line = memchr::memrchr(b'\n', bytes).map_or(0, |end| end + 1);
    if is_cut_short(&bytes[start_of_last_line..]) {
        start_of_last_line
    } else {
        bytes.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_appending_to(text: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        let file = RowsFile::named(folder.path(), "x");
        open_to_append(file.path())
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
        file.append("{}").unwrap();
        fs::read_to_string(file.path()).unwrap()
    }

    #[test]
    fn a_whole_last_line_is_kept() {
        assert_eq!(after_appending_to(""), "{}\n");
        assert_eq!(after_appending_to("{\"a\": 1}\n"), "{\"a\": 1}\n{}\n");
        assert_eq!(after_appending_to("{\"a\": 1}"), "{\"a\": 1}\n{}\n");
        assert_eq!(after_appending_to("{\"a\": NaN}"), "{\"a\": NaN}\n{}\n");
    }

    #[test]
    fn a_row_cut_at_any_byte_is_removed() {
        assert_eq!(after_appending_to(r#"{"a": NaN, "obs": "x"#), "{}\n");
        let row = r#"{"mode": 10, "obs": "RUN_OK\n\u001b \"x\""}"#;
        for cut in 1..row.len() {
            let text = format!("{row}\n{}", &row[..cut]);
            assert_eq!(
                after_appending_to(&text),
                format!("{row}\n{{}}\n"),
                "{text}"
            );
        }
    }
}
