//! A control is its program with a line or two changed, so only those lines need the grammar again.
//! This saves 4.7% of the instructions of a build.

use super::spans::Spans;
use super::{Dialect, Kind, Lexed, grammar};
use std::ops::Range;

/// The structure of `text`, from that of `like`, a text of the same dialect that gave `lexed`.
/// `None` when the changed lines leave a comment, a string or a directive open.
pub(super) fn structure_like(
    text: &str,
    dialect: Dialect,
    like: &str,
    lexed: &Lexed,
) -> Option<Spans> {
    // A control often lacks its program's leading comment.
    let after_comment = lexed.leading_comment(like);
    let lacks_comment = equal_start(text, &like[after_comment..]) >= equal_start(text, like);
    let start = if lacks_comment { after_comment } else { 0 };

    // The two texts share a head and a tail. These are their places in `like`.
    let head_length = equal_start(text, &like[start..]);
    let tail_length = equal_end(&text.as_bytes()[head_length..], like.as_bytes());
    let head_end = fresh_starts(like, lexed, start..start + head_length).next_back();
    let tail_start = fresh_starts(like, lexed, like.len() - tail_length..like.len()).next();
    let head = start..head_end.unwrap_or(start);
    let tail = tail_start.unwrap_or(like.len())..like.len();

    let changed = head.len()..text.len() - tail.len();
    let middle = grammar::structure(&text[changed.clone()], dialect);
    let is_left_open = middle.last_kind().is_some_and(|kind| kind != Kind::Code);
    if is_left_open && !tail.is_empty() {
        return None;
    }

    let mut spans = Spans::with_capacity(lexed.spans.len());
    copy(&mut spans, 0, &lexed.spans, head);
    copy(&mut spans, changed.start, &middle, 0..changed.len());
    copy(&mut spans, changed.end, &lexed.spans, tail);
    Some(spans)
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

/// The offsets at which the grammar starts afresh: after each line end in plain code.
fn fresh_starts(
    text: &str,
    lexed: &Lexed,
    within: Range<usize>,
) -> impl DoubleEndedIterator<Item = usize> {
    let start = within.start;
    memchr::memchr_iter(b'\n', &text.as_bytes()[within])
        .map(move |at| start + at)
        .filter(|&line_end| lexed.spans.kind_at(line_end) == Some(Kind::Code))
        .map(|line_end| line_end + 1)
}

/// Appends a part of other spans, moved to `offset`, with each directive as one span again.
fn copy(spans: &mut Spans, offset: usize, from: &Spans, part: Range<usize>) {
    for (range, kind) in from.iter().filter(|(range, _)| range.end > part.start) {
        let kind = match kind {
            Kind::DirectiveName | Kind::ClauseName => Kind::DirectiveText,
            other => other,
        };
        spans.extend_to(offset + range.end.min(part.end) - part.start, kind);
    }
}
