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
    kept: Arc<Mutex<Option<Kept>>>,
    /// Apart from the threads that build the whole site, so that it never waits behind them.
    threads: Arc<ThreadPool>,
    rendered: Mutex<Files>,
}

impl Draft {
    pub fn new(kept: Arc<Mutex<Option<Kept>>>, threads: Arc<ThreadPool>) -> Self {
        Self {
            kept,
            threads,
            rendered: Mutex::default(),
        }
    }

    /// `None` for a file that only a whole build can make, or whose template has an error.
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

    /// Whether all that browsers may have been given is what the whole build made.
    pub fn agrees_with(&self, built: &Files) -> bool {
        lock(&self.rendered)
            .iter()
            .all(|(path, bytes)| built.get(path) == Some(bytes))
    }
}
