//! Streams `rows/`, a file a thread, and hands on each row that belongs to a cell.

mod census;
mod raw;

pub use census::Census;

use super::lines::{Refusal, each_line, is_json_lines};
use super::{Links, Tree, names};
use crate::diagnostic::{Diagnostics, Place, suggest};
use crate::model::{Catalog, Env, Keyword, Obs, Row, Sha, Stage};
use crate::redact::Secrets;
use census::Stray;
use raw::RawRow;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Reads every row. All of them teach what is private, those that are skipped too.
pub fn read(
    tree: &Tree,
    catalog: &Catalog,
    diagnostics: &Diagnostics,
    file_done: &(dyn Fn(usize) + Sync),
    record: &(dyn Fn(&Row) + Sync),
) -> (Census, Secrets) {
    let mut files = row_files(tree, diagnostics);
    // The largest first, so that no thread is left alone with one at the end.
    files.sort_by_cached_key(|path| std::cmp::Reverse(tree.size(path)));
    let index = Index::new(catalog);
    let read_file = |(mut census, mut secrets): (Census, Secrets), path: &String| {
        let file = tree.place(path);
        census.cut_short += each_line(tree, path, diagnostics, |text, line| {
            let raw = RawRow::parse(text)?;
            raw.teach(text, &mut secrets);
            index.route(&raw, &file, line, &mut census, record)
        });
        census.files += 1;
        file_done(files.len());
        (census, secrets)
    };
    let (census, secrets) = (files.iter().par_bridge())
        .fold(Default::default, read_file)
        .reduce(Default::default, |a: (Census, Secrets), b| (a.0.merge(b.0), a.1.merge(b.1)));
    census.report(catalog, diagnostics);
    (census, secrets)
}

fn row_files(tree: &Tree, diagnostics: &Diagnostics) -> Vec<String> {
    let (mut files, others): (Vec<_>, Vec<_>) =
        tree.list("rows", Links::Anywhere, diagnostics).into_iter().partition(|path| is_json_lines(path));
    for path in others {
        let name = path.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
        if name.contains("json") || [".gz", ".tgz", ".zip", ".xz", ".zst", ".tar"].iter().any(|end| name.ends_with(end))
        {
            let fix = "only .jsonl and .jsonl.gz are read: rename or unpack it, or move it out of rows/";
            diagnostics.push(tree.place(&path).warning("this looks like results, but is not read", fix));
        }
    }
    // With `latest -> 2026-10`, a file has two names.
    let mut seen = FxHashSet::default();
    files.retain(|path| seen.insert(tree.real_path(path)));
    let lower: FxHashSet<String> = files.iter().map(|path| path.to_ascii_lowercase()).collect();
    for path in files.iter().filter(|path| lower.contains(&format!("{}.gz", path.to_ascii_lowercase()))) {
        let cause = "a .gz file of the same name stands beside it, so its runs would count twice";
        diagnostics.push(tree.place(path).warning(cause, "delete one of the two"));
    }
    files
}

/// The names that rows use, resolved once.
struct Index<'a> {
    catalog: &'a Catalog,
    /// For each case: the names of its variants, each with its issue and its index there.
    cases: FxHashMap<&'a str, Vec<(&'a str, usize, usize)>>,
    silent: FxHashSet<&'a str>,
    toolchains: FxHashMap<&'a str, usize>,
}

impl<'a> Index<'a> {
    fn new(catalog: &'a Catalog) -> Self {
        let mut cases = FxHashMap::<&str, Vec<_>>::default();
        for (number, issue) in catalog.issues.iter().enumerate() {
            for (index, variant) in issue.variants.iter().enumerate() {
                let own = issue.cases.iter().map(|case| (case, &variant.id));
                for (case, name) in variant.rows.iter().map(|(case, name)| (case, name)).chain(own) {
                    cases.entry(case).or_default().push((name.as_str(), number, index));
                }
            }
        }
        let names = catalog.config.toolchains.iter().enumerate().flat_map(|(index, toolchain)| {
            std::iter::once(&toolchain.id).chain(&toolchain.aliases).map(move |name| (name.as_str(), index))
        });
        let silent = catalog.silent_cases.iter().chain(&catalog.config.ignored_rows).map(String::as_str).collect();
        Self { catalog, cases, silent, toolchains: names.collect() }
    }

    fn route(
        &self,
        raw: &RawRow,
        file: &Place,
        line: usize,
        census: &mut Census,
        record: &dyn Fn(&Row),
    ) -> Result<(), Refusal> {
        let Some([case, tc, machine, obs]) = raw.required()? else {
            census.not_runs += 1;
            return Ok(());
        };
        let obs = Obs::parse(obs)
            .map_err(|word| (format!("`obs` starts with `{word}`, not a stage"), suggest(&word, Stage::names())))?;
        let mode = match raw.mode() {
            Some(mode) => mode,
            None if obs.stage == Stage::HarnessError => {
                census.without_mode += 1;
                return Ok(());
            }
            None => return Err(raw::missing("mode").into()),
        };
        let (name, variants) = (raw.variant(), self.cases.get(case));
        let mut owners = variants.into_iter().flatten().filter(|(known, ..)| *known == name).peekable();
        if owners.peek().is_none() {
            if self.silent.contains(case) || self.silent.contains(format!("{case}:{name}").as_str()) {
                census.unpublished += 1;
            } else {
                let stray = if variants.is_some() {
                    Stray::Variant(case.into(), name.into())
                } else {
                    Stray::Case(case.into())
                };
                census.stray(stray, file, line);
            }
            return Ok(());
        }
        let (toolchain, cell) = match self.cell(tc, machine, mode) {
            Ok(found) => found,
            Err(stray) => {
                census.stray(stray, file, line);
                return Ok(());
            }
        };
        let env = raw
            .env()
            .map_or(Ok(Env::First), |env| Env::parse(env).ok_or_else(|| names::unknown("env", env, Env::names())))?;
        let date = raw.date().map(names::date).transpose()?;
        let before_since =
            date.zip(self.catalog.config.toolchains[toolchain].since).is_some_and(|(date, since)| date < since);
        *if before_since { &mut census.before_since } else { &mut census.counted } += 1;
        let mut row =
            Row { issue: 0, variant: 0, cell, env, sha: raw.sha().map(Sha::read), date, before_since, obs, file, line };
        let mut last = None;
        for &(_, issue, variant) in owners {
            if last.replace((issue, variant)) != Some((issue, variant)) {
                (row.issue, row.variant) = (issue, variant);
                record(&row);
            }
        }
        Ok(())
    }

    /// The toolchain and the cell that a row names.
    fn cell(&self, tc: &str, machine: &str, mode: &str) -> Result<(usize, usize), Stray> {
        let config = &self.catalog.config;
        let target = config.targets.iter().position(|target| target.machine == machine && target.mode == mode);
        let target = target.ok_or_else(|| Stray::Target(machine.into(), mode.into()))?;
        let toolchain = *self.toolchains.get(tc).ok_or_else(|| Stray::Toolchain(tc.into(), target))?;
        let cell = config.cell(toolchain, target);
        config.install(cell).map(|_| (toolchain, cell)).ok_or(Stray::Cell(cell))
    }
}
