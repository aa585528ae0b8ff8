//! Reads the name at the start of a directive, however it is spelt.
//!
//! `target enter data`, `target_enter_data` and Fortran's `targetenterdata` are one name.

use super::vocabulary::parts_after;
use super::word_end;
use crate::syntax::{Dialect, Model, skip};

/// The name of a directive.
pub(super) struct Name {
    /// Its usual spelling, without any `end`.
    pub text: String,
    /// Whether the tables of [`super::vocabulary`] have it.
    pub is_known: bool,
    /// Whether this is the `end` line of that directive.
    pub is_end_line: bool,
    /// The offset at which the name ends and the clauses start.
    pub end: usize,
}

/// One part of a name, such as `target` or `enter data`, as found in a text.
struct Part {
    usual_spelling: &'static str,
    /// The offset at which it ends.
    end: usize,
}

/// Reads the name at the start of `text`, which is all after a directive's sentinel, in lower case.
pub(super) fn read(text: &str, model: Model, dialect: Dialect) -> Name {
    let first_word = skip(text, 0, is_separator);
    let after_end = spelling_end(text, first_word, "end", dialect);
    let start = after_end.unwrap_or(0);

    // The name goes on for as long as a part follows that may follow the one before it.
    let mut name = String::with_capacity(text.len());
    let mut end = start;
    let mut possible_parts = parts_after(model, "");
    while let Some(part) = next_part(text, end, possible_parts, dialect) {
        if !name.is_empty() {
            name.push(' ');
        }
        name.push_str(part.usual_spelling);
        end = part.end;
        possible_parts = parts_after(model, part.usual_spelling);
    }

    // Only Fortran lets a clause follow the name with no blank between them.
    let ends_inside_a_word = word_end(text, end) > end && !dialect.is_fortran();
    let is_known = !name.is_empty() && !ends_inside_a_word;
    if !is_known {
        // A directive that the tables lack is named by its first word.
        let word_start = skip(text, start, is_blank);
        end = word_end(text, word_start);
        name = text[word_start..end].to_owned();
    }
    Name {
        text: name,
        is_known,
        is_end_line: after_end.is_some(),
        end,
    }
}

/// The longest of `parts` that is spelt at the offset `at`: `taskloop`, and not `task`. The parts
/// must be in alphabetical order.
fn next_part(text: &str, at: usize, parts: &[&'static str], dialect: Dialect) -> Option<Part> {
    let at = skip(text, at, is_separator);
    let letter = *text.as_bytes().get(at)?;
    let first_letter = |part: &str| part.as_bytes()[0];
    let up_to_letter = &parts[..parts.partition_point(|part| first_letter(part) <= letter)];
    // Going backwards, a part comes before any shorter one that it starts with.
    for &usual_spelling in up_to_letter.iter().rev() {
        if first_letter(usual_spelling) != letter {
            break;
        }
        if let Some(end) = spelling_end(text, at, usual_spelling, dialect) {
            return Some(Part {
                usual_spelling,
                end,
            });
        }
    }
    None
}

/// The offset at which `part` ends, if it is spelt at the offset `at`. A space in the part stands
/// for any number of blanks and underscores, or for none.
fn spelling_end(text: &str, mut at: usize, part: &str, dialect: Dialect) -> Option<usize> {
    for letter in part.as_bytes() {
        if *letter == b' ' {
            at = skip(text, at, is_separator);
            continue;
        }
        if dialect == Dialect::FixedFortran {
            // Blanks mean nothing in fixed form, even inside a word.
            at = skip(text, at, is_blank);
        }
        if text.as_bytes().get(at) != Some(letter) {
            return None;
        }
        at += 1;
    }
    Some(at)
}

fn is_separator(byte: u8) -> bool {
    is_blank(byte) || byte == b'_'
}

fn is_blank(byte: u8) -> bool {
    byte.is_ascii_whitespace()
}
