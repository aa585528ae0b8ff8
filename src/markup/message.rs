//! A compiler's or a program's message as HTML.
//!
//! A page wraps a long message, but never a quoted line or the `^` under it.

use super::{CitedLine, Html, escape};
use std::ops::Range;

/// A stretch of a message that stands in an element of its own.
struct Marked {
    range: Range<usize>,
    /// The line that it links to. Without one, it is highlighted.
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

/// Appends some whole lines of `text`, with the `marked` parts that are in them.
fn push_marked(out: &mut String, text: &str, lines: Range<usize>, marked: &[Marked]) {
    let mut copied = lines.start;
    for Marked { range, line } in marked {
        if range.start < copied || range.end > lines.end {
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

/// Each line that is pointed into, together with the lines under it that do the pointing.
fn aligned_lines(text: &str) -> Vec<Range<usize>> {
    let mut aligned: Vec<Range<usize>> = Vec::new();
    let mut above = 0;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let end = start + line.len();
        if is_pointer(line) {
            match aligned.last_mut() {
                Some(last) if last.end == start => last.end = end,
                _ => aligned.push(above..end),
            }
        }
        above = start;
        start = end;
    }
    aligned
}

/// `      |    ~~^~~`, or gfortran's `      |    1`.
fn is_pointer(line: &str) -> bool {
    let can_point = |byte: u8| byte.is_ascii_whitespace() || b"^~|12".contains(&byte);
    line.bytes().all(can_point)
        && (line.contains(['^', '~']) || line.contains('|') && line.contains('1'))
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
