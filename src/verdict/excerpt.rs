//! Cuts an output down to a number of bytes, keeping its start, its cause and its end.
//!
//! A cut falls on a line's end if one is near, and else on a space. It never falls inside a word,
//! since redaction would not know the half of a private name.

use crate::logs::Log;
use std::ops::Range;

/// At most about `bytes` of a longer output. A line such as `[900 bytes left out]` marks each cut.
pub(super) fn within(log: &Log, bytes: usize) -> String {
    let output = log.output();
    let mut text = String::with_capacity(bytes);
    let mut copied_to = 0;
    for part in parts_to_keep(log, bytes) {
        let joins_the_last_part = part.start <= copied_to;
        let start = if joins_the_last_part {
            copied_to
        } else {
            first_break(output, part.clone())
        };
        if start > copied_to {
            push_cut_mark(&mut text, start - copied_to);
        }
        let end = last_break(output, start..part.end.max(start));
        text.push_str(&output[start..end]);
        copied_to = end;
    }
    text
}

/// The ranges of the output to keep, which are `bytes` in all. They may overlap, and may reach past
/// the output's end.
///
/// The end of the output gets a quarter of the room. The start gets the rest, unless the cause is
/// far from it: then half of the room goes to the text around the cause.
fn parts_to_keep(log: &Log, bytes: usize) -> Vec<Range<usize>> {
    let quarter = bytes / 4;
    let length = log.output().len();
    let tail = length.saturating_sub(quarter)..length;
    let cause_at = match log.telling_lines().first() {
        Some(&line) => log.offset(line),
        None => 0,
    };
    if cause_at < 2 * quarter {
        return vec![0..3 * quarter, tail];
    }
    let around_cause = cause_at - quarter / 2..cause_at + 3 * quarter / 2;
    vec![0..quarter, around_cause, tail]
}

/// Adds the mark of a cut, on a line of its own.
fn push_cut_mark(text: &mut String, bytes: usize) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text.push_str(&format!("[{bytes} bytes left out]\n"));
}

/// At most `bytes` from the start of a text.
pub(super) fn start_of(text: &str, bytes: usize) -> &str {
    &text[..last_break(text, 0..bytes)]
}

/// The first place in `range` where a cut may fall: after a line's end in its first quarter, or
/// else after its first blank. If it has no blank, this is its end.
fn first_break(text: &str, range: Range<usize>) -> usize {
    let start = text.floor_char_boundary(range.start);
    let end = text.floor_char_boundary(range.end);
    let part = &text[start..end];
    if let Some(line_end) = part.find('\n')
        && line_end < part.len() / 4
    {
        return start + line_end + 1;
    }
    match part.find([' ', '\n']) {
        Some(blank) => start + blank + 1,
        None => end,
    }
}

/// The last place in `range` where a cut may fall: at the end of the text, or else after a line's
/// end in its second half, or else after its last blank. If it has no blank, this is its start.
fn last_break(text: &str, range: Range<usize>) -> usize {
    if range.end >= text.len() {
        return text.len();
    }
    let start = range.start;
    let end = text.floor_char_boundary(range.end).max(start);
    let part = &text[start..end];
    if let Some(line_end) = part.rfind('\n')
        && line_end > part.len() / 2
    {
        return start + line_end + 1;
    }
    match part.rfind([' ', '\n']) {
        Some(blank) => start + blank + 1,
        None => start,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logs::{Phase, Reader};

    fn cut(output: &str) -> String {
        within(&Reader::default().read(output, Phase::Compile), 400)
    }

    #[test]
    fn the_cause_is_kept_wherever_it_stands() {
        for before in [0, 9, 14, 25, 500, 995, 1000] {
            let notes = |lines| "note: filler\n".repeat(lines);
            let text = cut(&format!(
                "{}error: bad clause\n{}",
                notes(before),
                notes(1000 - before)
            ));
            assert!(text.contains("error: bad clause\n"), "{before}: {text}");
            assert!(
                text.contains(" bytes left out]\n") && text.len() < 480,
                "{before}: {text}"
            );
        }
    }

    #[test]
    fn no_word_is_split() {
        let text = cut(&format!("{} {} end", "é".repeat(500), "secret".repeat(500)));
        assert_eq!(text, "[4002 bytes left out]\nend");
    }
}
