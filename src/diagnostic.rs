//! Problems in the input, as data: where, why, and what to do.

use serde::Serialize;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// What is wrong and what to do about it, before it is known where. See [`Place::report`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub cause: String,
    pub fix: String,
}

impl Problem {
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
        Self::file(
            &std::path::absolute(path)
                .unwrap_or_else(|_| path.to_owned())
                .to_string_lossy(),
        )
    }

    /// A line of the same file, counted from 1.
    pub fn at_line(&self, line: usize) -> Self {
        Self {
            file: self.file.clone(),
            line: Some(line),
        }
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
        f.write_str(&self.file)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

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
        write!(
            f,
            "{}: {}\n  fix: {}",
            self.place,
            self.cause,
            self.fix.replace('\n', "\n       ")
        )
    }
}

/// Collects diagnostics from any thread.
#[derive(Debug, Default)]
pub struct Diagnostics(Mutex<Vec<Diagnostic>>);

impl Diagnostics {
    pub fn push(&self, diagnostic: Diagnostic) {
        lock(&self.0).push(diagnostic);
    }

    /// The value, or `None` once its error is on record.
    pub fn ok<T>(&self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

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

/// The text of an input file, able to say where an offset is.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub text: String,
    file: Place,
    /// For a file converted from a checkout: where each of its lines came from.
    origins: Vec<Place>,
    line_ends: OnceLock<Vec<usize>>,
}

impl Document {
    pub fn new(file: Place, text: String, origins: Vec<Place>) -> Self {
        Self {
            text,
            file,
            origins,
            line_ends: OnceLock::new(),
        }
    }

    /// The same file with other text of as many lines.
    pub fn with_text(&self, text: String) -> Self {
        Self::new(self.file.clone(), text, self.origins.clone())
    }

    pub fn file(&self) -> &Place {
        &self.file
    }

    pub fn place(&self, offset: usize) -> Place {
        let ends = self
            .line_ends
            .get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        self.line(ends.partition_point(|&end| end < offset) + 1)
    }

    pub fn line(&self, number: usize) -> Place {
        let origin = self.origins.get(number.saturating_sub(1));
        origin.cloned().unwrap_or_else(|| self.file.at_line(number))
    }

    /// Where `needle` first stands, or else the first line.
    pub fn locate(&self, needle: &str) -> Place {
        self.place(self.text.find(needle).unwrap_or(0))
    }
}

/// Where each key of a TOML table stands, for messages that are made after its text is gone.
#[derive(Clone, Debug, Default)]
pub struct KeyPlaces {
    /// Where the table starts.
    pub start: Place,
    pub keys: Vec<(String, Place)>,
}

impl KeyPlaces {
    /// Whether the table has this key.
    pub fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|(name, _)| name == key)
    }

    /// The line of a key, or that of the table when it lacks the key.
    pub fn of(&self, key: &str) -> &Place {
        let found = self.keys.iter().find(|(name, _)| name == key);
        found.map_or(&self.start, |(_, place)| place)
    }
}

/// The known name that is closest to a wrong one.
pub fn nearest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong: String = wrong
        .chars()
        .take(crate::limits::NAME)
        .flat_map(char::to_lowercase)
        .collect();
    known
        .into_iter()
        .min_by_key(|name| (strsim::osa_distance(&wrong, &name.to_lowercase()), *name))
}

/// A fix that names the closest known name, and all of them when they are few.
pub fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(wrong, known.iter().copied()) {
        Some(name) if (2..=10).contains(&known.len()) => {
            format!(
                "did you mean `{name}`? The choices are {}",
                known.join(", ")
            )
        }
        Some(name) => format!("did you mean `{name}`?"),
        None => "remove it: none is defined".to_owned(),
    }
}
