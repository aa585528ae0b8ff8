//! Patches an edited issue or template into a catalog that has been read, without reading it all.
//!
//! A patch is refused where the edit is known to reach further: to another issue's rows or group,
//! to the private names, or to the controls that show a broken install. `serve` follows each patch
//! with a whole build, which has the last word.

use super::reading::must_judge_again;
use super::{Job, Prepared};
use crate::catalog::{
    Catalog, CellId, Control, Date, Env, Issue, IssueId, Obs, Row, Sha, VariantId,
};
use crate::diagnostic::{Place, Severity, lock};
use crate::input::{Tree, checkout, native};
use crate::privacy::{Censor, Learnt};
use crate::verdict::{Breakages, Judge, State, Verdict};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::iter::zip;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// A prepared catalog, with all that it takes to read one of its issues again.
pub struct Kept {
    pub prepared: Prepared,
    rows: FxHashMap<IssueId, Vec<KeptRow>>,
    breakages: Breakages,
    learnt: Learnt,
}

/// A [`Row`] that outlives its line.
struct KeptRow {
    variant: VariantId,
    cell: CellId,
    env: Env,
    sha: Option<Sha>,
    date: Option<Date>,
    before_since: bool,
    obs: Obs<'static>,
    source: Option<Box<str>>,
    file: Place,
    line: usize,
}

impl Job<'_> {
    /// As [`Job::prepare`], but it also keeps every row in memory, for [`Job::revise`].
    pub fn prepare_to_keep(self, tree: &Tree) -> Option<Kept> {
        let rows = Mutex::new(FxHashMap::<IssueId, Vec<KeptRow>>::default());
        let keep = |_: &Catalog, row: &Row| {
            let kept = KeptRow::of(row);
            lock(&rows).entry(row.issue).or_default().push(kept);
        };
        let (reading, theme) = rayon::join(|| self.read(tree, &keep, None), || self.theme(tree));
        let reading = reading?;
        Some(Kept {
            prepared: Prepared {
                published: reading.published,
                row_counts: reading.row_counts,
                theme: theme?,
            },
            rows: std::mem::take(&mut lock(&rows)),
            breakages: reading.breakages,
            learnt: reading.learnt,
        })
    }

    /// Reads the `edited` files again, which are relative to the catalog. The result is whether
    /// `kept` now has all those edits. A patch that fails halfway leaves `None` in its place.
    pub fn revise(self, kept: &mut Option<Kept>, edited: &BTreeSet<PathBuf>) -> bool {
        // A checkout is converted as a whole, so no issue of it can be read alone.
        if checkout::is_checkout(&self.input.folder) {
            return false;
        }
        let Ok(tree) = Tree::open(&self.input.folder) else {
            return false;
        };
        let Some(mut patched) = kept.take() else {
            return false;
        };
        let outcome = self.patch(&tree, &mut patched, edited);
        if outcome != Err(Refusal::Spoilt) {
            *kept = Some(patched);
        }
        outcome.is_ok()
    }

    fn patch(
        self,
        tree: &Tree,
        kept: &mut Kept,
        edited: &BTreeSet<PathBuf>,
    ) -> Result<(), Refusal> {
        let mut issues = BTreeSet::new();
        let mut is_theme_edited = false;
        for path in edited {
            if path.starts_with("templates") || path.starts_with("static") {
                is_theme_edited = true;
            } else if let Some(issue) = issue_with(&kept.prepared.published.catalog, path) {
                issues.insert(issue);
            } else {
                return Err(Refusal::Untouched);
            }
        }
        for issue in issues {
            self.patch_issue(tree, kept, issue)?;
        }
        if is_theme_edited {
            match self.theme(tree) {
                Some(theme) if !self.has_errors() => kept.prepared.theme = theme,
                _ => return Err(Refusal::Untouched),
            }
        }
        Ok(())
    }

    /// Takes one issue through the stages of [`Job::read`] again: it is read, judged and redacted.
    fn patch_issue(self, tree: &Tree, kept: &mut Kept, id: IssueId) -> Result<(), Refusal> {
        let published = &mut kept.prepared.published;
        let before = &published.catalog.issues[id];
        let read = native::read_issue(
            tree,
            &published.catalog.config,
            &before.id,
            self.diagnostics,
        );
        let (mut issue, file) = read.ok_or(Refusal::Untouched)?;
        if self.has_errors()
            || !has_same_ties(before, &issue)
            || !kept.learnt.holds_for(id, &issue, &file)
        {
            return Err(Refusal::Untouched);
        }
        // From here until `reseal`, the catalog holds text that has not been redacted.
        issue.head = before.head;
        published.catalog.issues[id] = issue;

        let rows = kept.rows.get(&id).map_or(&[][..], Vec::as_slice);
        let (mut verdict, older_shas) =
            self.judge_one(&published.catalog, id, rows, &kept.breakages);
        let censor = Censor::new(&kept.learnt, self.diagnostics);
        let published_shas = censor.programs_of(&mut published.catalog.issues[id]);
        if must_judge_again(&published_shas, &older_shas) {
            (verdict, _) = self.judge_one(&published.catalog, id, rows, &kept.breakages);
        }
        // Controls show which installs are broken, so a change in them could reach every issue.
        if control_results(&verdict) != control_results(&published.verdicts[id]) {
            return Err(Refusal::Spoilt);
        }
        censor.reseal(published, id, &file, verdict);
        if self.has_errors() {
            Err(Refusal::Spoilt)
        } else {
            Ok(())
        }
    }

    /// The verdict on one issue from its kept rows, and the hashes in them that were taken for
    /// those of older texts.
    fn judge_one(
        self,
        catalog: &Catalog,
        issue: IssueId,
        rows: &[KeptRow],
        breakages: &Breakages,
    ) -> (Verdict, FxHashSet<Sha>) {
        let judge = Judge::new(catalog, self.diagnostics);
        // Where the rows were read twice, the second reading counts.
        let last_first = rows.iter().rev();
        for row in last_first.unique_by(|row| (row.variant, &row.file, row.line)) {
            judge.record(&row.as_row(issue));
        }
        judge.finish_one(issue, breakages)
    }

    fn has_errors(self) -> bool {
        self.diagnostics.has(Severity::Error)
    }
}

/// A patch was not made. Each variant says what that has left of the kept catalog.
#[derive(PartialEq)]
enum Refusal {
    /// It is still sound, and can take a later patch.
    Untouched,
    /// It may hold text that has not been redacted, and must be dropped.
    Spoilt,
}

/// The issue whose folder holds a file. Issues may lie inside one another: the innermost has it.
fn issue_with(catalog: &Catalog, path: &Path) -> Option<IssueId> {
    let issue_at = |folder: &Path| {
        let issues = &catalog.issues;
        issues.position(|issue| Path::new(&issue.id) == folder)
    };
    let inside = path.strip_prefix("issues").ok()?;
    if inside.ends_with("issue.md") {
        // It belongs to no issue further up: if its own folder is not known, it is a new issue.
        return issue_at(inside.parent()?);
    }
    inside.ancestors().find_map(issue_at)
}

/// Whether an issue takes the same rows as before, and has the same names and group.
fn has_same_ties(before: &Issue, after: &Issue) -> bool {
    before.cases == after.cases
        && before.aliases == after.aliases
        && before.same_as == after.same_as
        && before.is_withdrawn() == after.is_withdrawn()
        && before.controls.len() == after.controls.len()
        && zip(&before.controls, &after.controls).all(|(old, new)| takes_same_rows(old, new))
}

/// Whether a control has the same name as before, and the same further name for its rows.
fn takes_same_rows(before: &Control, after: &Control) -> bool {
    let has_same_further_name = match (&before.rows, &after.rows) {
        (Some(old), Some(new)) => old.case == new.case && old.variant == new.variant,
        (None, None) => true,
        (Some(_), None) | (None, Some(_)) => false,
    };
    before.name == after.name && has_same_further_name
}

/// What the controls tell of each install: their state and their number of runs in each cell.
fn control_results(verdict: &Verdict) -> Vec<(State, u32)> {
    let cells = verdict.controls.iter().flat_map(|control| control.values());
    cells.map(|cell| (cell.state, cell.runs())).collect()
}

impl KeptRow {
    fn of(row: &Row) -> Self {
        Self {
            variant: row.variant,
            cell: row.cell,
            env: row.env,
            sha: row.sha,
            date: row.date,
            before_since: row.before_since,
            obs: row.obs.clone().into_owned(),
            source: row.source.map(Box::from),
            file: row.file.clone(),
            line: row.line,
        }
    }

    fn as_row(&self, issue: IssueId) -> Row<'_> {
        Row {
            issue,
            variant: self.variant,
            cell: self.cell,
            env: self.env,
            sha: self.sha,
            date: self.date,
            before_since: self.before_since,
            obs: self.obs.clone(),
            source: self.source.as_deref(),
            file: &self.file,
            line: self.line,
        }
    }
}
