//! What `check` warns of: things that would undermine a report to a vendor.

use crate::catalog::{CellId, Control, Matrix, Obs};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::prose;
use crate::verdict::{Cell, Shows, Signature};
use crate::view::{IssueView, SiteView};
use crate::wording::cells;
use std::collections::{BTreeMap, BTreeSet};

/// More warnings of one kind than this become one, with a count.
const MOST_LISTED: usize = 8;

pub fn lint(site: &SiteView, diagnostics: &Diagnostics) {
    let each = |check: fn(&SiteView, IssueView) -> Vec<Diagnostic>| {
        site.listed_issues()
            .flat_map(|view| check(site, view))
            .collect()
    };
    let kinds: [(&str, Vec<Diagnostic>); 7] = [
        ("controls fail", each(failing_controls)),
        (
            "controls never ran where their issue shows",
            each(unrun_controls),
        ),
        ("issues have cells with only stale rows", each(stale_cells)),
        ("issues are shown by no affected compiler", each(unshown)),
        ("wrong answers could never fail", each(unfailable)),
        (
            "issues have an `expected` that their `expect` refuses",
            each(unsatisfiable),
        ),
        (
            "issues share a signature with another, without `same_as`",
            twins(site),
        ),
    ];
    for (what, mut warnings) in kinds {
        if warnings.len() > MOST_LISTED {
            warnings[0].cause = format!(
                "{} {what}; the first: {}",
                warnings.len(),
                warnings[0].cause
            );
            warnings.truncate(1);
        }
        warnings
            .into_iter()
            .for_each(|warning| diagnostics.push(warning));
    }
}

/// Each control with its cells.
fn controls(view: IssueView<'_>) -> impl Iterator<Item = (&Control, &Matrix<Cell>)> {
    view.issue.controls.iter().zip(&view.verdict.controls)
}

fn failing_controls(site: &SiteView, view: IssueView) -> Vec<Diagnostic> {
    let fails = |cell: &Cell| {
        cell.evidence
            .as_ref()
            .is_some_and(|evidence| evidence.pass.count < evidence.runs.count)
    };
    let warn = |(control, cells): (&Control, &Matrix<Cell>)| {
        let (id, place) = (&control.name, &control.keys.start);
        let failing = cells::describe(site.config, cells.cells_where(fails));
        let fix = "a control shows the cause only where it passes: mend it, or say in `change` what its failure means";
        (!failing.is_empty())
            .then(|| place.warning(format!("the control `{id}` fails with {failing}"), fix))
    };
    controls(view).filter_map(warn).collect()
}

fn unrun_controls(site: &SiteView, view: IssueView) -> Vec<Diagnostic> {
    let families = || {
        view.verdict
            .families
            .iter()
            .filter(|family| family.has_issue())
    };
    let warn = |(control, cells): (&Control, &Matrix<Cell>)| {
        let (id, place) = (&control.name, &control.keys.start);
        let ran = cells.values().any(|cell| cell.runs() > 0);
        let anywhere_it_shows = families().any(|family| {
            cells
                .rows(site.config.toolchains_of(family.family))
                .any(|cell| cell.runs() > 0)
        });
        let whereabouts = if ran {
            " with a compiler that has the issue"
        } else {
            ""
        };
        let is_idle = !ran || families().count() > 0 && !anywhere_it_shows;
        is_idle.then(|| {
            place.warning(
                format!("the control `{id}` never ran{whereabouts}"),
                format!("run it: run.sh takes `--control {id}`"),
            )
        })
    };
    controls(view).filter_map(warn).collect()
}

fn stale_cells(_site: &SiteView, IssueView { issue, verdict, .. }: IssueView) -> Vec<Diagnostic> {
    let stale = verdict.all_cells().filter(|cell| cell.is_stale()).count();
    let cause = format!(
        "`{}` has {} with only stale rows: another text of the program ran",
        issue.id,
        prose::count(stale, "cell")
    );
    let fix = "run them again, or list the rows' `sha` in `also_sha` if only comments changed";
    (stale > 0)
        .then(|| issue.keys.start.warning(cause, fix))
        .into_iter()
        .collect()
}

fn unshown(_site: &SiteView, IssueView { issue, verdict, .. }: IssueView) -> Vec<Diagnostic> {
    let counts = |cell: CellId| issue.affected.is_empty() || issue.is_affected(cell.toolchain);
    let is_shown = verdict.program.cells_where(Cell::has_issue).any(counts);
    let fix = "run it on them, or mend `affected` and `symptom`; `explain` shows how each row was classed";
    let warning = || {
        issue
            .keys
            .of("affected")
            .warning(format!("no affected compiler shows `{}`", issue.id), fix)
    };
    (!is_shown).then(warning).into_iter().collect()
}

fn unfailable(_site: &SiteView, IssueView { issue, .. }: IssueView) -> Vec<Diagnostic> {
    if !issue.program.rules.cannot_fail {
        return Vec::new();
    }
    let cause = format!(
        "`{}` is a wrong answer that no run could fail, so a run that ends normally has no result",
        issue.id
    );
    let fix = "give the right output as `expect = \"text:...\"`, or make the program print check=pass or check=fail";
    vec![issue.keys.of("expect").warning(cause, fix)]
}

fn unsatisfiable(_site: &SiteView, IssueView { issue, .. }: IssueView) -> Vec<Diagnostic> {
    let expect = &issue.program.rules.expect;
    let Some(expected) = issue
        .notes
        .expected
        .as_ref()
        .filter(|expected| expect.is_literal_missing_from(expected))
    else {
        return Vec::new();
    };
    let cause = format!(
        "`{}` shows readers `{expected}` as the right output, which `{}` would not pass",
        issue.id, expect.text
    );
    vec![
        issue
            .keys
            .of("expected")
            .warning(cause, "make `expected` and `expect` agree"),
    ]
}

fn twins(site: &SiteView) -> Vec<Diagnostic> {
    let mut first_with = BTreeMap::<Signature, IssueView>::new();
    let mut warnings = Vec::new();
    for view in site.listed_issues() {
        let shown = view
            .verdict
            .program
            .values()
            .flat_map(Cell::outputs)
            .filter(|output| output.shows == Shows::Issue);
        let signatures: BTreeSet<Signature> = shown
            .filter_map(|output| Some(Signature::of(&Obs::parse(&output.obs).ok()?)))
            .collect();
        let twins = signatures
            .into_iter()
            .filter(Signature::is_specific)
            .filter_map(|signature| {
                let other = *first_with.entry(signature.clone()).or_insert(view);
                (other.issue.head != view.issue.head).then_some((signature, other))
            });
        if let Some((signature, other)) = twins.last() {
            let cause = format!(
                "`{}` and `{}` have one signature: {}",
                view.issue.id,
                other.issue.id,
                prose::clip(&signature.text(), 100)
            );
            warnings.push(view.issue.keys.start.warning(
                cause,
                format!(
                    "if they are one defect, add `same_as = {:?}`",
                    other.issue.id
                ),
            ));
        }
    }
    warnings
}
