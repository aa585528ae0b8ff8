//! What a summary of some cells must add, so that it looks no better or worse than they do.

use crate::verdict::{Cell, State};

/// Each caveat holds only if it holds for all the cells. One steady, current and observed cell is
/// enough to stand behind a summary.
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
}
