//! What reading an issue needs: its folder, and what all issues of a catalog share.

use crate::catalog::{Config, Pattern};
use crate::diagnostic::{Checked, Diagnostics};
use crate::input::Tree;
use crate::memo::Memo;

/// What the issues of one catalog share while they are read.
pub struct Reader<'a> {
    pub tree: &'a Tree,
    /// Every file under `issues/`, sorted.
    pub paths: &'a [String],
    /// Absent when `catalog.toml` could not be parsed: names then go unchecked.
    pub config: Option<&'a Config>,
    pub diagnostics: &'a Diagnostics,
    /// Most issues use the same few patterns, and compiling one is slow.
    pub patterns: Memo<String, Checked<Pattern>>,
}

impl<'a> Reader<'a> {
    /// A reader for the issues whose files are `paths`, which must be sorted.
    pub fn new(
        tree: &'a Tree,
        paths: &'a [String],
        config: Option<&'a Config>,
        diagnostics: &'a Diagnostics,
    ) -> Self {
        Self {
            tree,
            paths,
            config,
            diagnostics,
            patterns: Memo::default(),
        }
    }

    /// Whether a path in the catalog is that of a file under `issues/`.
    pub fn has_file(&self, path: &str) -> bool {
        self.paths
            .binary_search_by(|known| known.as_str().cmp(path))
            .is_ok()
    }
}

/// One issue's folder.
pub struct Folder<'a> {
    pub id: &'a str,
    /// `issues/<id>`
    pub path: String,
    /// The names of the files beside `issue.md`.
    pub names: Vec<&'a str>,
}
