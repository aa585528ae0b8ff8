//! Counts the rows read and skipped, and reports the ones that name nothing in the catalog.

use crate::catalog::{Catalog, CellId, Config, TargetId};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, nearest};
use crate::prose::count;
use std::collections::BTreeMap;
use std::fmt;

/// Past this many unknown names, the rest share one warning.
const MOST_LISTED: usize = 20;

/// What a row names that the catalog lacks.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stray {
    Case(String),
    Variant(String, String),
    /// A `tc`, and the target that it ran on.
    Toolchain(String, TargetId),
    /// A machine and a mode.
    Target(String, String),
    /// A target that its toolchain does not list.
    Cell(CellId),
}

#[derive(Debug, Default)]
pub struct RowCounts {
    pub files: usize,
    pub counted: usize,
    pub(super) not_runs: usize,
    pub(super) without_mode: usize,
    pub(super) before_since: usize,
    pub(super) unpublished: usize,
    pub(super) cut_short: usize,
    /// How many rows, and the first of them.
    strays: BTreeMap<Stray, (usize, Place)>,
}

impl RowCounts {
    pub(super) fn stray(&mut self, stray: Stray, file: &Place, line: usize) {
        self.add(stray, 1, file.at_line(line));
    }

    fn add(&mut self, stray: Stray, rows: usize, place: Place) {
        let entry = self
            .strays
            .entry(stray)
            .or_insert_with(|| (0, place.clone()));
        *entry = (entry.0 + rows, place.min(entry.1.clone()));
    }

    pub(super) fn merge(mut self, other: Self) -> Self {
        self.files += other.files;
        self.counted += other.counted;
        self.not_runs += other.not_runs;
        self.without_mode += other.without_mode;
        self.before_since += other.before_since;
        self.unpublished += other.unpublished;
        self.cut_short += other.cut_short;
        other
            .strays
            .into_iter()
            .for_each(|(stray, (rows, place))| self.add(stray, rows, place));
        self
    }

    pub(super) fn report(&self, catalog: &Catalog, diagnostics: &Diagnostics) {
        let strays = || {
            self.strays
                .iter()
                .map(|(stray, (rows, place))| (stray, *rows, place))
        };
        let is_name = |stray: &Stray| matches!(stray, Stray::Case(_) | Stray::Variant(..));
        let (names, cells): (Vec<_>, Vec<_>) = strays().partition(|(stray, ..)| is_name(stray));
        let (listed, rest) = names.split_at(names.len().min(MOST_LISTED));
        listed.iter().for_each(|&(stray, rows, place)| {
            diagnostics.push(explain(catalog, &[stray], rows, place))
        });
        if let Some((_, _, place)) = rest.first() {
            let rows = count(rest.iter().map(|(_, rows, _)| rows).sum::<usize>(), "row");
            let cause = format!(
                "{} more cases or variants belong to no issue: {rows} skipped",
                rest.len()
            );
            diagnostics.push(place.warning(
                cause,
                "add their issues, or list them under `[rows] ignore`",
            ));
        }
        let one_toolchain = |a: &Stray, b: &Stray| matches!((a, b), (Stray::Toolchain(a, _), Stray::Toolchain(b, _)) if a == b);
        for group in cells
            .chunk_by(|a, b| one_toolchain(a.0, b.0))
            .take(MOST_LISTED)
        {
            let (strays, rows): (Vec<_>, Vec<_>) =
                group.iter().map(|&(stray, rows, _)| (stray, rows)).unzip();
            diagnostics.push(explain(catalog, &strays, rows.iter().sum(), group[0].2));
        }
    }
}

/// `strays` is one stray, or one unknown toolchain on each of its targets.
fn explain(catalog: &Catalog, strays: &[&Stray], rows: usize, place: &Place) -> Diagnostic {
    let (config, rows) = (&catalog.config, count(rows, "row"));
    let hint = |name, known: Vec<&str>| {
        nearest(name, known)
            .map(|n| format!("did you mean `{n}`? "))
            .unwrap_or_default()
    };
    match strays[0] {
        Stray::Case(case) => {
            let hint = hint(
                case,
                catalog
                    .issues
                    .iter()
                    .flat_map(|issue| &issue.cases)
                    .map(String::as_str)
                    .collect(),
            );
            let fix = format!("{hint}Set `case` in its issue.md, or list it under `[rows] ignore`");
            place.warning(
                format!("no issue has the case `{case}`: {rows} skipped"),
                fix,
            )
        }
        Stray::Variant(case, variant) => {
            let issues = catalog
                .issues
                .iter()
                .filter(|issue| issue.cases.contains(case));
            let hint = hint(
                variant,
                issues
                    .flat_map(|issue| issue.variants())
                    .map(|known| known.name)
                    .collect(),
            );
            let fix = format!("{hint}Add a [[controls]] table with that `id` to its issue.md");
            place.warning(
                format!("the case `{case}` has no variant `{variant}`: {rows} skipped"),
                fix,
            )
        }
        Stray::Toolchain(tc, _) => place.error(
            format!("there is no toolchain `{tc}` ({rows})"),
            toolchain_lines(config, tc, strays),
        ),
        Stray::Target(machine, mode) => {
            let value = mode
                .parse::<u32>()
                .map_or_else(|_| format!("{mode:?}"), |number| number.to_string());
            let blanks = ["id", "gpu", "isa", "memory", "short"]
                .map(|key| format!("{key} = \"...\"\n"))
                .concat();
            let fix = format!(
                "add to catalog.toml:\n[[targets]]\n{blanks}machine = {machine:?}\nmode = {value}"
            );
            place.error(
                format!("no target has machine `{machine}` and mode {mode} ({rows})"),
                fix,
            )
        }
        Stray::Cell(cell) => {
            let (toolchain, target) = config.at(*cell);
            let listed = config
                .targets
                .iter()
                .zip(&toolchain.installs)
                .filter(|(t, install)| install.is_some() || t.id == target.id);
            let ids: Vec<&str> = listed.map(|(target, _)| target.id.as_str()).collect();
            let fix = format!(
                "in its table ({}) write:\ntargets = {ids:?}",
                toolchain.place
            );
            place.error(
                format!(
                    "the toolchain `{}` does not list the target `{}` ({rows})",
                    toolchain.id, target.id
                ),
                fix,
            )
        }
    }
}

fn toolchain_lines(config: &Config, tc: &str, strays: &[&Stray]) -> String {
    let target = |stray: &&Stray| {
        if let Stray::Toolchain(_, target) = stray {
            Some(&config.targets[*target].id)
        } else {
            None
        }
    };
    let targets: Vec<&String> = strays.iter().filter_map(target).collect();
    let like = nearest(tc, config.toolchain_ids())
        .and_then(|id| config.toolchain(id))
        .map(|i| &config.toolchains[i]);
    let family = like.map_or("...", |like| &config.families[like.family].id);
    let mut lines = format!(
        "[[toolchains]]\nid = {tc:?}\nfamily = {family:?}\nversion = \"...\"\ntargets = {targets:?}"
    );
    for name in like.iter().flat_map(|like| like.vars.keys()) {
        lines += &format!("\nvars.{name} = \"...\"");
    }
    let alias = like
        .map(|like| format!("list it in the `aliases` of `{}`, or ", like.id))
        .unwrap_or_default();
    format!("{alias}add to catalog.toml:\n{lines}")
}

impl fmt::Display for RowCounts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let reasons = [
            (self.not_runs, "not a run"),
            (self.without_mode, "harness error without a mode"),
            (self.before_since, "dated before `since`"),
            (self.unpublished, "unpublished or ignored"),
            (
                self.strays.values().map(|(rows, _)| rows).sum(),
                "not in the catalog",
            ),
            (self.cut_short, "cut short"),
        ];
        let skipped: usize = reasons.iter().map(|(rows, _)| rows).sum();
        write!(
            f,
            "{} read from {}, {skipped} skipped",
            count(self.counted + skipped, "row"),
            count(self.files, "file")
        )?;
        let why: Vec<String> = reasons
            .iter()
            .filter(|r| r.0 > 0)
            .map(|(rows, why)| format!("{rows} {why}"))
            .collect();
        if why.is_empty() {
            Ok(())
        } else {
            write!(f, " ({})", why.join(", "))
        }
    }
}
