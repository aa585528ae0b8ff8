//! Warnings about issues whose evidence or settings are weak.

use crate::catalog::Issue;
use crate::diagnostic::Diagnostic;
use crate::prose;
use crate::verdict::{Cell, Shows};
use crate::view::{IssueView, SiteView};
use std::collections::{BTreeMap, BTreeSet};

/// A cause of fewer words than this says too little to link two issues.
const FEWEST_WORDS_OF_RARE_CAUSE: usize = 3;

/// Warns if some cells have only runs of an earlier text of the program.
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

/// Warns if no toolchain in `affected` shows the issue. Where that list is empty, any one will do.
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

/// Warns if the issue is a wrong answer, but nothing says what the right answer is.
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

/// Warns if `expected`, the output that readers are shown as right, would not pass `expect`.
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

/// Warns of each issue that fails in the same rare way as an earlier one outside its group.
pub fn shared_signatures(site: &SiteView) -> Vec<Diagnostic> {
    let mut first_issue_with_key = BTreeMap::<String, &Issue>::new();
    let mut warnings = Vec::new();
    for view in site.listed_issues() {
        let issue = view.issue;
        // One warning for an issue is enough, however many causes it shares.
        let mut warning = None;
        for key in rare_causes(site, view) {
            let first = *first_issue_with_key.entry(key.clone()).or_insert(issue);
            let is_same_group = first.head == issue.head;
            if !is_same_group {
                warning = Some(shared_signature(issue, first, &key));
            }
        }
        warnings.extend(warning);
    }
    warnings
}

fn shared_signature(issue: &Issue, other: &Issue, key: &str) -> Diagnostic {
    let key = prose::clip(key, 100);
    issue.keys.start.warning(
        format!(
            "`{}` and `{}` have one signature: {key}",
            issue.id, other.id
        ),
        format!("if they are one defect, add `same_as = {:?}`", other.id),
    )
}

/// The keys of an issue's causes that two unrelated defects are unlikely to share.
fn rare_causes(site: &SiteView, view: IssueView) -> BTreeSet<String> {
    let mut keys = BTreeSet::new();
    for output in view.verdict.program.values().flat_map(Cell::outputs) {
        if output.shows == Shows::Issue
            && let Some(cause) = output.log(&site.config.log_reader).cause()
            && !cause.is_common()
            && cause.key.split(' ').count() >= FEWEST_WORDS_OF_RARE_CAUSE
        {
            keys.insert(cause.key);
        }
    }
    keys
}
