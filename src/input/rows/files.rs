//! Chooses the files of `rows/` to read, and warns of the others.

use super::copies;
use crate::diagnostic::Diagnostics;
use crate::input::lines::{is_blank, is_json_lines};
use crate::input::{Links, Tree};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// Past this many files that are not read, the rest share one warning.
const MOST_LISTED: usize = 20;

/// The paths of the row files: each file once, and no copy of another.
pub fn to_read(tree: &Tree, diagnostics: &Diagnostics) -> Vec<String> {
    let (mut files, others): (Vec<_>, Vec<_>) = tree
        .list("rows", Links::Anywhere, diagnostics)
        .into_iter()
        .partition(|path| is_json_lines(path));
    warn_of_unread(tree, &others, diagnostics);
    // With `latest -> 2026-10`, a file has two names.
    let mut real_paths = FxHashSet::default();
    files.retain(|path| real_paths.insert(tree.real_path(path)));
    warn_of_empty(tree, &files, diagnostics);
    for copy in copies::find(tree, &files) {
        let original = tree.place(&copy.original);
        diagnostics.push(tree.place(&copy.path).warning(
            format!("this is a copy of {original}, so its runs count once"),
            "delete it; if they are further runs, give each row its own `date`",
        ));
        files.retain(|path| *path != copy.path);
    }
    warn_of_same_name_packed(tree, &files, diagnostics);
    files
}

fn warn_of_empty(tree: &Tree, files: &[String], diagnostics: &Diagnostics) {
    let fix = "its job may have been killed, or have hit a quota: run it again, or delete the file";
    files.par_iter().for_each(|path| {
        if is_blank(tree, path) {
            diagnostics.push(tree.place(path).warning("this file has no rows", fix));
        }
    });
}

/// Warns of the files in `rows/` that are not JSON Lines.
fn warn_of_unread(tree: &Tree, paths: &[String], diagnostics: &Diagnostics) {
    let fix = "only .jsonl and .jsonl.gz are read: rename or unpack it, or move it out of rows/";
    let (listed, rest) = paths.split_at(paths.len().min(MOST_LISTED));
    for path in listed {
        diagnostics.push(tree.place(path).warning("this file is not read", fix));
    }
    if let Some((first, others)) = rest.split_first() {
        let cause = match others.len() {
            0 => "this file is not read".to_owned(),
            more => format!("this file is not read, nor are {more} more in rows/"),
        };
        diagnostics.push(tree.place(first).warning(cause, fix));
    }
}

/// Warns where there are both an `x.jsonl` and an `x.jsonl.gz`. Neither is a copy of the other, but
/// they may still share some rows.
fn warn_of_same_name_packed(tree: &Tree, files: &[String], diagnostics: &Diagnostics) {
    let in_lower_case: FxHashSet<String> = files.iter().map(|path| path.to_lowercase()).collect();
    for path in files {
        if in_lower_case.contains(&format!("{}.gz", path.to_lowercase())) {
            diagnostics.push(tree.place(path).warning(
                "a different .gz file has the same name, and runs in both would count twice",
                "if they share runs, delete one of the two; if not, rename one",
            ));
        }
    }
}
