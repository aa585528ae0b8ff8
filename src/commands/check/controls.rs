//! Warnings about controls that prove nothing.

use crate::diagnostic::Diagnostic;
use crate::verdict::Cell;
use crate::view::SiteView;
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
        let mut toolchains = Vec::new();
        for family in &view.verdict.families {
            if family.has_issue() {
                toolchains.extend_from_slice(site.config.toolchains_of(family.family));
            }
        }
        for (control, matrix) in view.issue.controls.iter().zip(&view.verdict.controls) {
            let whereabouts = if !matrix.values().any(has_run) {
                ""
            } else if !toolchains.is_empty() && !matrix.rows(&toolchains).any(has_run) {
                " with a compiler that has the issue"
            } else {
                continue;
            };
            let name = &control.name;
            warnings.push(control.keys.start.warning(
                format!("the control `{name}` never ran{whereabouts}"),
                format!("run it: run.sh takes `--control {name}`"),
            ));
        }
    }
    warnings
}
