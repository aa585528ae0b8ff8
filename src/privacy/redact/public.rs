//! What a catalog declares to be public, or publishes anyway.

use super::{Kind, shapes};
use crate::catalog::{Config, Privacy};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// Variables that lead to someone's own files, even where a recipe finds a compiler there.
const PERSONAL_VARIABLES: [&str; 9] = [
    "HOME", "USER", "PWD", "TMP", "SCRATCH", "WORK", "PROJ", "CFS", "STORE",
];

#[derive(Default)]
pub struct Public {
    /// In lower case: ids, machines, GPUs, listed words, and the hosts and owners of the site.
    words: FxHashSet<String>,
    /// Listed paths, and the variables that stand for an install.
    roots: BTreeSet<String>,
    /// Accounts whose directories code and recipes may name.
    accounts: Vec<String>,
}

impl Public {
    pub fn new(config: &Config, privacy: &Privacy) -> Self {
        let mut accounts = privacy.public_names.clone();
        accounts.push("linuxbrew".to_owned());
        Self {
            words: words(config, privacy),
            roots: roots(config, privacy),
            accounts,
        }
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains(&word.to_ascii_lowercase())
    }

    pub fn has_account(&self, name: &str) -> bool {
        self.accounts.iter().any(|account| account == name)
    }

    /// Whether a text that a rule has found may stay.
    pub fn allows(&self, kind: Kind, text: &str) -> bool {
        match kind {
            // Below a listed root, the same goes as below one of the system's.
            Kind::Dir => self
                .below_a_root(text)
                .any(|rest| shapes::is_public_path(&format!("/lib{rest}"))),
            Kind::Host => self.has_word(host_of(text)),
            Kind::User | Kind::Email | Kind::Address => self.has_word(text),
            Kind::Secret | Kind::Home => false,
        }
    }

    /// What follows each root that a path starts with.
    pub fn below_a_root<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        let rests = self.roots.iter().filter_map(|root| path.strip_prefix(root));
        rests.filter(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

/// The host of a URL that has lost its scheme.
fn host_of(address: &str) -> &str {
    address
        .split(['/', ':', '?', '#'])
        .next()
        .unwrap_or(address)
}

fn words(config: &Config, privacy: &Privacy) -> FxHashSet<String> {
    let mut words: Vec<&str> = privacy.public_names.iter().map(String::as_str).collect();
    words.extend(
        config
            .target_ids()
            .chain(config.family_ids())
            .chain(config.toolchain_ids()),
    );
    for target in &config.targets {
        words.extend([&*target.machine, &target.gpu, &target.isa]);
    }
    let own_urls = config.site.repo_url.iter().chain(&config.site.base_url);
    for url in own_urls.clone() {
        words.extend(url.split(['/', '.', '~', ':']));
    }
    let trackers = config
        .families
        .iter()
        .filter_map(|family| family.tracker.as_ref());
    for url in trackers.flat_map(|tracker| &tracker.url).chain(own_urls) {
        words.extend(url.split_once("://").map(|(_, address)| host_of(address)));
    }
    words.into_iter().map(str::to_ascii_lowercase).collect()
}

fn roots(config: &Config, privacy: &Privacy) -> BTreeSet<String> {
    let mut variables = BTreeSet::new();
    for install in config.cells().filter_map(|cell| config.install(cell)) {
        for recipe in install.compile.values().chain([&install.setup]) {
            let paths =
                variables_in(recipe).filter(|variable| leads_into_an_install(variable.rest));
            variables.extend(paths.map(|variable| variable.name));
        }
    }
    for rule in &privacy.redact {
        variables.extend(variables_in(&rule.replace).map(|variable| variable.name));
    }
    let mut roots = BTreeSet::new();
    for path in &privacy.public_paths {
        match variables_in(path)
            .next()
            .filter(|variable| variable.rest.is_empty())
        {
            Some(variable) if path.starts_with('$') => roots.extend(spellings(variable.name)),
            _ => _ = roots.insert(path.clone()),
        }
    }
    for name in variables {
        let is_personal = |part: &&str| name.contains(part) && !name.ends_with("_HOME");
        if !PERSONAL_VARIABLES.iter().any(is_personal) {
            roots.extend(spellings(name));
        }
    }
    roots
}

fn spellings(variable: &str) -> [String; 2] {
    [format!("${variable}"), format!("${{{variable}}}")]
}

/// A use of a shell variable.
struct Variable<'a> {
    name: &'a str,
    /// The text after it.
    rest: &'a str,
}

fn variables_in(text: &str) -> impl Iterator<Item = Variable<'_>> {
    text.split('$').skip(1).filter_map(|after| {
        let after = after.trim_start_matches('{');
        let rest = after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let name = &after[..after.len() - rest.len()];
        let variable = Variable {
            name,
            rest: rest.trim_start_matches('}'),
        };
        name.starts_with(char::is_alphabetic).then_some(variable)
    })
}

fn leads_into_an_install(rest: &str) -> bool {
    ["/bin", "/lib", "/include", "/compilers"]
        .iter()
        .any(|folder| rest.starts_with(folder))
}
