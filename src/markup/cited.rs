//! Finds the lines of a program that a compiler's message points at.

use crate::syntax::Dialect;
use std::ops::Range;

/// A position in a message, such as `76:40`, that means a line of the program.
pub struct CitedLine {
    /// Where the position stands in the message.
    pub range: Range<usize>,
    /// The line of the program, from 1.
    pub number: usize,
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
