//! A checkout's rows are scrubbed, so they teach no account names. Its git authors do.

use super::Checkout;
use crate::diagnostic::{Diagnostic, Place};
use crate::load::{Entry, Tree};
use crate::redact::is_distinctive;
use aho_corasick::AhoCorasick;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;
use std::process::Command;

pub(super) fn names(checkout: Checkout) -> BTreeSet<String> {
    let mut names: BTreeSet<String> = crate::load::private_names_from_environment().collect();
    if !checkout.tree.exists(".git") {
        return names;
    }
    let git = |arguments: &[&str]| checkout.diagnostics.ok(git(checkout.tree.root(), arguments)).unwrap_or_default();
    if names.is_empty() && git(&["rev-parse", "--is-shallow-repository"]).trim() == "true" {
        let cause = "this is a shallow clone, so the account names of earlier authors would be published";
        let fix =
            "run `git fetch --unshallow` (in a workflow: `fetch-depth: 0`), or list them in OFFLOAD_PRIVATE_NAMES";
        checkout.diagnostics.push(Place::file(".git").error(cause, fix));
    }
    let addresses = git(&["log", "--all", "--no-show-signature", "--format=%ae"]);
    // `1234+name@users.noreply.github.com`, or `name+tag@example.org`
    let account = |address: &str| {
        address.split('@').next()?.split('+').find(|part| part.contains(char::is_alphabetic)).map(str::to_owned)
    };
    names.extend(addresses.lines().filter_map(account).filter(|name| name != "noreply" && is_distinctive(name)));
    names
}

fn git(root: &Path, arguments: &[&str]) -> Result<String, Diagnostic> {
    let why = match Command::new("git").arg("-C").arg(root).args(arguments).output() {
        Ok(output) if output.status.success() => return Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        Ok(output) => crate::prose::one_line(&String::from_utf8_lossy(&output.stderr)),
        Err(error) => error.to_string(),
    };
    let cause = format!("its authors' account names are private, and `git log` cannot list them: {why}");
    Err(Place::file(".git").error(cause, "install git and make `git log` work here"))
}

/// Drops the names that none of the files holds, so that a catalog does not reveal them by listing them.
pub(super) fn keep_those_in_use(names: &mut BTreeSet<String>, tree: &Tree, files: &BTreeMap<String, Entry>) {
    let search = AhoCorasick::builder().ascii_case_insensitive(true).build(&*names);
    let Some(search) = search.ok().filter(|_| !names.is_empty()) else { return };
    let mut is_used = vec![false; names.len()];
    for (path, entry) in files {
        let mut text: Box<dyn Read> = match entry {
            Entry::Made(document) => Box::new(document.text.as_bytes().chain(path.as_bytes())),
            Entry::Copy(real) => tree.reader(real).unwrap_or_else(|_| Box::new(std::io::empty())),
        };
        if path.ends_with(".gz") {
            text = Box::new(flate2::read::MultiGzDecoder::new(text));
        }
        search.stream_find_iter(text).map_while(Result::ok).for_each(|found| is_used[found.pattern()] = true);
    }
    // The search reports only the first of two names that overlap.
    let used: Vec<String> =
        names.iter().zip(is_used).filter(|(_, used)| *used).map(|(name, _)| name.to_ascii_lowercase()).collect();
    names.retain(|name| used.iter().any(|found| name.to_ascii_lowercase().contains(found)));
}
