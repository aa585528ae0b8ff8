//! Lists the files under a folder on disk, and keeps links from leading out of the catalog.

use super::text::unreadable;
use crate::diagnostic::{Diagnostic, Diagnostics, Place};
use crate::limits;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Where a symbolic link may lead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    /// Only to files under the root.
    Inside,
    /// To any file. This is for rows, which often stay on the file system that ran them.
    Anywhere,
}

/// The paths from `root` of the files under one of its folders, in no order.
pub fn files(root: &Path, folder: &str, links: Links, diagnostics: &Diagnostics) -> Vec<String> {
    let listing = Listing {
        root,
        folder,
        links,
        diagnostics,
    };
    let mut files = Vec::new();
    let mut subfolders = Vec::new();
    for entry in listing.entries(&root.join(folder), 1) {
        if entry.file_type().is_file() {
            files.push(listing.relative(entry.path()));
        } else if entry.file_type().is_dir() && entry.depth() == 1 {
            subfolders.push(entry.into_path());
        }
    }
    // Each issue is a folder, so there are enough of them to share among threads.
    let subfolders = subfolders.par_iter();
    files.par_extend(subfolders.flat_map_iter(|subfolder| listing.files_below(subfolder)));
    files
}

/// The real path of a file, unless links or `..` lead out of the root.
pub fn confine(root: &Path, path: &str) -> Result<PathBuf, Diagnostic> {
    let place = Place::file(path);
    match root.join(path).canonicalize() {
        Ok(real) if real.starts_with(root) => Ok(real),
        Ok(_) => Err(place.error(
            "it leads out of the catalog",
            "put a copy of the file inside, and use that",
        )),
        Err(error) => Err(unreadable(&place, &error.to_string())),
    }
}

/// One walk through a folder of the catalog.
struct Listing<'a> {
    root: &'a Path,
    folder: &'a str,
    links: Links,
    diagnostics: &'a Diagnostics,
}

impl Listing<'_> {
    /// The paths of the files at any depth below a subfolder.
    fn files_below(&self, subfolder: &Path) -> impl Iterator<Item = String> {
        self.entries(subfolder, usize::MAX)
            .filter(|entry| entry.file_type().is_file())
            .map(|entry| self.relative(entry.path()))
    }

    /// The folder `start` itself, and the wanted files and folders up to `levels` below it. One
    /// that cannot be read is reported and left out.
    fn entries(&self, start: &Path, levels: usize) -> impl Iterator<Item = DirEntry> {
        let walk = WalkDir::new(start).max_depth(levels).follow_links(true);
        let wanted = walk.into_iter().filter_entry(|entry| self.is_wanted(entry));
        wanted.filter_map(|entry| entry.inspect_err(|error| self.report(error)).ok())
    }

    /// Whether to take a file, or to enter a folder. One whose name starts with a dot is passed
    /// over in silence. Any other refusal is reported.
    fn is_wanted(&self, entry: &DirEntry) -> bool {
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            return false;
        }
        let path = self.relative(entry.path());
        let depth = path[self.folder.len()..].matches('/').count();
        if depth > limits::FOLDER_DEPTH {
            let cause = format!("folders are nested more than {} deep", limits::FOLDER_DEPTH);
            self.diagnostics
                .push(Place::file(&path).error(cause, "move it higher up"));
            return false;
        }
        // The folder itself may lie behind a link.
        let may_lead_out = entry.path_is_symlink() || depth == 0;
        if self.links == Links::Inside && may_lead_out {
            return self.diagnostics.ok(confine(self.root, &path)).is_some();
        }
        true
    }

    fn report(&self, error: &walkdir::Error) {
        let path = match error.path() {
            Some(path) => self.relative(path),
            None => self.folder.to_owned(),
        };
        let cause = match error.io_error() {
            Some(error) => error.to_string(),
            None => "its links form a loop".to_owned(),
        };
        // An editor's lock is a dead link whose name starts with a dot.
        if !path.contains("/.") {
            self.diagnostics
                .push(unreadable(&Place::file(&path), &cause));
        }
    }

    /// A path as seen from the root, with `/` between its parts.
    fn relative(&self, path: &Path) -> String {
        let inside = path.strip_prefix(self.root).unwrap_or(path);
        inside
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/")
    }
}
