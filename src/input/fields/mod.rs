//! Reads a TOML table key by key. Unlike a serde derive, it goes on after a mistake.
//!
//! A [`Fields`] remembers which keys were asked for. When it is dropped, it reports the keys that
//! nobody asked for and the required ones that it lacks. The methods that read values are in
//! `values`.

mod origin;
mod values;

use crate::diagnostic::{Diagnostics, Document, KeyPlaces, Place, Problem, nearest};
use itertools::Itertools;
use origin::Origin;
use rustc_hash::FxHashSet;
use std::ops::Range;
use toml::de::DeTable;

/// At most this many unknown keys are reported for one table.
const MOST_UNKNOWN_KEYS: usize = 50;

/// One table, and what has been asked of it so far.
pub struct Fields<'a> {
    origin: Origin<'a>,
    table: &'a DeTable<'a>,
    /// Where the table starts in the TOML.
    start: usize,
    /// The keys that were read or skipped, whether or not the table has them.
    asked: Vec<&'a str>,
    /// The required keys that the table lacks.
    missing: Vec<&'a str>,
}

impl<'a> Fields<'a> {
    /// Parses a part of a document, and hands its top table to `read`. The result is `None` after
    /// a syntax error.
    pub fn parse<T>(
        document: &Document,
        part: Range<usize>,
        diagnostics: &Diagnostics,
        read: impl FnOnce(Fields) -> T,
    ) -> Option<T> {
        let origin = Origin {
            document,
            offset: part.start,
            diagnostics,
        };
        let (table, errors) = DeTable::parse_recoverable(&document.text[part]);
        if !errors.is_empty() {
            origin.report_syntax(&errors);
            return None;
        }
        Some(read(Fields::new(origin, table.get_ref(), 0)))
    }

    fn new(origin: Origin<'a>, table: &'a DeTable<'a>, start: usize) -> Self {
        Self {
            origin,
            table,
            start,
            asked: Vec::new(),
            missing: Vec::new(),
        }
    }

    /// The line of a key, or of the table when the key is absent.
    pub fn place(&self, key: &str) -> Place {
        match self.table.get(key) {
            Some(value) => self.origin.place(value.span().start),
            None => self.start(),
        }
    }

    /// The line that the table starts on.
    pub fn start(&self) -> Place {
        self.origin.place(self.start)
    }

    /// Where each key stands, for messages that come later.
    pub fn key_places(&self) -> KeyPlaces {
        let keys = self.keys().into_iter();
        KeyPlaces {
            start: self.start(),
            keys: keys.map(|key| (key.to_owned(), self.place(key))).collect(),
        }
    }

    /// Records an error at a key's line.
    pub fn error(&self, key: &str, cause: impl Into<String>, fix: impl Into<String>) {
        self.report(key, Problem::new(cause, fix));
    }

    /// Records a problem with a key's value.
    pub fn report(&self, key: &str, problem: Problem) {
        self.origin
            .diagnostics
            .push(self.place(key).report(problem));
    }

    /// Whether the key is there. This does not count as asking for it.
    pub fn has(&self, key: &str) -> bool {
        self.table.contains_key(key)
    }

    /// Whether the key is there, and holds a table.
    pub fn is_table(&self, key: &str) -> bool {
        self.table
            .get(key)
            .is_some_and(|value| value.get_ref().is_table())
    }

    /// Whether the key is there, and holds an array.
    pub fn is_list(&self, key: &str) -> bool {
        self.table
            .get(key)
            .is_some_and(|value| value.get_ref().is_array())
    }

    /// Counts a key as known, without reading it.
    pub fn skip(&mut self, key: &'a str) {
        self.asked.push(key);
    }

    /// All keys, in the order of the file.
    pub fn keys(&self) -> Vec<&'a str> {
        self.table
            .keys()
            .map(|key| key.get_ref().as_ref())
            .collect()
    }

    /// Marks a key as one that must be there. It must still be read, as in
    /// `fields.require("kind").keyword("kind")`.
    pub fn require(&mut self, key: &'a str) -> &mut Self {
        if !self.has(key) {
            self.missing.push(key);
        }
        self
    }

    fn report_unknown_keys(&mut self) {
        let asked: FxHashSet<&str> = self.asked.iter().copied().collect();
        let keys = self.table.keys();
        let unknown = keys.filter(|key| !asked.contains(key.get_ref().as_ref()));
        for key in unknown.take(MOST_UNKNOWN_KEYS) {
            let name = key.get_ref();
            let meant = nearest(name, asked.iter().copied());
            // A misspelt key is one mistake, not an unknown key and a missing one.
            self.missing.retain(|&missing| Some(missing) != meant);
            let fix = match meant {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => {
                    let known = self.asked.iter().unique().sorted().join(", ");
                    format!("remove it; the keys here are {known}")
                }
            };
            let problem = Problem::new(format!("unknown key `{name}`"), fix);
            self.origin.report(key.span().start, problem);
        }
    }
}

impl Drop for Fields<'_> {
    fn drop(&mut self) {
        self.report_unknown_keys();
        for key in &self.missing {
            let fix = format!("add `{key} = ...` to the table that starts here");
            self.error(key, format!("`{key}` is missing"), fix);
        }
    }
}
