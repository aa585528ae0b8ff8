//! What the input reveals to be private. The result does not depend on the order it is taught in.

use super::paths;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

/// No real path has more parts; the bound keeps a search through prefixes linear.
const DEEPEST: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Secrets {
    pub(super) hosts: FxHashSet<String>,
    pub(super) users: FxHashSet<String>,
    /// Build directories that are no plain absolute path, and so are searched for as text.
    pub(super) odd_dirs: FxHashSet<String>,
    /// The others, as hashes: a harness makes a new one for every row.
    dirs: Vec<u64>,
}

fn add(set: &mut FxHashSet<String>, name: &str) {
    if !set.contains(name) {
        set.insert(name.to_owned());
    }
}

impl Secrets {
    pub fn add_host(&mut self, host: &str) {
        add(&mut self.hosts, host.trim().trim_end_matches('.'));
    }

    pub fn add_user(&mut self, name: &str) {
        add(&mut self.users, name.trim());
    }

    pub fn add_build_dir(&mut self, dir: &str) {
        let dir = dir.trim().trim_end_matches('/');
        if !(dir.starts_with('/') && dir.bytes().all(paths::is_path_byte)) {
            self.learn_from(dir);
            add(&mut self.odd_dirs, dir);
        } else if dir != "/tmp" {
            self.learn_from_path(dir.trim_end_matches('.'));
            let hash = xxh3_64(dir.as_bytes());
            if self.dirs.last() != Some(&hash) {
                self.dirs.push(hash);
            }
        }
    }

    /// Notes the account name of each per-user directory in the text.
    pub fn learn_from(&mut self, text: &str) {
        paths::absolute_paths(text).for_each(|range| self.learn_from_path(&text[range]));
    }

    fn learn_from_path(&mut self, path: &str) {
        paths::user_dir(path).into_iter().for_each(|name| self.add_user(&path[name]));
    }

    pub fn merge(mut self, mut other: Self) -> Self {
        if self.dirs.len() < other.dirs.len() {
            std::mem::swap(&mut self, &mut other);
        }
        self.hosts.extend(other.hosts);
        self.users.extend(other.users);
        self.odd_dirs.extend(other.odd_dirs);
        self.dirs.extend(other.dirs);
        self
    }

    pub(super) fn finish(&mut self) {
        self.dirs.par_sort_unstable();
    }

    /// The length of the longest build directory that a path starts with.
    pub(super) fn build_dir_in(&self, path: &str) -> Option<usize> {
        let ends = path.match_indices(['/', '.']).map(|(at, _)| at).take(DEEPEST).chain([path.len()]);
        ends.filter(|&end| self.dirs.binary_search(&xxh3_64(&path.as_bytes()[..end])).is_ok()).last()
    }
}
