//! Patches an edited issue or template into a catalog that has been read, without reading it all.
//!
//! A patch is refused where the edit is known to reach further: to another issue's rows or group,
//! to the private names, or to the controls that show a broken install. `serve` follows each patch
//! with a whole build, which has the last word.

use super::reading::must_judge_again;
use super::{Job, Prepared};
use crate::catalog::{Catalog, CellId, Date, Env, Issue, IssueId, Obs, Row, Sha, VariantId};
use crate::diagnostic::{Place, Severity, lock};
use crate::input::{Tree, checkout, native};
use crate::privacy::{Censor, Learnt};
use crate::verdict::{Breakages, Judge, Verdict};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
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
    /// As [`Job::prepare`], and keeps every row in memory.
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
        let Some(tree) = Tree::open(&self.input.folder)
            .ok()
            .filter(|_| !checkout::is_checkout(&self.input.folder))
        else {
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
        let is_theme =
            |path: &&PathBuf| path.starts_with("templates") || path.starts_with("static");
        let (of_theme, others): (Vec<_>, Vec<_>) = edited.iter().partition(is_theme);
        let catalog = &kept.prepared.published.catalog;
        let issues: Option<BTreeSet<IssueId>> = others
            .into_iter()
            .map(|path| issue_with(catalog, path))
            .collect();
        for issue in issues.ok_or(Refusal::Untouched)? {
            self.patch_issue(tree, kept, issue)?;
        }
        if !of_theme.is_empty() {
            let theme = self.theme(tree).filter(|_| !self.has_errors());
            kept.prepared.theme = theme.ok_or(Refusal::Untouched)?;
        }
        Ok(())
    }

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

    fn judge_one(
        self,
        catalog: &Catalog,
        issue: IssueId,
        rows: &[KeptRow],
        breakages: &Breakages,
    ) -> (Verdict, FxHashSet<Sha>) {
        let judge = Judge::new(catalog, self.diagnostics);
        // Where the rows were read twice, the second reading counts.
        for row in rows
            .iter()
            .rev()
            .unique_by(|row| (row.variant, &row.file, row.line))
        {
            judge.record(&row.as_row(issue));
        }
        judge.finish_one(issue, breakages)
    }

    fn has_errors(self) -> bool {
        self.diagnostics.has(Severity::Error)
    }
}

/// Why there is no patch.
#[derive(PartialEq)]
enum Refusal {
    /// What was kept is still sound.
    Untouched,
    /// It may hold text that has not been redacted.
    Spoilt,
}

/// The issue whose folder holds a file. Issues may lie inside one another: the innermost has it.
fn issue_with(catalog: &Catalog, path: &Path) -> Option<IssueId> {
    let inside = path.strip_prefix("issues").ok()?;
    // An `issue.md` in another folder is a new issue.
    let depth = if inside.ends_with("issue.md") {
        2
    } else {
        usize::MAX
    };
    let mut folders = inside.ancestors().take(depth);
    folders.find_map(|folder| {
        catalog
            .issues
            .position(|issue| Path::new(&issue.id) == folder)
    })
}

/// Whether an issue takes the same rows as before, and has the same names and group.
fn has_same_ties(before: &Issue, after: &Issue) -> bool {
    before.cases == after.cases
        && before.aliases == after.aliases
        && before.same_as == after.same_as
        && before.is_withdrawn() == after.is_withdrawn()
        && row_names(before).eq(row_names(after))
}

/// The names that the rows of each control may have.
fn row_names(issue: &Issue) -> impl Iterator<Item = (&String, Option<(&String, &String)>)> {
    issue.controls.iter().map(|control| {
        let further = control.rows.as_ref();
        (
            &control.name,
            further.map(|rows| (&rows.case, &rows.variant)),
        )
    })
}

/// What the controls tell of each install: their state and their number of runs in each cell.
fn control_results(verdict: &Verdict) -> Vec<impl PartialEq + use<>> {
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
