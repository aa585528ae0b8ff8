//! A value for each toolchain on each target.

use super::{CellId, Config, TargetId, ToolchainId};
use std::ops::{Index, IndexMut};

/// A table with a row for each toolchain and a column for each target, indexed by [`CellId`].
/// Every iterator goes row by row.
#[derive(Clone, Debug)]
pub struct Matrix<T> {
    values: Vec<T>,
    columns: usize,
}

impl<T> Matrix<T> {
    /// Fills each cell of a catalog's matrix with what `value_of` gives for it.
    pub fn from_fn(config: &Config, value_of: impl FnMut(CellId) -> T) -> Self {
        let mut values = Vec::with_capacity(config.toolchains.len() * config.targets.len());
        values.extend(config.cells().map(value_of));
        Self {
            values,
            columns: config.targets.len(),
        }
    }

    /// Each cell with its value.
    pub fn iter(&self) -> impl Iterator<Item = (CellId, &T)> + Clone {
        // A catalog may have no target, and `chunks` refuses a length of 0.
        let rows = self.values.chunks(self.columns.max(1)).enumerate();
        rows.flat_map(|(row, values)| {
            let toolchain = ToolchainId::new(row);
            let cells = (0..).map(move |column| CellId::new(toolchain, TargetId::new(column)));
            cells.zip(values)
        })
    }

    /// The values alone.
    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.values.iter()
    }

    /// The values, to change them.
    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.values.iter_mut()
    }

    /// One toolchain's value on each target.
    pub fn row(&self, toolchain: ToolchainId) -> &[T] {
        let start = toolchain.index() * self.columns;
        &self.values[start..start + self.columns]
    }

    /// The values of some toolchains, on every target.
    pub fn rows(&self, toolchains: &[ToolchainId]) -> impl Iterator<Item = &T> + Clone {
        toolchains.iter().flat_map(|&toolchain| self.row(toolchain))
    }

    /// The cells whose value passes a test.
    pub fn cells_where(&self, test: impl Fn(&T) -> bool) -> impl Iterator<Item = CellId> {
        self.iter()
            .filter(move |(_, value)| test(value))
            .map(|(cell, _)| cell)
    }

    fn position(&self, cell: CellId) -> usize {
        cell.toolchain.index() * self.columns + cell.target.index()
    }
}

impl<T> Index<CellId> for Matrix<T> {
    type Output = T;

    fn index(&self, cell: CellId) -> &T {
        &self.values[self.position(cell)]
    }
}

impl<T> IndexMut<CellId> for Matrix<T> {
    fn index_mut(&mut self, cell: CellId) -> &mut T {
        let position = self.position(cell);
        &mut self.values[position]
    }
}
