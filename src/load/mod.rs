//! Files to model. Loading goes on after an error, so that one run reports every problem.

mod config;
mod fields;
mod issue;
mod issues;
mod lines;
pub mod names;
pub mod rows;
mod support;
mod text;
mod toolchains;
mod tree;
mod variants;

pub use config::{UrlOverrides, private_names_from_environment};
pub use fields::Fields;
pub use text::{decode, read_file};
pub use tree::{Entry, Links, Tree};

use crate::diagnostic::{Diagnostics, Place};
use crate::limits;
use crate::model::{Catalog, ProsePage};

pub const CONFIG: &str = "catalog.toml";
/// The folders that a catalog is read from.
pub const FOLDERS: [&str; 6] = ["issues", "rows", "support", "pages", "templates", "static"];

/// Reads all but the rows. Without a readable `catalog.toml` the issues are still checked, and the result is `None`.
pub fn catalog(tree: &Tree, overrides: &UrlOverrides, diagnostics: &Diagnostics) -> Option<Catalog> {
    let document = diagnostics.ok(tree.document(CONFIG, limits::METADATA));
    let config = document.and_then(|document| config::read(document, overrides, diagnostics));
    let (issues, silent_cases) = issues::read(tree, config.as_ref(), diagnostics);
    let pages = prose_pages(tree, diagnostics);
    let config = config?;
    let support = support::read(tree, &config, diagnostics);
    Some(Catalog { config, issues, support, pages, silent_cases })
}

fn prose_pages(tree: &Tree, diagnostics: &Diagnostics) -> Vec<ProsePage> {
    let page = |path: &String| {
        let name = path.strip_prefix("pages/")?.strip_suffix(".md").filter(|name| names::is_simple(name));
        let Some(name) = name else {
            let fix =
                "a page is pages/NAME.md, named with letters, digits, `-`, `_` and `.`; other files go in static/";
            diagnostics.push(Place::file(path).warning("this file is not read", fix));
            return None;
        };
        let document = diagnostics.ok(tree.document(path, limits::METADATA))?;
        Some(ProsePage { name: name.to_owned(), markdown: document.text.clone(), document })
    };
    tree.list("pages", Links::Inside, diagnostics).iter().filter_map(page).collect()
}
