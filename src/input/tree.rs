//! The files of a catalog: a folder on disk, or what a checkout was converted to.

use super::listing::{self, Links, confine};
use super::text::{decode, read_limited, unreadable};
use crate::diagnostic::{Diagnostic, Diagnostics, Document, Place, lock};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// Files by their paths from the root, with `/` between the parts. Reading never leaves the root,
/// but for what a listing with [`Links::Anywhere`] has found.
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
    /// Text that the conversion wrote.
    Made(Document),
    /// A file under the root, as it is.
    Copy(String),
}

impl Tree {
    /// The files in a folder on disk.
    pub fn open(root: &Path) -> io::Result<Self> {
        Ok(Self {
            root: root.canonicalize()?,
            converted: None,
            listed: Mutex::default(),
        })
    }

    /// The same root, seen as the catalog that has these files.
    pub fn converted_to(self, files: BTreeMap<String, TreeFile>) -> Self {
        Self {
            converted: Some(files),
            ..self
        }
    }

    /// The folder on disk, with links resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether it stands for a checkout.
    pub fn is_converted(&self) -> bool {
        self.converted.is_some()
    }

    /// All files of a converted checkout, sorted. A folder on disk gives none.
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
        let mut files = listing::files(&self.root, folder, links, diagnostics);
        files.sort_unstable();
        lock(&self.listed).extend(files.iter().cloned());
        files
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

    /// A file, to be streamed.
    pub fn reader(&self, path: &str) -> Result<Box<dyn Read + '_>, Diagnostic> {
        Ok(self.sized_reader(path)?.0)
    }

    /// The size in bytes, or 0 where it cannot be told.
    pub fn size(&self, path: &str) -> u64 {
        self.sized_reader(path).map_or(0, |(_, size)| size)
    }

    /// A whole file, unless it is over `limit` bytes.
    pub fn bytes(&self, path: &str, limit: usize) -> Result<Vec<u8>, Diagnostic> {
        let (reader, size) = self.sized_reader(path)?;
        read_limited(reader, size, limit, || self.place(path))
    }

    /// A gzip file, unpacked.
    pub fn unpacked(&self, path: &str, limit: usize) -> Result<Vec<u8>, Diagnostic> {
        let reader = flate2::read::MultiGzDecoder::new(self.reader(path)?);
        read_limited(reader, 0, limit, || self.place(path))
    }

    /// A whole file as text, unless it is over `limit` bytes.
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
        if !lock(&self.listed).contains(real) && !confine(&self.root, real)?.is_file() {
            return Err(unreadable(&Place::file(real), "it is not a regular file"));
        }
        let file = File::open(self.root.join(real)).map_err(failed)?;
        let size = file.metadata().map_err(failed)?.len();
        Ok((Box::new(file), size))
    }
}
