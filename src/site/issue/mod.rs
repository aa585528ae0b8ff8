//! The files of each issue: its page, its JSON, its downloads and its script.

mod entry;
mod json;
mod json_cells;
mod matrix;
mod messages;
mod page;

pub(super) use entry::{CSV_HEADER, IssueEntry};

use super::SiteWriter;
use super::search::Searchable;
use crate::catalog::{Config, Issue, IssueId, Matrix, Recipe, VariantId, page_name};
use crate::markup::{self, Html};
use crate::memo::Memo;
use crate::paths;
use crate::report::Report;
use crate::runner::Scripts;
use crate::syntax::Dialect;
use crate::view::IssueDetails;
use crate::wording::titles;
use entry::AllEntries;
use index_vec::IndexVec;
use json::IssueJson;
use json_cells::CellWriter;
use page::IssuePage;
use rayon::prelude::*;
use std::sync::Arc;

/// What the site-wide files need of one issue.
pub(super) struct Digest<'a> {
    entry: IssueEntry<'a>,
    pub csv: String,
    pub searchable: Searchable,
}

/// The highlighted commands of each cell that has a recipe.
type Commands = Matrix<Option<Html>>;

/// What is made once for all issues.
struct Shared<'a> {
    config: &'a Config,
    scripts: Scripts<'a>,
    cell_writer: CellWriter<'a>,
    /// By [`Recipe::key`]: most issues have the same commands.
    commands: Memo<String, Arc<Commands>>,
}

impl Shared<'_> {
    fn commands(&self, issue: &Issue) -> Arc<Commands> {
        let program = issue.variant(VariantId::Program);
        let highlighted = |cell| {
            let recipe = Recipe::new(self.config, cell, program)?;
            Some(markup::highlight(&recipe.text(), Dialect::Shell))
        };
        self.commands.get(&Recipe::key(program), || {
            Arc::new(Matrix::from_fn(self.config, highlighted))
        })
    }
}

/// Writes the files of every issue. `page_done` is called with their number after each one.
pub(super) fn write_each<'a>(
    out: &SiteWriter<'a>,
    page_done: &(dyn Fn(usize) + Sync),
) -> IndexVec<IssueId, Digest<'a>> {
    let config = out.site.config;
    let shared = Shared {
        config,
        scripts: Scripts::new(config),
        cell_writer: CellWriter::new(config),
        commands: Memo::default(),
    };
    let total = out.site.published.catalog.issues.len();
    let digests = (0..total).into_par_iter().with_max_len(4).map(|index| {
        let digest = write_one(
            out,
            &IssueDetails::new(out.site, IssueId::new(index)),
            &shared,
        );
        page_done(total);
        digest
    });
    IndexVec::from_vec(digests.collect())
}

/// Writes `data/issues.json` and `data/issues.csv`.
pub(super) fn write_index(out: &SiteWriter, digests: &IndexVec<IssueId, Digest>) {
    let listed = || out.site.listed_issues().map(|view| &digests[view.id]);
    let entries = listed().map(|digest| &digest.entry).collect();
    out.json(paths::ISSUES_JSON, &AllEntries::new(out.site, entries));
    let lines = listed().map(|digest| digest.csv.as_str());
    let csv: String = std::iter::once(CSV_HEADER).chain(lines).collect();
    out.file(paths::ISSUES_CSV, csv.as_bytes());
}

fn write_one<'a>(out: &SiteWriter<'a>, details: &IssueDetails<'a>, shared: &Shared) -> Digest<'a> {
    let issue = details.view.issue;
    let title = details.view.title;
    let path = paths::issue(&issue.page);
    let page = IssuePage::new(details, &shared.commands(issue));
    let about = titles::issue(issue, title, out.site.summary(details.view.id));
    let mut context = out.context(&path, paths::INDEX, about, &page);
    context.insert("reports", &Report::all(details));
    out.template("issue.html", &path, &context);
    if !issue.is_withdrawn() {
        out.add_to_sitemap(&path);
    }
    for alias in &issue.aliases {
        out.forward(&paths::issue(&page_name(alias)), &path);
    }

    for variant in issue.variants() {
        out.file(
            &paths::source(issue, variant),
            variant.source.text().as_bytes(),
        );
    }
    out.file(
        &paths::script(&issue.page),
        shared.scripts.script(issue, title).as_bytes(),
    );

    let searchable = Searchable::new(details);
    let entry = IssueEntry::new(details.site, details.view, searchable.text());
    out.json(
        &paths::issue_json(&issue.page),
        &IssueJson::new(details, &entry, &shared.cell_writer),
    );
    Digest {
        csv: entry.csv_line(),
        entry,
        searchable,
    }
}
