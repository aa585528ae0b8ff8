//! Takes rows from any thread in any order, and gives verdicts at the end.

use super::signature::Reference;
use super::tally::{Prepared, Tally};
use super::{Cell, Shows, Verdict, classify};
use crate::diagnostic::{Diagnostics, lock};
use crate::model::{Catalog, Config, Issue, Row, Sha, TooCostly, Variant};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::sync::{Mutex, PoisonError};

/// One cell's rows of the present text, and those of older ones.
#[derive(Default)]
struct Account {
    current: Option<Box<Tally>>,
    older: Option<Box<Tally>>,
}

pub struct Ledger<'a> {
    catalog: &'a Catalog,
    diagnostics: &'a Diagnostics,
    /// For each issue: by variant, then cell. Empty until its first row.
    accounts: Vec<Mutex<Vec<Account>>>,
    older_shas: Mutex<FxHashSet<Sha>>,
}

impl<'a> Ledger<'a> {
    pub fn new(catalog: &'a Catalog, diagnostics: &'a Diagnostics) -> Self {
        let accounts = catalog.issues.iter().map(|_| Mutex::default()).collect();
        Self { catalog, diagnostics, accounts, older_shas: Mutex::default() }
    }

    pub fn record(&self, row: &Row) {
        if row.before_since {
            return;
        }
        let (issue, cells) = (&self.catalog.issues[row.issue], self.catalog.config.cell_count());
        let variant = &issue.variants[row.variant];
        let run = match classify(issue.outcome, variant, &row.obs) {
            Ok(class) => Prepared::new(row, class),
            Err(pattern) => {
                let kind = pattern.text.split_inclusive(':').next().unwrap_or_default();
                let cause = format!("the pattern `{}` {} on a row's output", pattern.text, TooCostly::CAUSE);
                return self.diagnostics.push(issue.document.locate(kind).error(cause, TooCostly::FIX));
            }
        };
        let is_current = issue.is_current(variant, row.sha);
        if !is_current {
            lock(&self.older_shas).extend(row.sha);
        }
        let mut accounts = lock(&self.accounts[row.issue]);
        accounts.resize_with(issue.variants.len() * cells, Account::default);
        let account = &mut accounts[row.variant * cells + row.cell];
        if is_current { &mut account.current } else { &mut account.older }.get_or_insert_default().add(run);
    }

    /// A verdict for each issue, and the hashes that were taken for older texts.
    pub fn close(self) -> (Vec<Verdict>, FxHashSet<Sha>) {
        let config = &self.catalog.config;
        let verdicts = self.accounts.into_par_iter().zip(&self.catalog.issues).map(|(accounts, issue)| {
            let mut accounts = accounts.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter();
            let matrices = issue.variants.iter().enumerate().map(|(index, variant)| {
                let tallies = (0..config.cell_count()).map(|_| accounts.next().and_then(Account::counted)).collect();
                matrix(config, issue, variant, index == 0 && !issue.affected.is_empty(), tallies)
            });
            Verdict::new(config, issue, matrices.collect())
        });
        (verdicts.collect(), self.older_shas.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Account {
    /// The rows that count, and whether they are stale.
    fn counted(self) -> Option<(Box<Tally>, bool)> {
        match (self.current, self.older) {
            (Some(current), _) if current.has_result() => Some((current, false)),
            (_, Some(older)) if older.has_result() => Some((older, true)),
            (current, older) => current.or(older).map(|tally| (tally, false)),
        }
    }
}

/// With `compare`, a symptom outside `affected` must also have the signature of one inside.
fn matrix(
    config: &Config,
    issue: &Issue,
    variant: &Variant,
    compare: bool,
    tallies: Vec<Option<(Box<Tally>, bool)>>,
) -> Vec<Cell> {
    let is_affected = |cell| issue.is_affected(config.split(cell).0);
    let mut reference = Reference::default();
    for (_, counted) in tallies.iter().enumerate().filter(|(cell, _)| compare && is_affected(*cell)) {
        counted.iter().flat_map(|(tally, _)| &tally.prints).for_each(|print| reference.add(print));
    }
    let recipe = (variant.model, issue.source(variant).lang());
    let judge = |(cell, counted): (usize, Option<(Box<Tally>, bool)>)| {
        let Some((tally, stale)) = counted else {
            let compiles = |table: &crate::model::CompileTable| table.is_empty() || table.contains_key(&recipe);
            return Cell::without_rows(config.install(cell).is_some_and(|install| compiles(&install.compile)));
        };
        let symptoms_show =
            if !compare || is_affected(cell) || tally.prints.iter().any(|print| reference.matches(print)) {
                Shows::Issue
            } else if reference.is_empty() {
                Shows::Uncompared
            } else {
                Shows::OtherFailure
            };
        Cell::new(*tally, stale, symptoms_show)
    };
    tallies.into_iter().enumerate().map(judge).collect()
}
