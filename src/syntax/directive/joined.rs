//! Joins the lines of one directive, and remembers where each piece came from.

use crate::syntax::Dialect;
use std::ops::Range;

/// Fixed form ends a line here. Columns 73 to 80 once numbered the cards.
const LAST_FIXED_COLUMN: usize = 72;
const LAST_CARD_COLUMN: usize = 80;

/// The text of a directive after its sentinel: one line, in lower case, with no comment or string.
#[derive(Default)]
pub(super) struct Joined {
    pub text: String,
    /// Whether its last line so far ends with free form's `&`.
    pub is_continued: bool,
    pieces: Vec<Piece>,
}

/// A run of bytes that was taken from the source.
struct Piece {
    /// Where it stands in the joined text.
    joined: Range<usize>,
    source_start: usize,
}

impl Piece {
    /// Where the part of this piece that lies in a `range` of the joined text stands in the source.
    fn part_in_source(&self, range: &Range<usize>) -> Range<usize> {
        let start = range.start.max(self.joined.start) - self.joined.start;
        let end = range.end.min(self.joined.end) - self.joined.start;
        self.source_start + start..self.source_start + end
    }
}

impl Joined {
    pub fn clear(&mut self) {
        self.text.clear();
        self.pieces.clear();
        self.is_continued = false;
    }

    /// Adds one span of directive text, which is `source[span]`.
    pub fn add(&mut self, source: &str, span: Range<usize>, dialect: Dialect) {
        match dialect {
            Dialect::Fortran => self.add_free_form(source, span),
            Dialect::FixedFortran => self.add_fixed_form(source, span),
            Dialect::C | Dialect::Cpp | Dialect::Shell => self.add_c(source, span),
        }
    }

    /// Ends the word that the text ends with.
    pub fn add_blank(&mut self) {
        self.text.push(' ');
    }

    /// The ranges of the source that make up a range of the joined text. There are several for a
    /// name that goes on in the next line.
    pub fn in_source(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let first = self
            .pieces
            .partition_point(|piece| piece.joined.end <= range.start);
        let end = range.end;
        self.pieces[first..]
            .iter()
            .take_while(move |piece| piece.joined.start < end)
            .map(move |piece| piece.part_in_source(&range))
    }

    /// A backslash at a line's end joins the lines, even in the middle of a word.
    fn add_c(&mut self, source: &str, span: Range<usize>) {
        let mut start = span.start;
        for line in source[span].split_inclusive('\n') {
            let spliced = line.trim_ascii_end().strip_suffix('\\');
            self.push(spliced.unwrap_or(line), start);
            start += line.len();
        }
        self.add_blank();
    }

    /// After an `&` at the line's end, the next line's sentinel tells whether the word goes on.
    fn add_free_form(&mut self, source: &str, span: Range<usize>) {
        let line = &source[span.clone()];
        let continued = line.trim_ascii_end().strip_suffix('&');
        self.is_continued = continued.is_some();
        self.push(continued.unwrap_or(line), span.start);
        if !self.is_continued {
            self.add_blank();
        }
    }

    /// A line that reaches column 72 is cut there, if what follows could be a card's number.
    /// Anything else is text, in a source that is built with longer lines.
    fn add_fixed_form(&mut self, source: &str, span: Range<usize>) {
        let line_start = source[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let text_end = line_start + LAST_FIXED_COLUMN;
        // This is `None` for a line that ends before column 72.
        let past_the_text = source.get(text_end..span.end);
        if past_the_text.is_some_and(is_card_number) {
            // No blank is added, since the last word may go on in the next line.
            self.push(&source[span.start.min(text_end)..text_end], span.start);
        } else {
            self.push(&source[span.clone()], span.start);
            self.add_blank();
        }
    }

    fn push(&mut self, piece: &str, source_start: usize) {
        let start = self.text.len();
        self.text.push_str(piece);
        self.text[start..].make_ascii_lowercase();
        self.pieces.push(Piece {
            joined: start..self.text.len(),
            source_start,
        });
    }
}

/// Whether the text after column 72 could number a card, as `MAIN0010` does. It may be empty.
fn is_card_number(text: &str) -> bool {
    let is_in_number = |byte: u8| byte.is_ascii_alphanumeric() || b" .-".contains(&byte);
    text.len() <= LAST_CARD_COLUMN - LAST_FIXED_COLUMN && text.bytes().all(is_in_number)
}
