//! Picks the names to replace from those that a catalog lists, and those that it has revealed.

use super::homes::{self, Evidence};
use super::names::{Names, Role};
use super::public::Public;
use super::vocabulary::{Candidate, Vocabulary, is_unusual};
use super::{Kind, Secrets, host_list};
use crate::catalog::{Catalog, Privacy};
use std::collections::BTreeSet;

pub struct KnownNames {
    pub names: Names,
    /// Why some words are not among the names.
    pub vocabulary: Vocabulary,
}

/// The accounts, hosts and machines.
pub fn names(
    catalog: &Catalog,
    privacy: &Privacy,
    secrets: &Secrets,
    public: &Public,
) -> KnownNames {
    let may_be_a_name = |name: &str| is_unusual(name) && !public.has_word(name);
    let mut names = Vec::new();
    let mut candidates = Vec::new();
    for (name, &evidence) in secrets
        .accounts
        .iter()
        .filter(|(name, _)| may_be_a_name(name))
    {
        candidates.push(Candidate {
            name: name.clone(),
            kind: Kind::User,
            evidence,
        });
    }
    let hosts = hosts(secrets);
    for name in hosts.iter().filter(|name| may_be_a_name(name)) {
        // `tern12` is a host whatever a program calls its variables. `vector` may not be.
        if name.contains(|c: char| c.is_ascii_digit() || c == '.') {
            names.push((name.as_str(), Role::Word(Kind::Host)));
        } else {
            let evidence = Evidence::Strong;
            candidates.push(Candidate {
                name: name.clone(),
                kind: Kind::Host,
                evidence,
            });
        }
    }
    let stems = hosts
        .iter()
        .map(|host| host.trim_end_matches(|c: char| c.is_ascii_digit()));
    for stem in stems.filter(|stem| stem.len() > 1).collect::<BTreeSet<_>>() {
        names.push((stem, Role::Stem));
    }
    let vocabulary = Vocabulary::new(candidates, catalog);
    for candidate in vocabulary.names() {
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

/// Each host of the rows, with its domain and without.
fn hosts(secrets: &Secrets) -> BTreeSet<String> {
    let mut hosts = BTreeSet::new();
    for host in secrets
        .hosts
        .iter()
        .flat_map(|list| host_list::expand(list))
    {
        if !host.starts_with("localhost") {
            hosts.extend(host.split('.').next().map(str::to_owned));
            hosts.insert(host);
        }
    }
    hosts
}

/// The build directories that are relative, have an odd character, or lie below a public root.
pub fn odd_build_dirs(secrets: &Secrets, public: &Public) -> Names {
    let mut dirs = Vec::new();
    for dir in &secrets.build_dirs {
        let dir = dir.trim().trim_end_matches('/');
        let may_seem_public = dir.starts_with("/opt/")
            || dir.starts_with("/usr/")
            || public.below_a_root(dir).next().is_some();
        let is_odd = !homes::is_plain_path(dir) || may_seem_public && homes::find(dir).is_empty();
        if is_odd && is_unusual(dir) {
            dirs.push((dir, Role::Word(Kind::Dir)));
        }
    }
    Names::new(dirs)
}
