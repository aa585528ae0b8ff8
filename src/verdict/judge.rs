//! Takes rows from any thread in any order, and gives verdicts at the end.

use super::install::{Breakage, ControlRun};
use super::reading::Reading;
use super::run::Shows;
use super::tally::Tally;
use super::{Cell, KnownFailure, Verdict};
use crate::catalog::{
    Catalog, CellId, Config, Install, Issue, IssueId, Matrix, Pattern, Row, Sha, TooCostly,
    Variant, VariantId,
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
    /// How its latest row was read. Every pass of a program tends to print the same text, and not
    /// reading that again saves 2% of the instructions of a build.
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

/// The broken installs that the controls of all issues show, each with its toolchain and target.
/// Most catalogs have none.
#[derive(Debug, Default)]
pub struct Breakages(Vec<(CellId, Breakage)>);

impl<'a> Judge<'a> {
    /// A judge that has seen no row yet. It reports to `diagnostics` each pattern that runs past
    /// its limit.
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
        let breakages = find_breakages(catalog, &runs);
        let issues = runs.raw.into_par_iter().zip(&catalog.issues.raw);
        let verdicts = issues.map(|(runs, issue)| decide(&catalog.config, issue, runs, &breakages));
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
        let runs = std::mem::take(&mut *lock(&self.runs[id]));
        let verdict = decide(&self.catalog.config, issue, runs, breakages);
        (verdict, unlocked(self.older_shas))
    }
}

fn unlocked<T>(mutex: Mutex<T>) -> T {
    mutex.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// The error for a pattern that ran past its limit, at the line of `issue.md` that sets it.
fn too_costly(issue: &Issue, variant: Variant, pattern: &Pattern) -> Diagnostic {
    let is_expect = pattern.text == variant.rules.expect.text;
    let key = if is_expect { "expect" } else { "symptom" };
    // A control that does not set the key has the issue's pattern.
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

/// Looks for a broken install on each toolchain and target.
fn find_breakages(catalog: &Catalog, runs: &IndexVec<IssueId, IssueRuns>) -> Breakages {
    let cells: Vec<CellId> = catalog.config.cells().collect();
    let found = cells.into_par_iter().flat_map_iter(|cell| {
        let breakages = Breakage::find(&control_runs(catalog, runs, cell));
        breakages.into_iter().map(move |breakage| (cell, breakage))
    });
    Breakages(found.collect())
}

/// The runs with a result of all issues' controls, on one toolchain and target.
fn control_runs<'a>(
    catalog: &Catalog,
    runs: &'a IndexVec<IssueId, IssueRuns>,
    cell: CellId,
) -> Vec<ControlRun<'a>> {
    let mut controls = Vec::new();
    for (issue, of_issue) in runs.iter_enumerated() {
        for (&variant, of_variant) in of_issue {
            let VariantId::Control(control) = variant else {
                continue;
            };
            let lang = catalog.issues[issue].variant(variant).source.lang();
            for run in &of_variant.tallies[cell].runs {
                if run.class.has_result() {
                    controls.push(ControlRun {
                        issue,
                        control,
                        lang,
                        run,
                    });
                }
            }
        }
    }
    controls
}

/// Sets aside the failures of an issue's program and controls that a broken install explains.
fn set_aside(issue: &Issue, runs: &mut IssueRuns, breakages: &Breakages) {
    for (cell, breakage) in &breakages.0 {
        for (&variant, of_variant) in runs.iter_mut() {
            let lang = issue.variant(variant).source.lang();
            of_variant.tallies[*cell].set_aside(|cause, date| breakage.explains(cause, lang, date));
        }
    }
}

/// Decides every cell of an issue's program and of its controls, and from those its verdict.
fn decide(config: &Config, issue: &Issue, mut runs: IssueRuns, breakages: &Breakages) -> Verdict {
    set_aside(issue, &mut runs, breakages);

    let program = issue.variant(VariantId::Program);
    let tallies = take_tallies(config, &mut runs, VariantId::Program);
    let known = known_failures(issue, &tallies);
    let program_cells = decide_cells(config, program, tallies, |cell, tally| {
        what_symptoms_show(issue, &known, cell, tally)
    });

    let mut control_cells = IndexVec::new();
    for id in issue.controls.indices().map(VariantId::Control) {
        let tallies = take_tallies(config, &mut runs, id);
        // A control has no known failures to compare with: any symptom shows the issue.
        let cells = decide_cells(config, issue.variant(id), tallies, |_, _| Shows::Issue);
        control_cells.push(cells);
    }
    Verdict::new(config, issue, program_cells, control_cells, known)
}

/// Takes the tallies of one variant out of `runs`. They are empty if it has no rows.
fn take_tallies(config: &Config, runs: &mut IssueRuns, variant: VariantId) -> Matrix<Tally> {
    match runs.remove(&variant) {
        Some(of_variant) => of_variant.tallies,
        None => VariantRuns::new(config).tallies,
    }
}

/// Whether the symptom runs of this cell are the issue by definition. That holds for the toolchains
/// in `affected`, and for all toolchains if the issue has no `affected`.
fn defines_the_issue(issue: &Issue, cell: CellId) -> bool {
    issue.affected.is_empty() || issue.is_affected(cell.toolchain)
}

/// The ways in which the program fails in the cells that define the issue.
fn known_failures(issue: &Issue, tallies: &Matrix<Tally>) -> Vec<KnownFailure> {
    let symptoms = tallies
        .iter()
        .filter(|&(cell, _)| defines_the_issue(issue, cell))
        .flat_map(|(_, tally)| tally.symptoms());
    KnownFailure::of_runs(symptoms)
}

/// What the symptom runs in one cell of the program show. A symptom can be as broad as "any compile
/// error", so outside `affected` a run must also look like one of the `known` failures.
fn what_symptoms_show(issue: &Issue, known: &[KnownFailure], cell: CellId, tally: &Tally) -> Shows {
    let is_known = |run| known.iter().any(|failure| failure.matches(run));
    if defines_the_issue(issue, cell) || tally.symptoms().any(is_known) {
        Shows::Issue
    } else if known.is_empty() {
        Shows::Uncompared
    } else {
        Shows::OtherFailure
    }
}

/// Decides each cell of the program or of one control. `symptoms_show` is asked what the symptom
/// runs of a cell show.
fn decide_cells(
    config: &Config,
    variant: Variant,
    mut tallies: Matrix<Tally>,
    symptoms_show: impl Fn(CellId, &Tally) -> Shows,
) -> Matrix<Cell> {
    let model_and_lang = (variant.rules.model, variant.source.lang());
    let can_compile = |install: &Install| {
        // An install with no compile lines at all is run by some other harness.
        install.compile.is_empty() || install.compile.contains_key(&model_and_lang)
    };
    Matrix::from_fn(config, |cell| {
        let tally = std::mem::take(&mut tallies[cell]);
        if tally.runs.is_empty() {
            let is_applicable = config.install(cell).is_some_and(can_compile);
            return Cell::without_rows(is_applicable);
        }
        let shows = symptoms_show(cell, &tally);
        Cell::new(tally, shows)
    })
}
