//! The warnings that go with a summary of some cells, such as "in some runs only", so that the
//! summary claims no more than the cells show.

use crate::verdict::{Cell, State};

/// What weakens the evidence of some cells. A caveat holds only if it holds for all of them: one
/// cell that is not stale, say, is enough to make the summary current.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Caveats {
    /// The runs disagree.
    pub intermittent: bool,
    /// The runs are of an earlier text of the program.
    pub stale: bool,
    /// The runs are second-hand.
    pub reported: bool,
}

impl Caveats {
    /// The caveats that some cells share. Cells without a result are passed over.
    pub fn of<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> Self {
        let with_results = cells.into_iter().filter(|cell| cell.runs() > 0);
        let each = with_results.map(|cell| Self {
            intermittent: cell.state == State::Unknown,
            stale: cell.is_stale(),
            reported: cell.is_reported(),
        });
        let shared = each.reduce(|a, b| Self {
            intermittent: a.intermittent && b.intermittent,
            stale: a.stale && b.stale,
            reported: a.reported && b.reported,
        });
        shared.unwrap_or_default()
    }

    /// The caveats of "it passed before, and fails now". They are those of the `failing` cells,
    /// but the claim is also stale if the `passing` cells are.
    pub(super) fn of_change<'a>(
        passing: impl IntoIterator<Item = &'a Cell>,
        failing: impl IntoIterator<Item = &'a Cell>,
    ) -> Self {
        let mut caveats = Self::of(failing);
        caveats.stale |= Self::of(passing).stale;
        caveats
    }
}
