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
    /// Protects the catalog at `root`, whose links must be resolved already, the `folders` in it,
    /// and its `.git`.
    pub fn new(root: &Path, folders: &[&str]) -> Self {
        let mut protected = Vec::new();
        for name in folders.iter().chain(&[".git"]) {
            let folder = root.join(name);
            if let Ok(real) = folder.canonicalize() {
                protected.push(real);
            }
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

    /// The real path of an output folder, which need not exist yet. It is an error if that folder,
    /// or a symbolic link on the way to it, is protected.
    pub fn admit(&self, output: &Path) -> Result<PathBuf, Diagnostic> {
        let (real, links) = resolve(output).map_err(|error| cannot_write(output, &error))?;
        if self.holds(&real) || links.iter().any(|link| self.holds(link)) {
            let cause = "the output would be written into the catalog's own files";
            return Err(Place::absolute(&real).error(cause, "choose a folder of its own for it"));
        }
        Ok(real)
    }
}

/// The path with its symbolic links resolved, and where each of those links stands. Unlike
/// `canonicalize`, this takes a path whose end does not exist yet.
fn resolve(path: &Path) -> io::Result<(PathBuf, Vec<PathBuf>)> {
    let mut real = PathBuf::new();
    let mut links = Vec::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(part);
        if let Ok(found) = real.symlink_metadata() {
            if found.is_symlink() {
                links.push(real.clone());
            }
            real = real.canonicalize()?;
        }
    }
    Ok((real, links))
}
