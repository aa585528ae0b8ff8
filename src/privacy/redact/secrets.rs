//! Gathers the names that rows and files reveal. The result does not depend on their order.

use super::homes::{self, Evidence};
use crate::input::rows::Learner;
use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::LazyLock;

/// Candidates for private names. A [`Redactor`](super::Redactor) picks those that it can replace
/// without harm to other text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Secrets {
    /// The `host` fields, as they were written.
    pub(super) hosts: FxHashSet<String>,
    /// The words that may be names of accounts, each with the best evidence for that.
    pub(super) accounts: FxHashMap<String, Evidence>,
    pub(super) build_dirs: FxHashSet<String>,
}

impl Secrets {
    /// The accounts for which the evidence is strong.
    pub(super) fn sure_accounts(&self) -> impl Iterator<Item = &str> {
        self.accounts
            .iter()
            .filter(|&(_, &evidence)| evidence == Evidence::Strong)
            .map(|(name, _)| name.as_str())
    }

    fn add_account(&mut self, name: &str, evidence: Evidence) {
        if let Some(known) = self.accounts.get_mut(name) {
            *known = evidence.max(*known);
        } else {
            self.accounts.insert(name.to_owned(), evidence);
        }
    }

    /// Learns `jdoe` from `/home/jdoe/a.c`.
    fn learn_from_paths(&mut self, text: &str) {
        for home in homes::find(text) {
            // On a scratch disk, a folder with `bin` or `lib` in it is more likely a tool's.
            let below = &text[home.name.end..];
            let is_install = ["/bin/", "/lib/", "/lib64/"]
                .iter()
                .any(|folder| below.starts_with(folder));
            if home.evidence == Evidence::Strong || !is_install {
                self.add_account(&text[home.name], home.evidence);
            }
        }
    }

    /// Learns `jdoe` from `USER=jdoe` and `USER="jdoe"`. In JSON, the quote has a backslash too.
    fn learn_from_user_variables(&mut self, text: &str) {
        static USER: LazyLock<Finder> = LazyLock::new(|| Finder::new("USER="));
        let ends_a_name = |c: char| !c.is_alphanumeric() && !"._-".contains(c);
        for at in USER.find_iter(text.as_bytes()) {
            let value = &text[at + USER.needle().len()..];
            let value = value.strip_prefix("\\\"").unwrap_or(value);
            let value = value.trim_start_matches(['"', '\'']);
            let name = value.split(ends_a_name).next().unwrap_or(value);
            self.add_account(name.trim_end_matches('.'), Evidence::Weak);
        }
    }
}

impl Learner for Secrets {
    fn add_hosts(&mut self, list: &str) {
        if !self.hosts.contains(list) {
            self.hosts.insert(list.to_owned());
        }
    }

    fn add_build_dir(&mut self, dir: &str) {
        // A harness may make a directory for each row. The usual ones need not be kept, since the
        // built-in rule for paths finds them anyway.
        let has_usual_top = dir.starts_with("/tmp/") || dir.starts_with("/home/");
        let is_usual = has_usual_top && homes::is_plain_path(dir);
        if !is_usual && !self.build_dirs.contains(dir) {
            self.build_dirs.insert(dir.to_owned());
        }
    }

    fn learn_from(&mut self, text: &str) {
        self.learn_from_paths(text);
        self.learn_from_user_variables(text);
    }

    fn merge(mut self, other: Self) -> Self {
        self.hosts.extend(other.hosts);
        self.build_dirs.extend(other.build_dirs);
        for (name, evidence) in other.accounts {
            self.add_account(&name, evidence);
        }
        self
    }
}
