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

/// A checkout being read, and where its mistakes are recorded. A method that gives `None` because
/// of a mistake has recorded it.
#[derive(Clone, Copy)]
pub struct Checkout<'a> {
    pub tree: &'a Tree,
    pub diagnostics: &'a Diagnostics,
}

impl Checkout<'_> {
    /// Reads a file that a checkout must have. Its absence is an error.
    pub fn document(self, path: &str) -> Option<Document> {
        self.diagnostics.ok(self.tree.document(path, limits::DATA))
    }

    /// Reads a file that a checkout may lack.
    pub fn optional(self, path: &str) -> Option<Document> {
        if self.tree.exists(path) {
            self.document(path)
        } else {
            None
        }
    }

    /// The value, or `None` once its mistake is on record as a warning. This is for values that
    /// the site only displays, so that the build can go on without them.
    pub fn ok_or_warn<T>(self, value: Result<T, Diagnostic>) -> Option<T> {
        value.map_err(|mistake| self.warn_of_omission(mistake)).ok()
    }

    /// Records a mistake as a warning, which says that the mistaken thing is left out.
    pub fn warn_of_omission(self, mistake: Diagnostic) {
        let cause = format!("{}; the site goes without it", mistake.cause);
        let warning = mistake.place.warning(cause, mistake.fix);
        self.diagnostics.push(warning);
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
        // The parser's own position counts from the start of `part`, and would mislead.
        let message = error.to_string();
        let message = message.split(" at line ").next().unwrap_or_default();
        start.at_line(line).error(
            format!("this JSON cannot be read: {message}"),
            "mend the value at this line",
        )
    })
}

/// The line on which `part` starts. It must be a slice of the document's text, since its offset
/// is worked out from its address in memory.
pub fn place_of(document: &Document, part: &str) -> Place {
    let text_address = document.text.as_ptr().addr();
    let offset = part.as_ptr().addr().saturating_sub(text_address);
    document.place(offset)
}

/// The text, unless it is missing or blank.
pub fn non_blank(text: Option<&str>) -> Option<&str> {
    text.filter(|text| !text.trim().is_empty())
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
