//! The stages, in order: open the files, read them, judge the rows, redact, render and write.
//! Every command that reads a catalog goes through a [`Job`].

use crate::catalog::{Catalog, FirstRuns, PrivateParts, Row};
use crate::diagnostic::{Diagnostics, Severity};
use crate::diff::{Diff, Snapshot};
use crate::input::rows::{self, RowCounts};
use crate::input::{self, Input, ThemeFiles, Tree, checkout};
use crate::output::{Output, Protected, Written};
use crate::paths;
use crate::privacy::redact::Secrets;
use crate::privacy::{Censor, Learnt, Published, Review};
use crate::site::{self, Discard, Sink, Theme};
use crate::verdict::{Judge, Judged, misordered_builds};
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
        self.publish_under(None, tree, watch)
    }

    /// What redaction removes from the catalog, and what it leaves that might be private.
    pub fn review(self, tree: &Tree) -> Option<Review> {
        let review = Review::default();
        self.publish_under(Some(&review), tree, &|_, _| ())?;
        Some(review)
    }

    fn publish_under(
        self,
        review: Option<&Review>,
        tree: &Tree,
        watch: RowWatcher,
    ) -> Option<(Published, RowCounts)> {
        let read =
            |first_runs| input::native::read(tree, &self.input.urls, &first_runs, self.diagnostics);
        let (mut catalog, mut private) = read(FirstRuns::default())?;
        let (mut judged, row_counts, secrets) = self.judge(tree, &catalog, &private, watch);
        // Only the rows can order builds that differ by a hash alone.
        if let Some(first_runs) = misordered_builds(&catalog.config, &judged.verdicts.raw) {
            (catalog, private) = read(first_runs)?;
            (judged, _, _) = self.judge(tree, &catalog, &private, watch);
        }
        let learnt = Learnt::new(&catalog, &private, secrets);
        let censor = Censor::new(&learnt, self.diagnostics).with_review(review);
        // A row from run.sh has the hash of the published program, and the rows themselves decide
        // what is redacted in that. Where such rows were taken for stale, judge again.
        let published_shas = censor.programs(&mut catalog);
        if published_shas.iter().any(|sha| {
            judged
                .older_shas
                .iter()
                .any(|older| older.agrees_with(*sha))
        }) {
            (judged, _, _) = self.judge(tree, &catalog, &private, watch);
        }
        let mut published = censor.seal(catalog, &private, judged.verdicts);
        published.last_credible_date = row_counts.last_credible_date();
        Some((published, row_counts))
    }

    fn judge(
        self,
        tree: &Tree,
        catalog: &Catalog,
        private: &PrivateParts,
        watch: RowWatcher,
    ) -> (Judged, RowCounts, Secrets) {
        let judge = Judge::new(catalog, self.diagnostics);
        let record = |row: &Row| {
            watch(catalog, row);
            judge.record(row);
        };
        let file_done = |files| (self.progress)("Reading rows", files);
        let (row_counts, secrets) = rows::read(
            tree,
            catalog,
            private,
            self.diagnostics,
            &file_done,
            &record,
        );
        (judge.finish(), row_counts, secrets)
    }

    /// The verdicts of a catalog that has no errors.
    pub fn verdicts(self, watch: RowWatcher) -> Option<Published> {
        let (published, _) = self.publish(&self.open()?, watch)?;
        (!self.diagnostics.has(Severity::Error)).then_some(published)
    }

    /// Publishes the catalog, and compiles its templates meanwhile.
    pub fn prepare(self, tree: &Tree) -> Option<Prepared> {
        let (published, theme) = rayon::join(
            || self.publish(tree, &|_, _| ()),
            || Theme::new(ThemeFiles::read(tree, self.diagnostics), self.diagnostics),
        );
        let (published, row_counts) = published?;
        Some(Prepared {
            published,
            row_counts,
            theme: theme?,
        })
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
            || serde_json::from_slice::<Snapshot>(&output.previous(paths::SNAPSHOT)?).ok(),
        );
        if options.strict && self.diagnostics.has(Severity::Warning) {
            return None;
        }
        let changes = previous.map(|previous| {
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
