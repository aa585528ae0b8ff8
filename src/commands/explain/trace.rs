//! Keeps the rows of one issue as they stream by, since a verdict keeps only their sum.

use crate::catalog::{Catalog, CellId, Date, Env, Row, Sha, Stage, VariantId};
use crate::diagnostic::{Place, lock};
use crate::prose::clip;
use crate::verdict::{CauseId, Class, Signature, classify, read_output};
use std::collections::BTreeMap;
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
    /// Its class by this row alone. Other rows may yet show that the install was broken.
    pub class: Class,
    /// Whether it is dated before its toolchain's `since`, and so does not count.
    pub before_since: bool,
    /// The lines that say why it failed, or why it was set aside.
    pub cause_lines: Vec<String>,
    /// The signature of a failure, in words.
    pub signature: Option<String>,
    /// The cause of a failure, by which its cell can tell whether the install is to blame.
    pub cause: Option<CauseId>,
}

/// The rows of one issue.
pub struct Trace<'a> {
    name: &'a str,
    /// By variant and place. The rows may be read more than once, and the last reading stands.
    runs: Mutex<BTreeMap<(VariantId, Place), TracedRun>>,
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
            _ if class.is_failure() => log.cause_lines().unwrap_or_default(),
            _ => Vec::new(),
        };
        let mut run = TracedRun {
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
            signature: None,
            cause: None,
        };
        if class.is_failure() {
            let signature = Signature::of(&row.obs, &log);
            let words = clip(&signature.text(), SHOWN);
            run.signature = Some(format!("{}, {words:?}", signature.class));
            run.cause = Some(CauseId::of(&row.obs, &signature));
        }
        lock(&self.runs).insert((run.variant, run.place.clone()), run);
    }

    /// The runs of each variant, in the order of their files and lines.
    pub fn into_runs(self) -> Vec<TracedRun> {
        let runs = std::mem::take(&mut *lock(&self.runs));
        runs.into_values().collect()
    }
}
