//! Takes rows from any thread in any order, and gives verdicts at the end.

use super::install::{Breakage, ControlRun};
use super::reading::Reading;
use super::run::Shows;
use super::tally::Tally;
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
type IssueRuns = BTreeMap<VariantId, VariantRuns>;

/// The runs of a program or of one control.
struct VariantRuns {
    tallies: Matrix<Tally>,
    /// How its latest row was read. Every pass of a program tends to print the same text, so this
    /// spares about half of all rows the log reader and the patterns.
    latest: Option<Reading>,
}

impl VariantRuns {
    fn new(config: &Config) -> Self {
        Self {
            tallies: Matrix::from_fn(config, |_| Tally::default()),
            latest: None,
        }
    }
}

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
        let is_current = variant.is_current(row.sha);
        if !is_current {
            lock(&self.older_shas).extend(row.sha);
        }

        let mut of_issue = lock(&self.runs[row.issue]);
        let VariantRuns { tallies, latest } = of_issue
            .entry(row.variant)
            .or_insert_with(|| VariantRuns::new(config));
        let reading = match latest.take() {
            Some(reading) if reading.is_of(&row.obs) => Ok(reading),
            _ => Reading::new(&config.log_reader, issue.outcome, variant.rules, &row.obs),
        };
        match reading {
            Ok(reading) => {
                tallies[row.cell].add(row, is_current, &reading);
                *latest = Some(reading);
            }
            Err(pattern) => self.diagnostics.push(too_costly(issue, variant, pattern)),
        }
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
            for (&variant, VariantRuns { tallies, .. }) in of_issue {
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
        for (&variant, VariantRuns { tallies, .. }) in runs.iter_mut() {
            let lang = issue.variant(variant).source.lang();
            tallies[*cell].set_aside(|cause, date| breakage.explains(cause, lang, date));
        }
    }
}

/// Decides every cell of an issue's program and of its controls.
fn verdict(config: &Config, issue: &Issue, mut runs: IssueRuns) -> Verdict {
    let mut take_tallies = |variant| {
        let of_variant = runs.remove(&variant);
        of_variant
            .unwrap_or_else(|| VariantRuns::new(config))
            .tallies
    };
    // The cells whose failures define the issue: those in `affected`, or else all.
    let is_reference =
        |cell: CellId| issue.affected.is_empty() || issue.is_affected(cell.toolchain);

    let tallies = take_tallies(VariantId::Program);
    let references = tallies.iter().filter(|(cell, _)| is_reference(*cell));
    let known = KnownFailure::of_runs(references.flat_map(|(_, tally)| tally.symptoms()));

    // A symptom is broad. Outside `affected`, it must also be one of the known failures.
    let symptoms_show = |cell: CellId, tally: &Tally| {
        let is_known = |run| known.iter().any(|failure| failure.matches(run));
        if is_reference(cell) || tally.symptoms().any(is_known) {
            Shows::Issue
        } else if known.is_empty() {
            Shows::Uncompared
        } else {
            Shows::OtherFailure
        }
    };
    let program = issue.variant(VariantId::Program);
    let program_cells = cells(config, program, tallies, symptoms_show);

    // A control has no known failures: any symptom shows the issue.
    let always_the_issue = |_: CellId, _: &Tally| Shows::Issue;
    let mut control_cells = IndexVec::new();
    for id in issue.controls.indices().map(VariantId::Control) {
        let tallies = take_tallies(id);
        control_cells.push(cells(config, issue.variant(id), tallies, always_the_issue));
    }
    Verdict::new(config, issue, program_cells, control_cells, known)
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
            // An install with no compile lines at all is run by some other harness.
            let can_run = config.install(cell).is_some_and(|install| {
                install.compile.is_empty() || install.compile.contains_key(&recipe)
            });
            return Cell::without_rows(can_run);
        }
        let shows = symptoms_show(cell, &tally);
        Cell::new(tally, shows)
    })
}
