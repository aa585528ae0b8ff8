//! Finds the row files that are copies of others, so that no run counts twice.
//!
//! A copy has the same lines, whatever its packing and its line ends. An older copy of a file that
//! has since grown is its beginning. Equal lines within one file are repeats, and all count.

use super::raw::RawRow;
use crate::input::Tree;
use crate::input::lines::{Lines, SMALL_BUFFER, is_cut_short, trimmed, visit_object};
use itertools::Itertools;
use rayon::prelude::*;
use std::cmp::Reverse;
use xxhash_rust::xxh3::xxh3_64;

/// A file all of whose rows are also in the file `original`.
pub struct FileCopy {
    pub path: String,
    pub original: String,
}

/// A file's lines, as hashes.
struct Content<'a> {
    path: &'a str,
    lines: Vec<u64>,
    /// Whether its first row has a date. Without one, two files can start alike by chance.
    starts_with_a_date: bool,
}

impl Content<'_> {
    /// Whether it is the same as the other file, or is that file before more rows were added.
    fn is_copy_of(&self, other: &Self) -> bool {
        let is_older_copy = self.starts_with_a_date && other.lines.starts_with(&self.lines);
        self.lines == other.lines || is_older_copy
    }
}

/// The copies among the `files`.
///
/// Only files that start with the same line are read whole. A damaged file never counts as a copy,
/// so that it is read later and its damage is reported.
pub fn find(tree: &Tree, files: &[String]) -> Vec<FileCopy> {
    let starts: Vec<Content> = files
        .par_iter()
        .filter_map(|path| read(tree, path, 1))
        .collect();
    let by_start = starts.into_iter().into_group_map_by(|start| start.lines[0]);
    let mut copies = Vec::new();
    for alike in by_start.into_values().filter(|alike| alike.len() > 1) {
        let wholes = alike
            .par_iter()
            .filter_map(|start| read(tree, start.path, usize::MAX));
        copies.extend(copies_among(wholes.collect()));
    }
    copies
}

/// The copies among some whole files. Of equal files, the one with the shortest name is the
/// original.
fn copies_among(mut files: Vec<Content>) -> Vec<FileCopy> {
    // This puts each original before its copies.
    files.sort_by_key(|file| (Reverse(file.lines.len()), file.path.len(), file.path));
    let mut originals: Vec<Content> = Vec::new();
    let mut copies = Vec::new();
    for file in files {
        match originals.iter().find(|original| file.is_copy_of(original)) {
            Some(original) => copies.push(FileCopy {
                path: file.path.to_owned(),
                original: original.path.to_owned(),
            }),
            None => originals.push(file),
        }
    }
    copies
}

/// Reads the first `limit` lines of a file that are not blank. `None` if there is none, or the
/// file is damaged.
fn read<'a>(tree: &Tree, path: &'a str, limit: usize) -> Option<Content<'a>> {
    let mut reader = Lines::open(tree, path, SMALL_BUFFER).ok()?;
    let mut content = Content {
        path,
        lines: Vec::new(),
        starts_with_a_date: false,
    };
    while content.lines.len() < limit {
        let line = match reader.next_line().ok()? {
            [] => break,
            // A copy may have been taken in the middle of a write.
            bytes if is_cut_short(bytes) => break,
            bytes => trimmed(std::str::from_utf8(bytes).ok()?),
        };
        if line.is_empty() {
            continue;
        }
        if content.lines.is_empty() {
            content.starts_with_a_date = has_a_date(line);
        }
        content.lines.push(xxh3_64(line.as_bytes()));
    }
    (!content.lines.is_empty()).then_some(content)
}

/// Whether a line is a row with a date. One that is broken is reported when its file is read.
fn has_a_date(line: &str) -> bool {
    let mut date = None;
    let _ = visit_object(line, |json| {
        date = RawRow::parse(json)?.date()?;
        Ok(())
    });
    date.is_some()
}
