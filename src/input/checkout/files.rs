//! Where a checkout keeps its files, and how they are read.

use crate::diagnostic::{Diagnostic, Diagnostics, Document, Place};
use crate::input::Tree;
use crate::input::relative;
use crate::limits;
use crate::prose;
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The folder of the findings' programs.
pub const FINDINGS: &str = "data/findings";
/// The folder of the harness: its cases, their sources and their rows.
pub const CHECKS: &str = "data/vendor/checks";
/// The list of findings.
pub const INDEX: &str = "data/findings/index.yaml";
/// The compilers and their recipes.
pub const TOOLCHAINS: &str = "catalog/toolchains.yaml";
/// The machines and their memory modes.
pub const MACHINES: &str = "catalog/machines.yaml";
/// The maintainers' own prose, as a catalog has it in `pages/`.
pub const PAGES: &str = "site/pages";

/// A checkout being read. A method that gives `None` has reported why.
#[derive(Clone, Copy)]
pub struct Checkout<'a> {
    pub tree: &'a Tree,
    pub diagnostics: &'a Diagnostics,
}

impl Checkout<'_> {
    /// A file that a checkout must have.
    pub fn document(self, path: &str) -> Option<Document> {
        self.diagnostics.ok(self.tree.document(path, limits::DATA))
    }

    /// A file that a checkout may lack.
    pub fn optional(self, path: &str) -> Option<Document> {
        if self.tree.exists(path) {
            self.document(path)
        } else {
            None
        }
    }

    /// A value that the site only displays. A mistake in it is a warning, and the build goes on
    /// without it.
    pub fn displayed<T>(self, value: Result<T, Diagnostic>) -> Option<T> {
        match value {
            Ok(value) => Some(value),
            Err(mistake) => {
                let cause = format!("{}; the site goes without it", mistake.cause);
                self.diagnostics
                    .push(mistake.place.warning(cause, mistake.fix));
                None
            }
        }
    }
}

/// Parses a whole YAML file.
pub fn yaml<T: DeserializeOwned>(document: &Document) -> Result<T, Diagnostic> {
    serde_saphyr::from_str(&document.text).map_err(|error| {
        let line = error
            .location()
            .map_or(1, |location| location.line() as usize);
        let message = prose::one_line(&error.without_snippet().to_string());
        document.line(line).error(
            format!("this YAML cannot be read: {message}"),
            "mend the entry at this line",
        )
    })
}

/// Parses `part`, which must be a slice of the document's text.
pub fn json<'t, T: Deserialize<'t>>(document: &Document, part: &'t str) -> Result<T, Diagnostic> {
    serde_json::from_str(part).map_err(|error| {
        let start = place_of(document, part);
        let line = start.line.unwrap_or(1) + error.line().saturating_sub(1);
        let message = error.to_string();
        let message = message.split(" at line ").next().unwrap_or_default();
        start.at_line(line).error(
            format!("this JSON cannot be read: {message}"),
            "mend the value at this line",
        )
    })
}

/// Where a slice of a document's text starts.
pub fn place_of(document: &Document, part: &str) -> Place {
    document.place(
        part.as_ptr()
            .addr()
            .saturating_sub(document.text.as_ptr().addr()),
    )
}

/// The path in the checkout of a file that is named relative to `folder`.
pub fn path_inside(folder: &str, written: &str, named_at: &Place) -> Result<String, Diagnostic> {
    relative::join_written(folder, written).ok_or_else(|| {
        named_at.error(
            format!("`{written}` leads out of the checkout"),
            "put a copy of the file inside, and name that",
        )
    })
}
