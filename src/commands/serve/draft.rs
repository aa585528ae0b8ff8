//! The site after an edit, before it has been built: each page is rendered when it is asked for.

use super::files::{Collector, Files};
use crate::diagnostic::{Diagnostics, Severity, lock};
use crate::pipeline::Kept;
use crate::site;
use crate::view::SiteView;
use axum::body::Bytes;
use rayon::ThreadPool;
use std::sync::{Arc, Mutex};

/// A patched catalog, and the files that have been rendered from it.
pub struct Draft {
    /// The catalog of the last good build, with the edits since then patched in.
    kept: Arc<Mutex<Option<Kept>>>,
    /// A draft has threads of its own, so that it never waits behind a build of the whole site.
    threads: Arc<ThreadPool>,
    rendered: Mutex<Files>,
}

impl Draft {
    /// Renders nothing yet.
    pub fn new(kept: Arc<Mutex<Option<Kept>>>, threads: Arc<ThreadPool>) -> Self {
        Self {
            kept,
            threads,
            rendered: Mutex::default(),
        }
    }

    /// A file of the site, which is rendered the first time that it is asked for. `None` if only a
    /// whole build can make it, or if its template has an error.
    pub fn file(&self, path: &str) -> Option<Bytes> {
        let mut rendered = lock(&self.rendered);
        if !rendered.contains_key(path) {
            let kept = lock(&self.kept);
            let prepared = &kept.as_ref()?.prepared;
            let diagnostics = Diagnostics::default();
            let collector = Collector::default();
            self.threads.install(|| {
                let view = SiteView::new(&prepared.published);
                site::write_part(path, &view, &prepared.theme, &collector, &diagnostics);
            });
            if diagnostics.has(Severity::Error) {
                return None;
            }
            rendered.extend(collector.into_files());
        }
        rendered.get(path).cloned()
    }

    /// Whether each file that this draft has rendered is the same in a whole build. If so, open
    /// pages need not reload.
    pub fn agrees_with(&self, built: &Files) -> bool {
        lock(&self.rendered)
            .iter()
            .all(|(path, bytes)| built.get(path) == Some(bytes))
    }
}
