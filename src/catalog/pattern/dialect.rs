//! Translates a catalog's regular expressions, which are Python's with `.` matching a newline.

use std::iter::Peekable;
use std::str::Chars;

/// The expression in a form that fancy-regex and Perl both read as Python would. For example,
/// `a.b$` becomes `(?s)a.b\n?\z`.
pub(super) fn translate(source: &str) -> String {
    // The flags are the letters of a leading `(?im)`.
    let after_opening = source.strip_prefix("(?").unwrap_or_default();
    let mut flags = after_opening.chars().take_while(char::is_ascii_lowercase);
    let is_multi_line = flags.any(|flag| flag == 'm');

    let mut out = String::from("(?s)");
    let mut chars = source.chars().peekable();
    while let Some(symbol) = chars.next() {
        match symbol {
            '\\' => copy_escape(&mut chars, &mut out),
            '[' => copy_class(&mut chars, &mut out),
            '$' if is_multi_line => out.push('$'),
            // Python's `$` also holds before a last newline. At the very end of the expression,
            // taking that newline does as well as looking ahead, and needs no backtracking.
            '$' if chars.peek().is_none() => out.push_str(r"\n?\z"),
            '$' => out.push_str(r"(?=\n?\z)"),
            _ => out.push(symbol),
        }
    }
    out
}

/// Copies an escape from after its backslash. Python's `\Z` is the others' `\z`, and its `\<` and
/// `\>` are plain signs, where Rust would take them for the ends of a word.
fn copy_escape(chars: &mut Peekable<Chars>, out: &mut String) {
    match chars.next() {
        Some('Z') => out.push_str(r"\z"),
        Some(plain @ ('<' | '>')) => out.push(plain),
        escaped => {
            out.push('\\');
            out.extend(escaped);
        }
    }
}

/// Copies a class from after its `[`, escaping what Rust would take for a set operation.
fn copy_class(chars: &mut Peekable<Chars>, out: &mut String) {
    out.push('[');
    out.extend(chars.next_if_eq(&'^'));
    // A `]` that comes first is a member, and does not end the class.
    if chars.next_if_eq(&']').is_some() {
        out.push_str(r"\]");
    }
    while let Some(symbol) = chars.next() {
        match symbol {
            '\\' => copy_escape(chars, out),
            // A named class such as `[:alpha:]` is copied whole. `take_while` uses up its `]`.
            '[' if chars.peek() == Some(&':') => {
                out.push('[');
                out.extend(chars.by_ref().take_while(|&c| c != ']'));
                out.push(']');
            }
            '[' | '&' | '~' => out.extend(['\\', symbol]),
            ']' => {
                out.push(']');
                return;
            }
            _ => out.push(symbol),
        }
    }
}
