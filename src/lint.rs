//! What `check` warns of: things that would undermine a report to a vendor.

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::judge::{Cell, Shows, Signature};
use crate::model::Obs;
use crate::prose;
use crate::view::{Site, Subject, places, story};
use std::collections::{BTreeMap, BTreeSet};

/// More warnings of one kind than this become one, with a count.
const MOST_LISTED: usize = 8;

pub fn lint(site: &Site, diagnostics: &Diagnostics) {
    let each = |check: fn(&Site, Subject) -> Vec<Diagnostic>| {
        site.findings().flat_map(|subject| check(site, subject)).collect()
    };
    let kinds: [(&str, Vec<Diagnostic>); 7] = [
        ("controls fail", each(failing_controls)),
        ("controls never ran where their issue shows", each(unrun_controls)),
        ("issues have cells with only stale rows", each(stale_cells)),
        ("issues are shown by no affected compiler", each(unshown)),
        ("wrong answers could never fail", each(unfailable)),
        ("issues have an `expected` that their `expect` refuses", each(unsatisfiable)),
        ("issues share a signature with another, without `same_as`", twins(site)),
    ];
    for (what, mut warnings) in kinds {
        if warnings.len() > MOST_LISTED {
            warnings[0].cause = format!("{} {what}; the first: {}", warnings.len(), warnings[0].cause);
            warnings.truncate(1);
        }
        warnings.into_iter().for_each(|warning| diagnostics.push(warning));
    }
}

/// Each control's id, cells and place in `issue.md`.
fn controls<'a>(
    Subject { issue, verdict, .. }: Subject<'a>,
) -> impl Iterator<Item = (&'a str, &'a [Cell], crate::diagnostic::Place)> {
    let headers = issue.document.text.match_indices("[[controls]]").map(|(at, _)| at).chain(std::iter::repeat(0));
    let controls = issue.variants.iter().zip(&verdict.matrices).skip(1).zip(headers);
    controls.map(|((control, cells), at)| (control.id.as_str(), cells.as_slice(), issue.document.place(at)))
}

fn failing_controls(site: &Site, subject: Subject) -> Vec<Diagnostic> {
    let fails = |cell: &Cell| cell.evidence.as_ref().is_some_and(|evidence| evidence.pass.count < evidence.runs.count);
    let warn = |(id, cells, place): (&str, &[Cell], crate::diagnostic::Place)| {
        let failing = places::cells(site.config, story::cells_where(cells, fails));
        let fix = "a control shows the cause only where it passes: mend it, or say in `change` what its failure means";
        (!failing.is_empty()).then(|| place.warning(format!("the control `{id}` fails with {failing}"), fix))
    };
    controls(subject).filter_map(warn).collect()
}

fn unrun_controls(site: &Site, subject: Subject) -> Vec<Diagnostic> {
    let families = || subject.verdict.families.iter().filter(|family| family.has_issue());
    let warn = |(id, cells, place): (&str, &[Cell], crate::diagnostic::Place)| {
        let ran = |range: std::ops::Range<usize>| cells[range].iter().any(|cell| cell.runs() > 0);
        let anywhere_it_shows =
            families().any(|family| ran(site.config.cells_of(site.config.toolchains_of(family.family))));
        let whereabouts = if ran(0..cells.len()) { " with a compiler that has the issue" } else { "" };
        let is_idle = !ran(0..cells.len()) || families().count() > 0 && !anywhere_it_shows;
        is_idle.then(|| {
            place.warning(
                format!("the control `{id}` never ran{whereabouts}"),
                format!("run it: run.sh takes `--control {id}`"),
            )
        })
    };
    controls(subject).filter_map(warn).collect()
}

fn stale_cells(_site: &Site, Subject { issue, verdict, .. }: Subject) -> Vec<Diagnostic> {
    let stale = verdict.matrices.iter().flatten().filter(|cell| cell.is_stale()).count();
    let cause = format!(
        "`{}` has {} with only stale rows: another text of the program ran",
        issue.id,
        prose::count(stale, "cell")
    );
    let fix = "run them again, or list the rows' `sha` in `also_sha` if only comments changed";
    (stale > 0).then(|| issue.document.line(1).warning(cause, fix)).into_iter().collect()
}

fn unshown(site: &Site, Subject { issue, verdict, .. }: Subject) -> Vec<Diagnostic> {
    let counts = |cell| issue.affected.is_empty() || issue.is_affected(site.config.split(cell).0);
    let is_shown = story::cells_where(verdict.cells(), Cell::has_issue).any(counts);
    let fix = "run it on them, or mend `affected` and `symptom`; `explain` shows how each row was classed";
    let warning =
        || issue.document.locate("affected").warning(format!("no affected compiler shows `{}`", issue.id), fix);
    (!is_shown).then(warning).into_iter().collect()
}

fn unfailable(_site: &Site, Subject { issue, .. }: Subject) -> Vec<Diagnostic> {
    if !issue.variants[0].cannot_fail {
        return Vec::new();
    }
    let cause =
        format!("`{}` is a wrong answer that no run could fail, so a run that ends normally has no result", issue.id);
    let fix = "give the right output as `expect = \"text:...\"`, or make the program print check=pass or check=fail";
    vec![issue.document.locate("expect =").warning(cause, fix)]
}

fn unsatisfiable(_site: &Site, Subject { issue, .. }: Subject) -> Vec<Diagnostic> {
    let expect = &issue.variants[0].rules.expect;
    let Some(expected) = issue.notes.expected.as_ref().filter(|expected| expect.is_literal_missing_from(expected))
    else {
        return Vec::new();
    };
    let cause = format!(
        "`{}` shows readers `{expected}` as the right output, which `{}` would not pass",
        issue.id, expect.text
    );
    vec![issue.document.locate("expected =").warning(cause, "make `expected` and `expect` agree")]
}

fn twins(site: &Site) -> Vec<Diagnostic> {
    let mut first_with = BTreeMap::<Signature, Subject>::new();
    let mut warnings = Vec::new();
    for subject in site.findings() {
        let shown =
            subject.verdict.cells().iter().flat_map(Cell::outputs).filter(|output| output.shows == Shows::Issue);
        let signatures: BTreeSet<Signature> =
            shown.filter_map(|output| Some(Signature::of(&Obs::parse(&output.obs).ok()?))).collect();
        let twins = signatures.into_iter().filter(Signature::is_specific).filter_map(|signature| {
            let other = *first_with.entry(signature.clone()).or_insert(subject);
            (other.issue.head != subject.issue.head).then_some((signature, other))
        });
        if let Some((signature, other)) = twins.last() {
            let cause = format!(
                "`{}` and `{}` have one signature: {}",
                subject.issue.id,
                other.issue.id,
                prose::clip(&signature.text(), 100)
            );
            warnings.push(
                subject
                    .issue
                    .document
                    .line(1)
                    .warning(cause, format!("if they are one defect, add `same_as = {:?}`", other.issue.id)),
            );
        }
    }
    warnings
}
