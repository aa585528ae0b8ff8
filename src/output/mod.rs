//! The only writer of a site on disk.
//!
//! An [`Output`] takes the files as they are rendered. Those that changed go to a staging folder
//! inside it. Only when the whole site has rendered without an error are they renamed into place,
//! after the manifest has been extended to own them.

mod create;
mod existing;
mod guard;
mod lock;
mod manifest;
mod staging;

pub use create::create_new;
pub use guard::Protected;
pub use lock::{allow_unsupported_lock, is_still_at};

use crate::diagnostic::{Diagnostic, Diagnostics, Place, Severity, lock};
use crate::site::Sink;
use existing::{Action, ExistingSite};
use lock::Lock;
use staging::Staging;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// An output folder, locked against other builds until it is dropped.
pub struct Output<'a> {
    root: PathBuf,
    existing: ExistingSite<'a>,
    staging: Staging,
    /// The path of each file of the new site.
    files: Mutex<Vec<String>>,
    /// How many of them are staged.
    changed: AtomicUsize,
    /// Set once a write has failed: after a full disk, one message is enough.
    failed: AtomicBool,
    diagnostics: &'a Diagnostics,
    /// The last field, so that it is held until the staging folder is gone.
    _lock: Lock,
}

/// How many files a build wrote, left as they were, and removed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Written {
    pub changed: usize,
    pub unchanged: usize,
    pub removed: usize,
}

impl<'a> Output<'a> {
    /// Waits for any other build into the same folder. With `force`, files that no earlier build
    /// wrote may be overwritten.
    pub fn open(
        root: &Path,
        protected: Protected,
        force: bool,
        diagnostics: &'a Diagnostics,
    ) -> Result<Self, Diagnostic> {
        let root = protected.admit(root)?;
        let lock = Lock::acquire(&root).map_err(|error| cannot_write(&root, &error))?;
        Ok(Self {
            staging: Staging::start(&root)?,
            existing: ExistingSite::read(&root, protected, force, diagnostics)?,
            root,
            files: Mutex::default(),
            changed: AtomicUsize::new(0),
            failed: AtomicBool::new(false),
            diagnostics,
            _lock: lock,
        })
    }

    /// The bytes of a file of the old site, if an earlier build wrote it and it can be read.
    pub fn previous(&self, path: &str) -> Option<Vec<u8>> {
        if !self.existing.owned().contains(path) {
            return None;
        }
        std::fs::read(self.root.join(path)).ok()
    }

    /// Puts the new site in place, unless there has been an error.
    pub fn commit(self) -> Option<Written> {
        if self.diagnostics.has(Severity::Error) {
            return None;
        }
        let written = self
            .replace_site()
            .map_err(|error| cannot_write(&self.root, &error));
        self.diagnostics.ok(written)
    }

    /// Removes the stale files, and moves the staged ones into place.
    ///
    /// The manifest gains the new files before they are moved, and loses the stale ones only after
    /// they are gone. So wherever this is killed, it lists every file that a build has put there.
    fn replace_site(&self) -> io::Result<Written> {
        let files = std::mem::take(&mut *lock(&self.files));
        let current: BTreeSet<&str> = files.iter().map(String::as_str).collect();
        let owned: BTreeSet<&str> = self.existing.owned().iter().map(String::as_str).collect();
        let stale: Vec<&str> = owned.difference(&current).copied().collect();
        if !current.is_subset(&owned) {
            manifest::write(
                &self.root,
                self.staging.path(),
                current.union(&owned).copied(),
            )?;
        }
        // Stale files go first: where letter case is ignored, a renamed page is the same file.
        self.existing.remove(&stale)?;
        self.staging.move_into(&self.root)?;
        if !stale.is_empty() {
            manifest::write(&self.root, self.staging.path(), current.iter().copied())?;
        }
        let changed = self.changed.load(Ordering::Relaxed);
        Ok(Written {
            changed,
            unchanged: files.len() - changed,
            removed: stale.len(),
        })
    }
}

impl Sink for Output<'_> {
    fn put(&self, path: &str, bytes: &[u8]) {
        if self.failed.load(Ordering::Relaxed) {
            return;
        }
        lock(&self.files).push(path.to_owned());
        match self.existing.action_for(path, bytes) {
            Action::Keep | Action::Refused => {}
            Action::Write => {
                self.changed.fetch_add(1, Ordering::Relaxed);
                if let Err(error) = self.staging.write(path, bytes) {
                    self.failed.store(true, Ordering::Relaxed);
                    self.diagnostics
                        .push(cannot_write(&self.root.join(path), &error));
                }
            }
        }
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    let fix = "make room on the disk, check the permissions, or choose another folder with -o";
    Place::absolute(path).unwritable(error, fix)
}

/// The folder of a path in the site; empty at its root.
fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The result of removing something, where "not found" counts as success.
fn absent_is_fine(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}
