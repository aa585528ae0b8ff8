//! Turns a published catalog into files, in parallel, and hands each to a [`Sink`].
//!
//! Each kind of page has a module, with the struct that its template gets, its data files, and a
//! function `write`. Nothing here touches the disk.

mod changes;
mod constructs;
mod issue;
mod layout;
mod links;
mod list;
mod method;
mod positional;
mod releases;
mod search;
mod theme;
mod writer;

pub use theme::Theme;
pub use writer::{Discard, Sink};

use crate::diagnostic::Diagnostics;
use crate::diff::Snapshot;
use crate::paths;
use crate::view::SiteView;
use rayon::prelude::*;
use writer::SiteWriter;

/// Makes every file of the site. `page_done` is called with the number of issues after each one.
/// The result is what `diff` compares.
pub fn write(
    site: &SiteView,
    theme: &Theme,
    sink: &dyn Sink,
    diagnostics: &Diagnostics,
    page_done: &(dyn Fn(usize) + Sync),
) -> Snapshot {
    let out = SiteWriter::new(site, theme, sink, diagnostics);
    let ((), snapshot) = rayon::join(|| write_issues(&out, page_done), || write_overviews(&out));
    out.finish();
    snapshot
}

/// Makes only the file at `path`, and the few that are made along with it, so that `serve` can
/// answer an edit at once. No link is checked.
///
/// A file that gathers something from every issue's page, such as the search index, cannot be made
/// this way: nothing is written for it.
pub fn write_part(
    path: &str,
    site: &SiteView,
    theme: &Theme,
    sink: &dyn Sink,
    diagnostics: &Diagnostics,
) {
    let out = SiteWriter::new(site, theme, sink, diagnostics);
    let (folder, _) = path.split_once('/').unwrap_or_default();
    let issues = &site.published.catalog.issues;
    match (folder, path) {
        ("issues", _) => {
            if let Some(id) = issues.position(|issue| paths::issue(&issue.page) == path) {
                issue::write_single(&out, id);
            }
        }
        ("static", _) => out.static_files(),
        (_, paths::INDEX | paths::LIST_DATA) => list::write(&out),
        ("constructs", _) | (_, paths::CAN_USE) => constructs::write(&out),
        ("compilers", _) | (_, paths::COMPARE | paths::COMPARE_DATA) => releases::write(&out),
        (_, paths::CHANGES) => changes::write(&out),
        (_, paths::METHOD) => method::write(&out),
        _ => layout::write_prose_pages(&out),
    }
}

/// Each issue's files, and those that gather something from every issue.
fn write_issues(out: &SiteWriter, page_done: &(dyn Fn(usize) + Sync)) {
    let index_entries = issue::write_each(out, page_done);
    let searchable: index_vec::IndexVec<_, _> = index_entries
        .iter()
        .map(|issue| &issue.searchable)
        .collect();
    rayon::join(
        || search::write(out, &searchable),
        || issue::write_index(out, &index_entries),
    );
}

/// The pages that look across issues, and the static files.
fn write_overviews(out: &SiteWriter) -> Snapshot {
    let kinds: [fn(&SiteWriter); 7] = [
        list::write,
        constructs::write,
        releases::write,
        changes::write,
        method::write,
        layout::write_prose_pages,
        |out| out.static_files(),
    ];
    kinds
        .par_iter()
        .with_max_len(1)
        .for_each(|write| write(out));
    let snapshot = Snapshot::of(out.site);
    out.json(paths::SNAPSHOT, &snapshot);
    snapshot
}
