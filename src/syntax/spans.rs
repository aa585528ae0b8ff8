//! A text cut into consecutive spans, each of one kind.

use std::ops::Range;

/// What a span of source text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Anything that is none of the others.
    Code,
    Comment,
    String,
    /// `#include`, or the `!$` before conditional Fortran.
    Preprocessor,
    /// `$NAME` in a shell command.
    Variable,
    /// What opens a directive: `#pragma omp`, `!$acc`.
    Sentinel,
    DirectiveName,
    ClauseName,
    /// The rest of a directive.
    DirectiveText,
}

/// A span starts where the one before it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Span {
    end: u32,
    kind: Kind,
}

/// Spans that cover a text from its start. None is empty, and neighbours differ in kind.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Spans(Vec<Span>);

impl Spans {
    pub fn with_capacity(spans: usize) -> Self {
        Self(Vec::with_capacity(spans))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Gives `kind` to the text that is not yet covered, up to the byte offset `end`.
    pub fn extend_to(&mut self, end: usize, kind: Kind) {
        let end = u32::try_from(end).unwrap_or(u32::MAX);
        let covered = self.0.last().map_or(0, |last| last.end);
        if end <= covered {
            return;
        }
        match self.0.last_mut() {
            Some(last) if last.kind == kind => last.end = end,
            _ => self.0.push(Span { end, kind }),
        }
    }

    /// Each span's bytes and kind, in order.
    pub fn iter(&self) -> impl Iterator<Item = (Range<usize>, Kind)> {
        let mut start = 0;
        self.0.iter().map(move |span| {
            let range = start..span.end as usize;
            start = range.end;
            (range, span.kind)
        })
    }

    /// The kind of the byte at `offset`, or `None` past the end.
    pub fn kind_at(&self, offset: usize) -> Option<Kind> {
        let index = self.0.partition_point(|span| span.end as usize <= offset);
        self.0.get(index).map(|span| span.kind)
    }

    /// The `text` that they cover, with each comment reduced to its line ends.
    pub fn without_comments(&self, text: &str) -> String {
        let mut code = String::with_capacity(text.len());
        for (range, kind) in self.iter() {
            let part = &text[range];
            if kind == Kind::Comment {
                let line_ends = memchr::memchr_iter(b'\n', part.as_bytes()).count();
                code.extend(std::iter::repeat_n('\n', line_ends));
            } else {
                code.push_str(part);
            }
        }
        code
    }

    pub fn last_kind(&self) -> Option<Kind> {
        self.0.last().map(|span| span.kind)
    }
}
