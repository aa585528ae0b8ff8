//! Finds the issue, the variant and the cell that a row names.

use super::counts::RowCounts;
use super::doubts::{self, Doubt};
use super::raw::{RawRow, RequiredFields};
use super::strays::Stray;
use crate::catalog::{Catalog, CellId, IssueId, PrivateParts, Row, ToolchainId, VariantId};
use crate::diagnostic::{Checked, Place};
use rustc_hash::{FxHashMap, FxHashSet};

/// The names that rows use, resolved once.
pub struct Router<'a> {
    catalog: &'a Catalog,
    owners_by_case: FxHashMap<&'a str, Vec<Owner<'a>>>,
    /// Cases, or `case:variant`, that are skipped without a warning.
    silent: FxHashSet<&'a str>,
    /// By id and by alias.
    toolchains: FxHashMap<&'a str, ToolchainId>,
    record: &'a (dyn Fn(&Row) + Sync),
}

/// A program or a control that takes the rows of a case with this `variant`.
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
        let of_case = self.owners_by_case.get(run.case).into_iter().flatten();
        let mut owners = of_case.filter(|owner| owner.variant_name == run.variant);
        let Some(first) = owners.next() else {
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
        let since = self.catalog.config.toolchains[cell.toolchain].since;
        let mut date = raw.date()?;
        let before_since = date.zip(since).is_some_and(|(date, since)| date < since);
        let has_unset_clock = date
            .take_if(|date| doubts::is_from_an_unset_clock(*date))
            .is_some();
        let source = raw.source();
        let mut row = Row {
            issue: first.issue,
            variant: first.variant,
            cell,
            env: raw.env()?,
            sha: raw.sha(),
            date,
            before_since,
            obs: run.obs,
            source: source.as_deref(),
            file,
            line,
        };
        if has_unset_clock {
            counts.doubts.add(Doubt::ClockNotSet, file, line);
        }
        self.count(&row, counts);
        (self.record)(&row);
        for owner in owners {
            row.issue = owner.issue;
            row.variant = owner.variant;
            (self.record)(&row);
        }
        Ok(())
    }

    fn count(&self, row: &Row, counts: &mut RowCounts) {
        if row.before_since {
            counts.before_since += 1;
            return;
        }
        counts.counted += 1;
        let toolchain = row.cell.toolchain;
        match row.date {
            Some(date) => counts.doubts.add_date(date, row.file, row.line),
            None if self.catalog.config.toolchains[toolchain].since.is_some() => {
                counts
                    .doubts
                    .add(Doubt::Undated(toolchain), row.file, row.line);
            }
            None => {}
        }
        if doubts::has_output_on_the_stage_line(&row.obs) {
            counts
                .doubts
                .add(Doubt::OutputOnTheStageLine, row.file, row.line);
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

fn owners_by_case(catalog: &Catalog) -> FxHashMap<&str, Vec<Owner<'_>>> {
    let mut by_case = FxHashMap::<&str, Vec<Owner>>::default();
    for (issue_id, issue) in catalog.issues.iter_enumerated() {
        for variant in issue.variants() {
            let mut take = |case, variant_name| {
                let owner = Owner {
                    variant_name,
                    issue: issue_id,
                    variant: variant.id,
                };
                let owners = by_case.entry(case).or_default();
                if !owners.contains(&owner) {
                    owners.push(owner);
                }
            };
            if let Some(rows) = variant.control.and_then(|control| control.rows.as_ref()) {
                take(rows.case.as_str(), rows.variant.as_str());
            }
            for case in &issue.cases {
                take(case, variant.name);
            }
        }
    }
    by_case
}
