//! The commands of every cell, made once for all the issues that have the same ones.

use crate::catalog::{CellId, Config, Issue, Matrix, Recipe, Variant, VariantId, placeholders};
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
        self.0.get(&Recipe::key(program), || {
            let cells = Matrix::from_fn(config, |cell| CellCommands::new(config, cell, program));
            Arc::new(Commands { cells })
        })
    }
}

impl CellCommands {
    /// `None` where there is no recipe.
    fn new(config: &Config, cell: CellId, program: Variant) -> Option<Self> {
        let text = Recipe::new(config, cell, program)?.text();
        Some(Self {
            html: markup::highlight(&text, Dialect::Shell),
            variables: placeholders(&text).into_iter().map(str::to_owned).collect(),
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
        let mut cells_by_variable = IndexMap::<&str, Vec<CellId>>::new();
        for cell in cells {
            if let Some(commands) = &self.cells[cell] {
                for name in &commands.variables {
                    cells_by_variable.entry(name).or_default().push(cell);
                }
            }
        }
        let mut explained = Vec::new();
        for (name, cells) in cells_by_variable {
            explained.push(issue::variable(config, &cells, name));
        }
        explained
    }
}
