//! Reads the clauses that follow a directive's name.

use super::vocabulary::CLAUSES_WITH_MODIFIERS;
use super::word_end;

/// A longer word is no clause.
const LONGEST_WORD: usize = 64;

/// In `map(always, to: a)` the name is `map`, and the modifiers are `always` and `to`.
pub(super) struct Clause<'a> {
    pub name: &'a str,
    /// The offset of the name.
    pub start: usize,
    pub modifiers: Vec<&'a str>,
}

/// Reads the clauses from the offset `at` on. `text` is a directive's text, in lower case.
///
/// Each word outside brackets is a clause. Its modifiers are the words directly inside its brackets
/// before the first colon.
pub(super) fn read(text: &str, mut at: usize) -> Vec<Clause<'_>> {
    let bytes = text.as_bytes();
    let mut clauses: Vec<Clause> = Vec::new();
    let mut depth = 0_usize;
    // The words so far in the last clause's brackets, which are modifiers if a colon follows. It
    // is `None` when that clause can have no more modifiers.
    let mut candidates: Option<Vec<&str>> = None;
    while let Some(&byte) = bytes.get(at) {
        // A step takes a whole word, or else one byte.
        let end = word_end(text, at).max(at + 1);
        let is_name = byte.is_ascii_lowercase() && end - at <= LONGEST_WORD;
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            // `::` is part of a C++ name.
            b':' if bytes.get(end) == Some(&b':') => candidates = None,
            b':' if depth == 1 => {
                if let Some(words) = candidates.take()
                    && let Some(clause) = clauses.last_mut()
                {
                    clause.modifiers = words;
                }
            }
            _ if is_name && depth == 0 => {
                let name = &text[at..end];
                candidates = CLAUSES_WITH_MODIFIERS.contains(&name).then(Vec::new);
                clauses.push(Clause {
                    name,
                    start: at,
                    modifiers: Vec::new(),
                });
            }
            _ if is_name && depth == 1 => {
                if let Some(words) = &mut candidates {
                    words.push(&text[at..end]);
                }
            }
            _ => {}
        }
        at = end;
    }
    clauses
}
