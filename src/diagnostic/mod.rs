//! Problems in the input, as data: where, why, and what to do.

mod document;
mod hints;

pub use document::{Document, KeyPlaces};
pub use hints::*;

use serde::Serialize;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, io};

/// What is wrong and what to do about it, before it is known where. See [`Place::report`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub cause: String,
    pub fix: String,
}

impl Problem {
    /// `cause` says what is wrong, and `fix` what to do about it.
    pub fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            fix: fix.into(),
        }
    }
}

/// A value, or why the input does not give one.
pub type Checked<T> = Result<T, Problem>;

/// A file, relative to the catalog, and a line in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Place {
    pub file: Arc<str>,
    pub line: Option<usize>,
}

impl Place {
    /// A whole file, by its path in the catalog.
    pub fn file(file: &str) -> Self {
        Self {
            file: file.into(),
            line: None,
        }
    }

    /// A file outside the catalog, or the catalog's folder itself.
    pub fn absolute(path: &Path) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        Self::file(&path.to_string_lossy())
    }

    /// A line of the same file, counted from 1.
    pub fn at_line(&self, line: usize) -> Self {
        Self {
            file: self.file.clone(),
            line: Some(line),
        }
    }

    /// The error for a file that could not be written. What helps depends on who was writing.
    pub fn unwritable(&self, error: &io::Error, fix: &str) -> Diagnostic {
        self.error(format!("it cannot be written: {error}"), fix)
    }

    /// Something that stops a build.
    pub fn error(&self, cause: impl Into<String>, fix: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            place: self.clone(),
            cause: cause.into(),
            fix: fix.into(),
        }
    }

    /// The error for a problem that was found here.
    pub fn report(&self, problem: Problem) -> Diagnostic {
        self.error(problem.cause, problem.fix)
    }

    /// Something that deserves a look, and does not stop a build.
    pub fn warning(&self, cause: impl Into<String>, fix: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Warning,
            ..self.error(cause, fix)
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}", self.file),
            None => f.write_str(&self.file),
        }
    }
}

/// An error stops a build. A warning does so only with `--strict`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

/// A [`Problem`] at a [`Place`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Diagnostic {
    pub severity: Severity,
    #[serde(flatten)]
    pub place: Place,
    pub cause: String,
    pub fix: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // The further lines of a fix are indented to stand under its first.
        let fix = self.fix.replace('\n', "\n       ");
        write!(f, "{}: {}\n  fix: {fix}", self.place, self.cause)
    }
}

/// Collects diagnostics from any thread.
#[derive(Debug, Default)]
pub struct Diagnostics(Mutex<Vec<Diagnostic>>);

impl Diagnostics {
    /// Puts a diagnostic on record.
    pub fn push(&self, diagnostic: Diagnostic) {
        lock(&self.0).push(diagnostic);
    }

    /// The value, or `None` once its error is on record.
    pub fn ok<T>(&self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    /// Whether any diagnostic on record has this severity.
    pub fn has(&self, severity: Severity) -> bool {
        lock(&self.0)
            .iter()
            .any(|diagnostic| diagnostic.severity == severity)
    }

    /// Each diagnostic once, in an order that does not depend on threads: errors come last.
    pub fn into_sorted(self) -> Vec<Diagnostic> {
        let mut all = std::mem::take(&mut *lock(&self.0));
        all.sort();
        all.dedup();
        all
    }
}

/// Locks a mutex. Poison is ignored: the panic behind it already ends the build.
pub fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
