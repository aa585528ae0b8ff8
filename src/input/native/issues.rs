//! Finds the issues, and checks what ties them together: names, cases and groups.

use super::issue::{Loaded, Reader};
use crate::catalog::{Config, Issue, IssueId, PrivateParts, folded_page_name};
use crate::diagnostic::{Diagnostics, Place, Problem};
use crate::input::{Links, Tree, names};
use crate::syntax::Dialect;
use index_vec::IndexVec;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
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
        config,
        diagnostics,
        patterns: Default::default(),
    };
    let loaded: Vec<Loaded> = folders
        .par_iter()
        .map(|(id, files)| reader.read(id, files))
        .collect();

    let mut issues = Issues::with_capacity(loaded.len());
    let (mut unpublished, mut broken) = (FxHashSet::default(), FxHashSet::default());
    for ((id, _), loaded) in folders.iter().zip(loaded) {
        match loaded {
            Loaded::Page(issue, file) => {
                issues.push(*issue);
                private.issue_files.push(file);
            }
            Loaded::Unpublished(cases) => {
                unpublished.insert(*id);
                private.silent_cases.extend(cases);
            }
            Loaded::Broken(cases) => {
                broken.insert(*id);
                private.silent_cases.extend(cases);
            }
        }
    }
    check_names(&issues, diagnostics);
    let parents = parents(&issues, &unpublished, &broken, diagnostics);
    find_heads(&mut issues, &parents, diagnostics);
    issues
}

/// Each id, with the names of the files in its folder.
fn issue_folders<'a>(
    files: &'a [String],
    diagnostics: &Diagnostics,
) -> Vec<(&'a str, Vec<&'a str>)> {
    let mut folders = BTreeMap::<&str, Vec<&str>>::new();
    for path in files.iter().filter_map(|path| path.strip_prefix("issues/")) {
        let (id, name) = path.rsplit_once('/').unwrap_or(("", path));
        folders.entry(id).or_default().push(name);
    }
    let is_issue = |id: &str| {
        !id.is_empty()
            && folders
                .get(id)
                .is_some_and(|names| names.contains(&"issue.md"))
    };
    for (id, names) in &folders {
        let inside_issue =
            is_issue(id) || id.match_indices('/').any(|(end, _)| is_issue(&id[..end]));
        let looks_like_one = |name: &&&str| {
            Dialect::of_file(name).is_some() || name.to_lowercase().starts_with("issue.")
        };
        if let Some(name) = names.iter().find(looks_like_one).filter(|_| !inside_issue) {
            let place = Place::file(&format!("issues/{id}/{name}").replace("//", "/"));
            diagnostics.push(place.warning(
                "this file is in no issue",
                "give its folder a file named issue.md",
            ));
        }
    }
    folders
        .iter()
        .filter(|(id, _)| is_issue(id))
        .map(|(id, names)| (*id, names.clone()))
        .collect()
}

fn check_names(issues: &Issues, diagnostics: &Diagnostics) {
    let mut pages = FxHashMap::<String, &str>::default();
    let ids = issues.iter().map(|issue| (issue, &issue.id));
    for (issue, id) in ids.chain(
        issues
            .iter()
            .flat_map(|issue| issue.aliases.iter().map(move |id| (issue, id))),
    ) {
        if let Some(other) = pages.insert(folded_page_name(id), id) {
            let cause = format!("`{id}` and `{other}` would share one page, letter case aside");
            let place = if *id == issue.id {
                &issue.keys.start
            } else {
                issue.keys.of("aliases")
            };
            diagnostics.push(place.error(cause, "rename one of them"));
        }
    }
    let mut cases = FxHashMap::<&str, &Issue>::default();
    for (issue, case) in issues
        .iter()
        .flat_map(|issue| issue.cases.iter().map(move |case| (issue, case)))
    {
        if let Some(other) = cases
            .insert(case, issue)
            .filter(|other| other.page != issue.page)
        {
            let cause = format!("the case `{case}` belongs to `{}` too", other.id);
            diagnostics.push(
                issue
                    .keys
                    .of("case")
                    .error(cause, "give each issue its own `case`"),
            );
        }
    }
}

/// For each issue, the index of its `same_as`.
fn parents(
    issues: &Issues,
    unpublished: &FxHashSet<&str>,
    broken: &FxHashSet<&str>,
    diagnostics: &Diagnostics,
) -> IndexVec<IssueId, Option<IssueId>> {
    let parent = |issue: &Issue| {
        let id = issue.same_as.as_deref().filter(|id| !broken.contains(id))?;
        let found = issues
            .binary_search_by(|other| other.id.as_str().cmp(id))
            .ok();
        let found = found
            .or_else(|| issues.position(|other| other.aliases.iter().any(|alias| alias == id)));
        if found.is_none() {
            let problem = match unpublished.contains(id) {
                true => Problem::new(
                    format!("`{id}` is not published"),
                    "drop `same_as`, or publish that issue".to_owned(),
                ),
                false => names::unknown("issue", id, issues.iter().map(|issue| issue.id.as_str())),
            };
            diagnostics.push(issue.keys.of("same_as").report(problem));
        }
        found
    };
    issues.iter().map(parent).collect()
}

/// Follows each chain to its last issue that is not withdrawn: a withdrawn one is in no list,
/// so it cannot stand for others.
fn find_heads(
    issues: &mut Issues,
    parents: &IndexVec<IssueId, Option<IssueId>>,
    diagnostics: &Diagnostics,
) {
    let mut heads: IndexVec<IssueId, Option<IssueId>> = index_vec::index_vec![None; issues.len()];
    for start in issues.indices() {
        let mut chain = indexmap::IndexSet::<IssueId>::new();
        let mut next = Some(start);
        while let Some(index) = next.filter(|&index| heads[index].is_none()) {
            if !chain.insert(index) {
                let cycle = chain
                    .iter()
                    .skip_while(|&&member| member != index)
                    .chain([&index]);
                let cycle: Vec<&str> = cycle.map(|&member| issues[member].id.as_str()).collect();
                let cause = format!("`same_as` goes in a cycle: {}", cycle.join(" -> "));
                let place = issues[index].keys.of("same_as");
                diagnostics
                    .push(place.error(cause, "drop `same_as` from the issue that heads the group"));
                break;
            }
            next = parents[index];
        }
        let mut head = next.and_then(|index| heads[index]);
        for &index in chain.iter().rev() {
            head = head
                .filter(|&head| !issues[head].is_withdrawn())
                .or(Some(index));
            heads[index] = head;
        }
    }
    for (index, issue) in issues.iter_mut_enumerated() {
        issue.head = heads[index]
            .filter(|_| !issue.is_withdrawn())
            .unwrap_or(index);
    }
}
