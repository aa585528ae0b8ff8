//! A control is its program with a line or two changed, so only those lines need the grammar again.
//! This saves 4.7% of the instructions of a build.

use super::spans::Spans;
use super::{Dialect, Kind, Lexed, grammar};
use std::ops::Range;

/// The lines at the start and at the end of a program that another text has too. Both are ranges of
/// the program, and either may be empty.
struct Shared {
    head: Range<usize>,
    tail: Range<usize>,
}

/// The [structure](grammar::structure) of a `text` that is nearly the same as a `program`, which
/// has been `lexed`. The spans of the lines that they share are copied from there.
///
/// It is `None` when the changed lines leave a comment, a string or a directive open, since that
/// changes what the lines after them mean.
pub(super) fn structure_like(
    text: &str,
    dialect: Dialect,
    program: &str,
    lexed: &Lexed,
) -> Option<Spans> {
    let Shared { head, tail } = shared_lines(text, program, lexed);
    let changed = head.len()..text.len() - tail.len();
    let middle = grammar::structure(&text[changed.clone()], dialect);
    let is_left_open = middle.last_kind().is_some_and(|kind| kind != Kind::Code);
    if is_left_open && !tail.is_empty() {
        return None;
    }

    let mut spans = Spans::with_capacity(lexed.spans.len());
    append(&mut spans, 0, &lexed.spans, head);
    append(&mut spans, changed.start, &middle, 0..changed.len());
    append(&mut spans, changed.end, &lexed.spans, tail);
    Some(spans)
}

fn shared_lines(text: &str, program: &str, lexed: &Lexed) -> Shared {
    // A control often lacks its program's leading comment. The head then starts after that.
    let after_comment = lexed.leading_comment(program);
    let with_comment = equal_start(text, program);
    let without_comment = equal_start(text, &program[after_comment..]);
    let equal_head = if without_comment >= with_comment {
        after_comment..after_comment + without_comment
    } else {
        0..with_comment
    };
    let after_head = &text.as_bytes()[equal_head.len()..];
    let equal_tail = program.len() - equal_end(after_head, program.as_bytes())..program.len();

    // The equal bytes may end in the middle of a line or of a comment, so both are cut back.
    let head_start = equal_head.start;
    let head_end = fresh_starts(program, lexed, equal_head).next_back();
    let tail_start = fresh_starts(program, lexed, equal_tail).next();
    Shared {
        head: head_start..head_end.unwrap_or(head_start),
        tail: tail_start.unwrap_or(program.len())..program.len(),
    }
}

/// How many bytes the two texts share at their start.
fn equal_start(a: &str, b: &str) -> usize {
    a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count()
}

/// How many bytes the two texts share at their end.
fn equal_end(a: &[u8], b: &[u8]) -> usize {
    let backwards = a.iter().rev().zip(b.iter().rev());
    backwards.take_while(|(a, b)| a == b).count()
}

/// The offsets `within` a part of a text at which the grammar has nothing open, and so can start
/// afresh: those after each line end in plain code.
fn fresh_starts(
    text: &str,
    lexed: &Lexed,
    within: Range<usize>,
) -> impl DoubleEndedIterator<Item = usize> {
    let start = within.start;
    memchr::memchr_iter(b'\n', &text.as_bytes()[within])
        .map(move |at| start + at)
        .filter(|&line_end| lexed.kind_at(line_end) == Some(Kind::Code))
        .map(|line_end| line_end + 1)
}

/// Appends to `spans` those of `other` that cover its bytes `part`, moved so that the part starts
/// at `offset`. The names of directives and clauses are not copied, since they will be read again.
fn append(spans: &mut Spans, offset: usize, other: &Spans, part: Range<usize>) {
    for (span, kind) in other.iter().filter(|(span, _)| span.end > part.start) {
        let kind = match kind {
            Kind::DirectiveName | Kind::ClauseName => Kind::DirectiveText,
            kind => kind,
        };
        let end_in_part = span.end.min(part.end) - part.start;
        spans.extend_to(offset + end_in_part, kind);
    }
}
