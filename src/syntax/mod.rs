//! What a source says: where its comments, strings and directives are, and what constructs it uses.
//!
//! A source is read once, into a [`Lexed`], which then serves highlighting, redaction, diffs and
//! the construct pages. For `#pragma omp target map(delete: a) // why`:
//!
//! 1. `grammar` finds the structure: a sentinel, a directive's text and a comment.
//! 2. `directive` tells the name `target` from the clause `map` and its modifier `delete`.
//! 3. [`keywords`] finds the words to colour in plain code, when a page is made.

mod construct;
mod dialect;
mod directive;
mod grammar;
pub mod keywords;
mod lexed;
mod own_names;
mod reuse;
mod spans;

pub use construct::{Construct, ConstructKind, Model};
pub use dialect::Dialect;
pub use directive::Vocabulary;
pub use lexed::Lexed;
pub use own_names::OwnNames;
pub use spans::Kind;

/// Whether a name can hold this byte.
fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The offset of the first byte from `at` on that is not to be skipped, or the end of the text.
fn skip(text: &str, at: usize, is_skipped: impl Fn(u8) -> bool) -> usize {
    let rest = &text.as_bytes()[at..];
    at + rest.iter().take_while(|&&byte| is_skipped(byte)).count()
}
