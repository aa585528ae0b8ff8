//! The files of a catalog: a folder on disk, or what a checkout was converted to.

use super::text::{decode, read_limited, unreadable};
use crate::diagnostic::{Diagnostic, Diagnostics, Document, Place, lock};
use crate::limits;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use walkdir::WalkDir;

#[derive(Debug)]
pub struct Tree {
    root: PathBuf,
    /// When present, these are the catalog's files, and the root only backs its copies.
    converted: Option<BTreeMap<String, TreeFile>>,
    /// Regular files whose links have been checked already.
    listed: Mutex<FxHashSet<String>>,
}

/// One file of a converted checkout.
#[derive(Debug)]
pub enum TreeFile {
    Made(Document),
    /// A file under the root, as it is.
    Copy(String),
}

/// Where a symbolic link may lead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    Inside,
    /// For rows, which often stay on the file system that ran them.
    Anywhere,
}

impl Tree {
    pub fn open(root: &Path) -> io::Result<Self> {
        Ok(Self {
            root: root.canonicalize()?,
            converted: None,
            listed: Mutex::default(),
        })
    }

    pub fn converted_to(self, files: BTreeMap<String, TreeFile>) -> Self {
        Self {
            converted: Some(files),
            ..self
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn is_converted(&self) -> bool {
        self.converted.is_some()
    }

    pub fn converted_paths(&self) -> impl Iterator<Item = &str> {
        self.converted
            .iter()
            .flat_map(BTreeMap::keys)
            .map(String::as_str)
    }

    /// Whether anything, even a dead link, has this name on disk.
    pub fn exists(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    /// The files under a folder, sorted. Names that start with a dot belong to editors and tools.
    pub fn list(&self, folder: &str, links: Links, diagnostics: &Diagnostics) -> Vec<String> {
        if self.is_converted() {
            let inside = |path: &&str| {
                path.strip_prefix(folder)
                    .is_some_and(|rest| rest.starts_with('/'))
            };
            return self
                .converted_paths()
                .filter(inside)
                .map(str::to_owned)
                .collect();
        }
        if !self.exists(folder) {
            return Vec::new();
        }
        let walk = |start: &Path, depth, last| self.walk(start, depth..=last, links, diagnostics);
        let (mut files, folders) = walk(&self.root.join(folder), 0, 1);
        files.par_extend(
            folders
                .par_iter()
                .flat_map_iter(|folder| walk(folder, 1, usize::MAX).0),
        );
        files.sort_unstable();
        lock(&self.listed).extend(files.iter().cloned());
        files
    }

    /// The files under `start`, which is at the first of `depths`, and the folders at the last.
    fn walk(
        &self,
        start: &Path,
        depths: RangeInclusive<usize>,
        links: Links,
        diagnostics: &Diagnostics,
    ) -> (Vec<String>, Vec<PathBuf>) {
        let relative = |path: &Path| {
            path.strip_prefix(&self.root)
                .unwrap_or(path)
                .to_string_lossy()
                .into_owned()
        };
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        let mut walk = WalkDir::new(start)
            .max_depth(depths.end() - depths.start())
            .follow_links(true)
            .into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let path = relative(error.path().unwrap_or(start));
                    let cause = error
                        .io_error()
                        .map_or_else(|| "its links form a loop".into(), ToString::to_string);
                    if !path.contains("/.") {
                        diagnostics.push(unreadable(&Place::file(&path), &cause));
                    }
                    continue;
                }
            };
            let path = relative(entry.path()).replace(std::path::MAIN_SEPARATOR, "/");
            let depth = depths.start() + entry.depth();
            let wanted = if entry.file_name().as_encoded_bytes().starts_with(b".") {
                false
            } else if depth > limits::FOLDER_DEPTH {
                let cause = format!("folders are nested more than {} deep", limits::FOLDER_DEPTH);
                diagnostics.push(Place::file(&path).error(cause, "move it higher up"));
                false
            } else {
                let may_lead_out =
                    links == Links::Inside && (entry.path_is_symlink() || depth == 0);
                !may_lead_out || diagnostics.ok(self.confine(&path)).is_some()
            };
            if entry.file_type().is_dir() && !wanted {
                walk.skip_current_dir();
            } else if entry.file_type().is_file() && wanted {
                files.push(path);
            } else if entry.file_type().is_dir() && depth == *depths.end() {
                folders.push(entry.into_path());
            }
        }
        (files, folders)
    }

    /// The name that diagnostics give a file.
    pub fn place(&self, path: &str) -> Place {
        match self.entry(path) {
            Some(TreeFile::Made(document)) => document.file().clone(),
            Some(TreeFile::Copy(real)) => Place::file(real),
            None => Place::file(path),
        }
    }

    /// Where a file is, with links resolved.
    pub fn real_path(&self, path: &str) -> PathBuf {
        let path = self.root.join(&*self.place(path).file);
        path.canonicalize().unwrap_or(path)
    }

    pub fn reader(&self, path: &str) -> Result<Box<dyn Read + '_>, Diagnostic> {
        Ok(self.sized_reader(path)?.0)
    }

    /// The size in bytes, or 0 where it cannot be told.
    pub fn size(&self, path: &str) -> u64 {
        self.sized_reader(path).map_or(0, |(_, size)| size)
    }

    pub fn bytes(&self, path: &str, limit: usize) -> Result<Vec<u8>, Diagnostic> {
        let (reader, size) = self.sized_reader(path)?;
        read_limited(reader, size, limit, || self.place(path))
    }

    /// A gzip file, unpacked.
    pub fn unpacked(&self, path: &str, limit: usize) -> Result<Vec<u8>, Diagnostic> {
        read_limited(
            flate2::read::MultiGzDecoder::new(self.reader(path)?),
            0,
            limit,
            || self.place(path),
        )
    }

    pub fn document(&self, path: &str, limit: usize) -> Result<Document, Diagnostic> {
        self.decode(path, self.bytes(path, limit)?)
    }

    /// The text of a file that was read with [`Self::bytes`].
    pub fn decode(&self, path: &str, bytes: Vec<u8>) -> Result<Document, Diagnostic> {
        match self.entry(path) {
            Some(TreeFile::Made(document)) => Ok(document.clone()),
            _ => decode(self.place(path), bytes),
        }
    }

    fn entry(&self, path: &str) -> Option<&TreeFile> {
        self.converted.as_ref()?.get(path)
    }

    fn sized_reader(&self, path: &str) -> Result<(Box<dyn Read + '_>, u64), Diagnostic> {
        let real = match self.entry(path) {
            Some(TreeFile::Made(document)) => {
                return Ok((
                    Box::new(document.text.as_bytes()),
                    document.text.len() as u64,
                ));
            }
            Some(TreeFile::Copy(real)) => real,
            None => path,
        };
        let failed = |error: io::Error| unreadable(&Place::file(real), &error.to_string());
        if !lock(&self.listed).contains(real) && !self.confine(real)?.is_file() {
            return Err(unreadable(&Place::file(real), "it is not a regular file"));
        }
        let file = File::open(self.root.join(real)).map_err(failed)?;
        let size = file.metadata().map_err(failed)?.len();
        Ok((Box::new(file), size))
    }

    /// The real path of a file, unless links or `..` lead out of the root.
    fn confine(&self, path: &str) -> Result<PathBuf, Diagnostic> {
        let place = Place::file(path);
        let real = self
            .root
            .join(path)
            .canonicalize()
            .map_err(|error| unreadable(&place, &error.to_string()))?;
        let outside = || {
            place.error(
                "it leads out of the catalog",
                "put a copy of the file inside, and use that",
            )
        };
        real.starts_with(&self.root)
            .then_some(real)
            .ok_or_else(outside)
    }
}
