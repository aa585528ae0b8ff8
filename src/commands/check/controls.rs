//! Warnings about controls that prove nothing.

use crate::catalog::ToolchainId;
use crate::diagnostic::Diagnostic;
use crate::verdict::Cell;
use crate::view::{IssueView, SiteView};
use crate::wording::cells;

/// Controls that fail somewhere.
pub fn failing(site: &SiteView) -> Vec<Diagnostic> {
    let fails = |cell: &Cell| cell.passes() < cell.runs();
    let mut warnings = Vec::new();
    for view in site.listed_issues() {
        for (control, matrix) in view.issue.controls.iter().zip(&view.verdict.controls) {
            let failing = cells::describe(site.config, matrix.cells_where(fails));
            if !failing.is_empty() {
                warnings.push(control.keys.start.warning(
                    format!("the control `{}` fails with {failing}", control.name),
                    "a control shows the cause only where it passes: mend it, or say in `change` \
                     what its failure means",
                ));
            }
        }
    }
    warnings
}

/// Controls that never ran, or never with a family that has their issue.
pub fn unrun(site: &SiteView) -> Vec<Diagnostic> {
    let has_run = |cell: &Cell| cell.runs() > 0;
    let mut warnings = Vec::new();
    for view in site.listed_issues() {
        let toolchains = toolchains_of_failing_families(site, view);
        for (control, matrix) in view.issue.controls.iter().zip(&view.verdict.controls) {
            let ran_at_all = matrix.values().any(has_run);
            let ran_where_it_matters =
                toolchains.is_empty() || matrix.rows(&toolchains).any(has_run);
            let name = &control.name;
            let cause = if !ran_at_all {
                format!("the control `{name}` never ran")
            } else if !ran_where_it_matters {
                format!("the control `{name}` never ran with a compiler that has the issue")
            } else {
                continue;
            };
            let fix = format!("run it: run.sh takes `--control {name}`");
            warnings.push(control.keys.start.warning(cause, fix));
        }
    }
    warnings
}

/// Every toolchain of each family that has the issue.
fn toolchains_of_failing_families(site: &SiteView, view: IssueView) -> Vec<ToolchainId> {
    let mut toolchains = Vec::new();
    for family in &view.verdict.families {
        if family.has_issue() {
            toolchains.extend_from_slice(site.config.toolchains_of(family.family));
        }
    }
    toolchains
}
