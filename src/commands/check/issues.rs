//! Warnings about issues whose evidence or settings are weak.

use crate::diagnostic::Diagnostic;
use crate::prose;
use crate::verdict::{Cell, Shows};
use crate::view::{IssueView, SiteView};
use std::collections::{BTreeMap, BTreeSet};

/// Some cells rest on an earlier text of the program.
pub fn stale(IssueView { issue, verdict, .. }: IssueView) -> Option<Diagnostic> {
    let stale = verdict.all_cells().filter(|cell| cell.is_stale()).count();
    if stale == 0 {
        return None;
    }
    Some(issue.keys.start.warning(
        format!(
            "`{}` has {} with only stale rows: another text of the program ran",
            issue.id,
            prose::count(stale, "cell")
        ),
        "run them again, or list the rows' `sha` in `also_sha` if only comments changed",
    ))
}

/// No compiler that should show the issue does.
pub fn unshown(IssueView { issue, verdict, .. }: IssueView) -> Option<Diagnostic> {
    let mut shown = verdict.program.cells_where(Cell::has_issue);
    if shown.any(|cell| issue.affected.is_empty() || issue.is_affected(cell.toolchain)) {
        return None;
    }
    Some(issue.keys.of("affected").warning(
        format!("no affected compiler shows `{}`", issue.id),
        "run it on them, or mend `affected` and `symptom`; `explain` shows how each row was \
         classed",
    ))
}

/// A wrong answer would pass too.
pub fn unfailable(IssueView { issue, .. }: IssueView) -> Option<Diagnostic> {
    if !issue.program.rules.cannot_fail {
        return None;
    }
    Some(issue.keys.of("expect").warning(
        format!(
            "`{}` is a wrong answer that no run could fail, so a run that ends normally has no \
             result",
            issue.id
        ),
        "give the right output as `expect = \"text:...\"`, or make the program print check=pass \
         or check=fail",
    ))
}

/// The output that readers are shown as right would not pass.
pub fn unsatisfiable(IssueView { issue, .. }: IssueView) -> Option<Diagnostic> {
    let expect = &issue.program.rules.expect;
    let expected = issue.notes.expected.as_ref()?;
    if !expect.is_literal_missing_from(expected) {
        return None;
    }
    Some(issue.keys.of("expected").warning(
        format!(
            "`{}` shows readers `{expected}` as the right output, which `{}` would not pass",
            issue.id, expect.text
        ),
        "make `expected` and `expect` agree",
    ))
}

/// Issues of different groups that fail in one and the same rare way.
pub fn shared_signatures(site: &SiteView) -> Vec<Diagnostic> {
    let mut first_with = BTreeMap::<String, IssueView>::new();
    let mut warnings = Vec::new();
    for view in site.listed_issues() {
        let mut warning = None;
        for key in rare_causes(site, view) {
            let other = first_with.entry(key.clone()).or_insert(view).issue;
            if other.head != view.issue.head {
                let key = prose::clip(&key, 100);
                let id = &view.issue.id;
                warning = Some(view.issue.keys.start.warning(
                    format!("`{id}` and `{}` have one signature: {key}", other.id),
                    format!("if they are one defect, add `same_as = {:?}`", other.id),
                ));
            }
        }
        warnings.extend(warning);
    }
    warnings
}

/// The keys of an issue's causes that two unrelated defects are unlikely to share.
fn rare_causes(site: &SiteView, view: IssueView) -> BTreeSet<String> {
    let outputs = view.verdict.program.values().flat_map(Cell::outputs);
    let shown = outputs.filter(|output| output.shows == Shows::Issue);
    let causes = shown.filter_map(|output| output.log(&site.config.log_reader).cause());
    let rare = causes.filter(|cause| !cause.is_common() && cause.key.split(' ').count() >= 3);
    rare.map(|cause| cause.key).collect()
}
