//! Cuts an output down to a number of bytes, keeping its start, its cause and its end.

use crate::logs::Log;
use std::ops::Range;

/// At most about `bytes` of a longer output. A line such as `[900 bytes left out]` marks each cut.
pub(super) fn within(log: &Log, bytes: usize) -> String {
    let output = log.output();
    let quarter = bytes / 4;
    let tail = output.len().saturating_sub(quarter)..output.len();
    let cause = log
        .telling_lines()
        .first()
        .map_or(0, |&line| log.offset(line));
    // The end gets a quarter of the room. The start gets the rest, unless the cause is far from it:
    // then half of the room goes to the text around the cause.
    let parts = if cause < 2 * quarter {
        vec![0..3 * quarter, tail]
    } else {
        vec![
            0..quarter,
            cause - quarter / 2..cause + 3 * quarter / 2,
            tail,
        ]
    };

    let mut text = String::with_capacity(bytes);
    let mut copied = 0;
    for part in parts {
        let start = if part.start <= copied {
            copied
        } else {
            next_break(output, &part)
        };
        let end = last_break(output, &(start..part.end.max(start)));
        if start > copied {
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            text.push_str(&format!("[{} bytes left out]\n", start - copied));
        }
        text.push_str(&output[start..end]);
        copied = end;
    }
    text
}

/// At most `bytes` from the start of a text.
pub(super) fn start_of(text: &str, bytes: usize) -> &str {
    &text[..last_break(text, &(0..bytes))]
}

// Cuts fall on a line's end if one is near, and else on a space, so that no private name is split
// into a part that redaction would miss.

/// The first place in `range` where a cut may fall; its end if there is none.
fn next_break(text: &str, range: &Range<usize>) -> usize {
    let start = text.floor_char_boundary(range.start);
    let part = &text[start..text.floor_char_boundary(range.end)];
    let line_end = part.find('\n').filter(|&at| at < part.len() / 4);
    let blank = line_end.or_else(|| part.find([' ', '\n']));
    start + blank.map_or(part.len(), |at| at + 1)
}

/// The last place in `range` where a cut may fall; its start if there is none.
fn last_break(text: &str, range: &Range<usize>) -> usize {
    if range.end >= text.len() {
        return text.len();
    }
    let part = &text[range.start..text.floor_char_boundary(range.end).max(range.start)];
    let line_end = part.rfind('\n').filter(|&at| at > part.len() / 2);
    let blank = line_end.or_else(|| part.rfind([' ', '\n']));
    range.start + blank.map_or(0, |at| at + 1)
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
