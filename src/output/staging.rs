//! A folder inside the output, where changed files wait until the whole site has rendered.

use super::{absent_is_fine, cannot_write, parent};
use crate::diagnostic::{Diagnostic, lock};
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

/// Removed, with whatever is left in it, when it is dropped.
pub struct Staging {
    path: PathBuf,
    /// The folders that have been made in it.
    folders: Mutex<FxHashSet<String>>,
}

impl Staging {
    /// Makes an empty staging folder in `root`, in place of any that a killed build left behind.
    pub fn start(root: &Path) -> Result<Self, Diagnostic> {
        let path = root.join(".offtarget-staging");
        let explain = |error| cannot_write(&path, &error);
        absent_is_fine(fs::remove_dir_all(&path)).map_err(explain)?;
        fs::create_dir(&path).map_err(explain)?;
        Ok(Self {
            path,
            folders: Mutex::default(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Stages one file of the site, from any thread.
    pub fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let folder = parent(path);
        if !lock(&self.folders).contains(folder) {
            fs::create_dir_all(self.path.join(folder))?;
            lock(&self.folders).insert(folder.to_owned());
        }
        fs::write(self.path.join(path), bytes)
    }

    /// Renames each staged file to its place under `root`.
    pub fn move_into(&self, root: &Path) -> io::Result<()> {
        move_entries(&self.path, root)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // What cannot be removed now, the next build removes.
        let _ = fs::remove_dir_all(&self.path);
    }
}

/// Moves all that `from` holds into `to`. A folder that both have is merged, and any other moves
/// whole, in one rename.
fn move_entries(from: &Path, to: &Path) -> io::Result<()> {
    // The list is read to its end first, because the loop changes the folder.
    let entries: Vec<fs::DirEntry> = fs::read_dir(from)?.collect::<io::Result<_>>()?;
    for entry in entries {
        let destination = to.join(entry.file_name());
        if entry.file_type()?.is_dir() && destination.is_dir() {
            move_entries(&entry.path(), &destination)?;
        } else {
            fs::rename(entry.path(), destination)?;
        }
    }
    Ok(())
}
