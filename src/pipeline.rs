//! The stages, in order. Every command goes through here.

use crate::diagnostic::{Diagnostics, Place, Severity};
use crate::diff::{Diff, Snapshot};
use crate::judge::Ledger;
use crate::load::rows::{self, Census};
use crate::load::{self, Tree, UrlOverrides};
use crate::model::{Catalog, Row};
use crate::publish::{Censor, Published};
use crate::render::{self, Discard, Sink, Theme};
use crate::view::{Site, paths};
use crate::write::{Output, Protected, Written};
use crate::{import, lint};
use std::path::{Path, PathBuf};

/// Where a catalog or a checkout is, and what the command line says about it.
#[derive(Clone, Debug, Default)]
pub struct Input {
    pub folder: PathBuf,
    pub urls: UrlOverrides,
    /// For a checkout: a settings file, instead of its own.
    pub settings: Option<PathBuf>,
}

/// Told of each step of long work: what is being done, and how many steps it has.
pub type Progress<'a> = &'a (dyn Fn(&'static str, usize) + Sync);

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub input: &'a Input,
    pub diagnostics: &'a Diagnostics,
    pub progress: Progress<'a>,
}

pub struct Built {
    pub published: Published,
    pub census: Census,
    pub written: Written,
    /// Against the site that was replaced.
    pub changes: Option<Diff>,
}

impl Job<'_> {
    /// The catalog's files; a checkout is converted first.
    pub fn open(self) -> Option<Tree> {
        let folder = &self.input.folder;
        let refuse = |cause: String| {
            let place = Place::absolute(folder);
            place.error(
                cause,
                "name the folder of a catalog or of an OffTarget checkout, or start one with `offtarget-site init DIR`",
            )
        };
        let tree =
            self.diagnostics.ok(Tree::open(folder).map_err(|error| refuse(format!("it cannot be read: {error}"))))?;
        if import::is_checkout(folder) {
            return import::convert(tree, self.input, import::Names::All, self.diagnostics);
        }
        let found = tree.exists(load::CONFIG).then_some(tree);
        self.diagnostics.ok(found.ok_or_else(|| refuse(format!("there is no {} here", load::CONFIG))))
    }

    /// Loads, judges and redacts. `watch` sees each row that names a cell. There may be a result despite errors.
    pub fn publish(self, tree: &Tree, watch: &(dyn Fn(&Catalog, &Row) + Sync)) -> Option<(Published, Census)> {
        let mut catalog = load::catalog(tree, &self.input.urls, self.diagnostics)?;
        let judge = |catalog: &Catalog| {
            let ledger = Ledger::new(catalog, self.diagnostics);
            let record = |row: &Row| {
                watch(catalog, row);
                ledger.record(row);
            };
            let read =
                rows::read(tree, catalog, self.diagnostics, &|files| (self.progress)("Reading rows", files), &record);
            (ledger.close(), read)
        };
        let ((mut verdicts, older_shas), (census, secrets)) = judge(&catalog);
        let censor = Censor::new(&catalog, secrets, self.diagnostics);
        // A row from run.sh has the hash of the published program, which only the rows' own secrets decide.
        if censor.programs(&mut catalog).iter().any(|published| older_shas.contains(published)) {
            verdicts = judge(&catalog).0.0;
        }
        Some((censor.seal(catalog, verdicts), census))
    }

    /// The verdicts of a catalog that has no errors.
    pub fn verdicts(self, watch: &(dyn Fn(&Catalog, &Row) + Sync)) -> Option<Published> {
        let (published, _) = self.publish(&self.open()?, watch)?;
        (!self.diagnostics.has(Severity::Error)).then_some(published)
    }

    /// Makes every file of the site. With `warn`, also says what undermines a report.
    pub fn render(self, sink: &dyn Sink, warn: bool) -> Option<(Published, Census)> {
        let (published, census, theme) = self.prepare(&self.open()?)?;
        let site = Site::new(&published);
        if warn && !self.diagnostics.has(Severity::Error) {
            lint::lint(&site, self.diagnostics);
        }
        self.render_site(&site, &theme, sink);
        drop(site);
        Some((published, census))
    }

    /// Replaces the site in `folder`, unless there is an error, or with `strict` a warning.
    pub fn build(self, folder: &Path, force: bool, strict: bool) -> Option<Built> {
        let tree = self.open()?;
        let (published, census, theme) = self.prepare(&tree)?;
        let site = Site::new(&published);
        let protected =
            Protected::new(tree.root(), if tree.is_converted() { &import::FOLDERS } else { &load::FOLDERS });
        let open = || self.diagnostics.ok(Output::open(folder, protected, force, self.diagnostics));
        let Some(output) = (!self.diagnostics.has(Severity::Error)).then(open).flatten() else {
            // Templates and links have mistakes of their own to report.
            self.render_site(&site, &theme, &Discard);
            return None;
        };
        let (snapshot, previous) = rayon::join(
            || self.render_site(&site, &theme, &output),
            || output.previous(paths::SNAPSHOT).and_then(|bytes| serde_json::from_slice::<Snapshot>(&bytes).ok()),
        );
        if strict && self.diagnostics.has(Severity::Warning) {
            return None;
        }
        let changes = previous
            .map(|previous| if previous == snapshot { Diff::default() } else { Diff::between(&previous, &snapshot) });
        let (written, ()) = rayon::join(|| output.commit(), || drop((site, snapshot, theme, tree)));
        let written = written?;
        Some(Built { published, census, written, changes })
    }

    fn prepare(self, tree: &Tree) -> Option<(Published, Census, Theme)> {
        let (loaded, theme) = rayon::join(|| self.publish(tree, &|_, _| ()), || Theme::load(tree, self.diagnostics));
        loaded.zip(theme).map(|((published, census), theme)| (published, census, theme))
    }

    fn render_site(self, site: &Site, theme: &Theme, sink: &dyn Sink) -> Snapshot {
        render::site(site, theme, sink, self.diagnostics, &|issues| (self.progress)("Making pages", issues))
    }
}
