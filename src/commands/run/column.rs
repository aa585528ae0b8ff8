//! What `run` and `record` share: the column that they write rows for, and saying what changed.

use crate::catalog::{CellId, Config, Env};
use crate::commands::options::checked;
use crate::commands::{Done, Failure, print, run_job, run_job_and_report, terminal};
use crate::diagnostic::{Checked, Problem};
use crate::diff::{Diff, Snapshot};
use crate::input::{Input, checkout, names};
use crate::keyword::Keyword;
use crate::privacy::Published;
use crate::prose::and;
use crate::view::SiteView;
use std::path::PathBuf;

/// A toolchain on a target, in a catalog.
#[derive(clap::Args)]
pub struct ColumnArgs {
    /// A toolchain's id in catalog.toml
    toolchain: String,
    /// The id of one of its targets
    target: String,
    /// The catalog
    #[arg(long, default_value = ".", value_name = "DIR")]
    pub catalog: PathBuf,
}

impl ColumnArgs {
    /// Reads and judges the catalog. An OffTarget checkout is refused: no row may be added to it.
    pub fn read(&self) -> Result<Published, Failure> {
        if checkout::is_checkout(&self.catalog) {
            return Err(Failure::Usage(Problem::new(
                "this is an OffTarget checkout, whose rows come from its own tools",
                "make a catalog of it with `offtarget-site import`, and name that with --catalog",
            )));
        }
        // Warnings wait until the new rows are in, which may well mend them.
        let (published, diagnostics) = run_job(&self.input(), |job| job.verdicts(&|_, _| ()));
        published.ok_or_else(|| {
            terminal::diagnostics(&self.catalog, &diagnostics);
            Failure::Reported
        })
    }

    /// The column that the arguments name.
    pub fn find(&self, config: &Config) -> Checked<CellId> {
        let toolchain = names::toolchain(config, &self.toolchain)?;
        let column = CellId::new(toolchain, names::target(config, &self.target)?);
        if config.install(column).is_some() {
            return Ok(column);
        }
        let installed = config
            .cells_of_toolchain(toolchain)
            .filter(|&cell| config.install(cell).is_some())
            .map(|cell| config.targets[cell.target].id.as_str());
        Err(Problem::new(
            format!("`{}` has no target `{}`", self.toolchain, self.target),
            format!(
                "it has {}; add this one to its `targets` if it runs there",
                and(installed)
            ),
        ))
    }

    /// Reads the catalog again, and prints how it differs from what it was.
    pub fn print_changes(&self, before: &SiteView) -> Done {
        let after = run_job_and_report(&self.input(), |job| job.verdicts(&|_, _| ()))?;
        let after = Snapshot::of(&SiteView::new(&after));
        print(&Diff::between(&Snapshot::of(before), &after).text())
    }

    fn input(&self) -> Input {
        Input {
            folder: self.catalog.clone(),
            ..Input::default()
        }
    }
}

/// Reads a value of `--env`.
pub fn parse_env(word: &str) -> Result<Env, String> {
    checked(Env::parse(word).ok_or_else(|| names::unknown("environment", word, Env::names())))
}
