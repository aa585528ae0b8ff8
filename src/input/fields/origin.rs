//! Turns offsets in some TOML into lines of the file that holds it, and reports mistakes there.

use crate::diagnostic::{Diagnostics, Document, Place, Problem};
use std::collections::BTreeMap;
use std::ops::Range;

/// After this many syntax errors, the rest most likely follow from them.
const MOST_SYNTAX_ERRORS: usize = 5;

/// Where some TOML came from, and where its mistakes go.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub document: &'a Document,
    /// Where the TOML starts in the document. In an `issue.md`, that is after the first `+++`.
    pub offset: usize,
    pub diagnostics: &'a Diagnostics,
}

impl<'a> Origin<'a> {
    /// The line of an offset in the TOML.
    pub fn place(&self, offset: usize) -> Place {
        self.document.place(self.offset + offset)
    }

    /// A part of the TOML, as it was typed.
    pub fn text(&self, span: Range<usize>) -> &'a str {
        let toml = &self.document.text[self.offset..];
        &toml[span]
    }

    /// Records a problem at the line of an offset in the TOML.
    pub fn report(&self, offset: usize, problem: Problem) {
        self.diagnostics.push(self.place(offset).report(problem));
    }

    /// Reports the first error of each line.
    pub fn report_syntax(&self, errors: &[toml::de::Error]) {
        let mut by_line = BTreeMap::new();
        for error in errors {
            let place = self.place(error.span().map_or(0, |span| span.start));
            by_line.entry(place).or_insert(error.message());
        }
        for (place, message) in by_line.into_iter().take(MOST_SYNTAX_ERRORS) {
            let fix = "write `key = \"text\"` with straight quotes, each key once; use \
                       'single quotes' around backslashes";
            self.diagnostics
                .push(place.error(format!("this is not valid TOML: {message}"), fix));
        }
    }
}
