//! Keeps the rows of one issue as they stream by, since a verdict keeps only their sum.

use crate::catalog::{Catalog, CellId, Date, Env, Row, Sha, Stage, VariantId};
use crate::diagnostic::{Place, lock};
use crate::prose::clip;
use crate::verdict::{CauseId, Class, Signature, classify, read_output};
use std::sync::Mutex;

/// The most of a line or a signature that is shown, in bytes.
const SHOWN: usize = 200;

/// One row, and how it was read.
pub struct TracedRun {
    pub variant: VariantId,
    pub cell: CellId,
    pub place: Place,
    pub env: Env,
    pub date: Option<Date>,
    pub sha: Option<Sha>,
    pub stage: Stage,
    /// By its own row alone.
    pub class: Class,
    pub before_since: bool,
    /// The lines of its cause, or the one that shows the machine's failure.
    pub cause_lines: Vec<String>,
    /// For a failure: its class and its words.
    pub signature: Option<String>,
    pub cause: Option<CauseId>,
}

/// The rows of one issue.
pub struct Trace<'a> {
    name: &'a str,
    runs: Mutex<Vec<TracedRun>>,
}

impl<'a> Trace<'a> {
    /// `name` is an id or a page name.
    pub fn new(name: &'a str) -> Self {
        Self {
            name,
            runs: Mutex::default(),
        }
    }

    /// Keeps a row if it is the issue's.
    pub fn record(&self, catalog: &Catalog, row: &Row) {
        let issue = &catalog.issues[row.issue];
        if !issue.answers_to(self.name) {
            return;
        }
        let log = read_output(&catalog.config.log_reader, row.obs.stage, row.obs.output());
        let rules = issue.variant(row.variant).rules;
        let Ok(class) = classify(issue.outcome, rules, &row.obs, &log) else {
            return;
        };
        let lines = match class {
            Class::SetAside(_) => log.telling_lines(),
            _ if class.is_failure() => log.cause().map(|cause| cause.lines).unwrap_or_default(),
            _ => Vec::new(),
        };
        let signature = class.is_failure().then(|| Signature::of(&row.obs, &log));
        lock(&self.runs).push(TracedRun {
            variant: row.variant,
            cell: row.cell,
            place: row.file.at_line(row.line),
            env: row.env,
            date: row.date,
            sha: row.sha,
            stage: row.obs.stage,
            class,
            before_since: row.before_since,
            cause_lines: lines
                .iter()
                .map(|&line| clip(log.line(line).trim(), SHOWN))
                .collect(),
            cause: signature
                .as_ref()
                .map(|signature| CauseId::of(&row.obs, signature)),
            signature: signature.map(|signature| {
                format!("{}, {:?}", signature.class, clip(&signature.text(), SHOWN))
            }),
        });
    }

    /// The runs in the order of their files. The rows may have been read more than once, and the
    /// last reading stands.
    pub fn into_runs(self) -> Vec<TracedRun> {
        let mut runs = std::mem::take(&mut *lock(&self.runs));
        // The sort is stable, and of equal runs the first is kept.
        runs.reverse();
        runs.sort_by(|a, b| (a.variant, &a.place).cmp(&(b.variant, &b.place)));
        runs.dedup_by(|a, b| (a.variant, &a.place) == (b.variant, &b.place));
        runs
    }
}
