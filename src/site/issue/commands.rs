//! The commands of every cell, made once for all the issues that have the same ones.

use crate::catalog::{CellId, Config, Issue, Matrix, Recipe, VariantId, placeholders};
use crate::markup::{self, Html};
use crate::memo::Memo;
use crate::syntax::Dialect;
use crate::wording::issue::{self, Placeholder};
use indexmap::IndexMap;
use std::sync::Arc;

/// The commands that build and run one program.
pub struct Commands {
    /// `None` where there is no recipe.
    cells: Matrix<Option<CellCommands>>,
}

struct CellCommands {
    html: Html,
    /// The shell variables that the reader must set.
    variables: Vec<String>,
}

/// Remembers [`Commands`] by [`Recipe::key`]. Most issues add nothing to the recipes.
#[derive(Default)]
pub struct CommandCache(Memo<String, Arc<Commands>>);

impl CommandCache {
    /// The commands of an issue's program.
    pub fn of(&self, config: &Config, issue: &Issue) -> Arc<Commands> {
        let program = issue.variant(VariantId::Program);
        let of_cell = |cell| {
            let text = Recipe::new(config, cell, program)?.text();
            Some(CellCommands {
                html: markup::highlight(&text, Dialect::Shell),
                variables: placeholders(&text).into_iter().map(str::to_owned).collect(),
            })
        };
        self.0.get(&Recipe::key(program), || {
            let cells = Matrix::from_fn(config, of_cell);
            Arc::new(Commands { cells })
        })
    }
}

impl Commands {
    /// The highlighted lines of one cell, if it has a recipe.
    pub fn html(&self, cell: CellId) -> Option<&Html> {
        Some(&self.cells[cell].as_ref()?.html)
    }

    /// Explains each variable that the commands of these cells leave to the reader.
    pub fn placeholders(
        &self,
        config: &Config,
        cells: impl Iterator<Item = CellId>,
    ) -> Vec<Placeholder> {
        let mut users = IndexMap::<&str, Vec<CellId>>::new();
        for cell in cells {
            for name in self.cells[cell].iter().flat_map(|own| &own.variables) {
                users.entry(name).or_default().push(cell);
            }
        }
        let explained = users
            .iter()
            .map(|(name, cells)| issue::variable(config, cells, name));
        explained.collect()
    }
}
