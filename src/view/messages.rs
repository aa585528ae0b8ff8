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

/// What all failures of an issue's program printed.
pub struct Messages<'a> {
    /// Each list has messages that differ in their numbers alone, and is never empty. The lists of
    /// the issue's own failure come first.
    pub alike: Vec<Vec<Message<'a>>>,
}

/// The key that messages are grouped by. `Text` is the message itself to find equal ones, or the
/// message without its numbers to find alike ones.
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
    /// Gathers the messages of all failures of an issue's program.
    pub fn new(reader: &Reader, view: IssueView<'a>) -> Self {
        let mut alike = IndexMap::<Likeness<_>, Vec<Message>, FxBuildHasher>::default();
        for message in distinct_messages(reader, view) {
            let likeness = Likeness::new(message.output, markup::without_numbers(message.text));
            alike.entry(likeness).or_default().push(message);
        }
        alike.sort_by_key(|likeness, _| likeness.shows);
        Self {
            alike: alike.into_values().collect(),
        }
    }

    /// Every message, the issue's own first.
    pub fn all(&self) -> impl Iterator<Item = &Message<'a>> {
        self.alike.iter().flatten()
    }
}

/// Each message that a failing run printed, once, with all the cells that have it.
fn distinct_messages<'a>(
    reader: &Reader,
    view: IssueView<'a>,
) -> impl Iterator<Item = Message<'a>> + use<'a> {
    let mut messages = IndexMap::<Likeness<&'a str>, Message, FxBuildHasher>::default();
    for (id, cell) in view.verdict.program.iter() {
        for output in cell.outputs().iter().filter(|output| output.is_failure()) {
            let text = output.message(reader);
            let message = messages
                .entry(Likeness::new(output, text))
                .or_insert(Message {
                    text,
                    output,
                    cells: Vec::new(),
                });
            // Two outputs of one cell can have the same message.
            if message.cells.last() != Some(&id) {
                message.cells.push(id);
            }
        }
    }
    messages.into_values()
}
