//! Reads the name at the start of a directive, however it is spelt.
//!
//! `target enter data`, `target_enter_data` and Fortran's `targetenterdata` are one name.

use super::vocabulary::parts_after;
use super::word_end;
use crate::syntax::{Dialect, Model};

/// The name of a directive.
pub(super) struct Name {
    /// Its usual spelling, without any `end`.
    pub text: String,
    /// Whether the tables have it.
    pub is_known: bool,
    /// Whether this is the `end` line of that directive.
    pub is_end: bool,
    /// The offset at which the clauses start.
    pub length: usize,
}

/// Reads the name from a directive's text after the sentinel, in lower case.
pub(super) fn read(text: &str, model: Model, dialect: Dialect) -> Name {
    let after_end = spelling_end(text, skip(text, 0, is_separator), "end", dialect);
    let start = after_end.unwrap_or(0);
    let mut name = String::with_capacity(text.len());
    let mut length = start;
    let mut last_part = "";
    while let Some((part, end)) = next_part(text, length, parts_after(model, last_part), dialect) {
        if !name.is_empty() {
            name.push(' ');
        }
        name.push_str(part);
        last_part = part;
        length = end;
    }

    // Only Fortran lets a clause follow the name with no blank between them.
    let ends_inside_a_word = word_end(text, length) > length && !dialect.is_fortran();
    let is_known = !name.is_empty() && !ends_inside_a_word;
    if !is_known {
        // A directive that the tables lack is named by its first word.
        let word_start = skip(text, start, u8::is_ascii_whitespace);
        length = word_end(text, word_start);
        name = text[word_start..length].to_owned();
    }
    Name {
        text: name,
        is_known,
        is_end: after_end.is_some(),
        length,
    }
}

/// The longest of `parts` that is spelt at `at`, and the offset of its end.
fn next_part(
    text: &str,
    at: usize,
    parts: &[&'static str],
    dialect: Dialect,
) -> Option<(&'static str, usize)> {
    let at = skip(text, at, is_separator);
    let letter = *text.as_bytes().get(at)?;
    // In alphabetical order, a part comes after any shorter one that it starts with.
    let first_letter = |part: &str| part.as_bytes()[0];
    let up_to_letter = &parts[..parts.partition_point(|part| first_letter(part) <= letter)];
    up_to_letter
        .iter()
        .rev()
        .take_while(|part| first_letter(part) == letter)
        .find_map(|&part| Some((part, spelling_end(text, at, part, dialect)?)))
}

/// Where `part` ends, if it is spelt at `at`.
fn spelling_end(text: &str, mut at: usize, part: &str, dialect: Dialect) -> Option<usize> {
    for letter in part.as_bytes() {
        if *letter == b' ' {
            at = skip(text, at, is_separator);
            continue;
        }
        if dialect == Dialect::FixedFortran {
            // Blanks mean nothing in fixed form, even inside a word.
            at = skip(text, at, u8::is_ascii_whitespace);
        }
        if text.as_bytes().get(at) != Some(letter) {
            return None;
        }
        at += 1;
    }
    Some(at)
}

fn is_separator(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == b'_'
}

fn skip(text: &str, at: usize, is_skipped: impl Fn(&u8) -> bool) -> usize {
    let rest = &text.as_bytes()[at..];
    at + rest.iter().take_while(|byte| is_skipped(byte)).count()
}
