//! Writes the explanation: each cell's rows, how each was classed, and the rule that decided.

use super::trace::TracedRun;
use crate::catalog::{CellId, TargetId, ToolchainId, Variant, VariantId};
use crate::keyword::Keyword;
use crate::prose::count;
use crate::verdict::{Cell, Class, Reason, Shows, State, Why};
use crate::view::{IssueView, SiteView};
use crate::wording::{labels, runs};
use itertools::Itertools;
use std::fmt::{self, Display, Formatter};

/// What `explain` prints about one issue. `toolchain` and `target`, where set, narrow it to their
/// cells.
pub struct Explanation<'a> {
    pub site: &'a SiteView<'a>,
    pub view: IssueView<'a>,
    pub runs: &'a [TracedRun],
    pub toolchain: Option<ToolchainId>,
    pub target: Option<TargetId>,
}

impl Display for Explanation<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let IssueView { issue, verdict, .. } = self.view;
        let config = self.site.config;
        writeln!(out, "{}: {}", issue.id, self.view.title)?;
        writeln!(out, "{}", self.site.summary(self.view.id))?;
        let status = labels::status(config, verdict.status, verdict.status_release);
        writeln!(out, "status: {}", status.words)?;
        for family in &verdict.families {
            if let Some(sentence) = runs::unconfirmed_fix(config, family) {
                writeln!(out, "{sentence}")?;
            }
        }
        for variant in issue.variants() {
            write_heading(out, variant)?;
            for cell in config.cells().filter(|&cell| self.is_shown(variant, cell)) {
                self.write_cell(out, variant, cell)?;
            }
        }
        Ok(())
    }
}

impl Explanation<'_> {
    fn runs_of(&self, variant: Variant, cell: CellId) -> impl Iterator<Item = &TracedRun> {
        let variant = variant.id;
        self.runs
            .iter()
            .filter(move |run| run.variant == variant && run.cell == cell)
    }

    fn is_shown(&self, variant: Variant, cell: CellId) -> bool {
        let is_asked_for = self.toolchain.is_none_or(|wanted| wanted == cell.toolchain)
            && self.target.is_none_or(|wanted| wanted == cell.target);
        if !is_asked_for {
            return false;
        }
        let has_rows = self.runs_of(variant, cell).next().is_some();
        // Whoever names a toolchain also wants to know why the program has no result there.
        let is_shown_without_rows = self.toolchain.is_some() && variant.id == VariantId::Program;
        has_rows || is_shown_without_rows
    }

    fn write_cell(&self, out: &mut Formatter, variant: Variant, id: CellId) -> fmt::Result {
        let IssueView { issue, verdict, .. } = self.view;
        let cell = &verdict.matrix(variant.id)[id];
        let (toolchain, target) = self.site.config.at(id);
        let name = self.site.cell_name(id);
        let state = labels::state(issue.outcome, cell.state);
        writeln!(out, "\n  {name} [{} {}]: {state}", toolchain.id, target.id)?;
        for run in self.runs_of(variant, id) {
            write_run(out, variant, cell, run)?;
        }

        let has_target = self.site.config.install(id).is_some();
        write!(out, "    rule: {}", rule(cell, has_target))?;
        if let Some(evidence) = &cell.evidence
            && evidence.has_symptoms
        {
            let comparison = if variant.id != VariantId::Program || issue.affected.is_empty() {
                "the symptom alone decides"
            } else if issue.is_affected(id.toolchain) {
                "the toolchain is in `affected`, so the symptom decides"
            } else {
                comparison(evidence.symptoms_show)
            };
            write!(out, "; {comparison}")?;
        }
        if cell.is_stale() {
            write!(
                out,
                "; no current row has a result, so the older ones count"
            )?;
        }
        writeln!(out)
    }
}

fn write_heading(out: &mut Formatter, variant: Variant) -> fmt::Result {
    match variant.id {
        VariantId::Program => write!(out, "\nprogram")?,
        VariantId::Control(_) => write!(out, "\ncontrol `{}`", variant.name)?,
    }
    let symptoms = variant
        .rules
        .symptoms
        .iter()
        .map(|pattern| &pattern.text)
        .join("` or `");
    let expect = &variant.rules.expect.text;
    writeln!(
        out,
        " (sha {}): expect `{expect}`, symptom `{symptoms}`",
        variant.sha()
    )
}

fn write_run(out: &mut Formatter, variant: Variant, cell: &Cell, run: &TracedRun) -> fmt::Result {
    write!(out, "    {}  env {}", run.place, run.env.as_str())?;
    if let Some(date) = run.date {
        write!(out, " {}", date.day())?;
    }
    write!(out, " {}: ", run.stage.as_str())?;
    write!(out, "{}", class_in_words(final_class(cell, run)))?;
    if run.before_since {
        write!(out, "; not counted: dated before the toolchain's `since`")?;
    } else if let Some(sha) = run.sha
        && !variant.is_current(run.sha)
    {
        if cell.is_stale() {
            write!(out, "; stale: sha {sha}")?;
        } else {
            write!(out, "; not counted: an earlier text of the program ran")?;
        }
    }
    writeln!(out)?;
    for line in &run.cause_lines {
        writeln!(out, "      cause: {line}")?;
    }
    if let Some(signature) = &run.signature {
        writeln!(out, "      signature: {signature}")?;
    }
    Ok(())
}

/// A run's class once all rows are in: only then does a broken install show.
fn final_class(cell: &Cell, run: &TracedRun) -> Class {
    match run.cause {
        Some(cause) if cell.blames_the_install(cause, run.date) => {
            Class::SetAside(Why::BrokenInstall)
        }
        _ => run.class,
    }
}

fn class_in_words(class: Class) -> String {
    let words = match class {
        Class::Pass => "pass: `expect` matches",
        Class::Symptom => "symptom",
        Class::OtherFailure => "other failure: neither `expect` nor a symptom matches",
        Class::PassOnHost => "no result: a pass that ran on the host",
        Class::Unchecked => "no result: nothing shows that its answer was checked",
        Class::NoResult | Class::NotApplicable => "no result",
        Class::SetAside(why) => return format!("set aside, because {}", runs::why(why)),
    };
    words.to_owned()
}

/// The rule that gave a cell its state. `has_target` says whether its toolchain has its target.
fn rule(cell: &Cell, has_target: bool) -> String {
    let runs = count(cell.runs(), "counted run");
    let reason = cell.reason.as_str();
    match cell.state {
        State::FailsLike => format!("{runs}, and all show this issue"),
        State::FailsDifferently => format!("{runs}, and all are other failures"),
        State::Correct => format!("{runs}, and all pass"),
        State::NotApplicable if cell.evidence.is_some() => {
            "its only rows are NOT_APPLICABLE".to_owned()
        }
        State::NotApplicable if has_target => {
            "no rows, and the family has no compile line for this model and language".to_owned()
        }
        State::NotApplicable => "no rows, and the toolchain lacks this target".to_owned(),
        State::Unknown if cell.runs() == 0 => format!("no run has a result: {reason}"),
        State::Unknown if cell.reason == Reason::NothingToCompare => {
            format!("{runs}, all symptoms with nothing to compare with")
        }
        State::Unknown => {
            let shown = cell.issue_runs();
            format!("the runs disagree ({reason}): {shown} of {runs} show this issue")
        }
    }
}

/// What came of comparing a cell's symptom runs with those of the affected toolchains.
fn comparison(symptoms_show: Shows) -> &'static str {
    match symptoms_show {
        Shows::Issue => {
            "outside `affected`, a symptom run has the signature of an affected toolchain's"
        }
        Shows::Uncompared => "outside `affected`, and no affected toolchain has a symptom run",
        Shows::OtherFailure | Shows::Pass | Shows::NoResult => {
            "outside `affected`, no symptom run has the signature of an affected toolchain's"
        }
    }
}
