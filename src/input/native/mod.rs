//! Reads a catalog in its own format: `catalog.toml`, `issues/`, `support/` and `pages/`.

mod config;
mod controls;
mod groups;
mod headers;
mod issue;
mod issues;
mod logs;
mod program;
mod reader;
mod recipes;
mod rules;
mod sources;
mod support;
mod toolchains;

pub use issues::read_issue;

use super::{CONFIG, Links, Tree, UrlOverrides, names};
use crate::catalog::{Catalog, FirstRuns, PrivateParts, ProsePage};
use crate::diagnostic::Diagnostics;
use crate::limits;

/// Reads everything in a catalog except its rows. Without a readable `catalog.toml` the result is
/// `None`, and the issues are still checked.
pub fn read(
    tree: &Tree,
    overrides: &UrlOverrides,
    first_runs: &FirstRuns,
    diagnostics: &Diagnostics,
) -> Option<(Catalog, PrivateParts)> {
    let mut private = PrivateParts::default();
    let config_file = diagnostics.ok(tree.document(CONFIG, limits::METADATA));
    let config = config_file
        .and_then(|file| config::read(file, overrides, first_runs, &mut private, diagnostics));
    let issues = issues::read(tree, config.as_ref(), &mut private, diagnostics);
    let pages = prose_pages(tree, &mut private, diagnostics);
    let config = config?;
    let support = support::read(tree, &config, diagnostics);
    let catalog = Catalog {
        config,
        issues,
        support,
        pages,
    };
    Some((catalog, private))
}

/// The pages of `pages/`. Their files are added to `private`.
fn prose_pages(
    tree: &Tree,
    private: &mut PrivateParts,
    diagnostics: &Diagnostics,
) -> Vec<ProsePage> {
    let mut pages = Vec::new();
    for path in tree.list("pages", Links::Inside, diagnostics) {
        let name = path["pages/".len()..].strip_suffix(".md");
        let Some(name) = name.filter(|name| names::is_simple(name)) else {
            let fix = "a page is pages/NAME.md, named with letters, digits, `-`, `_` and `.`; \
                       other files go in static/";
            diagnostics.push(tree.place(&path).warning("this file is not read", fix));
            continue;
        };
        if let Some(document) = diagnostics.ok(tree.document(&path, limits::METADATA)) {
            pages.push(ProsePage {
                name: name.to_owned(),
                markdown: document.text.clone(),
                file: document.file().clone(),
            });
            private.page_files.push(document);
        }
    }
    pages
}
