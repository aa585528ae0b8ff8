//! Reads a TOML table key by key. Unlike a serde derive it goes on after a mistake,
//! and it reports the keys that nobody asked for when it is dropped.

use crate::catalog::Pairs;
use crate::diagnostic::{
    Checked, Diagnostics, Document, KeyPlaces, Place, Problem, nearest, suggest,
};
use crate::keyword::Keyword;
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

type Value<'a> = Spanned<DeValue<'a>>;

#[derive(Clone, Copy)]
struct Origin<'a> {
    document: &'a Document,
    /// Where the TOML starts in the document.
    offset: usize,
    diagnostics: &'a Diagnostics,
}

pub struct Fields<'a> {
    origin: Origin<'a>,
    table: &'a DeTable<'a>,
    start: usize,
    asked: Vec<&'a str>,
    missing: Vec<&'a str>,
}

impl<'a> Fields<'a> {
    /// Parses a part of a document, and hands its top table to `read`. `None` after a syntax error.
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
        let mut located: Vec<_> = errors
            .iter()
            .map(|e| (origin.place(e.span().map_or(0, |s| s.start)), e))
            .collect();
        located.sort_by(|a, b| a.0.cmp(&b.0));
        located.dedup_by(|a, b| a.0 == b.0);
        for (place, error) in located.iter().take(5) {
            let fix = "write `key = \"text\"` with straight quotes, each key once; use 'single quotes' around backslashes";
            diagnostics
                .push(place.error(format!("this is not valid TOML: {}", error.message()), fix));
        }
        errors
            .is_empty()
            .then(|| read(origin.fields(table.get_ref(), 0)))
    }

    /// The line of a key, or of the table when the key is absent.
    pub fn place(&self, key: &str) -> Place {
        self.origin.place(
            self.table
                .get(key)
                .map_or(self.start, |value| value.span().start),
        )
    }

    pub fn error(&self, key: &str, cause: impl Into<String>, fix: impl Into<String>) {
        self.origin
            .diagnostics
            .push(self.place(key).error(cause, fix));
    }

    /// Records a problem with a key's value.
    pub fn report(&self, key: &str, problem: Problem) {
        self.error(key, problem.cause, problem.fix);
    }

    /// Where each key stands, for messages that come later.
    pub fn key_places(&self) -> KeyPlaces {
        let keys = self
            .keys()
            .into_iter()
            .map(|key| (key.to_owned(), self.place(key)));
        KeyPlaces {
            start: self.origin.place(self.start),
            keys: keys.collect(),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.table.contains_key(key)
    }

    pub fn is_table(&self, key: &str) -> bool {
        self.table
            .get(key)
            .is_some_and(|value| value.get_ref().is_table())
    }

    pub fn keys(&self) -> Vec<&'a str> {
        self.table
            .keys()
            .map(|key| key.get_ref().as_ref())
            .collect()
    }

    /// Marks a key as one that must be there.
    pub fn require(&mut self, key: &'a str) -> &mut Self {
        if !self.has(key) {
            self.missing.push(key);
        }
        self
    }

    /// The value as it was typed, for copying into another TOML file. Tables under a header have no such text.
    pub fn verbatim(&mut self, key: &'a str) -> Option<&'a str> {
        let (
            value,
            Origin {
                document, offset, ..
            },
        ) = (self.get(key)?, self.origin);
        let text = &document.text[offset + value.span().start..offset + value.span().end];
        let is_inline = !matches!(value.get_ref(), DeValue::Table(_)) || text.starts_with('{');
        is_inline
            .then_some(text)
            .or_else(|| self.wrong_type(key, value, "an inline table, `{ key = value }`"))
    }

    pub fn text(&mut self, key: &'a str) -> Option<String> {
        let value = self.get(key)?;
        self.as_text(key, value)
    }

    /// Text, where an empty one is as good as none.
    pub fn filled(&mut self, key: &'a str) -> Option<String> {
        self.text(key).filter(|text| !text.trim().is_empty())
    }

    /// Empty once the lack is on record.
    pub fn required(&mut self, key: &'a str) -> String {
        let text = self.require(key).text(key);
        if text.as_ref().is_some_and(|text| text.trim().is_empty()) {
            self.error(key, format!("`{key}` is empty"), "give it a value");
        }
        text.unwrap_or_default()
    }

    pub fn flag(&mut self, key: &'a str) -> bool {
        let Some(value) = self.get(key) else {
            return false;
        };
        value
            .get_ref()
            .as_bool()
            .or_else(|| self.wrong_type(key, value, "true or false, without quotes"))
            == Some(true)
    }

    /// A list of texts, or one text alone.
    pub fn list(&mut self, key: &'a str) -> Option<Vec<String>> {
        Some(
            items(self.get(key)?)
                .iter()
                .filter_map(|item| self.as_text(key, item))
                .collect(),
        )
    }

    /// A list whose items `convert` turns into values, or into a cause and a fix.
    pub fn list_of<T>(
        &mut self,
        key: &'a str,
        mut convert: impl FnMut(&str) -> Checked<T>,
    ) -> Option<Vec<T>> {
        let value = self.get(key)?;
        let converted = items(value).iter().filter_map(|item| {
            let result = convert(&self.as_text(key, item)?);
            let located =
                result.map_err(|problem| self.origin.place(item.span().start).report(problem));
            self.origin.diagnostics.ok(located)
        });
        Some(converted.collect())
    }

    /// One text that `convert` turns into a value, or into a cause and a fix.
    pub fn one<T>(&mut self, key: &'a str, convert: impl FnOnce(&str) -> Checked<T>) -> Option<T> {
        convert(&self.text(key)?)
            .map_err(|problem| self.report(key, problem))
            .ok()
    }

    pub fn keyword<K: Keyword>(&mut self, key: &'a str) -> Option<K> {
        self.one(key, |word| {
            K::parse(word).ok_or_else(|| {
                Problem::new(
                    format!("`{word}` is not a known `{key}`"),
                    suggest(word, K::names()),
                )
            })
        })
    }

    pub fn table(&mut self, key: &'a str) -> Option<Fields<'a>> {
        let value = self.get(key)?;
        self.as_table(key, value)
    }

    pub fn tables(&mut self, key: &'a str) -> Vec<Fields<'a>> {
        self.get(key)
            .map_or(&[][..], items)
            .iter()
            .filter_map(|item| self.as_table(key, item))
            .collect()
    }

    /// A table of texts. `check` gives a cause and a fix for a name that cannot stand in it.
    pub fn pairs(&mut self, key: &'a str, check: impl Fn(&str) -> Checked<()>) -> Option<Pairs> {
        let mut table = self.table(key)?;
        let pair = |name: &'a str| {
            let value = table.text(name);
            check(name)
                .map_err(|problem| table.report(name, problem))
                .ok()?;
            Some((name.to_owned(), value?))
        };
        let names = self.table.get(key)?.get_ref().as_table()?.keys();
        Some(
            names
                .map(|name| name.get_ref().as_ref())
                .filter_map(pair)
                .collect(),
        )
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
        let table = value
            .get_ref()
            .as_table()
            .or_else(|| self.wrong_type(key, value, "a table, `{ key = value }`"))?;
        Some(self.origin.fields(table, value.span().start))
    }

    fn wrong_type<T>(&self, key: &str, value: &Value, wanted: &str) -> Option<T> {
        let cause = format!("`{key}` has the wrong type: {}", value.get_ref().type_str());
        self.origin.diagnostics.push(
            self.origin
                .place(value.span().start)
                .error(cause, format!("write {wanted}")),
        );
        None
    }
}

impl Drop for Fields<'_> {
    fn drop(&mut self) {
        let asked: rustc_hash::FxHashSet<&str> = self.asked.iter().copied().collect();
        let unknown = self
            .table
            .keys()
            .filter(|key| !asked.contains(key.get_ref().as_ref()));
        for key in unknown.take(50) {
            let (name, place) = (key.get_ref(), self.origin.place(key.span().start));
            let meant = nearest(name, asked.iter().copied());
            // A misspelt key is one mistake, not an unknown key and a missing one.
            self.missing
                .retain(|key| Some(*key) != meant || strsim::osa_distance(key, name) > 3);
            let fix = meant.map_or_else(
                || "remove it".to_owned(),
                |meant| format!("did you mean `{meant}`?"),
            );
            self.origin
                .diagnostics
                .push(place.error(format!("unknown key `{name}`"), fix));
        }
        for key in &self.missing {
            self.error(
                key,
                format!("`{key}` is missing"),
                format!("add `{key} = ...` to the table that starts here"),
            );
        }
    }
}

impl<'a> Origin<'a> {
    fn place(&self, offset: usize) -> Place {
        self.document.place(self.offset + offset)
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

fn items<'a>(value: &'a Value<'a>) -> &'a [Value<'a>] {
    match value.get_ref() {
        DeValue::Array(items) => items,
        _ => std::slice::from_ref(value),
    }
}
