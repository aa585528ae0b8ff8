//! What the input reveals to be private. The result does not depend on the order it is taught in.

use super::paths;
use crate::input::rows::Learner;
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

impl Learner for Secrets {
    fn add_host(&mut self, host: &str) {
        add(&mut self.hosts, host.trim().trim_end_matches('.'));
    }

    fn add_build_dir(&mut self, dir: &str) {
        let dir = dir.trim().trim_end_matches('/');
        if !(dir.starts_with('/') && dir.bytes().all(paths::is_path_byte)) {
            add(&mut self.odd_dirs, dir);
        } else if dir != "/tmp" {
            let hash = xxh3_64(dir.as_bytes());
            if self.dirs.last() != Some(&hash) {
                self.dirs.push(hash);
            }
        }
    }

    /// Notes the account name of each per-user directory in the text.
    fn learn_from(&mut self, text: &str) {
        for path in paths::absolute_paths(text).map(|range| &text[range]) {
            if let Some(dir) = paths::user_dir(path).filter(|dir| dir.is_account) {
                self.add_user(&path[dir.name]);
            }
        }
    }

    fn merge(mut self, mut other: Self) -> Self {
        if self.dirs.len() < other.dirs.len() {
            std::mem::swap(&mut self, &mut other);
        }
        self.hosts.extend(other.hosts);
        self.users.extend(other.users);
        self.odd_dirs.extend(other.odd_dirs);
        self.dirs.extend(other.dirs);
        self
    }
}

impl Secrets {
    fn add_user(&mut self, name: &str) {
        add(&mut self.users, name.trim());
    }

    pub(super) fn finish(&mut self) {
        self.dirs.sort_unstable();
    }

    /// Where the longest build directory in a path ends. It may stand below a mount point: `/mnt/proj/run7`.
    pub(super) fn build_dir_in(&self, path: &str) -> Option<usize> {
        let bytes = path.as_bytes();
        let ends = || {
            memchr::memchr2_iter(b'/', b'.', bytes)
                .take(DEEPEST)
                .chain([path.len()])
        };
        let longest = |start: usize| {
            // Further in, a name of one part such as `/build` would match by chance.
            let least = if start == 0 {
                0
            } else {
                start + 1 + memchr::memchr(b'/', &bytes[start + 1..])?
            };
            ends()
                .filter(|&end| {
                    end > least
                        && self
                            .dirs
                            .binary_search(&xxh3_64(&bytes[start..end]))
                            .is_ok()
                })
                .last()
        };
        memchr::memchr_iter(b'/', bytes).take(4).find_map(longest)
    }
}
