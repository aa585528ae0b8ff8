//! Finds the issues' folders, reads them all, and checks that their names do not collide.

use super::groups::{self, Pageless};
use super::issue::{self, Loaded};
use super::reader::{Folder, Reader};
use crate::catalog::{Config, Issue, IssueId, PrivateParts, folded_page_name};
use crate::diagnostic::{Diagnostics, Document, Place};
use crate::input::{Links, Tree};
use crate::syntax::Dialect;
use index_vec::IndexVec;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The issues of a catalog, by their typed ids.
type Issues = IndexVec<IssueId, Issue>;

/// The published issues. Their files, and the cases of the others, are added to `private`.
pub fn read(
    tree: &Tree,
    config: Option<&Config>,
    private: &mut PrivateParts,
    diagnostics: &Diagnostics,
) -> Issues {
    let files = tree.list("issues", Links::Inside, diagnostics);
    let folders = issue_folders(&files, diagnostics);
    let reader = Reader::new(tree, &files, config, diagnostics);
    let loaded: Vec<Loaded> = folders
        .par_iter()
        .map(|folder| issue::read(&reader, folder))
        .collect();

    let mut issues = Issues::with_capacity(loaded.len());
    let mut pageless = Pageless::default();
    for (folder, loaded) in folders.iter().zip(loaded) {
        match loaded {
            Loaded::Page { issue, file } => {
                issues.push(*issue);
                private.issue_files.push(file);
            }
            Loaded::Unpublished { cases } => {
                pageless.unpublished.insert(folder.id);
                private.silent_cases.extend(cases);
            }
            Loaded::Broken { cases } => {
                pageless.broken.insert(folder.id);
                private.silent_cases.extend(cases);
            }
        }
    }
    check_page_names(&issues, diagnostics);
    check_cases(&issues, diagnostics);
    groups::set_heads(&mut issues, &pageless, diagnostics);
    issues
}

/// Reads one issue alone, and gives it with its `issue.md`. The result is `None` if it gets no
/// page. Its `head` is not set, since that depends on the other issues.
pub fn read_issue(
    tree: &Tree,
    config: &Config,
    id: &str,
    diagnostics: &Diagnostics,
) -> Option<(Issue, Document)> {
    let files = tree.list(&format!("issues/{id}"), Links::Inside, diagnostics);
    let folders = issue_folders(&files, diagnostics);
    let folder = folders.iter().find(|folder| folder.id == id)?;
    let reader = Reader::new(tree, &files, Some(config), diagnostics);
    match issue::read(&reader, folder) {
        Loaded::Page { issue, file } => Some((*issue, file)),
        Loaded::Unpublished { .. } | Loaded::Broken { .. } => None,
    }
}

/// The folders that have an `issue.md`, in the order of their ids. `paths` are those of the files
/// under `issues/`. A program or a misnamed `issue.md` that is in no issue gets a warning.
fn issue_folders<'a>(paths: &'a [String], diagnostics: &Diagnostics) -> Vec<Folder<'a>> {
    // Each folder is named by its path below `issues/`, which for an issue is its id.
    let mut names_by_folder = BTreeMap::<&str, Vec<&str>>::new();
    for path in paths.iter().filter_map(|path| path.strip_prefix("issues/")) {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        names_by_folder.entry(folder).or_default().push(name);
    }
    let is_issue = |folder: &str| {
        let names = names_by_folder.get(folder);
        !folder.is_empty() && names.is_some_and(|names| names.contains(&"issue.md"))
    };
    let mut issues = Vec::new();
    for (&folder, names) in &names_by_folder {
        if is_issue(folder) {
            issues.push(Folder {
                id: folder,
                path: format!("issues/{folder}"),
                names: names.clone(),
            });
        } else if !parents(folder).any(is_issue) {
            warn_of_stray_file(folder, names, diagnostics);
        }
    }
    issues
}

/// The folders that hold a folder: `a` and `a/b` for `a/b/c`.
fn parents(folder: &str) -> impl Iterator<Item = &str> {
    folder.match_indices('/').map(|(slash, _)| &folder[..slash])
}

/// For a folder that is part of no issue, warns of the first file that seems to belong in one.
fn warn_of_stray_file(folder: &str, names: &[&str], diagnostics: &Diagnostics) {
    let Some(name) = names.iter().find(|name| belongs_in_an_issue(name)) else {
        return;
    };
    let path = match folder {
        "" => format!("issues/{name}"),
        _ => format!("issues/{folder}/{name}"),
    };
    let fix = "give its folder a file named issue.md";
    diagnostics.push(Place::file(&path).warning("this file is in no issue", fix));
}

/// Whether a file is a source, or a misnamed `issue.md` such as `Issue.txt`.
fn belongs_in_an_issue(name: &str) -> bool {
    Dialect::of_file(name).is_some() || name.to_lowercase().starts_with("issue.")
}

/// Reports ids and former ids that would share a page, since each needs one of its own.
fn check_page_names(issues: &Issues, diagnostics: &Diagnostics) {
    let mut owners = FxHashMap::<String, String>::default();
    let mut claim = |id: &String, place: &Place| {
        if let Some(other) = owners.insert(folded_page_name(id), id.clone()) {
            let cause = format!("`{id}` and `{other}` would share one page, letter case aside");
            diagnostics.push(place.error(cause, "rename one of them"));
        }
    };
    for issue in issues {
        claim(&issue.id, &issue.keys.start);
    }
    for issue in issues {
        for alias in &issue.aliases {
            claim(alias, issue.keys.of("aliases"));
        }
    }
}

/// Reports a `case` that two issues have, since its rows could not tell which they belong to.
fn check_cases(issues: &Issues, diagnostics: &Diagnostics) {
    let mut owners = FxHashMap::<&str, &Issue>::default();
    for issue in issues {
        for case in &issue.cases {
            if let Some(other) = owners.insert(case, issue)
                && other.page != issue.page
            {
                let cause = format!("the case `{case}` belongs to `{}` too", other.id);
                let fix = "give each issue its own `case`";
                diagnostics.push(issue.keys.of("case").error(cause, fix));
            }
        }
    }
}
