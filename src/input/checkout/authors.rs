//! The private account names of a checkout. Its rows are scrubbed, so they teach none; the
//! addresses of its git authors do.

use super::files::Checkout;
use crate::diagnostic::{Diagnostic, Place};
use crate::input::generic_names::is_distinctive;
use crate::input::lines::is_gzip;
use crate::input::{Tree, TreeFile};
use aho_corasick::AhoCorasick;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;
use std::process::Command;

/// Scripts and tests commit from these domains and their subdomains, under names such as `copy`.
const SCRATCH_DOMAINS: [&str; 5] = [
    "localhost",
    "localdomain",
    "example.com",
    "example.org",
    "example.net",
];
/// Accounts of services, not of people.
const NOBODY: [&str; 3] = ["noreply", "trial", "actions"];

/// The names in `OFFLOAD_PRIVATE_NAMES`, and those of the git authors. `are_listed` says that the
/// checkout's settings list some, so that a lack of history needs no warning.
pub fn private_names(checkout: Checkout, are_listed: bool) -> BTreeSet<String> {
    let mut names: BTreeSet<String> = crate::input::private_names_from_environment().collect();
    let mut addresses = String::new();
    if checkout.tree.exists(".git") {
        let ask = |arguments: &[&str]| {
            checkout
                .diagnostics
                .ok(git(checkout.tree.root(), arguments))
        };
        let Some(is_shallow) = ask(&["rev-parse", "--is-shallow-repository"]) else {
            return names;
        };
        if names.is_empty() && is_shallow.trim() == "true" {
            checkout.diagnostics.push(Place::file(".git").error(
                "this is a shallow clone, so the account names of earlier authors would be \
                 published",
                "run `git fetch --unshallow` (in a workflow: `fetch-depth: 0`), or list them \
                 in OFFLOAD_PRIVATE_NAMES",
            ));
        }
        addresses =
            ask(&["log", "--all", "--no-show-signature", "--format=%ae"]).unwrap_or_default();
    }
    if addresses.is_empty() && names.is_empty() && !are_listed {
        checkout.diagnostics.push(Place::file(".git").warning(
            "this checkout has no git history, so its authors' account names are unknown",
            "build a clone, or list the names in OFFLOAD_PRIVATE_NAMES, separated by commas",
        ));
    }
    names.extend(addresses.lines().filter_map(account).map(str::to_owned));
    names
}

/// The account in `1234+name@users.noreply.github.com` or `name+tag@host`, if it is a person's.
fn account(address: &str) -> Option<&str> {
    let (mailbox, domain) = address.split_once('@').unwrap_or((address, ""));
    let domain = format!(".{}", domain.to_ascii_lowercase());
    if SCRATCH_DOMAINS
        .iter()
        .any(|scratch| domain.ends_with(&format!(".{scratch}")))
    {
        return None;
    }
    let name = mailbox
        .split('+')
        .find(|part| part.contains(char::is_alphabetic))?;
    (is_distinctive(name) && !NOBODY.contains(&name)).then_some(name)
}

fn git(root: &Path, arguments: &[&str]) -> Result<String, Diagnostic> {
    let why = match Command::new("git")
        .arg("-C")
        .arg(root)
        .args(arguments)
        .output()
    {
        Ok(output) if output.status.success() => {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        Ok(output) => crate::prose::one_line(&String::from_utf8_lossy(&output.stderr)),
        Err(error) => error.to_string(),
    };
    let cause =
        format!("its authors' account names are private, and `git log` cannot list them: {why}");
    Err(Place::file(".git").error(cause, "install git and make `git log` work here"))
}

/// Drops the names that none of the files holds, so that a catalog does not reveal them by
/// listing them.
pub fn keep_those_in_use(
    names: &mut BTreeSet<String>,
    tree: &Tree,
    files: &BTreeMap<String, TreeFile>,
) {
    if names.is_empty() {
        return;
    }
    let lowercase: Vec<String> = names.iter().map(|name| name.to_ascii_lowercase()).collect();
    let Ok(search) = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .build(&lowercase)
    else {
        return;
    };
    let mut found = BTreeSet::new();
    for (path, file) in files {
        let mut text: Box<dyn Read> = match file {
            TreeFile::Made(document) => Box::new(document.text.as_bytes().chain(path.as_bytes())),
            TreeFile::Copy(real) => match tree.reader(real) {
                Ok(reader) => reader,
                // Reading the rows reports it.
                Err(_) => continue,
            },
        };
        if is_gzip(path) {
            text = Box::new(flate2::read::MultiGzDecoder::new(text));
        }
        for occurrence in search.stream_find_iter(text).map_while(Result::ok) {
            found.insert(lowercase[occurrence.pattern()].as_str());
        }
    }
    // Of two names that overlap, the search reports only the shorter.
    names.retain(|name| {
        found
            .iter()
            .any(|part| name.to_ascii_lowercase().contains(part))
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_persons_address_teaches_a_name() {
        for address in [
            "wkovacs@lab.test",
            "12+wkovacs@users.noreply.github.com",
            "wkovacs+ci@myexample.org",
        ] {
            assert_eq!(account(address), Some("wkovacs"), "{address}");
        }
        for address in [
            "copy@localhost",
            "copy@localhost.localdomain",
            "copy@ci.Example.com",
            "actions@github.com",
        ] {
            assert_eq!(account(address), None, "{address}");
        }
    }
}
