//! What the failing runs printed, with alike messages side by side.

use super::IssueView;
use crate::catalog::{CellId, Stage};
use crate::verdict::{Output, Shows};
use crate::{markup, prose};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::borrow::Cow;

const LINES: usize = 8;

/// The first eight non-blank lines of an output.
pub fn message(output: &str) -> Cow<'_, str> {
    let end = memchr::memchr_iter(b'\n', output.as_bytes())
        .nth(LINES - 1)
        .map_or(output.len(), |at| at + 1);
    let is_blank = |line: &str| line.trim_start().is_empty();
    match prose::lines(&output[..end]).any(is_blank) {
        false => output[..end].trim_end_matches('\n').into(),
        true => prose::lines(output)
            .filter(|line| !is_blank(line))
            .take(LINES)
            .collect::<Vec<_>>()
            .join("\n")
            .into(),
    }
}

/// One exact message, and the cells that have it.
pub struct Message<'a> {
    pub text: Cow<'a, str>,
    pub output: &'a Output,
    pub cells: Vec<CellId>,
}

/// Messages that differ in their numbers alone. The issue's own come first.
pub struct Messages<'a>(pub Vec<Vec<Message<'a>>>);

impl<'a> Messages<'a> {
    pub fn new(view: IssueView<'a>) -> Self {
        let mut exact =
            IndexMap::<(Shows, Stage, Cow<str>), (&Output, Vec<CellId>), FxBuildHasher>::default();
        for (index, cell) in view.verdict.program.iter() {
            for output in cell.outputs().iter().filter(|output| output.is_failure()) {
                let (_, cells) = exact
                    .entry((output.shows, output.stage, message(output.text())))
                    .or_insert((output, Vec::new()));
                if cells.last() != Some(&index) {
                    cells.push(index);
                }
            }
        }
        let mut alike = IndexMap::<_, Vec<Message>, FxBuildHasher>::default();
        for ((shows, stage, text), (output, cells)) in exact {
            alike
                .entry((shows, stage, markup::without_numbers(&text)))
                .or_default()
                .push(Message {
                    text,
                    output,
                    cells,
                });
        }
        alike.sort_by(|a, _, b, _| a.0.cmp(&b.0));
        Self(alike.into_values().collect())
    }

    pub fn all(&self) -> impl Iterator<Item = &Message<'a>> {
        self.0.iter().flatten()
    }

    /// The first output that shows the issue.
    pub fn observed(&self) -> Option<&'a Output> {
        self.all()
            .map(|message| message.output)
            .find(|output| output.shows == Shows::Issue)
    }
}
