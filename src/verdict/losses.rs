//! Sums up, over all issues, the runs that were set aside.

use super::{Output, Verdict, Why};
use crate::catalog::CellId;
use std::collections::BTreeMap;

/// The runs that were set aside for one reason on one toolchain and target.
#[derive(Debug)]
pub struct Loss<'a> {
    /// The toolchain and the target.
    pub cell: CellId,
    /// What failed.
    pub why: Why,
    /// How many runs.
    pub runs: u32,
    /// How many cells they left without a result.
    pub empty_cells: usize,
    /// What one of them printed.
    pub example: Option<&'a Output>,
}

impl<'a> Loss<'a> {
    /// The losses of some issues, in the order of the matrix.
    pub fn all(verdicts: impl Iterator<Item = &'a Verdict>) -> Vec<Self> {
        let mut losses = BTreeMap::new();
        let matrices =
            verdicts.flat_map(|verdict| verdict.controls.iter().chain([&verdict.program]));
        for (id, cell) in matrices.flat_map(|matrix| matrix.iter()) {
            for set_aside in cell.set_aside() {
                let why = set_aside.why;
                let none = Self {
                    cell: id,
                    why,
                    runs: 0,
                    empty_cells: 0,
                    example: None,
                };
                let loss = losses.entry((id, why)).or_insert(none);
                loss.runs += set_aside.runs;
                loss.empty_cells += usize::from(cell.runs() == 0);
                loss.example = loss.example.or_else(|| cell.output_set_aside(why));
            }
        }
        losses.into_values().collect()
    }
}
