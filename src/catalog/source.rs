//! The text of a program or a control.

use super::Lang;
use crate::diagnostic::Document;
use crate::syntax::{Dialect, Lexed};
use sha2::{Digest, Sha256};
use std::fmt;

/// The first 12 hex digits of a SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sha(u64);

impl Sha {
    pub fn of(bytes: &[u8]) -> Self {
        Self(
            Sha256::digest(bytes)
                .iter()
                .take(6)
                .fold(0, |sha, &byte| sha << 8 | u64::from(byte)),
        )
    }

    /// The hashes of a file as it is stored, and with LF line ends.
    pub fn of_stored(bytes: &[u8]) -> [Self; 2] {
        [
            Self::of(bytes),
            Self::of(
                String::from_utf8_lossy(bytes)
                    .replace("\r\n", "\n")
                    .as_bytes(),
            ),
        ]
    }

    /// Reads 12 hex digits or more, in either case. Other text is the hash of no program.
    pub fn read(text: &str) -> Self {
        let digits = text
            .get(..12)
            .and_then(|digits| u64::from_str_radix(digits, 16).ok());
        Self(digits.unwrap_or_else(|| !Self::of(text.as_bytes()).0))
    }
}

impl fmt::Display for Sha {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:012x}", self.0)
    }
}

pub fn sha256_hex(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

#[derive(Debug)]
pub struct Source {
    pub document: Document,
    /// As `issue.md` names it.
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
    pub fn text(&self) -> &str {
        &self.document.text
    }

    pub fn lang(&self) -> Lang {
        match self.dialect {
            Dialect::C | Dialect::Shell => Lang::C,
            Dialect::Cpp => Lang::Cpp,
            Dialect::Fortran | Dialect::FixedFortran => Lang::Fortran,
        }
    }
}
