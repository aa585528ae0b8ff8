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

/// The clauses of a directive's text, in lower case, from the offset `at` on.
pub(super) fn read(text: &str, mut at: usize) -> Vec<Clause<'_>> {
    let bytes = text.as_bytes();
    let mut clauses = Vec::<Clause>::new();
    let mut depth = 0_usize;
    // The words of the open clause that are modifiers if a colon follows.
    let mut candidates = None::<Vec<&str>>;
    while let Some(&byte) = bytes.get(at) {
        let end = word_end(text, at).max(at + 1);
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            // `::` is part of a C++ name.
            b':' if bytes.get(end) == Some(&b':') => candidates = None,
            b':' if depth == 1 => {
                if let (Some(clause), Some(words)) = (clauses.last_mut(), candidates.take()) {
                    clause.modifiers = words;
                }
            }
            b'a'..=b'z' if end - at <= LONGEST_WORD => {
                let word = &text[at..end];
                if depth == 0 {
                    candidates = CLAUSES_WITH_MODIFIERS.contains(&word).then(Vec::new);
                    clauses.push(Clause {
                        name: word,
                        start: at,
                        modifiers: Vec::new(),
                    });
                } else if let (1, Some(words)) = (depth, &mut candidates) {
                    words.push(word);
                }
            }
            _ => {}
        }
        at = end;
    }
    clauses
}
