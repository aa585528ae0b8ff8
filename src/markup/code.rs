//! Highlighted source text: a program with numbered lines, or a plain block of code.

use super::{Html, escape};
use crate::catalog::Source;
use crate::syntax::keywords::{self, Word};
use crate::syntax::{Dialect, Kind, Lexed};
use serde::Serialize;
use std::collections::BTreeSet;

/// A leading comment with more lines than this is folded.
const LONG_COMMENT: usize = 10;

/// A program with numbered lines.
#[derive(Debug, Serialize)]
pub struct Listing {
    lines: usize,
    /// The leading comment, where it is long enough to fold.
    folded: Option<Html>,
    folded_lines: usize,
    /// The lines after `folded`.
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

/// Highlights a program and gives each line an anchor, such as `#L57`.
/// `marked` are the numbers of the lines that a diagnostic points at.
pub fn listing(source: &Source, marked: &BTreeSet<usize>) -> Listing {
    let text = source.text();
    let folded_lines = Listing::long_comment(source).map_or(0, |(_, lines)| lines);
    let mut html = String::with_capacity(text.len() * 6);
    let mut folded_html_length = 0;
    let mut number = 0;
    let mut is_in_line = false;
    for (range, kind) in source.lexed.spans() {
        for part in text[range].split_inclusive('\n') {
            if !is_in_line {
                number += 1;
                open_line(&mut html, number, marked.contains(&number));
                is_in_line = true;
            }
            let Some(last_part) = part.strip_suffix('\n') else {
                paint(&mut html, part, kind, source.dialect);
                continue;
            };
            paint(&mut html, last_part, kind, source.dialect);
            html.push_str("\n</span>");
            is_in_line = false;
            if number == folded_lines {
                folded_html_length = html.len();
            }
        }
    }
    if is_in_line {
        html.push_str("</span>");
    }
    let (folded, code) = html.split_at(folded_html_length);
    Listing {
        lines: number,
        folded: (!folded.is_empty()).then(|| Html::new(folded)),
        folded_lines,
        code: Html::new(code),
    }
}

/// Starts a line. The stylesheet draws its number inside the empty link.
fn open_line(html: &mut String, number: usize, is_marked: bool) {
    let mut digits = itoa::Buffer::new();
    let number = digits.format(number);
    let class = if is_marked { " class=cited" } else { "" };
    html.extend(["<span id=\"L", number, "\"", class, ">"]);
    html.extend([
        "<a href=#L",
        number,
        " tabindex=-1 aria-label=",
        number,
        "></a>",
    ]);
}

/// Highlights a source that has been read already, without line numbers.
pub fn highlight_source(source: &Source) -> Html {
    Html::new(&painted(source.text(), &source.lexed, source.dialect))
}

/// Highlights any text, without line numbers.
pub fn highlight(text: &str, dialect: Dialect) -> Html {
    Html::new(&painted(text, &Lexed::new(text, dialect), dialect))
}

/// The highlighted HTML of `text`, which `lexed` was made from.
pub(super) fn painted(text: &str, lexed: &Lexed, dialect: Dialect) -> String {
    let mut html = String::with_capacity(text.len() * 3);
    for (range, kind) in lexed.spans() {
        paint(&mut html, &text[range], kind, dialect);
    }
    html
}

/// Appends one span. A page has a thousand of them, so each gets the shortest element there is.
pub(super) fn paint(html: &mut String, text: &str, kind: Kind, dialect: Dialect) {
    if text.trim_ascii_start().is_empty() {
        html.push_str(text);
        return;
    }
    let opening = match kind {
        Kind::Code => return paint_words(html, text, dialect),
        Kind::Comment => "<b class=c>",
        Kind::String => "<b class=s>",
        Kind::Preprocessor => "<b class=p>",
        Kind::Variable => "<b class=v>",
        Kind::Sentinel => "<b class=ds>",
        Kind::DirectiveName => "<b class=dn>",
        Kind::ClauseName => "<b class=dc>",
        Kind::DirectiveText => "<b class=dt>",
    };
    html.push_str(opening);
    escape(html, text);
    html.push_str("</b>");
}

/// Appends plain code, with its keywords, types and numbers coloured.
fn paint_words(html: &mut String, code: &str, dialect: Dialect) {
    let mut copied = 0;
    keywords::scan(code, dialect, |range, word| {
        escape(html, &code[copied..range.start]);
        copied = range.end;
        let opening = match word {
            Word::Keyword => "<b class=k>",
            Word::Type => "<b class=t>",
            Word::Number => "<b class=n>",
        };
        html.extend([opening, &code[range], "</b>"]);
    });
    escape(html, &code[copied..]);
}
