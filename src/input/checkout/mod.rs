//! Converts an OffTarget checkout to the files of a catalog, in memory.
//!
//! Commands read those files as they would any catalog's, and `import` writes them out, so the two
//! cannot disagree. Each converted line remembers where it came from, for diagnostics.
//!
//! [`convert`] reads the files that cover the whole checkout, converts each finding to an issue's
//! folder, and writes `catalog.toml` last. A mistake in something that verdicts depend on is an
//! error. A mistake in something that is only displayed is a warning.

mod atoms;
mod authors;
pub mod block;
mod cases;
mod citations;
mod compilers;
mod config;
mod context;
mod controls;
mod description;
mod files;
mod findings;
mod issue;
mod labels;
mod overlay;
mod programs;
mod recipes;
mod review;
mod rules;
mod toml_text;

pub use overlay::SETTINGS;

use crate::diagnostic::Diagnostics;
use crate::input::{self, Input, Links, Tree, TreeFile};
use cases::Cases;
use citations::Citations;
use compilers::Compilers;
use config::ConfigParts;
use context::Context;
use files::{CHECKS, Checkout};
use issue::ConvertedIssue;
use overlay::Overlay;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::Path;

/// The folders that a checkout is read from.
pub const FOLDERS: [&str; 3] = ["catalog", "data", "site"];

/// Whether a folder has a checkout's layout, and is no catalog.
pub fn is_checkout(folder: &Path) -> bool {
    let has = |file: &str| folder.join(file).exists();
    !has(input::CONFIG) && (has(files::INDEX) || has(files::TOOLCHAINS))
}

/// Which private account names go into `catalog.toml`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Names {
    /// For a catalog that stays in memory.
    All,
    /// For a catalog that will be kept: only names that its files hold anyway.
    InUse,
}

/// The checkout as a catalog, or `None` when its compilers or its index cannot be read. A finding
/// with an error is left out.
pub fn convert(tree: Tree, input: &Input, names: Names, diagnostics: &Diagnostics) -> Option<Tree> {
    let checkout = Checkout {
        tree: &tree,
        diagnostics,
    };
    let overlay = Overlay::read(checkout, input.settings.as_deref());
    let settings_list_names = !overlay.private_names.is_empty();
    let mut private_names = authors::private_names(checkout, settings_list_names);
    let cases = Cases::read(checkout);
    let citations = Citations::read(checkout);
    // Both are read before either ends the conversion, so that one run reports all their mistakes.
    let (Some(compilers), Some(findings)) = (Compilers::read(checkout), findings::read(checkout))
    else {
        return None;
    };
    let roots = recipes::install_roots(&compilers);

    let context = Context {
        checkout,
        compilers: &compilers,
        roots: &roots,
        cases: &cases,
        citations: &citations,
    };
    let issues: Vec<ConvertedIssue> = findings
        .par_iter()
        .filter_map(|finding| diagnostics.ok(issue::convert(context, finding)))
        .collect();
    let used_cases = issues.iter().filter_map(|issue| issue.case);
    let used_case_ids = used_cases.map(|case| case.id.as_str()).collect();

    let mut files = files_besides_config(context, issues);
    if names == Names::InUse {
        authors::keep_those_in_use(&mut private_names, &tree, &files);
    }
    let config = ConfigParts {
        checkout,
        compilers: &compilers,
        roots: &roots,
        overlay,
        urls: &input.urls,
        private_names,
        ignored_rows: cases.unused(&used_case_ids),
    };
    files.insert(input::CONFIG.to_owned(), TreeFile::Made(config.write()));
    Some(tree.converted_to(files))
}

/// The rows, the issues, the feature tests and the pages, by their paths in the catalog.
fn files_besides_config(
    context: Context,
    issues: Vec<ConvertedIssue>,
) -> BTreeMap<String, TreeFile> {
    let Checkout { tree, diagnostics } = context.checkout;
    let mut files = row_files(context.checkout);
    for issue in issues {
        for (name, document) in issue.files {
            let path = format!("issues/{}/{name}", issue.id);
            files.insert(path, TreeFile::Made(document));
        }
    }
    if let Some(tests) = atoms::convert(context.checkout, context.compilers) {
        files.insert("support/features.jsonl".to_owned(), TreeFile::Made(tests));
    }
    for path in tree.list(files::PAGES, Links::Inside, diagnostics) {
        let in_catalog = path.replacen(files::PAGES, "pages", 1);
        files.insert(in_catalog, TreeFile::Copy(path));
    }
    files
}

/// The harness's results, by their paths in the catalog.
fn row_files(Checkout { tree, diagnostics }: Checkout) -> BTreeMap<String, TreeFile> {
    let mut files = BTreeMap::new();
    for folder in ["results-compact", "results-site"] {
        let paths = tree.list(&format!("{CHECKS}/{folder}"), Links::Inside, diagnostics);
        for path in &paths {
            // A harness that compresses its rows may leave the plain file behind.
            let has_packed_copy = paths.binary_search(&format!("{path}.gz")).is_ok();
            if !has_packed_copy {
                let in_catalog = path.replacen(CHECKS, "rows", 1);
                files.insert(in_catalog, TreeFile::Copy(path.clone()));
            }
        }
    }
    files
}
