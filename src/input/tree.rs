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
/// except for a file that a listing with [`Links::Anywhere`] has found.
#[derive(Debug)]
pub struct Tree {
    root: PathBuf,
    /// For a checkout, the files of the catalog that it was converted to. The root is then the
    /// checkout's, and is read only for a [`TreeFile::Copy`].
    converted: Option<BTreeMap<String, TreeFile>>,
    /// Regular files whose links have been checked already.
    listed: Mutex<FxHashSet<String>>,
}

/// One file of a converted checkout.
#[derive(Debug)]
pub enum TreeFile {
    /// Text that the conversion wrote.
    Made(Document),
    /// A file of the checkout that is used as it is, by its path from the root.
    Copy(String),
}

/// A file that is ready to be read.
struct OpenFile<'a> {
    reader: Box<dyn Read + 'a>,
    /// In bytes.
    size: u64,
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

    /// The files under a folder, sorted. Those whose names start with a dot are left out, since
    /// they belong to editors and tools.
    pub fn list(&self, folder: &str, links: Links, diagnostics: &Diagnostics) -> Vec<String> {
        if self.is_converted() {
            let prefix = format!("{folder}/");
            let paths = self.converted_paths();
            let inside = paths.filter(|path| path.starts_with(&prefix));
            return inside.map(str::to_owned).collect();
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
        Ok(self.open_file(path)?.reader)
    }

    /// The size in bytes, or 0 where it cannot be told.
    pub fn size(&self, path: &str) -> u64 {
        self.open_file(path).map_or(0, |file| file.size)
    }

    /// A whole file, unless it is over `limit` bytes.
    pub fn bytes(&self, path: &str, limit: usize) -> Result<Vec<u8>, Diagnostic> {
        let OpenFile { reader, size } = self.open_file(path)?;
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

    /// What the conversion of a checkout has put at a path. A folder on disk gives `None`.
    fn entry(&self, path: &str) -> Option<&TreeFile> {
        self.converted.as_ref()?.get(path)
    }

    fn open_file(&self, path: &str) -> Result<OpenFile<'_>, Diagnostic> {
        match self.entry(path) {
            Some(TreeFile::Made(document)) => Ok(OpenFile {
                reader: Box::new(document.text.as_bytes()),
                size: document.text.len() as u64,
            }),
            Some(TreeFile::Copy(real)) => self.open_on_disk(real),
            None => self.open_on_disk(path),
        }
    }

    /// Opens a file that a listing has found, or else a regular file inside the root.
    fn open_on_disk(&self, path: &str) -> Result<OpenFile<'_>, Diagnostic> {
        let is_listed = lock(&self.listed).contains(path);
        if !is_listed && !confine(&self.root, path)?.is_file() {
            return Err(unreadable(&Place::file(path), "it is not a regular file"));
        }
        let failed = |error: io::Error| unreadable(&Place::file(path), &error.to_string());
        let file = File::open(self.root.join(path)).map_err(failed)?;
        let size = file.metadata().map_err(failed)?.len();
        Ok(OpenFile {
            reader: Box::new(file),
            size,
        })
    }
}
