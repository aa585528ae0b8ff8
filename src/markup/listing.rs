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
    /// Of size zero, unless the file starts with a comment that is long enough to fold.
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
    /// A line's anchor is `anchor_prefix` and its number. `cited` lines are those that a
    /// diagnostic points at.
    pub fn new(source: &Source, anchor_prefix: &str, cited: &BTreeSet<usize>) -> Self {
        let text = source.text();
        let folded_lines = LongComment::of(source).lines;
        let mut html = String::with_capacity(text.len() * 4);
        let mut folded_length = 0;
        let mut number = 0;
        let mut is_in_line = false;
        for (range, kind) in source.lexed.spans() {
            for part in text[range].split_inclusive('\n') {
                if !is_in_line {
                    number += 1;
                    let class = if cited.contains(&number) {
                        " class=cited"
                    } else {
                        ""
                    };
                    // Writing to a string cannot fail.
                    let _ = write!(html, "<span id=\"{anchor_prefix}{number}\"{class}>");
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
