//! The files of each issue: its page, its JSON, its downloads and its script.

mod commands;
mod controls;
mod entry;
mod head;
mod json;
mod json_cells;
mod matrix;
mod messages;
mod outputs;
mod page;
mod reports;
mod reproduce;

pub(super) use entry::{CSV_HEADER, IssueEntry};

use super::SiteWriter;
use super::search::Searchable;
use crate::catalog::{IssueId, page_name};
use crate::paths;
use crate::report::Report;
use crate::view::{IssueDetails, IssueView, SiteView};
use crate::wording::titles;
use commands::CommandCache;
use entry::AllEntries;
use index_vec::IndexVec;
use json::IssueJson;
use json_cells::CellWriter;
use matrix::WaysBack;
use page::IssuePage;
use rayon::prelude::*;
use reports::ReportBox;

/// What the site-wide files need of one issue.
pub(super) struct IndexEntry<'a> {
    entry: IssueEntry<'a>,
    pub csv: String,
    pub searchable: Searchable,
}

/// What is made once for all issues.
struct Shared<'a> {
    cell_writer: CellWriter<'a>,
    commands: CommandCache,
    ways_back: WaysBack,
}

impl<'a> Shared<'a> {
    fn new(site: &'a SiteView) -> Self {
        Self {
            cell_writer: CellWriter::new(site.config),
            commands: CommandCache::default(),
            ways_back: WaysBack::new(site),
        }
    }
}

/// Writes the files of one issue alone, without looking at any but its group.
pub(super) fn write_single(out: &SiteWriter, id: IssueId) {
    write_one(out, id, &Shared::new(out.site));
}

/// Writes the files of every issue. `page_done` is called with their number after each one.
pub(super) fn write_each<'a>(
    out: &SiteWriter<'a>,
    page_done: &(dyn Fn(usize) + Sync),
) -> IndexVec<IssueId, IndexEntry<'a>> {
    let shared = Shared::new(out.site);
    let total = out.site.published.catalog.issues.len();
    let index_entries = (0..total).into_par_iter().with_max_len(4).map(|index| {
        let index_entry = write_one(out, IssueId::new(index), &shared);
        page_done(total);
        index_entry
    });
    IndexVec::from_vec(index_entries.collect())
}

/// Writes `data/issues.json` and `data/issues.csv`.
pub(super) fn write_index(out: &SiteWriter, index_entries: &IndexVec<IssueId, IndexEntry>) {
    let listed = || out.site.listed_issues().map(|view| &index_entries[view.id]);
    let entries = listed().map(|issue| &issue.entry).collect();
    out.json(paths::ISSUES_JSON, &AllEntries::new(out.site, entries));
    let lines = listed().map(|issue| issue.csv.as_str());
    let csv: String = std::iter::once(CSV_HEADER).chain(lines).collect();
    out.file(paths::ISSUES_CSV, csv.as_bytes());
}

/// The page, and those that forward to it from former ids.
fn write_page(out: &SiteWriter, details: &IssueDetails, shared: &Shared) {
    let IssueView {
        id, issue, title, ..
    } = details.view;
    let path = paths::issue(&issue.page);
    let commands = shared.commands.of(out.site.config, issue);
    let page = IssuePage::new(details, &commands, &shared.ways_back);
    let reports: Vec<ReportBox> = Report::all(details)
        .into_iter()
        .map(ReportBox::new)
        .collect();
    let about = titles::issue(issue, title, out.site.summary(id));
    let mut context = out.context(&path, paths::INDEX, about, &page);
    context.insert("reports", &reports);
    out.template("issue.html", &path, &context);
    if !issue.is_withdrawn() {
        out.add_to_sitemap(&path);
    }
    for alias in &issue.aliases {
        out.forward(&paths::issue(&page_name(alias)), &path);
    }
}

/// Writes all files of one issue, and gives what the site-wide files need of it.
fn write_one<'a>(out: &SiteWriter<'a>, id: IssueId, shared: &Shared) -> IndexEntry<'a> {
    let details = &IssueDetails::new(out.site, id);
    let IssueView { issue, .. } = details.view;
    write_page(out, details, shared);
    for download in details.downloads.all() {
        out.file(&download.path, download.source.text().as_bytes());
    }
    out.file(
        &paths::script(&issue.page),
        out.scripts().issue(id).as_bytes(),
    );

    let searchable = Searchable::new(details);
    let entry = IssueEntry::new(details.site, details.view, searchable.text());
    out.json(
        &paths::issue_json(&issue.page),
        &IssueJson::new(details, &entry, &shared.cell_writer),
    );
    IndexEntry {
        csv: entry.csv_line(),
        entry,
        searchable,
    }
}
