//! A source file with numbered lines, each with an anchor. The stylesheet draws the numbers.

use super::Html;
use super::code::paint;
use crate::catalog::Source;
use serde::Serialize;
use std::collections::BTreeSet;
use std::fmt::Write;

/// A leading comment with more lines than this is folded on a page, and left out of a report.
const LONG_COMMENT: usize = 10;

/// The size of a comment at the top of a file.
#[derive(Clone, Copy, Default)]
pub struct LongComment {
    pub bytes: usize,
    pub lines: usize,
}

impl LongComment {
    /// The comment that a file starts with. If it has none, or one too short to fold, both sizes
    /// are zero.
    pub fn of(source: &Source) -> Self {
        let bytes = source.lexed.leading_comment(source.text());
        let lines = source.text()[..bytes].matches('\n').count();
        if lines > LONG_COMMENT {
            Self { bytes, lines }
        } else {
            Self::default()
        }
    }
}

/// The content of one or two `<pre>` elements.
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
    /// Highlights a source, and wraps each line in a `<span>` whose id is `anchor_prefix` and the
    /// line's number. `cited` has the numbers of the lines that a compiler's message points at.
    pub fn new(source: &Source, anchor_prefix: &str, cited: &BTreeSet<usize>) -> Self {
        let text = source.text();
        let folded_lines = LongComment::of(source).lines;
        let mut html = String::with_capacity(text.len() * 4);
        // The bytes of `html` that belong to the folded comment.
        let mut folded_length = 0;
        let mut number = 0;
        let mut is_in_line = false;
        for (range, kind) in source.lexed.spans() {
            // A span of the source, such as a comment, may cover several lines or a part of one.
            for part in text[range].split_inclusive('\n') {
                if !is_in_line {
                    number += 1;
                    open_line(&mut html, anchor_prefix, number, cited.contains(&number));
                    is_in_line = true;
                }
                paint(&mut html, part.trim_end_matches('\n'), kind, source.dialect);
                if part.ends_with('\n') {
                    html.push_str("\n</span>");
                    is_in_line = false;
                    if number == folded_lines {
                        folded_length = html.len();
                    }
                }
            }
        }
        if is_in_line {
            html.push_str("</span>");
        }
        let (folded, code) = html.split_at(folded_length);
        Self {
            lines: number,
            folded: (!folded.is_empty()).then(|| Html::new(folded)),
            folded_lines,
            code: Html::new(code),
        }
    }
}

fn open_line(html: &mut String, anchor_prefix: &str, number: usize, is_cited: bool) {
    let class = if is_cited { " class=cited" } else { "" };
    // Writing to a string cannot fail.
    let _ = write!(html, "<span id=\"{anchor_prefix}{number}\"{class}>");
}
