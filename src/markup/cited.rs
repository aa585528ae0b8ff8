//! Finds the lines of a program that a compiler's message points at.

use crate::syntax::Dialect;
use std::ops::Range;

/// The quoted source line is looked for in this many lines after its position.
const LINES_TO_QUOTE: usize = 3;
/// A position stands near the start of its line, so only this many colons are tried.
const MOST_COLONS: usize = 8;

/// A position in a message, such as `76:40`, that means a line of the program.
pub struct CitedLine {
    /// Where the position stands in the message.
    pub range: Range<usize>,
    /// The line of the program, from 1.
    pub number: usize,
}

/// The positions in a message that surely mean a line of `program`, which is given as its lines.
///
/// A position counts only if the message goes on to quote that very line. The number alone proves
/// nothing: the text that ran may have had other comments.
pub fn cited_lines(text: &str, program: &[&str]) -> Vec<CitedLine> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut cited = Vec::new();
    let mut offset = 0;
    for (index, line) in lines.iter().enumerate() {
        if let Some(CitedLine { range, number }) = position_in(line)
            && number > 0
            && let Some(source) = program.get(number - 1)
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
    // GCC and Clang put the line's number before a quote: `   76 | x = 1;`.
    let margin = format!("{number} |");
    for line in following.iter().take(LINES_TO_QUOTE) {
        let starts_next_message = position_in(line).is_some();
        if starts_next_message {
            break;
        }
        let quote = line.trim_start().strip_prefix(&margin).unwrap_or(line);
        if quote.split_whitespace().eq(source.split_whitespace()) {
            return true;
        }
    }
    false
}

/// The position that follows a source file's name: the `76:40` of `repro.c:76:40: error`. Its
/// range counts from the start of `line`.
fn position_in(line: &str) -> Option<CitedLine> {
    for (colon, _) in line.match_indices(':').take(MOST_COLONS) {
        let start = colon + 1;
        let after = &line[start..];
        let file = line[..colon].trim_end_matches('"');
        if !after.starts_with(|c: char| c.is_ascii_digit()) || Dialect::of_file(file).is_none() {
            continue;
        }
        let end = after.find(|c: char| !c.is_ascii_digit() && c != ':');
        let position = after[..end.unwrap_or(after.len())].trim_end_matches(':');
        let (line_number, _column) = position.split_once(':').unwrap_or((position, ""));
        if let Ok(number) = line_number.parse() {
            let range = start..start + position.len();
            return Some(CitedLine { range, number });
        }
    }
    None
}
