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
    /// Each with the best evidence that it is one.
    pub(super) accounts: FxHashMap<String, Evidence>,
    pub(super) build_dirs: FxHashSet<String>,
}

impl Secrets {
    pub(super) fn sure_accounts(&self) -> impl Iterator<Item = &str> {
        let sure = self
            .accounts
            .iter()
            .filter(|(_, evidence)| **evidence == Evidence::Strong);
        sure.map(|(name, _)| name.as_str())
    }

    fn add_account(&mut self, name: &str, evidence: Evidence) {
        match self.accounts.get_mut(name) {
            Some(known) => *known = evidence.max(*known),
            None => _ = self.accounts.insert(name.to_owned(), evidence),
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
        // A harness may make one for each row. These go by the rule for paths in any case.
        let is_usual = ["/tmp/", "/home/"].iter().any(|top| dir.starts_with(top));
        if !(is_usual && homes::is_plain_path(dir) || self.build_dirs.contains(dir)) {
            self.build_dirs.insert(dir.to_owned());
        }
    }

    fn learn_from(&mut self, text: &str) {
        static USER: LazyLock<Finder> = LazyLock::new(|| Finder::new("USER="));
        for home in homes::find(text) {
            let below = &text[home.name.end..];
            let is_install = ["/bin/", "/lib/", "/lib64/"]
                .iter()
                .any(|it| below.starts_with(it));
            if home.evidence == Evidence::Strong || !is_install {
                self.add_account(&text[home.name], home.evidence);
            }
        }
        for at in USER.find_iter(text.as_bytes()) {
            let value = &text[at + USER.needle().len()..];
            let name = value
                .split(|c: char| !c.is_alphanumeric() && !"._-".contains(c))
                .next();
            self.add_account(name.unwrap_or(value).trim_end_matches('.'), Evidence::Weak);
        }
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
