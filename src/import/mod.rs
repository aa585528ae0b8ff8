//! Converts an OffTarget checkout to the files of a catalog, in memory.
//!
//! Commands read those files as they would any catalog's, and `import` writes them out, so the two
//! cannot disagree. Each converted line remembers where it came from, for diagnostics.

mod atoms;
mod authors;
pub mod block;
mod cases;
mod citations;
mod compilers;
mod config;
mod controls;
mod findings;
mod issue;
mod recipes;
mod review;
mod settings;
mod toml_text;

use crate::diagnostic::{Diagnostic, Diagnostics, Document, Place, Severity};
use crate::load::{self, Entry, Links, Tree};
use crate::write::Protected;
use crate::{Input, Job, limits, scaffold};
use compilers::Compilers;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::path::Path;

/// The folders that a checkout is read from.
pub const FOLDERS: [&str; 3] = ["catalog", "data", "site"];
/// A checkout's own settings for this generator.
pub const SETTINGS: &str = "offtarget-site.toml";
const FINDINGS: &str = "data/findings";
const CHECKS: &str = "data/vendor/checks";

pub fn is_checkout(folder: &Path) -> bool {
    !folder.join(load::CONFIG).exists()
        && [findings::INDEX, compilers::TOOLCHAINS].iter().any(|file| folder.join(file).exists())
}

/// Which private account names go into `catalog.toml`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Names {
    All,
    /// For a catalog that will be kept: only names that its files hold anyway.
    InUse,
}

/// A checkout being read.
#[derive(Clone, Copy)]
struct Checkout<'a> {
    tree: &'a Tree,
    diagnostics: &'a Diagnostics,
}

impl Checkout<'_> {
    fn document(self, path: &str) -> Option<Document> {
        self.diagnostics.ok(self.tree.document(path, limits::DATA))
    }

    /// For a file that a checkout may lack.
    fn optional(self, path: &str) -> Option<Document> {
        self.tree.exists(path).then(|| self.document(path))?
    }

    fn yaml<T: DeserializeOwned>(self, path: &str) -> Option<T> {
        let document = self.document(path)?;
        self.diagnostics.ok(serde_saphyr::from_str(&document.text).map_err(|error| {
            let line = error.location().map_or(1, |location| location.line() as usize);
            let cause =
                format!("this YAML cannot be read: {}", crate::prose::one_line(&error.without_snippet().to_string()));
            document.line(line).error(cause, "mend the entry at this line")
        }))
    }

    /// Parses `part`, a slice of a document's text.
    fn json<'t, T: serde::Deserialize<'t>>(self, document: &Document, part: &'t str) -> Option<T> {
        self.diagnostics.ok(serde_json::from_str(part).map_err(|error| {
            let before: usize = part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let message = error.to_string();
            let cause = format!("this JSON cannot be read: {}", message.split(" at line ").next().unwrap_or_default());
            document.place(offset_in(document, part) + before).error(cause, "mend the value at this line")
        }))
    }
}

/// Where a slice of a document's text starts.
fn offset_in(document: &Document, part: &str) -> usize {
    part.as_ptr().addr().saturating_sub(document.text.as_ptr().addr())
}

/// `None` when the compilers or the index cannot be read. A finding with an error is left out.
pub fn convert(tree: Tree, input: &Input, names: Names, diagnostics: &Diagnostics) -> Option<Tree> {
    let checkout = Checkout { tree: &tree, diagnostics };
    let (findings, (compilers, cases, citations, mut private)) = rayon::join(
        || findings::read(checkout),
        || {
            (
                Compilers::read(checkout),
                cases::Cases::read(checkout),
                citations::Citations::read(checkout),
                authors::names(checkout),
            )
        },
    );
    let settings = settings::Settings::read(checkout, input.settings.as_deref());
    let (compilers, findings) = (compilers?, findings?);
    let roots = &recipes::install_roots(&compilers);
    let converter = issue::Converter { checkout, roots, compilers: &compilers, cases: &cases, citations: &citations };
    let issues: Vec<_> = findings.par_iter().map(|finding| converter.convert(finding)).collect();
    let ignored = cases.unused(&issues);
    let mut files: BTreeMap<String, Entry> = issues.into_iter().flat_map(|issue| issue.files).collect();
    files.extend(atoms::convert(checkout, &compilers));
    for folder in ["results-compact", "results-site"] {
        let listed = tree.list(&format!("{CHECKS}/{folder}"), Links::Inside, diagnostics);
        // A harness that compresses its rows may leave the plain file behind.
        let wanted = listed.iter().filter(|path| listed.binary_search(&format!("{path}.gz")).is_err());
        files.extend(wanted.map(|path| (format!("rows{}", &path[CHECKS.len()..]), Entry::Copy(path.clone()))));
    }
    if names == Names::InUse {
        authors::keep_those_in_use(&mut private, &tree, &files);
    }
    let config = config::write(checkout, &compilers, &settings, &input.urls, &private, &ignored);
    files.insert(load::CONFIG.to_owned(), Entry::Made(config));
    Some(tree.converted_to(files))
}

/// Writes a checkout as a catalog, once that is known to load. The result is the number of files.
pub fn write_catalog(job: Job, folder: &Path) -> Option<usize> {
    let open = || -> Result<Tree, Diagnostic> {
        let refusal = || {
            Place::absolute(&job.input.folder)
                .error("this is not an OffTarget checkout", format!("name the folder that holds {}", findings::INDEX))
        };
        let tree = Tree::open(&job.input.folder).ok().filter(|_| is_checkout(&job.input.folder)).ok_or_else(refusal)?;
        Protected::new(tree.root(), &FOLDERS).admit(folder)?;
        if folder.exists() && std::fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_some()) {
            return Err(
                Place::absolute(folder).error("this is not an empty folder", "name a folder that is new or empty")
            );
        }
        Ok(tree)
    };
    let tree = convert(job.diagnostics.ok(open())?, job.input, Names::InUse, job.diagnostics)?;
    job.publish(&tree, &|_, _| ());
    if job.diagnostics.has(Severity::Error) {
        return None;
    }
    let paths: Vec<&str> = tree.converted_paths().collect();
    let written = paths.par_iter().try_for_each(|path| scaffold::create(&folder.join(path), &mut tree.reader(path)?));
    job.diagnostics.ok(written).map(|()| paths.len())
}
