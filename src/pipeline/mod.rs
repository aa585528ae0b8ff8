//! The stages, in order: open the files, read them, judge the rows, redact, render and write.
//! Every command that reads a catalog goes through a [`Job`].

mod reading;
mod revision;

pub use revision::Kept;

use crate::catalog::{Catalog, Row};
use crate::diagnostic::{Diagnostics, Severity};
use crate::diff::{Diff, Snapshot};
use crate::input::rows::RowCounts;
use crate::input::{self, Input, ThemeFiles, Tree, checkout};
use crate::output::{Output, Protected, Written};
use crate::paths;
use crate::privacy::{Published, Review};
use crate::site::{self, Discard, Sink, Theme};
use crate::view::SiteView;
use std::path::Path;

/// Is told of each step of long work: what is being done, and how many steps it has.
pub type Progress<'a> = &'a (dyn Fn(&'static str, usize) + Sync);

/// Is shown each row that names a cell, from any thread.
pub type RowWatcher<'a> = &'a (dyn Fn(&Catalog, &Row) + Sync);

/// One command's work on one catalog. A stage that gives `None` has put its reasons in
/// `diagnostics`.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub input: &'a Input,
    pub diagnostics: &'a Diagnostics,
    pub progress: Progress<'a>,
}

/// All that rendering needs.
pub struct Prepared {
    pub published: Published,
    pub row_counts: RowCounts,
    pub theme: Theme,
}

/// The options of [`Job::build`].
#[derive(Clone, Copy)]
pub struct BuildOptions {
    /// Overwrite files that no earlier build wrote.
    pub force: bool,
    /// Write nothing after a warning.
    pub strict: bool,
}

/// What a build did.
pub struct Built {
    pub prepared: Prepared,
    pub written: Written,
    /// Against the site that was replaced, if there was one.
    pub changes: Option<Diff>,
}

impl<'a> Job<'a> {
    /// The catalog's files. A checkout is converted first.
    pub fn open(self) -> Option<Tree> {
        input::open(self.input, self.diagnostics)
    }

    /// Reads, judges and redacts. There may be a result despite errors.
    pub fn publish(self, tree: &Tree, watch: RowWatcher) -> Option<(Published, RowCounts)> {
        let reading = self.read(tree, watch, None)?;
        Some((reading.published, reading.row_counts))
    }

    /// What redaction removes from the catalog, and what it leaves that might be private.
    pub fn review(self, tree: &Tree) -> Option<Review> {
        let review = Review::default();
        self.read(tree, &|_, _| (), Some(&review))?;
        Some(review)
    }

    /// The verdicts of a catalog that has no errors.
    pub fn verdicts(self, watch: RowWatcher) -> Option<Published> {
        let (published, _) = self.publish(&self.open()?, watch)?;
        (!self.diagnostics.has(Severity::Error)).then_some(published)
    }

    /// Publishes the catalog, and compiles its templates meanwhile.
    pub fn prepare(self, tree: &Tree) -> Option<Prepared> {
        let (published, theme) =
            rayon::join(|| self.publish(tree, &|_, _| ()), || self.theme(tree));
        let (published, row_counts) = published?;
        Some(Prepared {
            published,
            row_counts,
            theme: theme?,
        })
    }

    fn theme(self, tree: &Tree) -> Option<Theme> {
        Theme::new(ThemeFiles::read(tree, self.diagnostics), self.diagnostics)
    }

    /// Hands every file of the site to `sink`. The result is what `diff` compares.
    pub fn render(self, site: &SiteView, theme: &Theme, sink: &dyn Sink) -> Snapshot {
        let page_done = |issues| (self.progress)("Making pages", issues);
        site::write(site, theme, sink, self.diagnostics, &page_done)
    }

    /// Replaces the site in `folder`. After an error the old one stays as it was.
    pub fn build(self, folder: &Path, options: BuildOptions) -> Option<Built> {
        let tree = self.open()?;
        let prepared = self.prepare(&tree)?;
        let site = SiteView::new(&prepared.published);
        let Some(output) = self.open_output(&tree, folder, options) else {
            // Templates and links have mistakes of their own to report.
            self.render(&site, &prepared.theme, &Discard);
            return None;
        };
        let (snapshot, previous) = rayon::join(
            || self.render(&site, &prepared.theme, &output),
            || previous_snapshot(&output),
        );
        if options.strict && self.diagnostics.has(Severity::Warning) {
            return None;
        }
        let changes = previous.map(|previous| {
            // Most builds change no verdict, and that is quicker to see than to work out.
            if previous == snapshot {
                Diff::default()
            } else {
                Diff::between(&previous, &snapshot)
            }
        });
        drop(site);
        Some(Built {
            written: output.commit()?,
            prepared,
            changes,
        })
    }

    /// Locks the output folder. It is `None` after any error, whether in the catalog or in the
    /// folder.
    fn open_output(self, tree: &Tree, folder: &Path, options: BuildOptions) -> Option<Output<'a>> {
        if self.diagnostics.has(Severity::Error) {
            return None;
        }
        let sources: &[&str] = if tree.is_converted() {
            &checkout::FOLDERS
        } else {
            &input::FOLDERS
        };
        let protected = Protected::new(tree.root(), sources);
        self.diagnostics.ok(Output::open(
            folder,
            protected,
            options.force,
            self.diagnostics,
        ))
    }
}

/// The verdicts of the site that is about to be replaced, if there is one and they can be read.
fn previous_snapshot(output: &Output) -> Option<Snapshot> {
    let bytes = output.previous(paths::SNAPSHOT)?;
    serde_json::from_slice(&bytes).ok()
}
