//! A compiler's or a program's message as HTML.
//!
//! A page wraps a long message, but never a quoted line or the `^` under it.

use super::{CitedLine, Html, escape};
use std::ops::Range;

/// A stretch of a message that stands in an element of its own.
struct Marked {
    range: Range<usize>,
    /// The line of the program that it links to. With `None` it is highlighted instead.
    line: Option<usize>,
}

/// The message, with links to the `cited` lines and the `varying` parts marked.
pub fn message(text: &str, cited: &[CitedLine], varying: &[Range<usize>]) -> Html {
    let links = cited.iter().map(|cited| Marked {
        range: cited.range.clone(),
        line: Some(cited.number),
    });
    let highlights = varying.iter().map(|range| Marked {
        range: range.clone(),
        line: None,
    });
    // The sort is stable, so a link wins over a highlight that starts with it.
    let mut marked: Vec<Marked> = links.chain(highlights).collect();
    marked.sort_by_key(|part| part.range.start);

    let mut out = String::with_capacity(text.len());
    let mut copied = 0;
    for lines in aligned_lines(text) {
        push_marked(&mut out, text, copied..lines.start, &marked);
        copied = lines.end;
        out.push_str("<span class=aligned>");
        push_marked(&mut out, text, lines, &marked);
        out.push_str("</span>");
    }
    push_marked(&mut out, text, copied..text.len(), &marked);
    Html::new(&out)
}

/// Any text that may hold a compiler's message, for a `<pre>` that wraps its lines.
pub fn printed(text: &str) -> Html {
    message(text, &[], &[])
}

/// Appends the part of `text` in the byte range `lines`, with its links and highlights. `marked` is
/// sorted, and covers the whole text.
fn push_marked(out: &mut String, text: &str, lines: Range<usize>, marked: &[Marked]) {
    let mut copied = lines.start;
    for Marked { range, line } in marked {
        let is_passed_or_overlaps = range.start < copied;
        let is_in_later_lines = range.end > lines.end;
        if is_passed_or_overlaps || is_in_later_lines {
            continue;
        }
        escape(out, &text[copied..range.start]);
        copied = range.end;
        // Both kinds hold only letters, digits, dashes and colons.
        let part = &text[range.clone()];
        match line {
            Some(line) => out.push_str(&format!("<a href=\"#L{line}\">{part}</a>")),
            None => out.extend(["<mark>", part, "</mark>"]),
        }
    }
    escape(out, &text[copied..lines.end]);
}

/// The byte ranges that must not be wrapped. Each is a quoted line of source, together with the
/// lines under it that point into it.
fn aligned_lines(text: &str) -> Vec<Range<usize>> {
    let mut aligned: Vec<Range<usize>> = Vec::new();
    let mut start_of_line_above = 0;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let end = start + line.len();
        if is_pointer(line) {
            match aligned.last_mut() {
                // The line above is a pointer too.
                Some(last) if last.end == start => last.end = end,
                _ => aligned.push(start_of_line_above..end),
            }
        }
        start_of_line_above = start;
        start = end;
    }
    aligned
}

/// Whether a line only points into the one above it: `   |   ~~^~~`, or gfortran's `   |   1`.
fn is_pointer(line: &str) -> bool {
    let can_point = |byte: u8| byte.is_ascii_whitespace() || b"^~|12".contains(&byte);
    if !line.bytes().all(can_point) {
        return false;
    }
    // Without the `|` of the margin, a `1` is only a number that the program printed.
    let has_gfortran_mark = line.contains('|') && line.contains('1');
    line.contains(['^', '~']) || has_gfortran_mark
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_line_stays_whole_above_its_pointer() {
        let quoted = "  4 | a<b\n    |  ^~\n";
        let html = printed(&format!("error: no\n{quoted}12\n"));
        let wanted = "error: no\n<span class=aligned>  4 | a&lt;b\n    |  ^~\n</span>12\n";
        assert_eq!(html.as_str(), wanted);
    }
}
