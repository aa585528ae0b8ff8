//! Sums up, over all issues, the runs that were set aside.

use super::{Cell, Output, SetAside, Verdict, Why};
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
    /// The losses of some issues and their controls, in the order of the matrix.
    pub fn all(verdicts: impl Iterator<Item = &'a Verdict>) -> Vec<Self> {
        let mut losses = BTreeMap::new();
        for verdict in verdicts {
            for matrix in verdict.controls.iter().chain([&verdict.program]) {
                for (id, cell) in matrix.iter() {
                    for &SetAside { why, runs } in cell.set_aside() {
                        let loss = losses.entry((id, why)).or_insert(Self::empty(id, why));
                        loss.add(cell, runs);
                    }
                }
            }
        }
        losses.into_values().collect()
    }

    fn empty(cell: CellId, why: Why) -> Self {
        Self {
            cell,
            why,
            runs: 0,
            empty_cells: 0,
            example: None,
        }
    }

    /// Counts the runs that one cell lost for this reason.
    fn add(&mut self, cell: &'a Cell, runs: u32) {
        self.runs += runs;
        if cell.runs() == 0 {
            self.empty_cells += 1;
        }
        if self.example.is_none() {
            self.example = cell.output_set_aside(self.why);
        }
    }
}
