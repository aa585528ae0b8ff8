//! Finds the account names that must be redacted from a checkout's site.
//!
//! A catalog's rows tell which accounts ran them, but a checkout's rows have that removed. So the
//! names are taken from the e-mail addresses of its git authors.

use super::files::Checkout;
use crate::diagnostic::Place;
use crate::input::generic_names::is_distinctive;
use crate::input::lines::is_gzip;
use crate::input::{Tree, TreeFile};
use aho_corasick::AhoCorasick;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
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
const SERVICE_ACCOUNTS: [&str; 3] = ["noreply", "trial", "actions"];

/// The names in `OFFLOAD_PRIVATE_NAMES`, and those of the git authors. `settings_list_names` says
/// that the checkout's settings have private names, so that a lack of history needs no warning.
pub fn private_names(checkout: Checkout, settings_list_names: bool) -> BTreeSet<String> {
    let mut names: BTreeSet<String> = crate::input::private_names_from_environment().collect();
    let mut addresses = String::new();
    if checkout.tree.exists(".git") {
        let Some(is_shallow) = is_shallow_clone(checkout) else {
            return names;
        };
        if is_shallow && names.is_empty() {
            checkout.diagnostics.push(Place::file(".git").error(
                "this is a shallow clone, so the account names of earlier authors would be \
                 published",
                "run `git fetch --unshallow` (in a workflow: `fetch-depth: 0`), or list them \
                 in OFFLOAD_PRIVATE_NAMES",
            ));
        }
        addresses = author_addresses(checkout).unwrap_or_default();
    }
    if addresses.is_empty() && names.is_empty() && !settings_list_names {
        checkout.diagnostics.push(Place::file(".git").warning(
            "this checkout has no git history, so its authors' account names are unknown",
            "build a clone, or list the names in OFFLOAD_PRIVATE_NAMES, separated by commas",
        ));
    }
    names.extend(addresses.lines().filter_map(account).map(str::to_owned));
    names
}

/// Whether the clone lacks its earlier commits. `None` if git fails.
fn is_shallow_clone(checkout: Checkout) -> Option<bool> {
    let answer = git(checkout, &["rev-parse", "--is-shallow-repository"])?;
    Some(answer.trim() == "true")
}

/// The address of each commit's author, one a line. `None` if git fails.
fn author_addresses(checkout: Checkout) -> Option<String> {
    let arguments = ["log", "--all", "--no-show-signature", "--format=%ae"];
    git(checkout, &arguments)
}

/// The account in `1234+name@users.noreply.github.com` or `name+tag@host`, if it is a person's.
fn account(address: &str) -> Option<&str> {
    let (mailbox, domain) = address.split_once('@').unwrap_or((address, ""));
    if is_scratch_domain(domain) {
        return None;
    }
    let name = mailbox
        .split('+')
        .find(|part| part.contains(char::is_alphabetic))?;
    (is_distinctive(name) && !SERVICE_ACCOUNTS.contains(&name)).then_some(name)
}

fn is_scratch_domain(domain: &str) -> bool {
    let domain = domain.to_ascii_lowercase();
    SCRATCH_DOMAINS
        .iter()
        .any(|scratch| domain == *scratch || domain.ends_with(&format!(".{scratch}")))
}

/// What git prints when it is run in the checkout, or `None` once its failure is on record.
fn git(checkout: Checkout, arguments: &[&str]) -> Option<String> {
    let mut command = Command::new("git");
    command.arg("-C").arg(checkout.tree.root()).args(arguments);
    let why = match command.output() {
        Ok(output) if output.status.success() => {
            return Some(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        Ok(output) => crate::prose::one_line(&String::from_utf8_lossy(&output.stderr)),
        Err(error) => error.to_string(),
    };
    let cause =
        format!("its authors' account names are private, and `git log` cannot list them: {why}");
    let error = Place::file(".git").error(cause, "install git and make `git log` work here");
    checkout.diagnostics.push(error);
    None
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
        // A file that cannot be opened is reported later, when the catalog is read.
        let Some(text) = text_to_search(tree, path, file) else {
            continue;
        };
        for occurrence in search.stream_find_iter(text).map_while(Result::ok) {
            found.insert(lowercase[occurrence.pattern()].as_str());
        }
    }
    // Where one name is part of another, the search may report only the shorter. So a name also
    // stays if it contains one that was found.
    names.retain(|name| {
        let name = name.to_ascii_lowercase();
        found.iter().any(|found_name| name.contains(found_name))
    });
}

/// The unpacked text of a file. That of a converted file is followed by its path, which is made
/// from an issue's id and may hold a name too.
fn text_to_search<'a>(
    tree: &'a Tree,
    path: &'a str,
    file: &'a TreeFile,
) -> Option<Box<dyn Read + 'a>> {
    let stored: Box<dyn Read> = match file {
        TreeFile::Made(document) => Box::new(document.text.as_bytes().chain(path.as_bytes())),
        TreeFile::Copy(real_path) => tree.reader(real_path).ok()?,
    };
    if is_gzip(path) {
        return Some(Box::new(flate2::read::MultiGzDecoder::new(stored)));
    }
    Some(stored)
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
