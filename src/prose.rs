//! Small pieces of English shared by pages, reports and messages.

use std::borrow::Borrow;

/// `1 run`, `2 runs`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

/// The words that are not empty, in lower case and with one space between.
pub fn lower_case_line<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut line = String::new();
    for word in words.filter(|word| !word.is_empty()) {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(word);
    }
    line.make_ascii_lowercase();
    line
}

/// `a`, `a and b`, `a, b and c`.
pub fn and<S: Borrow<str>>(items: impl IntoIterator<Item = S>) -> String {
    let items: Vec<S> = items.into_iter().collect();
    match items.as_slice() {
        [] => String::new(),
        [only] => only.borrow().to_owned(),
        [others @ .., last] => others.join(", ") + " and " + last.borrow(),
    }
}

/// The text with its first letter in upper case.
pub fn capitalise(text: &str) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    first.to_uppercase() + rest
}

/// Text on one line, with single spaces.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most about `bytes` of the text, with an ellipsis where it was cut.
pub fn clip(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    format!("{}…", text[..text.floor_char_boundary(bytes)].trim_end())
}
