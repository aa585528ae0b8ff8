//! Streams `rows/`, a file a thread, and hands on each row that belongs to a cell.

mod counts;
mod raw;

pub use counts::RowCounts;
pub use raw::Learner;

use super::lines::{Refusal, each_line, is_json_lines};
use super::{Links, Tree, names};
use crate::catalog::{
    Catalog, CellId, Env, IssueId, Obs, PrivateParts, Row, Sha, Stage, ToolchainId, VariantId,
};
use crate::diagnostic::{Diagnostics, Place, Problem, suggest};
use crate::keyword::Keyword;
use counts::Stray;
use raw::RawRow;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Reads every row. All of them teach what is private, those that are skipped too.
pub fn read<L: Learner>(
    tree: &Tree,
    catalog: &Catalog,
    private: &PrivateParts,
    diagnostics: &Diagnostics,
    file_done: &(dyn Fn(usize) + Sync),
    record: &(dyn Fn(&Row) + Sync),
) -> (RowCounts, L) {
    let mut files = row_files(tree, diagnostics);
    // The largest first, so that no thread is left alone with one at the end.
    files.sort_by_cached_key(|path| std::cmp::Reverse(tree.size(path)));
    let index = Index::new(catalog, private);
    let read_file = |(mut counts, mut secrets): (RowCounts, L), path: &String| {
        let file = tree.place(path);
        counts.cut_short += each_line(tree, path, diagnostics, |text, line| {
            let raw = RawRow::parse(text)?;
            raw.teach(text, &mut secrets);
            index.route(&raw, &file, line, &mut counts, record)
        });
        counts.files += 1;
        file_done(files.len());
        (counts, secrets)
    };
    let (counts, secrets) = (files.iter().par_bridge())
        .fold(Default::default, read_file)
        .reduce(Default::default, |a: (RowCounts, L), b| {
            (a.0.merge(b.0), a.1.merge(b.1))
        });
    counts.report(catalog, diagnostics);
    (counts, secrets)
}

fn row_files(tree: &Tree, diagnostics: &Diagnostics) -> Vec<String> {
    let (mut files, others): (Vec<_>, Vec<_>) = tree
        .list("rows", Links::Anywhere, diagnostics)
        .into_iter()
        .partition(|path| is_json_lines(path));
    for path in others {
        let name = path
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        if name.contains("json")
            || [".gz", ".tgz", ".zip", ".xz", ".zst", ".tar"]
                .iter()
                .any(|end| name.ends_with(end))
        {
            let fix =
                "only .jsonl and .jsonl.gz are read: rename or unpack it, or move it out of rows/";
            diagnostics.push(
                tree.place(&path)
                    .warning("this looks like results, but is not read", fix),
            );
        }
    }
    // With `latest -> 2026-10`, a file has two names.
    let mut seen = FxHashSet::default();
    files.retain(|path| seen.insert(tree.real_path(path)));
    let lower: FxHashSet<String> = files.iter().map(|path| path.to_ascii_lowercase()).collect();
    for path in files
        .iter()
        .filter(|path| lower.contains(&format!("{}.gz", path.to_ascii_lowercase())))
    {
        let cause = "a .gz file of the same name stands beside it, so its runs would count twice";
        diagnostics.push(tree.place(path).warning(cause, "delete one of the two"));
    }
    files
}

/// The names that rows use, resolved once.
struct Index<'a> {
    catalog: &'a Catalog,
    /// For each case: the names of its variants, each with its issue and its index there.
    cases: FxHashMap<&'a str, Vec<(&'a str, IssueId, VariantId)>>,
    silent: FxHashSet<&'a str>,
    toolchains: FxHashMap<&'a str, ToolchainId>,
}

impl<'a> Index<'a> {
    fn new(catalog: &'a Catalog, private: &'a PrivateParts) -> Self {
        let mut cases = FxHashMap::<&str, Vec<_>>::default();
        for (issue_id, issue) in catalog.issues.iter_enumerated() {
            for variant in issue.variants() {
                let further = variant.control.and_then(|control| control.rows.as_ref());
                let further = further.map(|rows| (&rows.case, rows.variant.as_str()));
                let own = issue.cases.iter().map(|case| (case, variant.name));
                for (case, name) in further.into_iter().chain(own) {
                    cases
                        .entry(case)
                        .or_default()
                        .push((name, issue_id, variant.id));
                }
            }
        }
        let names = catalog
            .config
            .toolchains
            .iter_enumerated()
            .flat_map(|(index, toolchain)| {
                std::iter::once(&toolchain.id)
                    .chain(&toolchain.aliases)
                    .map(move |name| (name.as_str(), index))
            });
        let silent = private.silent_cases.iter().map(String::as_str).collect();
        Self {
            catalog,
            cases,
            silent,
            toolchains: names.collect(),
        }
    }

    fn route(
        &self,
        raw: &RawRow,
        file: &Place,
        line: usize,
        counts: &mut RowCounts,
        record: &dyn Fn(&Row),
    ) -> Result<(), Refusal> {
        let Some([case, tc, machine, obs]) = raw.required()? else {
            counts.not_runs += 1;
            return Ok(());
        };
        let obs = Obs::parse(obs).map_err(|word| {
            Problem::new(
                format!("`obs` starts with `{word}`, not a stage"),
                suggest(&word, Stage::names()),
            )
        })?;
        let mode = match raw.mode() {
            Some(mode) => mode,
            None if obs.stage == Stage::HarnessError => {
                counts.without_mode += 1;
                return Ok(());
            }
            None => return Err(raw::missing("mode").into()),
        };
        let (name, variants) = (raw.variant(), self.cases.get(case));
        let mut owners = variants
            .into_iter()
            .flatten()
            .filter(|(known, ..)| *known == name)
            .peekable();
        if owners.peek().is_none() {
            if self.silent.contains(case) || self.silent.contains(format!("{case}:{name}").as_str())
            {
                counts.unpublished += 1;
            } else {
                let stray = if variants.is_some() {
                    Stray::Variant(case.into(), name.into())
                } else {
                    Stray::Case(case.into())
                };
                counts.stray(stray, file, line);
            }
            return Ok(());
        }
        let cell = match self.cell(tc, machine, mode) {
            Ok(found) => found,
            Err(stray) => {
                counts.stray(stray, file, line);
                return Ok(());
            }
        };
        let env = raw.env().map_or(Ok(Env::First), |env| {
            Env::parse(env).ok_or_else(|| names::unknown("env", env, Env::names()))
        })?;
        let date = raw.date().map(names::date).transpose()?;
        let before_since = date
            .zip(self.catalog.config.toolchains[cell.toolchain].since)
            .is_some_and(|(date, since)| date < since);
        *if before_since {
            &mut counts.before_since
        } else {
            &mut counts.counted
        } += 1;
        let mut row = Row {
            issue: IssueId::new(0),
            variant: VariantId::Program,
            cell,
            env,
            sha: raw.sha().map(Sha::read),
            date,
            before_since,
            obs,
            file,
            line,
        };
        let mut last = None;
        for &(_, issue, variant) in owners {
            if last.replace((issue, variant)) != Some((issue, variant)) {
                (row.issue, row.variant) = (issue, variant);
                record(&row);
            }
        }
        Ok(())
    }

    /// The cell that a row names.
    fn cell(&self, tc: &str, machine: &str, mode: &str) -> Result<CellId, Stray> {
        let config = &self.catalog.config;
        let target = config
            .targets
            .position(|target| target.machine == machine && target.mode == mode);
        let target = target.ok_or_else(|| Stray::Target(machine.into(), mode.into()))?;
        let toolchain = *self
            .toolchains
            .get(tc)
            .ok_or_else(|| Stray::Toolchain(tc.into(), target))?;
        let cell = CellId::new(toolchain, target);
        config.install(cell).map(|_| cell).ok_or(Stray::Cell(cell))
    }
}
