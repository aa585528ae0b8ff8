//! Takes rows from any thread in any order, and gives verdicts at the end.

use super::signature::Reference;
use super::tally::{Prepared, Tally};
use super::{Cell, Shows, Verdict, classify};
use crate::catalog::{
    Catalog, CellId, Config, Issue, IssueId, Matrix, Row, Sha, TooCostly, Variant, VariantId,
};
use crate::diagnostic::{Diagnostics, lock};
use index_vec::IndexVec;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// One cell's rows of the present text, and those of older ones.
#[derive(Default)]
struct CellRuns {
    current: Option<Box<Tally>>,
    older: Option<Box<Tally>>,
}

pub struct Judge<'a> {
    catalog: &'a Catalog,
    diagnostics: &'a Diagnostics,
    /// For each issue, the runs of its program and of each control that has any.
    runs: IndexVec<IssueId, Mutex<BTreeMap<VariantId, Matrix<CellRuns>>>>,
    older_shas: Mutex<FxHashSet<Sha>>,
}

impl<'a> Judge<'a> {
    pub fn new(catalog: &'a Catalog, diagnostics: &'a Diagnostics) -> Self {
        let runs = catalog.issues.iter().map(|_| Mutex::default()).collect();
        Self {
            catalog,
            diagnostics,
            runs,
            older_shas: Mutex::default(),
        }
    }

    pub fn record(&self, row: &Row) {
        if row.before_since {
            return;
        }
        let issue = &self.catalog.issues[row.issue];
        let variant = issue.variant(row.variant);
        let run = match classify(issue.outcome, variant.rules, &row.obs) {
            Ok(class) => Prepared::new(row, class),
            Err(pattern) => {
                let key = if pattern.text == variant.rules.expect.text {
                    "expect"
                } else {
                    "symptom"
                };
                let own_keys = variant
                    .control
                    .map(|control| &control.keys)
                    .filter(|keys| keys.has(key));
                let place = own_keys.unwrap_or(&issue.keys).of(key);
                let cause = format!(
                    "the pattern `{}` {} on a row's output",
                    pattern.text,
                    TooCostly::CAUSE
                );
                return self.diagnostics.push(place.error(cause, TooCostly::FIX));
            }
        };
        let is_current = variant.is_current(row.sha);
        if !is_current {
            lock(&self.older_shas).extend(row.sha);
        }
        let mut of_issue = lock(&self.runs[row.issue]);
        let empty = || Matrix::from_fn(&self.catalog.config, |_| CellRuns::default());
        let cell = &mut of_issue.entry(row.variant).or_insert_with(empty)[row.cell];
        let tally = if is_current {
            &mut cell.current
        } else {
            &mut cell.older
        };
        tally.get_or_insert_default().add(run);
    }

    /// A verdict for each issue.
    pub fn finish(self) -> Judged {
        let config = &self.catalog.config;
        let issues = self.runs.raw.into_par_iter().zip(&self.catalog.issues.raw);
        let verdicts = issues.map(|(runs, issue)| {
            let mut runs = runs.into_inner().unwrap_or_else(PoisonError::into_inner);
            let mut cells_of = |id| matrix(config, issue, issue.variant(id), runs.remove(&id));
            let program = cells_of(VariantId::Program);
            let controls = issue
                .controls
                .indices()
                .map(VariantId::Control)
                .map(cells_of)
                .collect();
            Verdict::new(config, issue, program, controls)
        });
        Judged {
            verdicts: IndexVec::from_vec(verdicts.collect()),
            older_shas: self
                .older_shas
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner),
        }
    }
}

/// What the rows of a catalog come to.
pub struct Judged {
    pub verdicts: IndexVec<IssueId, Verdict>,
    /// The hashes of rows that were taken for older texts of their programs.
    pub older_shas: FxHashSet<Sha>,
}

impl CellRuns {
    /// The rows that count, and whether they are stale.
    fn counted(self) -> Option<(Box<Tally>, bool)> {
        match (self.current, self.older) {
            (Some(current), _) if current.has_result() => Some((current, false)),
            (_, Some(older)) if older.has_result() => Some((older, true)),
            (current, older) => current.or(older).map(|tally| (tally, false)),
        }
    }
}

/// The cells of the program or a control. For a program with `affected`, a symptom outside those
/// toolchains must also have the signature of one inside.
fn matrix(
    config: &Config,
    issue: &Issue,
    variant: Variant,
    mut runs: Option<Matrix<CellRuns>>,
) -> Matrix<Cell> {
    let compare = variant.id == VariantId::Program && !issue.affected.is_empty();
    let is_affected = |cell: CellId| issue.is_affected(cell.toolchain);
    let mut tallies = Matrix::from_fn(config, |cell| {
        std::mem::take(&mut runs.as_mut()?[cell]).counted()
    });
    let mut reference = Reference::default();
    for (_, counted) in tallies
        .iter()
        .filter(|(cell, _)| compare && is_affected(*cell))
    {
        counted
            .iter()
            .flat_map(|(tally, _)| &tally.prints)
            .for_each(|print| reference.add(print));
    }
    let recipe = (variant.rules.model, variant.source.lang());
    let judge = |cell: CellId| {
        let Some((tally, stale)) = tallies[cell].take() else {
            let compiles = |table: &crate::catalog::CompileTable| {
                table.is_empty() || table.contains_key(&recipe)
            };
            return Cell::without_rows(
                config
                    .install(cell)
                    .is_some_and(|install| compiles(&install.compile)),
            );
        };
        let symptoms_show = if !compare
            || is_affected(cell)
            || tally.prints.iter().any(|print| reference.matches(print))
        {
            Shows::Issue
        } else if reference.is_empty() {
            Shows::Uncompared
        } else {
            Shows::OtherFailure
        };
        Cell::new(*tally, stale, symptoms_show)
    };
    Matrix::from_fn(config, judge)
}
