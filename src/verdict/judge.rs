//! Takes rows from any thread in any order, and gives verdicts at the end.

use super::install::{Breakage, ControlRun};
use super::run::{Shows, classify, read_output};
use super::tally::{Run, Tally};
use super::{Cell, KnownFailure, Verdict};
use crate::catalog::{
    Catalog, CellId, Config, Issue, IssueId, Matrix, Pattern, Row, Sha, TooCostly, Variant,
    VariantId,
};
use crate::diagnostic::{Diagnostic, Diagnostics, lock};
use index_vec::IndexVec;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// The runs of an issue's program, and of each control that has any.
type IssueRuns = BTreeMap<VariantId, Matrix<Tally>>;

/// Is shown each row of a catalog with [`record`](Self::record), and then gives the verdicts.
pub struct Judge<'a> {
    catalog: &'a Catalog,
    diagnostics: &'a Diagnostics,
    runs: IndexVec<IssueId, Mutex<IssueRuns>>,
    older_shas: Mutex<FxHashSet<Sha>>,
}

/// What the rows of a catalog come to.
pub struct Judged {
    /// One for each issue.
    pub verdicts: IndexVec<IssueId, Verdict>,
    /// The hashes of rows that were taken for older texts of their programs.
    pub older_shas: FxHashSet<Sha>,
    /// The broken installs, whose runs were set aside.
    pub breakages: Breakages,
}

/// The broken installs that the controls of all issues show. Most catalogs have none.
#[derive(Debug, Default)]
pub struct Breakages(Vec<(CellId, Breakage)>);

impl<'a> Judge<'a> {
    /// A pattern that runs past its limit is reported to `diagnostics`.
    pub fn new(catalog: &'a Catalog, diagnostics: &'a Diagnostics) -> Self {
        Self {
            catalog,
            diagnostics,
            runs: catalog.issues.iter().map(|_| Mutex::default()).collect(),
            older_shas: Mutex::default(),
        }
    }

    /// Classes one row, and adds it to its cell.
    pub fn record(&self, row: &Row) {
        if row.before_since {
            return;
        }
        let config = &self.catalog.config;
        let issue = &self.catalog.issues[row.issue];
        let variant = issue.variant(row.variant);
        let log = read_output(&config.log_reader, row.obs.stage, row.obs.output());
        let class = match classify(issue.outcome, variant.rules, &row.obs, &log) {
            Ok(class) => class,
            Err(pattern) => return self.diagnostics.push(too_costly(issue, variant, pattern)),
        };
        let run = Run::new(
            row,
            class,
            variant.is_current(row.sha),
            &config.log_reader,
            &log,
        );
        let text = Tally::kept_text(row, &log);
        if !run.is_current {
            lock(&self.older_shas).extend(row.sha);
        }
        let mut of_issue = lock(&self.runs[row.issue]);
        let tallies = of_issue
            .entry(row.variant)
            .or_insert_with(|| no_runs(config));
        tallies[row.cell].add(run, row, &text);
    }

    /// A verdict for each issue.
    pub fn finish(self) -> Judged {
        let catalog = self.catalog;
        let runs: IndexVec<IssueId, IssueRuns> = self.runs.into_iter().map(unlocked).collect();
        let breakages = breakages(catalog, &runs);
        let issues = runs.raw.into_par_iter().zip(&catalog.issues.raw);
        let verdicts = issues.map(|(mut runs, issue)| {
            set_aside(issue, &mut runs, &breakages);
            verdict(&catalog.config, issue, runs)
        });
        Judged {
            verdicts: IndexVec::from_vec(verdicts.collect()),
            older_shas: unlocked(self.older_shas),
            breakages,
        }
    }

    /// The verdict on one issue, when only its rows were recorded; and the hashes of those that
    /// were taken for older texts. `breakages` come from judging the whole catalog.
    pub fn finish_one(self, id: IssueId, breakages: &Breakages) -> (Verdict, FxHashSet<Sha>) {
        let issue = &self.catalog.issues[id];
        let mut runs = std::mem::take(&mut *lock(&self.runs[id]));
        set_aside(issue, &mut runs, breakages);
        (
            verdict(&self.catalog.config, issue, runs),
            unlocked(self.older_shas),
        )
    }
}

fn unlocked<T>(mutex: Mutex<T>) -> T {
    mutex.into_inner().unwrap_or_else(PoisonError::into_inner)
}

fn no_runs(config: &Config) -> Matrix<Tally> {
    Matrix::from_fn(config, |_| Tally::default())
}

fn too_costly(issue: &Issue, variant: Variant, pattern: &Pattern) -> Diagnostic {
    let is_expect = pattern.text == variant.rules.expect.text;
    let key = if is_expect { "expect" } else { "symptom" };
    let keys = match variant.control {
        Some(control) if control.keys.has(key) => &control.keys,
        _ => &issue.keys,
    };
    let cause = format!(
        "the pattern `{}` {} on a row's output",
        pattern.text,
        TooCostly::CAUSE
    );
    keys.of(key).error(cause, TooCostly::FIX)
}

fn breakages(catalog: &Catalog, runs: &IndexVec<IssueId, IssueRuns>) -> Breakages {
    let in_cell = |cell: CellId| {
        let mut controls = Vec::new();
        for (issue, of_issue) in runs.iter_enumerated() {
            for (&variant, tallies) in of_issue {
                let VariantId::Control(control) = variant else {
                    continue;
                };
                let lang = catalog.issues[issue].variant(variant).source.lang();
                let results = tallies[cell]
                    .runs
                    .iter()
                    .filter(|run| run.class.has_result());
                controls.extend(results.map(|run| ControlRun {
                    issue,
                    control,
                    lang,
                    run,
                }));
            }
        }
        Breakage::find(&controls)
            .into_iter()
            .map(move |breakage| (cell, breakage))
    };
    let cells: Vec<CellId> = catalog.config.cells().collect();
    Breakages(cells.into_par_iter().flat_map_iter(in_cell).collect())
}

fn set_aside(issue: &Issue, runs: &mut IssueRuns, breakages: &Breakages) {
    for (cell, breakage) in &breakages.0 {
        for (&variant, tallies) in runs.iter_mut() {
            let lang = issue.variant(variant).source.lang();
            tallies[*cell].set_aside(|cause, date| breakage.explains(cause, lang, date));
        }
    }
}

fn verdict(config: &Config, issue: &Issue, mut runs: IssueRuns) -> Verdict {
    let mut take = |variant| runs.remove(&variant).unwrap_or_else(|| no_runs(config));
    let is_reference =
        |cell: CellId| issue.affected.is_empty() || issue.is_affected(cell.toolchain);

    let tallies = take(VariantId::Program);
    let references = tallies.iter().filter(|(cell, _)| is_reference(*cell));
    let known = KnownFailure::of_runs(references.flat_map(|(_, tally)| tally.symptoms()));
    // A symptom is broad. Outside `affected`, it must also be one of the known failures.
    let program = cells(
        config,
        issue.variant(VariantId::Program),
        tallies,
        |cell, tally| {
            let is_known = |run| known.iter().any(|failure| failure.matches(run));
            if is_reference(cell) || tally.symptoms().any(is_known) {
                Shows::Issue
            } else if known.is_empty() {
                Shows::Uncompared
            } else {
                Shows::OtherFailure
            }
        },
    );

    let mut controls = IndexVec::new();
    for id in issue.controls.indices().map(VariantId::Control) {
        controls.push(cells(config, issue.variant(id), take(id), |_, _| {
            Shows::Issue
        }));
    }
    Verdict::new(config, issue, program, controls, known)
}

/// The cells of the program or a control. `symptoms_show` says what a cell's symptom runs are.
fn cells(
    config: &Config,
    variant: Variant,
    mut tallies: Matrix<Tally>,
    symptoms_show: impl Fn(CellId, &Tally) -> Shows,
) -> Matrix<Cell> {
    let recipe = (variant.rules.model, variant.source.lang());
    Matrix::from_fn(config, |cell| {
        let tally = std::mem::take(&mut tallies[cell]);
        if tally.runs.is_empty() {
            let lines = config.install(cell).map(|install| &install.compile);
            let can_run =
                lines.is_some_and(|lines| lines.is_empty() || lines.contains_key(&recipe));
            return Cell::without_rows(can_run);
        }
        let shows = symptoms_show(cell, &tally);
        Cell::new(tally, shows)
    })
}
