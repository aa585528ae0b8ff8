//! What is in the output folder already: which files may be replaced, and which must stay.

use super::{Protected, absent_is_fine, manifest, parent};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, lock};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};
use walkdir::WalkDir;

/// The output folder before a build changes it.
pub struct ExistingSite<'a> {
    root: PathBuf,
    /// The files that earlier builds wrote.
    owned: BTreeSet<String>,
    protected: Protected,
    force: bool,
    /// Each folder of the site that has been looked at.
    folders: Mutex<FxHashMap<String, Folder>>,
    diagnostics: &'a Diagnostics,
}

/// What to do with one file of the new site.
pub enum Action {
    /// It is there, with these bytes.
    Keep,
    Write,
    /// Something is in the way, and the error is on record.
    Refused,
}

/// What stands where the new site needs a folder.
#[derive(Clone, Copy)]
enum Folder {
    Exists,
    Absent,
    /// Something is in the way, and the error is on record.
    Refused,
}

impl<'a> ExistingSite<'a> {
    /// Reads the folder's manifest.
    pub fn read(
        root: &Path,
        protected: Protected,
        force: bool,
        diagnostics: &'a Diagnostics,
    ) -> Result<Self, Diagnostic> {
        Ok(Self {
            root: root.to_owned(),
            owned: manifest::read(root)?,
            protected,
            force,
            folders: Mutex::default(),
            diagnostics,
        })
    }

    /// The files that earlier builds wrote.
    pub fn owned(&self) -> &BTreeSet<String> {
        &self.owned
    }

    /// Compares a file of the new site with what has its name now.
    pub fn action_for(&self, path: &str, bytes: &[u8]) -> Action {
        match self.folder(parent(path)) {
            Folder::Refused => return Action::Refused,
            Folder::Absent => return Action::Write,
            Folder::Exists => {}
        }
        let target = self.root.join(path);
        let Ok(found) = target.symlink_metadata() else {
            return Action::Write;
        };
        let refuse = |cause: &str, fix: &str| {
            self.diagnostics
                .push(Place::absolute(&target).error(cause, fix));
            Action::Refused
        };
        if found.is_dir() {
            if self.owns_all_in(path) {
                return Action::Write;
            }
            return refuse(
                "the site needs a file here, and this is a folder",
                "move it away",
            );
        }
        // The old name is stale and will be removed, so even equal bytes must be written anew.
        if self.is_ours_in_another_case(path) {
            return Action::Write;
        }
        let may_be_equal = found.is_file() && found.len() == bytes.len() as u64;
        if may_be_equal && fs::read(&target).is_ok_and(|old| old == bytes) {
            return Action::Keep;
        }
        if self.force || self.owned.contains(path) {
            return Action::Write;
        }
        refuse(
            "no earlier build wrote this file, and the site has another of its name",
            "move it away, choose another folder with -o, or overwrite it with --force",
        )
    }

    /// Removes files that the site no longer has, and the folders that this leaves empty.
    pub fn remove(&self, stale: &[&str]) -> io::Result<()> {
        let mut folders = BTreeSet::new();
        for path in stale {
            if !self.is_real_folder(parent(path)) {
                continue;
            }
            let file = self.root.join(path);
            if !file.is_dir() {
                absent_is_fine(fs::remove_file(file))?;
            }
            folders.insert(parent(path));
        }
        for mut folder in folders {
            // A folder that still holds something, ours or not, refuses to go.
            while !folder.is_empty() && fs::remove_dir(self.root.join(folder)).is_ok() {
                folder = parent(folder);
            }
        }
        Ok(())
    }

    /// Whether files may be removed from a folder: it exists, no symbolic link leads to it, and it
    /// is not one of the catalog's own.
    fn is_real_folder(&self, folder: &str) -> bool {
        let path = self.root.join(folder);
        path.canonicalize().is_ok_and(|real| real == path) && !self.protected.holds(&path)
    }

    /// What stands at a folder of the new site. The answer is remembered for its other files.
    fn folder(&self, folder: &str) -> Folder {
        if folder.is_empty() {
            return Folder::Exists;
        }
        if let Some(&known) = lock(&self.folders).get(folder) {
            return known;
        }
        let state = self.look_at_folder(folder);
        lock(&self.folders).insert(folder.to_owned(), state);
        state
    }

    /// Looks at the folders above first: the disk is asked about this one only if they all exist.
    fn look_at_folder(&self, folder: &str) -> Folder {
        let path = self.root.join(folder);
        let refuse = |cause: &str| {
            let fix = "move it away, or choose another folder with -o";
            self.diagnostics
                .push(Place::absolute(&path).error(cause, fix));
            Folder::Refused
        };
        match self.folder(parent(folder)) {
            Folder::Refused => Folder::Refused,
            _ if self.protected.holds(&path) => {
                refuse("the site would be written into the catalog's own files")
            }
            Folder::Absent => Folder::Absent,
            Folder::Exists => match path.symlink_metadata() {
                Ok(found) if found.is_dir() => Folder::Exists,
                // A stale file of ours, which will be gone before the folder is moved in.
                Ok(found) if found.is_file() && self.owned.contains(folder) => Folder::Absent,
                Ok(_) => refuse("the site needs a folder here, and this is a file or a link"),
                Err(_) => Folder::Absent,
            },
        }
    }

    /// Whether a folder holds only files that earlier builds wrote, and the folders above them. If
    /// so, it will be gone once the stale files are.
    fn owns_all_in(&self, folder: &str) -> bool {
        for entry in WalkDir::new(self.root.join(folder)) {
            let Ok(entry) = entry else {
                return false;
            };
            let path = entry.path();
            let in_site = path.strip_prefix(&self.root).unwrap_or(path);
            let is_at_or_under_entry = |owned: &String| Path::new(owned).starts_with(in_site);
            if !self.owned.iter().any(is_at_or_under_entry) {
                return false;
            }
        }
        true
    }

    /// Whether `path` finds a file that an earlier build wrote under a name that differs in letter
    /// case, such as `A.html` for `a.html`. That happens where the file system ignores case.
    fn is_ours_in_another_case(&self, path: &str) -> bool {
        let is_same = |old: &String| {
            old.eq_ignore_ascii_case(path)
                && same_file::is_same_file(self.root.join(old), self.root.join(path))
                    .unwrap_or(false)
        };
        !self.owned.contains(path) && self.owned.iter().any(is_same)
    }
}
