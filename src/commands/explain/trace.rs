//! Why a cell is what it is: its rows, how each was classed, and the rule that decided.

use crate::catalog::{Catalog, CellId, Date, Env, Row, TargetId, ToolchainId, VariantId};
use crate::diagnostic::{Place, lock};
use crate::keyword::Keyword;
use crate::prose::{clip, count};
use crate::verdict::{Cell, Class, Reason, Shows, Signature, State, classify};
use crate::view::{IssueView, SiteView};
use crate::wording::labels;
use std::fmt::Write;
use std::sync::Mutex;

struct Run {
    variant: VariantId,
    cell: CellId,
    place: Place,
    env: Env,
    date: Option<Date>,
    sha: Option<crate::catalog::Sha>,
    stage: crate::catalog::Stage,
    class: Class,
    signature: Option<Signature>,
    skipped: bool,
}

/// Keeps the rows of one issue as they stream by.
pub struct Trace<'a> {
    name: &'a str,
    runs: Mutex<Vec<Run>>,
}

impl<'a> Trace<'a> {
    /// `name` is an id or a page name.
    pub fn new(name: &'a str) -> Self {
        Self {
            name,
            runs: Mutex::default(),
        }
    }

    pub fn record(&self, catalog: &Catalog, row: &Row) {
        let issue = &catalog.issues[row.issue];
        if !issue.answers_to(self.name) {
            return;
        }
        let Ok(class) = classify(issue.outcome, issue.variant(row.variant).rules, &row.obs) else {
            return;
        };
        let signature = (class == Class::Symptom).then(|| Signature::of(&row.obs));
        let (place, stage, skipped) = (row.file.at_line(row.line), row.obs.stage, row.before_since);
        let Row {
            variant,
            cell,
            env,
            date,
            sha,
            ..
        } = *row;
        lock(&self.runs).push(Run {
            variant,
            cell,
            place,
            env,
            date,
            sha,
            stage,
            class,
            signature,
            skipped,
        });
    }

    /// The cells of one toolchain or target; with neither, each cell that has rows.
    pub fn explain(
        &self,
        site: &SiteView,
        view: IssueView,
        toolchain: Option<ToolchainId>,
        target: Option<TargetId>,
    ) -> String {
        let (config, IssueView { issue, verdict, .. }) = (site.config, view);
        let mut runs = lock(&self.runs);
        runs.sort_by(|a, b| (a.variant, a.cell, &a.place).cmp(&(b.variant, b.cell, &b.place)));
        runs.dedup_by(|a, b| (a.variant, &a.place) == (b.variant, &b.place));
        let mut out = format!("{}: {}\n{}\n", issue.id, view.title, site.summary(view.id));
        let _ = writeln!(
            out,
            "status: {}",
            labels::status(config, verdict.status, verdict.status_release).words
        );
        for variant in issue.variants() {
            let cells = verdict.matrix(variant.id);
            let symptoms: Vec<&str> = variant
                .rules
                .symptoms
                .iter()
                .map(|pattern| pattern.text.as_str())
                .collect();
            let what = if variant.id == VariantId::Program {
                "program".to_owned()
            } else {
                format!("control `{}`", variant.name)
            };
            let _ = writeln!(
                out,
                "\n{what} (sha {}): expect `{}`, symptom `{}`",
                variant.source.sha,
                variant.rules.expect.text,
                symptoms.join("` or `")
            );
            for (number, cell) in cells.iter() {
                let CellId {
                    toolchain: on,
                    target: at,
                } = number;
                let own: Vec<&Run> = runs
                    .iter()
                    .filter(|run| (run.variant, run.cell) == (variant.id, number))
                    .collect();
                let is_asked = toolchain.is_none_or(|wanted| wanted == on)
                    && target.is_none_or(|wanted| wanted == at);
                if is_asked
                    && (!own.is_empty() || toolchain.is_some() && variant.id == VariantId::Program)
                {
                    let (ids, words) =
                        (config.at(number), labels::state(issue.outcome, cell.state));
                    let _ = writeln!(
                        out,
                        "\n  {} [{} {}]: {words}",
                        site.cell_name(number),
                        ids.0.id,
                        ids.1.id
                    );
                    own.iter()
                        .for_each(|run| write_run(&mut out, view, cell, run));
                    let compared = variant.id == VariantId::Program && !issue.affected.is_empty();
                    let _ = writeln!(
                        out,
                        "    rule: {}",
                        rule(
                            cell,
                            config.install(number).is_some(),
                            compared.then(|| issue.is_affected(on))
                        )
                    );
                }
            }
        }
        out
    }
}

fn write_run(out: &mut String, view: IssueView, cell: &Cell, run: &Run) {
    let class = match run.class {
        Class::Pass => "pass: `expect` matches",
        Class::Symptom => "symptom",
        Class::OtherFailure => "other failure: neither `expect` nor a symptom matches",
        Class::PassOnHost => "no result: a pass that ran on the host",
        Class::Unchecked => "no result: nothing says what the right answer is",
        Class::NoResult => "no result",
    };
    let counted = match (
        view.issue.variant(run.variant).is_current(run.sha),
        cell.is_stale(),
    ) {
        _ if run.skipped => "; not counted: dated before the toolchain's `since`".to_owned(),
        (true, _) => String::new(),
        (false, true) => format!(
            "; stale: sha {}",
            run.sha.map(|sha| sha.to_string()).unwrap_or_default()
        ),
        (false, false) => "; not counted: an earlier text of the program ran".to_owned(),
    };
    let date = run
        .date
        .map(|date| format!(" {}", date.day()))
        .unwrap_or_default();
    let _ = writeln!(
        out,
        "    {}  env {}{date} {}: {class}{counted}",
        run.place,
        run.env.as_str(),
        run.stage.as_str()
    );
    if let Some(signature) = &run.signature {
        let _ = writeln!(
            out,
            "      signature: {}, {:?}",
            signature.class,
            clip(&signature.text(), 160)
        );
    }
}

/// `affected` is whether the toolchain is, where symptoms are compared at all.
fn rule(cell: &Cell, has_target: bool, affected: Option<bool>) -> String {
    let runs = count(cell.runs(), "counted run");
    let mut text = match (cell.state, cell.reason) {
        (State::FailsLike, _) => format!("{runs}, and all show this issue"),
        (State::FailsDifferently, _) => format!("{runs}, and all are other failures"),
        (State::Correct, _) => format!("{runs}, and all pass"),
        (State::NotApplicable, _) if cell.evidence.is_some() => {
            "its only rows are NOT_APPLICABLE".to_owned()
        }
        (State::NotApplicable, _) if has_target => {
            "no rows, and the family has no compile line for this model and language".to_owned()
        }
        (State::NotApplicable, _) => "no rows, and the toolchain lacks this target".to_owned(),
        (State::Unknown, reason) if cell.runs() == 0 => {
            format!("no run has a result: {}", reason.as_str())
        }
        (State::Unknown, Reason::NothingToCompare) => {
            format!("{runs}, all symptoms with nothing to compare with")
        }
        (State::Unknown, reason) => {
            format!(
                "the runs disagree ({}): {} of {runs} show this issue",
                reason.as_str(),
                cell.issue_runs()
            )
        }
    };
    let symptoms = cell
        .evidence
        .as_ref()
        .filter(|evidence| evidence.has_symptoms)
        .map(|evidence| evidence.symptoms_show);
    text += match (symptoms, affected) {
        (None, _) => "",
        (Some(_), None) => "; the symptom alone decides",
        (Some(_), Some(true)) => "; the toolchain is in `affected`, so the symptom decides",
        (Some(Shows::Issue), Some(false)) => {
            "; outside `affected`, a symptom run has the signature of an affected toolchain's"
        }
        (Some(Shows::Uncompared), Some(false)) => {
            "; outside `affected`, and no affected toolchain has a symptom run"
        }
        (Some(_), Some(false)) => {
            "; outside `affected`, no symptom run has the signature of an affected toolchain's"
        }
    };
    text + if cell.is_stale() {
        "; no current row has a result, so the older ones count"
    } else {
        ""
    }
}
