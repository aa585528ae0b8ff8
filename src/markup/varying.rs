//! What varies from run to run in a message, and the key that alike messages share.

use std::ops::Range;

/// The byte ranges of the words with a digit in them, each with its minus sign. Those are values,
/// addresses and line numbers: `-52` and `0x7f` in `sum= -52 at 0x7f`.
pub fn varying_parts(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let part = next_varying_part(text.as_bytes(), from)?;
        from = part.end;
        Some(part)
    })
}

/// The first such word at or after `from`. It is found by a digit, and then widened to both sides.
fn next_varying_part(text: &[u8], from: usize) -> Option<Range<usize>> {
    let digit = from + text[from..].iter().position(u8::is_ascii_digit)?;
    let mut start = digit;
    while start > from && text[start - 1].is_ascii_alphabetic() {
        start -= 1;
    }
    let mut end = digit;
    while end < text.len() && text[end].is_ascii_alphanumeric() {
        end += 1;
    }
    // A dash is a sign unless it joins two words, as in `node-4`.
    if start > from
        && let Some(before) = text[..start].strip_suffix(b"-")
        && !before.last().is_some_and(u8::is_ascii_alphanumeric)
    {
        start -= 1;
    }
    Some(start..end)
}

/// A key that two messages share when they differ only in their [`varying_parts`] and spaces.
pub fn without_numbers(text: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(text.len());
    let mut copied = 0;
    for part in varying_parts(text) {
        key.extend(text[copied..part.start].bytes());
        // This byte stands for the number, whatever its value.
        key.push(0);
        copied = part.end;
    }
    key.extend(text[copied..].bytes());
    key.retain(|&byte| byte != b' ');
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_varying_part_is_a_word_with_a_digit_and_its_sign() {
        let text = "sum= -52 at 0x7f on node-4, t39";
        let parts: Vec<&str> = varying_parts(text).map(|part| &text[part]).collect();
        assert_eq!(parts, ["-52", "0x7f", "4", "t39"]);
    }
}
