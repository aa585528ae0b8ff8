//! The source files of a checkout: findings, controls, and the texts that the harness ran.

use super::block::{self, Field};
use super::files::Checkout;
use crate::catalog::Sha;
use crate::diagnostic::{Diagnostic, Document, Place};
use crate::limits;
use crate::syntax::Dialect;
use indexmap::IndexSet;

/// One source file.
pub struct Program {
    /// The whole file.
    pub stored: Document,
    /// The file without its `site:` block.
    pub published: Document,
    /// What that block says.
    pub fields: Vec<Field>,
    pub dialect: Dialect,
    pub extension: String,
    /// The hashes of the whole file, as bytes and as text, where they differ from that of the
    /// published text. A row of a run of the whole file has one of them.
    pub other_shas: IndexSet<String>,
}

impl Program {
    /// Reads the file at `path`. If it is missing, empty or of no known language, the error is at
    /// `named_at`, the line that names it.
    pub fn read(checkout: Checkout, path: &str, named_at: &Place) -> Result<Self, Diagnostic> {
        let Some(dialect) = Dialect::of_file(path) else {
            return Err(named_at.error(
                format!("`{path}`: its extension names no language"),
                "use .c, .cpp, .f90 or .f",
            ));
        };
        let bytes = bytes(checkout, path, named_at)?;
        let sha_of_bytes = Sha::of(&bytes);
        let stored = checkout.tree.decode(path, bytes)?;
        let (published, fields) = block::split(&stored)?;
        if published.text.trim().is_empty() {
            return Err(named_at.error(
                format!("`{path}`: the file is empty"),
                "copy the program again",
            ));
        }
        let mut other_shas = IndexSet::from([sha_of_bytes, Sha::of(stored.text.as_bytes())]);
        other_shas.shift_remove(&Sha::of(published.text.as_bytes()));
        Ok(Self {
            stored,
            published,
            fields,
            dialect,
            extension: path.rsplit('.').next().unwrap_or_default().to_owned(),
            other_shas: other_shas.iter().map(Sha::to_string).collect(),
        })
    }

    /// The fields of its block that have this key.
    pub fn fields_named<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Field> {
        self.fields.iter().filter(move |field| field.key == key)
    }
}

/// The bytes of a source file. If it cannot be read, the error is at `named_at`, the line that
/// names it.
pub fn bytes(checkout: Checkout, path: &str, named_at: &Place) -> Result<Vec<u8>, Diagnostic> {
    let read = checkout.tree.bytes(path, limits::SOURCE);
    read.map_err(|error| named_at.error(format!("`{path}`: {}", error.cause), error.fix))
}
