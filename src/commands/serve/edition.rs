//! What browsers are given, and how edits and builds replace it.

use super::draft::Draft;
use super::files::{Collector, Files};
use super::watch::Edit;
use crate::diagnostic::{Diagnostic, Diagnostics, Severity, lock};
use crate::input::Input;
use crate::paths;
use crate::pipeline::{Job, Kept};
use crate::view::SiteView;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;
use tokio::sync::watch;

const MOST_ERRORS_SHOWN: usize = 100;

/// The site at one moment.
#[derive(Clone, Default)]
pub struct Edition {
    /// The last good build. Empty if there has been none.
    pub files: Arc<Files>,
    /// Set between an edit and the end of the build that follows it. It is newer than `files`.
    pub draft: Option<Arc<Draft>>,
    /// An open page reloads when this changes. It differs across restarts too.
    pub generation: String,
    /// The errors of the last build, which open pages show in an overlay.
    pub errors: Vec<String>,
}

/// Makes the editions of one catalog.
pub struct Editions {
    pub input: Input,
    current: watch::Sender<Edition>,
    /// The catalog of the last good build, with the drafted edits patched in.
    kept: Arc<Mutex<Option<Kept>>>,
    unbuilt: Mutex<Unbuilt>,
    draft_threads: Arc<ThreadPool>,
}

/// The edits that are not yet in a good build. Drafts and builds run on different threads, and each
/// holds the lock on this while it replaces the edition.
#[derive(Default)]
struct Unbuilt {
    files: BTreeSet<PathBuf>,
    counts: Counts,
}

/// How many edits and drafts there have been, so that a build can tell if any came while it ran.
#[derive(Clone, Copy, Default)]
struct Counts {
    edits: usize,
    drafts: usize,
}

impl Editions {
    /// There is no site until the first [`build`](Self::build).
    pub fn new(input: Input) -> io::Result<Self> {
        let threads = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads().min(4));
        Ok(Self {
            input,
            current: watch::Sender::default(),
            kept: Arc::default(),
            unbuilt: Mutex::default(),
            draft_threads: Arc::new(threads.build().map_err(io::Error::other)?),
        })
    }

    /// Gives the current edition, and tells of each new one.
    pub fn subscribe(&self) -> watch::Receiver<Edition> {
        self.current.subscribe()
    }

    /// Whether any build has been good.
    pub fn has_site(&self) -> bool {
        !self.current.borrow().files.is_empty()
    }

    /// Shows an edit at once, if it can be patched into the catalog of the last good build. The
    /// result says whether it could.
    pub fn draft(&self, edit: Edit) -> bool {
        let mut unbuilt = lock(&self.unbuilt);
        // New rows need a whole build. They do not stand in the way of later drafts, since a
        // campaign may go on adding them for hours.
        let Edit::Files(files) = edit else {
            return false;
        };
        unbuilt.files.extend(files);
        unbuilt.counts.edits += 1;
        let is_patched = self.draft_threads.install(|| {
            let diagnostics = Diagnostics::default();
            self.job(&diagnostics)
                .revise(&mut lock(&self.kept), &unbuilt.files)
        });
        if is_patched {
            unbuilt.counts.drafts += 1;
            let draft = Draft::new(self.kept.clone(), self.draft_threads.clone());
            self.current.send_modify(|edition| {
                edition.draft = Some(Arc::new(draft));
                edition.generation = new_generation();
                edition.errors.clear();
            });
        }
        is_patched
    }

    /// Builds the whole site, and shows it or its errors. `None` if a draft of a later edit has
    /// appeared meanwhile: showing this build would take that edit back.
    pub fn build(&self) -> Option<Vec<Diagnostic>> {
        let before = lock(&self.unbuilt).counts;
        let diagnostics = Diagnostics::default();
        let built = self.render_all(&diagnostics);
        let diagnostics = diagnostics.into_sorted();

        let mut unbuilt = lock(&self.unbuilt);
        let newer_draft_is_shown = unbuilt.counts.drafts != before.drafts;
        if newer_draft_is_shown {
            return None;
        }
        let Some((kept, files)) = built else {
            self.show_errors(&diagnostics);
            return Some(diagnostics);
        };
        // A file that was saved during the build may have been read before that, and stays unbuilt.
        let holds_every_edit = unbuilt.counts.edits == before.edits;
        if holds_every_edit {
            unbuilt.files.clear();
        }
        self.show_files(files);
        let replaced = lock(&self.kept).replace(kept);
        // Unlock first, so that the next draft need not wait while a large catalog is freed.
        drop(unbuilt);
        drop(replaced);
        Some(diagnostics)
    }

    fn job<'a>(&'a self, diagnostics: &'a Diagnostics) -> Job<'a> {
        Job {
            input: &self.input,
            diagnostics,
            progress: &|_, _| (),
        }
    }

    /// Reads the catalog, and renders the whole site into memory. `None` after an error.
    fn render_all(&self, diagnostics: &Diagnostics) -> Option<(Kept, Files)> {
        let job = self.job(diagnostics);
        let kept = job.prepare_to_keep(&job.open()?)?;
        let published = &kept.prepared.published;
        let collector = Collector::after(self.current.borrow().files.clone());
        job.render(&SiteView::new(published), &kept.prepared.theme, &collector);
        let mut files = collector.into_files();
        // The 404 page links to the public site; here it should lead back to this one.
        if let Some(base_url) = &published.catalog.config.site.base_url
            && let Some(page) = files.get_mut(paths::NOT_FOUND)
        {
            *page = String::from_utf8_lossy(page).replace(base_url, "/").into();
        }
        (!diagnostics.has(Severity::Error)).then_some((kept, files))
    }

    /// Makes a good build the current edition. Open pages reload, unless a draft has already given
    /// them the same files.
    fn show_files(&self, files: Files) {
        let before = self.current.borrow().clone();
        let pages_are_right = before.draft.is_some_and(|draft| draft.agrees_with(&files));
        self.current.send_replace(Edition {
            files: Arc::new(files),
            draft: None,
            generation: if pages_are_right {
                before.generation
            } else {
                new_generation()
            },
            errors: Vec::new(),
        });
    }

    fn show_errors(&self, diagnostics: &[Diagnostic]) {
        let errors = diagnostics
            .iter()
            .filter(|each| each.severity == Severity::Error);
        self.current.send_modify(|edition| {
            // Pages of a draft go back to the last good site.
            if edition.draft.take().is_some() {
                edition.generation = new_generation();
            }
            edition.errors = errors
                .take(MOST_ERRORS_SHOWN)
                .map(ToString::to_string)
                .collect();
        });
    }
}

fn new_generation() -> String {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    now.as_micros().to_string()
}
