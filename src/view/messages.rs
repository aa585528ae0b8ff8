//! What the failing runs printed, with alike messages side by side.

use super::IssueView;
use crate::catalog::{CellId, Stage};
use crate::logs::Reader;
use crate::markup;
use crate::verdict::{Output, Shows};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// One exact message, and the cells that have it.
pub struct Message<'a> {
    /// See [`Output::message`].
    pub text: &'a str,
    /// The first output that has it.
    pub output: &'a Output,
    /// In the order of the matrix.
    pub cells: Vec<CellId>,
}

/// Lists of messages that differ in their numbers alone. The issue's own come first.
pub struct Messages<'a>(pub Vec<Vec<Message<'a>>>);

/// What two messages must share to be one, or to be alike.
#[derive(PartialEq, Eq, Hash)]
struct Likeness<Text> {
    shows: Shows,
    stage: Stage,
    text: Text,
}

impl<Text> Likeness<Text> {
    fn new(output: &Output, text: Text) -> Self {
        Self {
            shows: output.shows,
            stage: output.stage,
            text,
        }
    }
}

impl<'a> Messages<'a> {
    /// The messages of all failures of an issue's program.
    pub fn new(reader: &Reader, view: IssueView<'a>) -> Self {
        let mut exact = IndexMap::<Likeness<&'a str>, Message, FxBuildHasher>::default();
        for (id, cell) in view.verdict.program.iter() {
            for output in cell.outputs().iter().filter(|output| output.is_failure()) {
                let likeness = Likeness::new(output, output.message(reader));
                let message = exact
                    .entry(likeness)
                    .or_insert_with_key(|likeness| Message {
                        text: likeness.text,
                        output,
                        cells: Vec::new(),
                    });
                if message.cells.last() != Some(&id) {
                    message.cells.push(id);
                }
            }
        }
        let mut alike = IndexMap::<Likeness<_>, Vec<Message>, FxBuildHasher>::default();
        for message in exact.into_values() {
            let likeness = Likeness::new(message.output, markup::without_numbers(message.text));
            alike.entry(likeness).or_default().push(message);
        }
        alike.sort_by_key(|likeness, _| likeness.shows);
        Self(alike.into_values().collect())
    }

    /// Every message, the issue's own first.
    pub fn all(&self) -> impl Iterator<Item = &Message<'a>> {
        self.0.iter().flatten()
    }
}
