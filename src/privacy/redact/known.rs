//! Picks the names to replace from those that a catalog lists, and those that it has revealed.

use super::homes::{self, Evidence};
use super::names::{Names, Role};
use super::public::Public;
use super::vocabulary::{Candidate, Vocabulary, is_unusual};
use super::{Kind, Secrets, host_list};
use crate::catalog::{Catalog, Privacy};
use std::collections::BTreeSet;

/// The names that are private in one catalog.
pub struct KnownNames {
    pub names: Names,
    /// Which words the catalog uses as ordinary ones, so that they are not among the names.
    pub vocabulary: Vocabulary,
}

/// Gathers the names of accounts, hosts and machines. A name that the catalog lists is always
/// private. One that was only revealed is left out if it may be an ordinary word.
pub fn names(
    catalog: &Catalog,
    privacy: &Privacy,
    secrets: &Secrets,
    public: &Public,
) -> KnownNames {
    let may_be_a_name = |name: &str| is_unusual(name) && !public.has_word(name);
    let mut names = Vec::new();
    // These become names only if no program or setting uses them as words.
    let mut candidates = Vec::new();

    for (account, &evidence) in &secrets.accounts {
        if may_be_a_name(account) {
            candidates.push(Candidate {
                name: account.clone(),
                kind: Kind::User,
                evidence,
            });
        }
    }
    let hosts = hosts(secrets);
    for host in hosts.iter().filter(|host| may_be_a_name(host)) {
        // `tern12` is a host whatever a program calls its variables. `vector` may not be.
        let has_number_or_domain = host.contains(|c: char| c.is_ascii_digit() || c == '.');
        if has_number_or_domain {
            names.push((host.as_str(), Role::Word(Kind::Host)));
        } else {
            candidates.push(Candidate {
                name: host.clone(),
                kind: Kind::Host,
                evidence: Evidence::Strong,
            });
        }
    }
    for stem in stems(&hosts) {
        names.push((stem, Role::Stem));
    }
    let vocabulary = Vocabulary::new(candidates, catalog);
    for candidate in vocabulary.unused_candidates() {
        names.push((&candidate.name, Role::Word(candidate.kind)));
    }
    for name in &privacy.private_names {
        names.push((name.trim(), Role::Word(Kind::User)));
    }
    for target in &catalog.config.targets {
        names.push((&target.machine, Role::Machine));
    }
    KnownNames {
        names: Names::new(names),
        vocabulary,
    }
}

/// Each host of the rows, both with its domain and without.
fn hosts(secrets: &Secrets) -> BTreeSet<String> {
    let mut hosts = BTreeSet::new();
    for list in &secrets.hosts {
        for host in host_list::expand(list) {
            if host.starts_with("localhost") {
                continue;
            }
            if let Some((without_domain, _)) = host.split_once('.') {
                hosts.insert(without_domain.to_owned());
            }
            hosts.insert(host);
        }
    }
    hosts
}

/// The hosts without their numbers: `tern` for `tern12`. A single letter is left out.
fn stems(hosts: &BTreeSet<String>) -> BTreeSet<&str> {
    let stems = hosts.iter().map(|host| homes::without_number(host));
    stems.filter(|stem| stem.len() > 1).collect()
}

/// The rows' build directories that the built-in rule for paths would miss, in whole or in part.
pub fn odd_build_dirs(secrets: &Secrets, public: &Public) -> Names {
    let mut dirs = Vec::new();
    for dir in &secrets.build_dirs {
        let dir = dir.trim().trim_end_matches('/');
        // A relative one may be a single word, and `build` must not go from every text.
        let is_an_ordinary_word = !is_unusual(dir);
        if is_missed_by_the_rule(dir, public) && !is_an_ordinary_word {
            dirs.push((dir, Role::Word(Kind::Dir)));
        }
    }
    Names::new(dirs)
}

/// Whether the rule for paths would leave all or some of a private directory.
fn is_missed_by_the_rule(dir: &str, public: &Public) -> bool {
    if !homes::is_plain_path(dir) {
        // It is relative, or has a character at which the rule stops.
        return true;
    }
    // The rule leaves what is below a public root, unless that is the directory of an account.
    let is_below_a_public_root =
        dir.starts_with("/opt/") || dir.starts_with("/usr/") || public.has_root_of(dir);
    is_below_a_public_root && homes::find(dir).is_empty()
}
