//! What a catalog declares to be public, or publishes anyway.

use super::{Kind, shapes};
use crate::catalog::{Config, Privacy};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// A variable with one of these in its name leads to someone's own files, even where a recipe finds
/// a compiler there.
const PERSONAL_VARIABLES: [&str; 9] = [
    "HOME", "USER", "PWD", "TMP", "SCRATCH", "WORK", "PROJ", "CFS", "STORE",
];

/// The words and the paths that redaction leaves alone in one catalog.
#[derive(Default)]
pub struct Public {
    /// In lower case: ids, machines, GPUs, listed words, and the hosts and owners of the site.
    words: FxHashSet<String>,
    /// The folders whose paths are public: those that `public_paths` lists, and the variables that
    /// stand for an install, such as `$ROCM`.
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
            // A public root may hold a private folder, as in `$ROCM/users/jdoe`. The built-in rules
            // tell those below the system's roots, so `/lib` is put in the root's place.
            Kind::Dir => self
                .below_a_root(text)
                .any(|rest| shapes::is_public_path(&format!("/lib{rest}"))),
            Kind::Host => self.has_word(host_of(text)),
            Kind::User | Kind::Email | Kind::Address => self.has_word(text),
            Kind::Secret | Kind::Home => false,
        }
    }

    /// Whether a path is one of the public roots, or lies below one.
    pub fn has_root_of(&self, path: &str) -> bool {
        self.below_a_root(path).next().is_some()
    }

    /// What follows each public root that a path starts with: `/bin/cc` for `$ROCM/bin/cc`.
    fn below_a_root<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        let rests = self.roots.iter().filter_map(|root| path.strip_prefix(root));
        rests.filter(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

/// The host of a URL that is given without its scheme: `site.org` for `site.org:80/a`.
fn host_of(address: &str) -> &str {
    let end = address.find(['/', ':', '?', '#']);
    &address[..end.unwrap_or(address.len())]
}

/// The words that the catalog lists as public, and those that its settings publish anyway.
fn words(config: &Config, privacy: &Privacy) -> FxHashSet<String> {
    let mut words: Vec<&str> = privacy.public_names.iter().map(String::as_str).collect();
    words.extend(config.target_ids());
    words.extend(config.family_ids());
    words.extend(config.toolchain_ids());
    for target in &config.targets {
        words.extend([target.machine.as_str(), &target.gpu, &target.isa]);
    }
    // Each word of the site's own addresses is public, such as the owner of its repository.
    for url in config.site.repo_url.iter().chain(&config.site.base_url) {
        words.extend(url.split(['/', '.', '~', ':']));
        words.extend(host_of_url(url));
    }
    for family in &config.families {
        if let Some(tracker) = &family.tracker
            && let Some(url) = &tracker.url
        {
            words.extend(host_of_url(url));
        }
    }
    words.into_iter().map(str::to_ascii_lowercase).collect()
}

fn host_of_url(url: &str) -> Option<&str> {
    let (_scheme, address) = url.split_once("://")?;
    Some(host_of(address))
}

/// The folders whose paths are public. A variable is there both as `$NAME` and as `${NAME}`.
fn roots(config: &Config, privacy: &Privacy) -> BTreeSet<String> {
    let mut roots = BTreeSet::new();
    for path in &privacy.public_paths {
        if let Some(name) = lone_variable(path) {
            roots.extend(spellings(name));
        } else {
            roots.insert(path.clone());
        }
    }
    for name in install_variables(config, privacy) {
        if !is_personal(name) {
            roots.extend(spellings(name));
        }
    }
    roots
}

/// The variables that stand for an install. Such a one leads to a compiler in a recipe, as in
/// `$ROCM/bin/cc`, or is what a `[[redact]]` rule puts in place of a path.
fn install_variables<'a>(config: &'a Config, privacy: &'a Privacy) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::new();
    for install in config.cells().filter_map(|cell| config.install(cell)) {
        for recipe in install.compile.values().chain([&install.setup]) {
            let uses = variables_in(recipe).filter(Variable::leads_into_an_install);
            names.extend(uses.map(|variable| variable.name));
        }
    }
    for rule in &privacy.redact {
        names.extend(variables_in(&rule.replace).map(|variable| variable.name));
    }
    names
}

/// Whether a variable leads to someone's own files. `CUDA_HOME` does not, though it has `HOME`.
fn is_personal(variable: &str) -> bool {
    !variable.ends_with("_HOME")
        && PERSONAL_VARIABLES
            .iter()
            .any(|part| variable.contains(part))
}

/// The name of the variable, if a path is nothing but `$NAME` or `${NAME}`.
fn lone_variable(path: &str) -> Option<&str> {
    let variable = variables_in(path).next()?;
    (path.starts_with('$') && variable.rest.is_empty()).then_some(variable.name)
}

/// `$NAME` and `${NAME}`.
fn spellings(variable: &str) -> [String; 2] {
    [format!("${variable}"), format!("${{{variable}}}")]
}

/// A use of a shell variable.
struct Variable<'a> {
    name: &'a str,
    /// The text after it, up to the next `$`.
    rest: &'a str,
}

impl Variable<'_> {
    fn leads_into_an_install(&self) -> bool {
        ["/bin", "/lib", "/include", "/compilers"]
            .iter()
            .any(|folder| self.rest.starts_with(folder))
    }
}

/// Each `$NAME` and `${NAME}` in a text.
fn variables_in(text: &str) -> impl Iterator<Item = Variable<'_>> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text.split('$').skip(1).filter_map(move |after_dollar| {
        let from_name = after_dollar.trim_start_matches('{');
        let after_name = from_name.trim_start_matches(is_in_name);
        let name = &from_name[..from_name.len() - after_name.len()];
        let rest = after_name.trim_start_matches('}');
        let is_name = name.starts_with(char::is_alphabetic);
        is_name.then_some(Variable { name, rest })
    })
}
