//! A finding's legality review, which lapses when its program changes.

use super::{Checkout, FINDINGS};
use crate::diagnostic::Place;
use crate::model::{page_name, sha256_hex};
use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Deserialize)]
struct Stored {
    verdict: String,
    why: Option<String>,
    program_sha: Option<String>,
    mechanical: Option<Mechanical>,
    ruling: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Mechanical {
    program_sha: Option<String>,
}

pub struct Review {
    pub verdict: String,
    pub why: String,
    pub place: Place,
}

pub(super) fn read(checkout: Checkout, id: &str, program: &str, is_fortran: bool) -> Option<Review> {
    let document = checkout.optional(&format!("{FINDINGS}/reviews/{}.json", page_name(id)))?;
    let stored: Stored = checkout.json(&document, &document.text)?;
    let mechanical =
        stored.mechanical.as_ref().filter(|_| stored.ruling.is_none()).and_then(|check| check.program_sha.as_ref());
    let place = document.locate("\"verdict\"");
    if mechanical.or(stored.program_sha.as_ref()) == Some(&code_hash(program, is_fortran)) {
        return Some(Review { verdict: stored.verdict, why: stored.why.unwrap_or_default(), place });
    }
    let verdict = if stored.mechanical.is_some() { "open" } else { "unconfirmed" };
    Some(Review {
        verdict: verdict.to_owned(),
        why: "The review has lapsed: the program has changed since it was made.".to_owned(),
        place,
    })
}

/// The hash of a program without its whole-line comments, trailing spaces and blank ends.
fn code_hash(program: &str, is_fortran: bool) -> String {
    let is_comment =
        |line: &str| if is_fortran { line.starts_with('!') && !line.starts_with("!$") } else { line.starts_with("//") };
    let lines: Vec<&str> = program.lines().filter(|line| !is_comment(line.trim_start())).map(str::trim_end).collect();
    sha256_hex(format!("{}\n", lines.join("\n").trim_matches('\n')).as_bytes())
}
