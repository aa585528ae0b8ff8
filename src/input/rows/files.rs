//! Chooses the files of `rows/` to read, and warns of the others.

use crate::diagnostic::Diagnostics;
use crate::input::lines::is_json_lines;
use crate::input::{Links, Tree};
use rustc_hash::FxHashSet;

/// The paths of the row files, each file once.
pub fn to_read(tree: &Tree, diagnostics: &Diagnostics) -> Vec<String> {
    let mut files = Vec::new();
    let mut real_paths = FxHashSet::default();
    for path in tree.list("rows", Links::Anywhere, diagnostics) {
        if is_json_lines(&path) {
            // With `latest -> 2026-10`, a file has two names.
            if real_paths.insert(tree.real_path(&path)) {
                files.push(path);
            }
        } else if looks_like_results(&path) {
            diagnostics.push(tree.place(&path).warning(
                "this looks like results, but is not read",
                "only .jsonl and .jsonl.gz are read: rename or unpack it, or move it out of rows/",
            ));
        }
    }
    warn_of_packed_twins(tree, &files, diagnostics);
    files
}

fn looks_like_results(path: &str) -> bool {
    const ARCHIVES: [&str; 6] = [".gz", ".tgz", ".zip", ".xz", ".zst", ".tar"];
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    name.contains("json") || ARCHIVES.iter().any(|ending| name.ends_with(ending))
}

fn warn_of_packed_twins(tree: &Tree, files: &[String], diagnostics: &Diagnostics) {
    let in_lower_case: FxHashSet<String> = files.iter().map(|path| path.to_lowercase()).collect();
    for path in files {
        if in_lower_case.contains(&format!("{}.gz", path.to_lowercase())) {
            diagnostics.push(tree.place(path).warning(
                "a .gz file of the same name stands beside it, so its runs would count twice",
                "delete one of the two",
            ));
        }
    }
}
