//! What has run where, and what is still to run.

use super::History;
use crate::catalog::Matrix;
use crate::verdict::{Cell, Reason, State};

/// How many programs have run on one toolchain and target, and how many have not.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Coverage {
    /// Those with a result.
    pub ran: usize,
    /// Those that apply, and have none.
    pub to_run: usize,
}

impl Coverage {
    /// The coverage of each cell, over every program of every defect. Controls are not counted.
    pub fn of(history: History) -> Matrix<Self> {
        let mut coverage = Matrix::from_fn(history.config, |_| Self::default());
        for &defect in history.defects {
            for program in history.programs(defect) {
                let cells = history.verdicts[program].program.values();
                for (total, cell) in coverage.values_mut().zip(cells) {
                    total.ran += usize::from(cell.runs() > 0);
                    total.to_run += usize::from(is_still_to_run(cell));
                }
            }
        }
        coverage
    }
}

/// Whether a cell has no result, and a run could give it one. A program that checks nothing gets
/// no result however often it runs, so it is not still to run.
pub fn is_still_to_run(cell: &Cell) -> bool {
    cell.state == State::Unknown && cell.runs() == 0 && cell.reason != Reason::Unchecked
}
