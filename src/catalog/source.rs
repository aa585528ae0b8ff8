//! The text of a source, a header or a control.

use super::{Lang, Sha};
use crate::diagnostic::Document;
use crate::syntax::{Dialect, Lexed};

/// One file of a program.
#[derive(Debug)]
pub struct Source {
    pub document: Document,
    /// Relative to the folder, as it is written.
    pub path: String,
    pub extension: String,
    pub dialect: Dialect,
    pub lexed: Lexed,
    /// The hash of [`Self::text`].
    pub sha: Sha,
    /// The hashes of the same program in other forms: as stored, and before redaction.
    pub other_shas: Vec<Sha>,
}

impl Source {
    /// Its text, with LF line ends and without a byte-order mark.
    pub fn text(&self) -> &str {
        &self.document.text
    }

    /// Its own name, without a folder.
    pub fn file_name(&self) -> &str {
        self.path.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// The language whose compile line builds it.
    pub fn lang(&self) -> Lang {
        match self.dialect {
            Dialect::C | Dialect::Shell => Lang::C,
            Dialect::Cpp => Lang::Cpp,
            Dialect::Fortran | Dialect::FixedFortran => Lang::Fortran,
        }
    }
}
