//! Keeps a site out of the folders that it is made from.

use super::cannot_write;
use crate::diagnostic::{Diagnostic, Place};
use std::io;
use std::path::{Component, Path, PathBuf};

/// The folders of a catalog, into which nothing may be written.
pub struct Protected {
    root: PathBuf,
    /// Each as it is named, and with its links resolved.
    folders: Vec<PathBuf>,
}

impl Protected {
    /// `root` has its links resolved; `folders` are names in it.
    pub fn new(root: &Path, folders: &[&str]) -> Self {
        let mut protected = Vec::new();
        for name in folders.iter().chain(&[".git"]) {
            let folder = root.join(name);
            protected.extend(folder.canonicalize());
            protected.push(folder);
        }
        Self {
            root: root.to_owned(),
            folders: protected,
        }
    }

    /// Whether a real path is the catalog itself, or is inside one of its folders.
    pub(super) fn holds(&self, path: &Path) -> bool {
        path == self.root || self.folders.iter().any(|folder| path.starts_with(folder))
    }

    /// The real path of an output folder, which need not exist yet.
    pub fn admit(&self, output: &Path) -> Result<PathBuf, Diagnostic> {
        let (real, links) = resolve(output).map_err(|error| cannot_write(output, &error))?;
        if self.holds(&real) || links.iter().any(|link| self.holds(link)) {
            let cause = "the output would be written into the catalog's own files";
            return Err(Place::absolute(&real).error(cause, "choose a folder of its own for it"));
        }
        Ok(real)
    }
}

/// The real path, and each link on the way to it.
fn resolve(path: &Path) -> io::Result<(PathBuf, Vec<PathBuf>)> {
    let mut real = PathBuf::new();
    let mut links = Vec::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            if let Ok(found) = real.symlink_metadata() {
                links.extend(found.is_symlink().then(|| real.clone()));
                real = real.canonicalize()?;
            }
        }
    }
    Ok((real, links))
}
