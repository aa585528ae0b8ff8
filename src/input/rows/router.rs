//! Finds the issue, the variant and the cell that a row names.

use super::counts::RowCounts;
use super::doubts::{self, Doubt};
use super::raw::{RawRow, RequiredFields};
use super::strays::Stray;
use crate::catalog::{Catalog, CellId, Date, IssueId, PrivateParts, Row, ToolchainId, VariantId};
use crate::diagnostic::{Checked, Place};
use rustc_hash::{FxHashMap, FxHashSet};

/// Hands each row to the programs that it is about. It holds the names that rows use, in tables for
/// quick look-up.
pub struct Router<'a> {
    catalog: &'a Catalog,
    owners_by_case: FxHashMap<&'a str, Vec<Owner<'a>>>,
    /// Cases, or `case:variant`, that are skipped without a warning.
    silent: FxHashSet<&'a str>,
    /// By id and by alias.
    toolchains: FxHashMap<&'a str, ToolchainId>,
    record: &'a (dyn Fn(&Row) + Sync),
}

/// A program or a control that takes those rows of a case whose `variant` is `variant_name`. One
/// row can have several owners, when issues share a case.
#[derive(PartialEq)]
struct Owner<'a> {
    variant_name: &'a str,
    issue: IssueId,
    variant: VariantId,
}

impl<'a> Router<'a> {
    /// `record` will get each row that has a cell.
    pub fn new(
        catalog: &'a Catalog,
        private: &'a PrivateParts,
        record: &'a (dyn Fn(&Row) + Sync),
    ) -> Self {
        let mut toolchains = FxHashMap::default();
        for (id, toolchain) in catalog.config.toolchains.iter_enumerated() {
            toolchains.insert(toolchain.id.as_str(), id);
            toolchains.extend(toolchain.aliases.iter().map(|alias| (alias.as_str(), id)));
        }
        Self {
            catalog,
            owners_by_case: owners_by_case(catalog),
            silent: private.silent_cases.iter().map(String::as_str).collect(),
            toolchains,
            record,
        }
    }

    /// Records a row for each program that takes it, or counts why none does.
    pub fn route(
        &self,
        raw: &RawRow,
        file: &Place,
        line: usize,
        counts: &mut RowCounts,
    ) -> Checked<()> {
        let Some(run) = raw.run()? else {
            counts.not_runs += 1;
            return Ok(());
        };
        let Some(mode) = run.mode else {
            counts.without_mode += 1;
            return Ok(());
        };
        let mut owners = self.owners(run.case, run.variant).peekable();
        let Some(&first_owner) = owners.peek() else {
            match self.unowned(&run) {
                Some(stray) => counts.strays.add(stray, file, line),
                None => counts.unpublished += 1,
            }
            return Ok(());
        };
        let cell = match self.cell(run.toolchain, run.machine, mode) {
            Ok(cell) => cell,
            Err(stray) => {
                counts.strays.add(stray, file, line);
                return Ok(());
            }
        };

        let written_date = raw.date()?;
        let has_unset_clock = written_date.is_some_and(doubts::is_from_an_unset_clock);
        let source = raw.source();
        let mut row = Row {
            issue: first_owner.issue,
            variant: first_owner.variant,
            cell,
            env: raw.env()?,
            sha: raw.sha(),
            date: if has_unset_clock { None } else { written_date },
            before_since: self.is_before_since(cell.toolchain, written_date),
            obs: run.obs,
            source: source.as_deref(),
            file,
            line,
        };
        if has_unset_clock {
            counts.doubts.add(Doubt::ClockNotSet, file, line);
        }
        self.count(&row, counts);
        for owner in owners {
            row.issue = owner.issue;
            row.variant = owner.variant;
            (self.record)(&row);
        }
        Ok(())
    }

    /// The programs and controls that take the rows with this `case` and `variant`.
    fn owners(&self, case: &str, variant: &str) -> impl Iterator<Item = &Owner<'a>> {
        let of_case = self.owners_by_case.get(case).into_iter().flatten();
        of_case.filter(move |owner| owner.variant_name == variant)
    }

    /// The date from which a toolchain's rows count, if it has one.
    fn since(&self, toolchain: ToolchainId) -> Option<Date> {
        self.catalog.config.toolchains[toolchain].since
    }

    fn is_before_since(&self, toolchain: ToolchainId, date: Option<Date>) -> bool {
        match (date, self.since(toolchain)) {
            (Some(date), Some(since)) => date < since,
            _ => false,
        }
    }

    /// Counts a row that has found its cell, and notes what is doubtful about it.
    fn count(&self, row: &Row, counts: &mut RowCounts) {
        if row.before_since {
            counts.before_since += 1;
            return;
        }
        counts.counted += 1;
        let Row { file, line, .. } = *row;
        let toolchain = row.cell.toolchain;
        if let Some(date) = row.date {
            counts.doubts.add_date(date, file, line);
        } else if self.since(toolchain).is_some() {
            counts.doubts.add(Doubt::Undated(toolchain), file, line);
        }
        if doubts::has_output_on_the_stage_line(&row.obs) {
            counts.doubts.add(Doubt::OutputOnTheStageLine, file, line);
        }
    }

    /// What the catalog lacks for a run that no program takes. `None` if it is skipped on purpose.
    fn unowned(&self, run: &RequiredFields) -> Option<Stray> {
        let RequiredFields { case, variant, .. } = *run;
        if self.silent.contains(case) || self.silent.contains(&*format!("{case}:{variant}")) {
            None
        } else if self.owners_by_case.contains_key(case) {
            Some(Stray::Variant {
                case: case.into(),
                variant: variant.into(),
            })
        } else {
            Some(Stray::Case(case.into()))
        }
    }

    /// The cell that a row's `tc`, `machine` and `mode` name, or else what the catalog lacks.
    fn cell(&self, toolchain: &str, machine: &str, mode: &str) -> Result<CellId, Stray> {
        let config = &self.catalog.config;
        let target = config
            .targets
            .position(|each| each.machine == machine && each.mode == mode);
        let Some(target) = target else {
            return Err(Stray::Target {
                machine: machine.into(),
                mode: mode.into(),
            });
        };
        let Some(&toolchain) = self.toolchains.get(toolchain) else {
            return Err(Stray::Toolchain {
                name: toolchain.into(),
                target,
            });
        };
        let cell = CellId::new(toolchain, target);
        match config.install(cell) {
            Some(_) => Ok(cell),
            None => Err(Stray::Cell(cell)),
        }
    }
}

/// For each case, the programs and controls that take some of its rows.
fn owners_by_case(catalog: &Catalog) -> FxHashMap<&str, Vec<Owner<'_>>> {
    let mut by_case = FxHashMap::<&str, Vec<Owner>>::default();
    let mut add = |case, owner| {
        let owners = by_case.entry(case).or_default();
        if !owners.contains(&owner) {
            owners.push(owner);
        }
    };
    for (issue_id, issue) in catalog.issues.iter_enumerated() {
        for variant in issue.variants() {
            let owner = |variant_name| Owner {
                variant_name,
                issue: issue_id,
                variant: variant.id,
            };
            // A control may also take the rows of another case and variant, which its `rows` names.
            if let Some(control) = variant.control
                && let Some(rows) = &control.rows
            {
                add(rows.case.as_str(), owner(rows.variant.as_str()));
            }
            for case in &issue.cases {
                add(case, owner(variant.name));
            }
        }
    }
    by_case
}
