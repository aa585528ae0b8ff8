//! A catalog's own templates and static files.

use super::{Links, Tree};
use crate::diagnostic::{Diagnostics, Document};
use crate::limits;
use std::collections::BTreeMap;

/// The files that replace built-in ones, or add to them.
#[derive(Default)]
pub struct ThemeFiles {
    /// By name within `templates/`.
    pub templates: BTreeMap<String, Document>,
    /// By path in the site, such as `static/site.css`.
    pub static_files: BTreeMap<String, Vec<u8>>,
}

impl ThemeFiles {
    /// Reads `static/` and `templates/`. A file that cannot be read is reported and left out.
    pub fn read(tree: &Tree, diagnostics: &Diagnostics) -> Self {
        let mut files = Self::default();
        for path in tree.list("static", Links::Inside, diagnostics) {
            if let Some(bytes) = diagnostics.ok(tree.bytes(&path, limits::DATA)) {
                files.static_files.insert(path, bytes);
            }
        }
        let templates = tree.list("templates", Links::Inside, diagnostics);
        // An editor's backup ends in `~`.
        for path in templates.iter().filter(|path| !path.ends_with('~')) {
            if let Some(template) = diagnostics.ok(tree.document(path, limits::METADATA)) {
                let name = &path["templates/".len()..];
                files.templates.insert(name.to_owned(), template);
            }
        }
        files
    }
}
