//! Reports the rows that name something which the catalog lacks, with the lines that would add it.

use super::rows_by::{Rows, RowsBy};
use crate::catalog::{Catalog, CellId, Config, TargetId};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, nearest};
use std::collections::BTreeMap;

/// The most warnings, and the most errors, that are listed. One more warning sums up the rest.
const MOST_LISTED: usize = 20;

/// What a row names that the catalog lacks.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stray {
    Case(String),
    Variant {
        case: String,
        variant: String,
    },
    Toolchain {
        name: String,
        target: TargetId,
    },
    Target {
        machine: String,
        mode: String,
    },
    /// A target that its toolchain does not list.
    Cell(CellId),
}

/// The rows that found no cell, counted by what they name.
#[derive(Debug, Default)]
pub struct Strays(RowsBy<Stray>);

/// A toolchain that only the rows know.
struct NewToolchain<'a> {
    targets: Vec<&'a str>,
    rows: Rows,
}

impl Strays {
    /// Counts the row on this line of a file.
    pub fn add(&mut self, stray: Stray, file: &Place, line: usize) {
        self.0.add(stray, file, line);
    }

    /// Adds the rows that were counted apart, as by another thread.
    pub fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
    }

    /// How many rows there are.
    pub fn rows(&self) -> usize {
        self.0.total()
    }

    /// An unknown case or variant is a warning, and an unknown toolchain or target an error.
    pub fn report(&self, catalog: &Catalog, diagnostics: &Diagnostics) {
        self.report_unknown_programs(catalog, diagnostics);
        let errors = self.unknown_cells(&catalog.config);
        for error in errors.into_iter().take(MOST_LISTED) {
            diagnostics.push(error);
        }
    }

    /// Warns of each unknown case and variant.
    fn report_unknown_programs(&self, catalog: &Catalog, diagnostics: &Diagnostics) {
        let mut unlisted = Vec::new();
        // Cases and variants sort before the other strays, so `index` counts only them.
        for (index, (stray, rows)) in self.0.iter().enumerate() {
            match stray {
                Stray::Case(_) | Stray::Variant { .. } if index >= MOST_LISTED => {
                    unlisted.push(rows)
                }
                Stray::Case(case) => diagnostics.push(unknown_case(catalog, case, rows)),
                Stray::Variant { case, variant } => {
                    diagnostics.push(unknown_variant(catalog, case, variant, rows));
                }
                Stray::Toolchain { .. } | Stray::Target { .. } | Stray::Cell(_) => {}
            }
        }
        if let Some(rows) = Rows::sum(unlisted.iter().copied()) {
            let names = unlisted.len();
            diagnostics.push(rows.first.warning(
                format!("{names} more cases or variants belong to no issue: {rows} skipped"),
                "add their issues, or list them under `[rows] ignore`",
            ));
        }
    }

    /// The errors for unknown toolchains and targets. A toolchain gets one for all its targets.
    fn unknown_cells(&self, config: &Config) -> Vec<Diagnostic> {
        let mut toolchains = BTreeMap::<&str, NewToolchain>::new();
        let mut others = Vec::new();
        for (stray, rows) in self.0.iter() {
            match stray {
                Stray::Case(_) | Stray::Variant { .. } => {}
                Stray::Toolchain { name, target } => {
                    let new = toolchains.entry(name).or_insert_with(|| NewToolchain {
                        targets: Vec::new(),
                        rows: Rows {
                            count: 0,
                            first: rows.first.clone(),
                        },
                    });
                    new.targets.push(&config.targets[*target].id);
                    new.rows.count += rows.count;
                }
                Stray::Target { machine, mode } => others.push(unknown_target(machine, mode, rows)),
                Stray::Cell(cell) => others.push(unlisted_target(config, *cell, rows)),
            }
        }
        let toolchains = toolchains
            .iter()
            .map(|(name, new)| unknown_toolchain(config, name, new));
        toolchains.chain(others).collect()
    }
}

/// The question that starts a fix, or nothing if no known name is near.
fn did_you_mean<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    nearest(name, known)
        .map(|nearest| format!("did you mean `{nearest}`? "))
        .unwrap_or_default()
}

fn unknown_case(catalog: &Catalog, case: &str, rows: &Rows) -> Diagnostic {
    let cases = catalog.issues.iter().flat_map(|issue| &issue.cases);
    let hint = did_you_mean(case, cases.map(String::as_str));
    rows.first.warning(
        format!("no issue has the case `{case}`: {rows} skipped"),
        format!("{hint}Set `case` in its issue.md, or list it under `[rows] ignore`"),
    )
}

fn unknown_variant(catalog: &Catalog, case: &String, variant: &str, rows: &Rows) -> Diagnostic {
    let issues = catalog
        .issues
        .iter()
        .filter(|issue| issue.cases.contains(case));
    let variants = issues.flat_map(|issue| issue.variants());
    let hint = did_you_mean(variant, variants.map(|known| known.name));
    rows.first.warning(
        format!("the case `{case}` has no variant `{variant}`: {rows} skipped"),
        format!("{hint}Add a [[controls]] table with that `id` to its issue.md"),
    )
}

/// The fix is a table to add, modelled on the known toolchain with the most similar id.
fn unknown_toolchain(config: &Config, name: &str, new: &NewToolchain) -> Diagnostic {
    let NewToolchain { targets, rows } = new;
    let similar = nearest(name, config.toolchain_ids())
        .and_then(|id| config.toolchain(id))
        .map(|id| &config.toolchains[id]);
    let family = similar.map_or("...", |similar| &config.families[similar.family].id);
    let mut fix = format!(
        "add to catalog.toml:\n[[toolchains]]\nid = {name:?}\nfamily = {family:?}\n\
         version = \"...\"\ntargets = {targets:?}"
    );
    if let Some(similar) = similar {
        for variable in similar.vars.keys() {
            fix += &format!("\nvars.{variable} = \"...\"");
        }
        fix = format!("list it in the `aliases` of `{}`, or {fix}", similar.id);
    }
    let cause = format!("there is no toolchain `{name}` ({rows})");
    rows.first.error(cause, fix)
}

fn unknown_target(machine: &str, mode: &str, rows: &Rows) -> Diagnostic {
    let mut fix = "add to catalog.toml:\n[[targets]]\n".to_owned();
    for key in ["id", "gpu", "isa", "memory", "short"] {
        fix += &format!("{key} = \"...\"\n");
    }
    fix += &match mode.parse::<u32>() {
        Ok(number) => format!("machine = {machine:?}\nmode = {number}"),
        Err(_) => format!("machine = {machine:?}\nmode = {mode:?}"),
    };
    rows.first.error(
        format!("no target has machine `{machine}` and mode {mode} ({rows})"),
        fix,
    )
}

fn unlisted_target(config: &Config, cell: CellId, rows: &Rows) -> Diagnostic {
    let (toolchain, target) = config.at(cell);
    let mut targets = Vec::new();
    for (id, each) in config.targets.iter_enumerated() {
        if id == cell.target || toolchain.installs[id].is_some() {
            targets.push(&each.id);
        }
    }
    rows.first.error(
        format!(
            "the toolchain `{}` does not list the target `{}` ({rows})",
            toolchain.id, target.id
        ),
        format!(
            "in its table ({}) write:\ntargets = {targets:?}",
            toolchain.place
        ),
    )
}
