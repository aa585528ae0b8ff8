//! The only writer of a site.
//!
//! Files that changed go to a staging folder inside the output. Only when the whole site has rendered
//! without an error are they renamed into place, after the manifest has been extended to own them.

mod create;
mod guard;
mod lock;
mod manifest;

use crate::diagnostic::{Diagnostic, Diagnostics, Place, Severity, lock};
use crate::site::Sink;
use lock::Lock;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use walkdir::WalkDir;

pub use create::create_new;
pub use guard::Protected;

const STAGING: &str = ".offtarget-staging";

/// An output folder, locked against other builds until it is dropped.
pub struct Output<'a> {
    root: PathBuf,
    staging: PathBuf,
    protected: Protected,
    force: bool,
    /// What earlier builds wrote.
    owned: BTreeSet<String>,
    /// Each folder of the site that has been looked at.
    folders: Mutex<FxHashMap<String, Folder>>,
    staged_folders: Mutex<FxHashSet<String>>,
    /// Each file of the new site, and whether it is staged.
    files: Mutex<Vec<(String, bool)>>,
    failed: AtomicBool,
    diagnostics: &'a Diagnostics,
    _lock: Lock,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Folder {
    Exists,
    Absent,
    Refused,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Written {
    pub changed: usize,
    pub unchanged: usize,
    pub removed: usize,
}

fn failure(path: &Path, error: &io::Error) -> Diagnostic {
    let fix = "make room on the disk, check the permissions, or choose another folder with -o";
    Place::absolute(path).error(format!("it cannot be written: {error}"), fix)
}

impl<'a> Output<'a> {
    /// Waits for any other build into the same folder.
    pub fn open(
        root: &Path,
        protected: Protected,
        force: bool,
        diagnostics: &'a Diagnostics,
    ) -> Result<Self, Diagnostic> {
        let root = protected.admit(root)?;
        let lock = Lock::acquire(&root).map_err(|error| failure(&root, &error))?;
        let staging = root.join(STAGING);
        absent_is_fine(fs::remove_dir_all(&staging))
            .and_then(|()| fs::create_dir(&staging))
            .map_err(|error| failure(&staging, &error))?;
        let mut output = Self {
            root,
            staging,
            protected,
            force,
            owned: BTreeSet::new(),
            folders: Mutex::default(),
            staged_folders: Mutex::default(),
            files: Mutex::default(),
            failed: AtomicBool::new(false),
            diagnostics,
            _lock: lock,
        };
        output.owned = manifest::read(&output.root)?;
        Ok(output)
    }

    /// A file of the site that is about to be replaced.
    pub fn previous(&self, path: &str) -> Option<Vec<u8>> {
        self.owned
            .contains(path)
            .then(|| fs::read(self.root.join(path)).ok())?
    }

    /// Puts the new site in place, unless there has been an error.
    pub fn commit(self) -> Option<Written> {
        if self.diagnostics.has(Severity::Error) {
            return None;
        }
        self.diagnostics.ok(self
            .replace_site()
            .map_err(|error| failure(&self.root, &error)))
    }

    fn replace_site(&self) -> io::Result<Written> {
        let files = std::mem::take(&mut *lock(&self.files));
        let current: BTreeSet<&str> = files.iter().map(|(path, _)| path.as_str()).collect();
        let stale: Vec<&str> = self
            .owned
            .iter()
            .map(String::as_str)
            .filter(|path| !current.contains(path))
            .collect();
        if current.len() + stale.len() > self.owned.len() {
            manifest::write(
                &self.root,
                &self.staging,
                current.iter().chain(&stale).copied(),
            )?;
        }
        // Stale files go first: where letter case is ignored, a renamed page is the same file.
        let mut emptied = FxHashSet::default();
        for path in stale
            .iter()
            .filter(|path| self.is_real_folder(parent(path)))
        {
            let file = self.root.join(path);
            if !file.is_dir() {
                absent_is_fine(fs::remove_file(file))?;
            }
            emptied.insert(parent(path));
        }
        for folder in emptied {
            // A folder that still holds something, ours or not, refuses.
            let ancestors = Path::new(folder)
                .ancestors()
                .filter(|folder| !folder.as_os_str().is_empty());
            let _ = ancestors
                .map(|folder| self.root.join(folder))
                .try_for_each(fs::remove_dir);
        }
        move_into(&self.staging, &self.root)?;
        if !stale.is_empty() {
            manifest::write(&self.root, &self.staging, current.iter().copied())?;
        }
        let changed = files.iter().filter(|(_, staged)| *staged).count();
        Ok(Written {
            changed,
            unchanged: files.len() - changed,
            removed: stale.len(),
        })
    }

    /// Whether a folder is there, reached through no link, and none of the catalog's.
    fn is_real_folder(&self, folder: &str) -> bool {
        let path = self.root.join(folder);
        path.canonicalize().is_ok_and(|real| real == path) && !self.protected.holds(&path)
    }

    fn folder(&self, folder: &str) -> Folder {
        if folder.is_empty() {
            return Folder::Exists;
        }
        if let Some(&known) = lock(&self.folders).get(folder) {
            return known;
        }
        let path = self.root.join(folder);
        let refuse = |cause| {
            self.diagnostics.push(
                Place::absolute(&path)
                    .error(cause, "move it away, or choose another folder with -o"),
            );
            Folder::Refused
        };
        let state = match self.folder(parent(folder)) {
            Folder::Refused => Folder::Refused,
            _ if self.protected.holds(&path) => {
                refuse("the site would be written into the catalog's own files")
            }
            Folder::Absent => Folder::Absent,
            Folder::Exists => match path.symlink_metadata() {
                Ok(found) if found.is_dir() => Folder::Exists,
                Ok(found) if found.is_file() && self.owned.contains(folder) => Folder::Absent,
                Ok(_) => refuse("the site needs a folder here, and this is a file or a link"),
                Err(_) => Folder::Absent,
            },
        };
        lock(&self.folders).insert(folder.to_owned(), state);
        state
    }

    /// Whether the file had to be staged.
    fn place_file(&self, path: &str, bytes: &[u8]) -> Result<bool, Diagnostic> {
        let target = || self.root.join(path);
        match self.folder(parent(path)) {
            Folder::Refused => return Ok(false),
            Folder::Absent => {}
            Folder::Exists => {
                match target().symlink_metadata() {
                    Err(_) => {}
                    Ok(found) if found.is_dir() && self.owns_all_in(path) => {}
                    Ok(found) if found.is_dir() => {
                        return Err(Place::absolute(&target()).error(
                            "the site needs a file here, and this is a folder",
                            "move it away",
                        ));
                    }
                    Ok(found)
                        if found.is_file()
                            && found.len() == bytes.len() as u64
                            && holds(&target(), bytes)
                            && !self.is_renamed(path) =>
                    {
                        return Ok(false);
                    }
                    Ok(_) if self.force || self.owned.contains(path) || self.is_renamed(path) => {}
                    Ok(_) => {
                        let fix = "move it away, choose another folder with -o, or overwrite it with --force";
                        return Err(Place::absolute(&target())
                        .error("no earlier build wrote this file, and the site has another of its name", fix));
                    }
                }
            }
        }
        let written = self
            .stage_folder(parent(path))
            .and_then(|()| fs::write(self.staging.join(path), bytes));
        written.map(|()| true).map_err(|error| {
            self.failed.store(true, Ordering::Relaxed);
            failure(&target(), &error)
        })
    }

    fn stage_folder(&self, folder: &str) -> io::Result<()> {
        if !lock(&self.staged_folders).contains(folder) {
            fs::create_dir_all(self.staging.join(folder))?;
            lock(&self.staged_folders).insert(folder.to_owned());
        }
        Ok(())
    }

    /// Whether a folder will be gone once the stale files are.
    fn owns_all_in(&self, folder: &str) -> bool {
        WalkDir::new(self.root.join(folder))
            .into_iter()
            .all(|entry| {
                let Ok(entry) = entry else { return false };
                let path = entry
                    .path()
                    .strip_prefix(&self.root)
                    .unwrap_or(entry.path());
                self.owned
                    .iter()
                    .any(|owned| Path::new(owned).starts_with(path))
            })
    }

    /// Whether the file found under this name is ours, under a name that differs in letter case.
    fn is_renamed(&self, path: &str) -> bool {
        let is_same = |old: &String| {
            old.eq_ignore_ascii_case(path)
                && same_file::is_same_file(self.root.join(old), self.root.join(path))
                    .unwrap_or(false)
        };
        !self.owned.contains(path) && self.owned.iter().any(is_same)
    }
}

impl Sink for Output<'_> {
    fn put(&self, path: &str, bytes: &[u8]) {
        // After a full disk, one message is enough.
        if !self.failed.load(Ordering::Relaxed)
            && let Some(staged) = self.diagnostics.ok(self.place_file(path, bytes))
        {
            lock(&self.files).push((path.to_owned(), staged));
        }
    }
}

impl Drop for Output<'_> {
    fn drop(&mut self) {
        // What cannot be removed now, the next build removes.
        let _ = fs::remove_dir_all(&self.staging);
    }
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Whether a file of the right length holds these bytes.
fn holds(path: &Path, bytes: &[u8]) -> bool {
    let Ok(mut file) = fs::File::open(path) else {
        return false;
    };
    let mut buffer = [0; 32 << 10];
    bytes.chunks(buffer.len()).all(|chunk| {
        file.read_exact(&mut buffer[..chunk.len()]).is_ok() && buffer[..chunk.len()] == *chunk
    })
}

/// Moves what is staged into place. A folder that is new moves in one step.
fn move_into(staged: &Path, target: &Path) -> io::Result<()> {
    for entry in fs::read_dir(staged)?.collect::<io::Result<Vec<_>>>()? {
        let destination = target.join(entry.file_name());
        if entry.file_type()?.is_dir() && destination.is_dir() {
            move_into(&entry.path(), &destination)?;
        } else {
            fs::rename(entry.path(), destination)?;
        }
    }
    Ok(())
}

fn absent_is_fine(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| {
        if error.kind() == io::ErrorKind::NotFound {
            Ok(())
        } else {
            Err(error)
        }
    })
}
