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
    let reader = Reader {
        tree,
        paths: &files,
        config,
        diagnostics,
        patterns: Default::default(),
    };
    let read = |(id, names): &(&str, Vec<&str>)| {
        let path = format!("issues/{id}");
        issue::read(&reader, &Folder { id, path, names })
    };
    let loaded: Vec<Loaded> = folders.par_iter().map(read).collect();

    let mut issues = Issues::with_capacity(loaded.len());
    let mut pageless = Pageless::default();
    for ((id, _), loaded) in folders.iter().zip(loaded) {
        match loaded {
            Loaded::Page { issue, file } => {
                issues.push(*issue);
                private.issue_files.push(file);
            }
            Loaded::Unpublished { cases } => {
                pageless.unpublished.insert(*id);
                private.silent_cases.extend(cases);
            }
            Loaded::Broken { cases } => {
                pageless.broken.insert(*id);
                private.silent_cases.extend(cases);
            }
        }
    }
    check_page_names(&issues, diagnostics);
    check_cases(&issues, diagnostics);
    groups::set_heads(&mut issues, &pageless, diagnostics);
    issues
}

/// One issue alone, with its `issue.md`. `None` if it gets no page. Its `head` is not set.
pub fn read_issue(
    tree: &Tree,
    config: &Config,
    id: &str,
    diagnostics: &Diagnostics,
) -> Option<(Issue, Document)> {
    let path = format!("issues/{id}");
    let files = tree.list(&path, Links::Inside, diagnostics);
    let folders = issue_folders(&files, diagnostics);
    let (_, names) = folders.iter().find(|(found, _)| *found == id)?;
    let reader = Reader {
        tree,
        paths: &files,
        config: Some(config),
        diagnostics,
        patterns: Default::default(),
    };
    match issue::read(&reader, &Folder { id, path, names }) {
        Loaded::Page { issue, file } => Some((*issue, file)),
        Loaded::Unpublished { .. } | Loaded::Broken { .. } => None,
    }
}

/// Each id, with the names of the files in its folder. A program or a misnamed `issue.md` that is
/// in no issue's folder gets a warning.
fn issue_folders<'a>(
    paths: &'a [String],
    diagnostics: &Diagnostics,
) -> Vec<(&'a str, Vec<&'a str>)> {
    let mut folders = BTreeMap::<&str, Vec<&str>>::new();
    for path in paths.iter().filter_map(|path| path.strip_prefix("issues/")) {
        let (id, name) = path.rsplit_once('/').unwrap_or(("", path));
        folders.entry(id).or_default().push(name);
    }
    let is_issue = |id: &str| {
        let has_issue_file = |names: &Vec<&str>| names.contains(&"issue.md");
        !id.is_empty() && folders.get(id).is_some_and(has_issue_file)
    };
    let mut issues = Vec::new();
    for (&id, names) in &folders {
        let mut parents = id.match_indices('/').map(|(end, _)| &id[..end]);
        if is_issue(id) {
            issues.push((id, names.clone()));
        } else if !parents.any(is_issue)
            && let Some(name) = names.iter().find(|name| belongs_in_an_issue(name))
        {
            let place = Place::file(&format!("issues/{id}/{name}").replace("//", "/"));
            let fix = "give its folder a file named issue.md";
            diagnostics.push(place.warning("this file is in no issue", fix));
        }
    }
    issues
}

fn belongs_in_an_issue(name: &str) -> bool {
    Dialect::of_file(name).is_some() || name.to_lowercase().starts_with("issue.")
}

/// Each id and each former id needs a page of its own.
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

/// A row must belong to one issue.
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
