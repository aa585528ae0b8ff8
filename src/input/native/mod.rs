//! Reads a catalog in its own format: `catalog.toml`, `issues/`, `support/` and `pages/`.

mod config;
mod issue;
mod issues;
mod support;
mod toolchains;
mod variants;

use super::{CONFIG, Links, Tree, UrlOverrides, names};
use crate::catalog::{Catalog, PrivateParts, ProsePage};
use crate::diagnostic::{Diagnostics, Document, Place};
use crate::limits;

/// Reads all but the rows. Without a readable `catalog.toml` the result is `None`, and the issues
/// are still checked.
pub fn read(
    tree: &Tree,
    overrides: &UrlOverrides,
    diagnostics: &Diagnostics,
) -> Option<(Catalog, PrivateParts)> {
    let mut private = PrivateParts::default();
    let config_file = diagnostics.ok(tree.document(CONFIG, limits::METADATA));
    let config =
        config_file.and_then(|file| config::read(file, overrides, &mut private, diagnostics));
    let issues = issues::read(tree, config.as_ref(), &mut private, diagnostics);
    let (pages, page_files) = prose_pages(tree, diagnostics);
    private.page_files = page_files;
    let config = config?;
    let support = support::read(tree, &config, diagnostics);
    Some((
        Catalog {
            config,
            issues,
            support,
            pages,
        },
        private,
    ))
}

/// The pages, and the file of each.
fn prose_pages(tree: &Tree, diagnostics: &Diagnostics) -> (Vec<ProsePage>, Vec<Document>) {
    let page = |path: &String| {
        let name = path
            .strip_prefix("pages/")?
            .strip_suffix(".md")
            .filter(|name| names::is_simple(name));
        let Some(name) = name else {
            let fix = "a page is pages/NAME.md, named with letters, digits, `-`, `_` and `.`; other files go in static/";
            diagnostics.push(Place::file(path).warning("this file is not read", fix));
            return None;
        };
        let document = diagnostics.ok(tree.document(path, limits::METADATA))?;
        let file = document.file().clone();
        Some((
            ProsePage {
                name: name.to_owned(),
                markdown: document.text.clone(),
                file,
            },
            document,
        ))
    };
    tree.list("pages", Links::Inside, diagnostics)
        .iter()
        .filter_map(page)
        .unzip()
}
