//! Highlighted source text.

use super::{Html, escape};
use crate::catalog::Source;
use crate::syntax::keywords::{self, Word};
use crate::syntax::{Dialect, Kind, Lexed};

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
