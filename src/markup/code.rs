//! Highlighted source text.

use super::{Html, escape};
use crate::catalog::Source;
use crate::syntax::keywords::{self, Word};
use crate::syntax::{Dialect, Kind, Lexed};
use serde::Serialize;
use std::collections::BTreeSet;
use std::ops::Range;

/// A leading comment with more lines than this is folded.
const LONG_COMMENT: usize = 10;

/// A program with numbered lines.
#[derive(Debug, Serialize)]
pub struct Listing {
    lines: usize,
    folded: Option<Html>,
    folded_lines: usize,
    code: Html,
}

impl Listing {
    /// The length in bytes and in lines of a leading comment that is long enough to fold.
    pub fn long_comment(source: &Source) -> Option<(usize, usize)> {
        let length = source.lexed.leading_comment(source.text());
        let lines = memchr::memchr_iter(b'\n', &source.text().as_bytes()[..length]).count();
        (lines > LONG_COMMENT).then_some((length, lines))
    }
}

/// `marked` are the lines that a diagnostic points at.
pub fn listing(source: &Source, marked: &BTreeSet<usize>) -> Listing {
    let text = source.text();
    let (fold_at, folded_lines) = Listing::long_comment(source).unwrap_or_default();
    let mut out = String::with_capacity(text.len() * 6);
    let (mut number, mut open, mut fold_end) = (0, false, 0);
    let mut digits = itoa::Buffer::new();
    for (range, kind) in source.lexed.spans() {
        for line in lines_in(text, range) {
            if !open {
                number += 1;
                let class = if marked.contains(&number) {
                    " class=cited"
                } else {
                    ""
                };
                let n = digits.format(number);
                out.extend([
                    "<span id=\"L",
                    n,
                    "\"",
                    class,
                    "><a href=#L",
                    n,
                    " tabindex=-1 aria-label=",
                    n,
                    "></a>",
                ]);
            }
            let part = &text[line.clone()];
            paint(
                &mut out,
                part.strip_suffix('\n').unwrap_or(part),
                kind,
                source.dialect,
            );
            open = !part.ends_with('\n');
            if !open {
                out.push_str("\n</span>");
            }
            if line.end == fold_at {
                fold_end = out.len();
            }
        }
    }
    out.push_str(if open { "</span>" } else { "" });
    let (folded, code) = out.split_at(fold_end);
    Listing {
        lines: number,
        folded: (fold_end > 0).then(|| Html::new(folded)),
        folded_lines,
        code: Html::new(code),
    }
}

fn lines_in(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let ends = memchr::memchr_iter(b'\n', &text.as_bytes()[range.clone()])
        .map(move |at| range.start + at + 1);
    let lines = ends.chain([range.end]).scan(range.start, |start, end| {
        Some(std::mem::replace(start, end)..end)
    });
    lines.filter(|line| !line.is_empty())
}

pub fn highlight_source(source: &Source) -> Html {
    Html::new(&painted(source.text(), &source.lexed, source.dialect))
}

pub fn highlight(text: &str, dialect: Dialect) -> Html {
    Html::new(&painted(text, &Lexed::new(text, dialect), dialect))
}

pub(super) fn painted(text: &str, lexed: &Lexed, dialect: Dialect) -> String {
    let mut out = String::with_capacity(text.len() * 3);
    lexed
        .spans()
        .for_each(|(range, kind)| paint(&mut out, &text[range], kind, dialect));
    out
}

/// A page has a thousand tokens, so each gets the shortest element there is.
fn paint(out: &mut String, text: &str, kind: Kind, dialect: Dialect) {
    let opening = match kind {
        _ if text.trim_ascii_start().is_empty() => return out.push_str(text),
        Kind::Code => return paint_words(out, text, dialect),
        Kind::Comment => "<b class=c>",
        Kind::String => "<b class=s>",
        Kind::Preprocessor => "<b class=p>",
        Kind::Variable => "<b class=v>",
        Kind::Sentinel => "<b class=ds>",
        Kind::DirectiveName => "<b class=dn>",
        Kind::ClauseName => "<b class=dc>",
        Kind::DirectiveText => "<b class=dt>",
    };
    out.push_str(opening);
    escape(out, text);
    out.push_str("</b>");
}

fn paint_words(out: &mut String, code: &str, dialect: Dialect) {
    let mut copied = 0;
    keywords::scan(code, dialect, |range, word| {
        escape(out, &code[copied..range.start]);
        copied = range.end;
        let opening = match word {
            Word::Keyword => "<b class=k>",
            Word::Type => "<b class=t>",
            Word::Number => "<b class=n>",
        };
        out.extend([opening, &code[range], "</b>"]);
    });
    escape(out, &code[copied..]);
}
