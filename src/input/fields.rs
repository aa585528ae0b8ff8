//! Reads a TOML table key by key. Unlike a serde derive, it goes on after a mistake.
//!
//! Each method that reads a key reports a wrong value itself, and then gives `None`, as it does for
//! a key that is absent. When the table is dropped, it reports the keys that nobody asked for and
//! the required ones that it lacks.

use crate::catalog::Pairs;
use crate::diagnostic::{
    Checked, Diagnostics, Document, KeyPlaces, Place, Problem, nearest, suggest,
};
use crate::keyword::Keyword;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// After this many syntax errors, the rest most likely follow from them.
const MOST_SYNTAX_ERRORS: usize = 5;
const MOST_UNKNOWN_KEYS: usize = 50;

type Value<'a> = Spanned<DeValue<'a>>;

/// Where some TOML came from, and where its mistakes go.
#[derive(Clone, Copy)]
struct Origin<'a> {
    document: &'a Document,
    /// Where the TOML starts in the document.
    offset: usize,
    diagnostics: &'a Diagnostics,
}

/// One table, and what has been asked of it so far.
pub struct Fields<'a> {
    origin: Origin<'a>,
    table: &'a DeTable<'a>,
    /// Where the table starts in the TOML.
    start: usize,
    asked: Vec<&'a str>,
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
        Some(read(origin.fields(table.get_ref(), 0)))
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
        let keys = self
            .keys()
            .into_iter()
            .map(|key| (key.to_owned(), self.place(key)));
        KeyPlaces {
            start: self.start(),
            keys: keys.collect(),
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

    /// Marks a key as one that must be there. Read it next.
    pub fn require(&mut self, key: &'a str) -> &mut Self {
        if !self.has(key) {
            self.missing.push(key);
        }
        self
    }

    /// The value as it was typed, for copying into another TOML file. A table under a header of
    /// its own has no such text, and is refused.
    pub fn verbatim(&mut self, key: &'a str) -> Option<&'a str> {
        let value = self.get(key)?;
        let toml = &self.origin.document.text[self.origin.offset..];
        let text = &toml[value.span()];
        if value.get_ref().is_table() && !text.starts_with('{') {
            return self.wrong_type(key, value, "an inline table, `{ key = value }`");
        }
        Some(text)
    }

    /// A string. A whole number or a date is taken as its text.
    pub fn text(&mut self, key: &'a str) -> Option<String> {
        let value = self.get(key)?;
        self.as_text(key, value)
    }

    /// Text, where a blank one is as good as none.
    pub fn filled(&mut self, key: &'a str) -> Option<String> {
        self.text(key).filter(|text| !text.trim().is_empty())
    }

    /// Text that must be there and must not be blank. After an error it is empty.
    pub fn required(&mut self, key: &'a str) -> String {
        let text = self.require(key).text(key);
        if text.as_ref().is_some_and(|text| text.trim().is_empty()) {
            self.error(key, format!("`{key}` is empty"), "give it a value");
        }
        text.unwrap_or_default()
    }

    /// `true` or `false`.
    pub fn flag(&mut self, key: &'a str) -> Option<bool> {
        let value = self.get(key)?;
        let flag = value.get_ref().as_bool();
        flag.or_else(|| self.wrong_type(key, value, "true or false, without quotes"))
    }

    /// A list of texts, or one text alone.
    pub fn list(&mut self, key: &'a str) -> Option<Vec<String>> {
        self.list_of(key, |text| Ok(text.to_owned()))
    }

    /// A list of the values that `convert` makes of its texts. An item that it refuses is left out.
    pub fn list_of<T>(
        &mut self,
        key: &'a str,
        mut convert: impl FnMut(&str) -> Checked<T>,
    ) -> Option<Vec<T>> {
        let mut values = Vec::new();
        for item in items(self.get(key)?) {
            let Some(text) = self.as_text(key, item) else {
                continue;
            };
            match convert(&text) {
                Ok(value) => values.push(value),
                Err(problem) => self.origin.report(item.span().start, problem),
            }
        }
        Some(values)
    }

    /// The value that `convert` makes of one text.
    pub fn one<T>(&mut self, key: &'a str, convert: impl FnOnce(&str) -> Checked<T>) -> Option<T> {
        let converted = convert(&self.text(key)?);
        converted.map_err(|problem| self.report(key, problem)).ok()
    }

    /// One of a closed set of words.
    pub fn keyword<K: Keyword>(&mut self, key: &'a str) -> Option<K> {
        self.one(key, |word| {
            K::parse(word).ok_or_else(|| {
                let cause = format!("`{word}` is not a known `{key}`");
                Problem::new(cause, suggest(word, K::names()))
            })
        })
    }

    /// A table, inline or under a header.
    pub fn table(&mut self, key: &'a str) -> Option<Fields<'a>> {
        let value = self.get(key)?;
        self.as_table(key, value)
    }

    /// An array of tables, or one table alone. It is empty when the key is absent.
    pub fn tables(&mut self, key: &'a str) -> Vec<Fields<'a>> {
        let Some(value) = self.get(key) else {
            return Vec::new();
        };
        items(value)
            .iter()
            .filter_map(|item| self.as_table(key, item))
            .collect()
    }

    /// A table of texts, whose names must pass `check`.
    pub fn pairs(&mut self, key: &'a str, check: impl Fn(&str) -> Checked<()>) -> Option<Pairs> {
        let mut table = self.table(key)?;
        let mut pairs = Pairs::new();
        for name in table.keys() {
            let value = table.text(name);
            if let Err(problem) = check(name) {
                table.report(name, problem);
            } else if let Some(value) = value {
                pairs.insert(name.to_owned(), value);
            }
        }
        Some(pairs)
    }

    fn get(&mut self, key: &'a str) -> Option<&'a Value<'a>> {
        self.asked.push(key);
        self.table.get(key)
    }

    fn as_text(&self, key: &str, value: &Value) -> Option<String> {
        match value.get_ref() {
            DeValue::String(text) => Some(text.to_string()),
            DeValue::Integer(number) => Some(number.to_string()),
            DeValue::Datetime(date) => Some(date.to_string()),
            _ => self.wrong_type(key, value, "text, in quotes"),
        }
    }

    fn as_table(&self, key: &str, value: &'a Value<'a>) -> Option<Fields<'a>> {
        match value.get_ref().as_table() {
            Some(table) => Some(self.origin.fields(table, value.span().start)),
            None => self.wrong_type(key, value, "a table, `{ key = value }`"),
        }
    }

    /// Reports the value, and gives the `None` that stands for it.
    fn wrong_type<T>(&self, key: &str, value: &Value, wanted: &str) -> Option<T> {
        let cause = format!("`{key}` has the wrong type: {}", value.get_ref().type_str());
        self.origin.report(
            value.span().start,
            Problem::new(cause, format!("write {wanted}")),
        );
        None
    }

    fn report_unknown_keys(&mut self) {
        let asked: FxHashSet<&str> = self.asked.iter().copied().collect();
        let unknown = self
            .table
            .keys()
            .filter(|key| !asked.contains(key.get_ref().as_ref()));
        for key in unknown.take(MOST_UNKNOWN_KEYS) {
            let name = key.get_ref();
            let meant = nearest(name, asked.iter().copied());
            // A misspelt key is one mistake, not an unknown key and a missing one.
            self.missing.retain(|key| Some(*key) != meant);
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

impl<'a> Origin<'a> {
    /// The line of an offset in the TOML.
    fn place(&self, offset: usize) -> Place {
        self.document.place(self.offset + offset)
    }

    fn report(&self, offset: usize, problem: Problem) {
        self.diagnostics.push(self.place(offset).report(problem));
    }

    /// Reports the first error of each line.
    fn report_syntax(&self, errors: &[toml::de::Error]) {
        let mut by_line = BTreeMap::new();
        for error in errors {
            let place = self.place(error.span().map_or(0, |span| span.start));
            by_line.entry(place).or_insert(error.message());
        }
        for (place, message) in by_line.into_iter().take(MOST_SYNTAX_ERRORS) {
            let fix = "write `key = \"text\"` with straight quotes, each key once; use \
                       'single quotes' around backslashes";
            self.diagnostics
                .push(place.error(format!("this is not valid TOML: {message}"), fix));
        }
    }

    fn fields(self, table: &'a DeTable<'a>, start: usize) -> Fields<'a> {
        Fields {
            origin: self,
            table,
            start,
            asked: Vec::new(),
            missing: Vec::new(),
        }
    }
}

/// The items of an array, or any other value as the only one.
fn items<'a>(value: &'a Value<'a>) -> &'a [Value<'a>] {
    match value.get_ref() {
        DeValue::Array(items) => items,
        _ => std::slice::from_ref(value),
    }
}
