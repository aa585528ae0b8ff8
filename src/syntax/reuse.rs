//! A control is its program with a line or two changed, so only those lines need the grammar again.

use super::{Dialect, Kind, Lexed, Span, extend, structure};
use std::ops::Range;

/// The structure of `text`, from that of `like`, a text of the same dialect.
/// `None` when the changed lines leave a comment, a string or a directive open.
pub(super) fn structure_like(
    text: &str,
    dialect: Dialect,
    like: &str,
    lexed: &Lexed,
) -> Option<Vec<Span>> {
    let equal = |(a, b): &(u8, u8)| a == b;
    let common_start = |from: usize| {
        (
            text.bytes()
                .zip(like[from..].bytes())
                .take_while(equal)
                .count(),
            from,
        )
    };
    // A control often lacks the leading comment.
    let (head, start) = common_start(0).max(common_start(lexed.leading_comment(like)));
    let tail = text
        .bytes()
        .skip(head)
        .rev()
        .zip(like.bytes().rev())
        .take_while(equal)
        .count();

    // The grammar starts afresh after a line end in plain code.
    let is_fresh = |&end: &usize| lexed.kind_at(end - 1) == Some(Kind::Code);
    let line_ends = |range: Range<usize>| {
        memchr::memchr_iter(b'\n', &like.as_bytes()[range.clone()])
            .map(move |at| range.start + at + 1)
    };
    let head_end = line_ends(start..start + head)
        .rfind(is_fresh)
        .unwrap_or(start);
    let tail_start = line_ends(like.len() - tail..like.len())
        .find(is_fresh)
        .unwrap_or(like.len());
    let changed = head_end - start..text.len() - (like.len() - tail_start);
    let middle = structure(&text[changed.clone()], dialect);
    if tail_start < like.len() && middle.last().is_some_and(|last| last.kind != Kind::Code) {
        return None;
    }

    let mut spans = Vec::with_capacity(lexed.spans.len());
    copy(&mut spans, 0, &lexed.spans, start..head_end);
    copy(&mut spans, changed.start, &middle, 0..changed.len());
    copy(
        &mut spans,
        changed.end,
        &lexed.spans,
        tail_start..like.len(),
    );
    Some(spans)
}

/// Appends a part of other spans, moved to `offset`, with each directive as one span again.
fn copy(spans: &mut Vec<Span>, offset: usize, from: &[Span], part: Range<usize>) {
    for span in from.iter().filter(|span| span.end as usize > part.start) {
        let is_word = matches!(span.kind, Kind::DirectiveName | Kind::ClauseName);
        let end = offset + part.end.min(span.end as usize) - part.start;
        extend(
            spans,
            end,
            if is_word {
                Kind::DirectiveText
            } else {
                span.kind
            },
        );
    }
}
