//! A compiler's or a program's message: what varies in it, and the lines that it points at.
//!
//! A page wraps a long message, but never a quoted line or the `^` under it.

use super::{Html, escape};
use crate::syntax::Dialect;
use std::ops::Range;

/// A position in a message, such as `76:40`, that means a line of the program.
pub struct CitedLine {
    /// Where the position stands in the message.
    pub range: Range<usize>,
    /// The line of the program, from 1.
    pub number: usize,
}

/// The words with a digit in them, each with its sign: values, addresses, line numbers.
pub fn varying_parts(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let part = next_varying_part(text.as_bytes(), from)?;
        from = part.end;
        Some(part)
    })
}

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
        key.push(0);
        copied = part.end;
    }
    key.extend(text[copied..].bytes());
    key.retain(|&byte| byte != b' ');
    key
}

/// Each position whose quoted source line shows that it means that line of this `program`.
///
/// The number alone proves nothing: the text that ran may have had other comments.
pub fn cited_lines(text: &str, program: &[&str]) -> Vec<CitedLine> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut cited = Vec::new();
    let mut offset = 0;
    for (index, line) in lines.iter().enumerate() {
        if let Some(CitedLine { range, number }) = position_in(line)
            && let Some(source) = program.get(number.wrapping_sub(1))
            && quotes(&lines[index + 1..], number, source)
        {
            let range = offset + range.start..offset + range.end;
            cited.push(CitedLine { range, number });
        }
        offset += line.len();
    }
    cited
}

/// Whether one of the lines that follow a position quotes line `number`, whose text is `source`.
fn quotes(following: &[&str], number: usize, source: &str) -> bool {
    if source.trim().is_empty() {
        return false;
    }
    let margin = format!("{number} |");
    for line in following.iter().take(3) {
        if position_in(line).is_some() {
            break;
        }
        let quote = line.trim_start().strip_prefix(&margin).unwrap_or(line);
        if quote.split_whitespace().eq(source.split_whitespace()) {
            return true;
        }
    }
    false
}

/// The `76:40` after a source file's name, near the start of a line.
fn position_in(line: &str) -> Option<CitedLine> {
    for (colon, _) in line.match_indices(':').take(8) {
        let start = colon + 1;
        let rest = &line[start..];
        let file = line[..colon].trim_end_matches('"');
        if !rest.starts_with(|c: char| c.is_ascii_digit()) || Dialect::of_file(file).is_none() {
            continue;
        }
        let end = rest.find(|c: char| !c.is_ascii_digit() && c != ':');
        let position = rest[..end.unwrap_or(rest.len())].trim_end_matches(':');
        if let Some(Ok(number)) = position.split(':').next().map(str::parse) {
            let range = start..start + position.len();
            return Some(CitedLine { range, number });
        }
    }
    None
}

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

    #[test]
    fn a_varying_part_is_a_word_with_a_digit_and_its_sign() {
        let text = "sum= -52 at 0x7f on node-4, t39";
        let parts: Vec<&str> = varying_parts(text).map(|part| &text[part]).collect();
        assert_eq!(parts, ["-52", "0x7f", "4", "t39"]);
    }
}
