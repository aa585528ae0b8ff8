//! Counts the defects about a construct in each cell, for its page and for the index alike.

use super::usage::Usage;
use crate::catalog::{CellId, Matrix};
use crate::verdict::{Cell, Conclusion};
use crate::view::SiteView;
use serde::Serialize;

/// What the defects about one construct do on one toolchain and target.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    /// Those that have their issue there.
    pub issues: usize,
    /// Of `issues`, those that show in only some runs.
    pub intermittent: usize,
    /// Those that do not have their issue there, but fail another way.
    pub otherwise: usize,
    /// Those with any verdict there.
    pub tested: usize,
    /// Of `tested`, those whose verdict rests on an earlier text of the program.
    pub stale: usize,
}

/// The counts of each cell.
pub fn of(site: &SiteView, usage: &Usage) -> Matrix<Counts> {
    Matrix::from_fn(site.config, |cell| match site.config.install(cell) {
        Some(_) => in_cell(site, usage, cell),
        None => Counts::default(),
    })
}

fn in_cell(site: &SiteView, usage: &Usage, cell: CellId) -> Counts {
    let mut counts = Counts::default();
    for defect in &usage.about {
        let programs = defect.programs.iter();
        let cells = programs.map(|&program| &site.published.verdicts[program].program[cell]);
        // A defect counts once, by its worst program. The worst conclusion is the least.
        let Some(worst) = cells.min_by_key(|cell| counted_as(cell)) else {
            continue;
        };
        match counted_as(worst) {
            Conclusion::HasIssue => {
                counts.issues += 1;
                counts.intermittent += usize::from(worst.is_intermittent());
            }
            Conclusion::FailsOtherwise => counts.otherwise += 1,
            Conclusion::Correct => {}
            Conclusion::Unknown | Conclusion::NotApplicable => continue,
        }
        counts.tested += 1;
        counts.stale += usize::from(worst.is_stale());
    }
    counts
}

/// A cell's conclusion, except that one which fails another way in only some runs counts as failing
/// another way, as it does on a release's page.
fn counted_as(cell: &Cell) -> Conclusion {
    if cell.fails_otherwise() {
        Conclusion::FailsOtherwise
    } else {
        cell.conclusion()
    }
}
