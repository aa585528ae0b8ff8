//! A site's files in memory.

use crate::diagnostic::lock;
use crate::site::Sink;
use axum::body::Bytes;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex};

/// The bytes of each file, by its path in the site.
pub type Files = FxHashMap<String, Bytes>;

/// Takes the files of a build.
#[derive(Default)]
pub struct Collector {
    previous: Arc<Files>,
    files: Mutex<Files>,
}

impl Collector {
    /// For the build that follows `previous`. To save memory, a file that has not changed shares
    /// its bytes with the earlier one.
    pub fn after(previous: Arc<Files>) -> Self {
        Self {
            previous,
            files: Mutex::default(),
        }
    }

    /// All files that were put here.
    pub fn into_files(self) -> Files {
        std::mem::take(&mut lock(&self.files))
    }
}

impl Sink for Collector {
    fn put(&self, path: &str, bytes: &[u8]) {
        let bytes = match self.previous.get(path) {
            Some(old) if old == bytes => old.clone(),
            _ => Bytes::copy_from_slice(bytes),
        };
        lock(&self.files).insert(path.to_owned(), bytes);
    }
}
