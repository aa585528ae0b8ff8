//! A finding's legality review, which lapses when its program changes.

use super::files::{Checkout, FINDINGS, json};
use super::programs::Program;
use super::toml_text::TomlText;
use crate::catalog::{Legality, page_name, sha256_hex};
use crate::diagnostic::{Diagnostic, Document, suggest};
use crate::keyword::Keyword;
use itertools::Itertools;
use serde::Deserialize;
use serde::de::IgnoredAny;

const LAPSED: &str = "The review has lapsed: the program has changed since it was made.";

#[derive(Deserialize)]
struct Review {
    verdict: String,
    why: Option<String>,
    program_sha: Option<String>,
    /// The result of the automatic checks.
    mechanical: Option<Mechanical>,
    /// A maintainer's ruling, which wins over the automatic checks.
    ruling: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Mechanical {
    program_sha: Option<String>,
}

impl Review {
    fn read(document: &Document) -> Result<Self, Diagnostic> {
        let review: Self = json(document, &document.text)?;
        if Legality::parse(&review.verdict).is_none() {
            let cause = format!("`{}` is not a known `verdict`", review.verdict);
            return Err(document
                .file()
                .error(cause, suggest(&review.verdict, Legality::names())));
        }
        Ok(review)
    }

    /// The hash of the program that the verdict is about. Without a ruling, that is the one which
    /// the automatic checks saw, if they recorded it.
    fn reviewed_hash(&self) -> Option<&str> {
        if self.ruling.is_none()
            && let Some(mechanical) = &self.mechanical
            && let Some(hash) = &mechanical.program_sha
        {
            return Some(hash);
        }
        self.program_sha.as_deref()
    }
}

/// Writes the `legality` of the finding `id`. Without a readable review it stays unconfirmed.
pub fn write(checkout: Checkout, out: &mut TomlText, id: &str, program: &Program) {
    let path = format!("{FINDINGS}/reviews/{}.json", page_name(id));
    let Some(document) = checkout.optional(&path) else {
        return;
    };
    let Some(review) = checkout.ok_or_warn(Review::read(&document)) else {
        return;
    };
    out.at(document.file());
    if review.reviewed_hash() == Some(&code_hash(program)) {
        let why = review.why.unwrap_or_default();
        out.table("legality", [("verdict", review.verdict), ("why", why)]);
    } else {
        let verdict = if review.mechanical.is_some() {
            Legality::Open
        } else {
            Legality::Unconfirmed
        };
        out.table("legality", [("verdict", verdict.as_str()), ("why", LAPSED)]);
    }
}

/// The hash that a review records of its program. It leaves out whole-line comments, trailing
/// spaces, and blank lines at both ends, so that editing those does not make the review lapse.
fn code_hash(program: &Program) -> String {
    let is_comment = |line: &str| {
        if program.dialect.is_fortran() {
            line.starts_with('!') && !line.starts_with("!$")
        } else {
            line.starts_with("//")
        }
    };
    let lines = program
        .stored
        .text
        .lines()
        .filter(|line| !is_comment(line.trim_start()));
    let code = lines.map(str::trim_end).join("\n");
    sha256_hex(format!("{}\n", code.trim_matches('\n')).as_bytes())
}
