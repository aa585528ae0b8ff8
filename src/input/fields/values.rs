//! The methods that read a key's value: as a text, a flag, a list or a table.
//!
//! Each reports a wrong value itself, and then gives `None`, as it does for a key that is absent.

use super::Fields;
use crate::catalog::Pairs;
use crate::diagnostic::{Checked, Problem, suggest};
use crate::keyword::Keyword;
use toml::Spanned;
use toml::de::DeValue;

type Value<'a> = Spanned<DeValue<'a>>;

impl<'a> Fields<'a> {
    /// The value as it was typed, for copying into another TOML file. A table under a header of
    /// its own has no such text, and is refused.
    pub fn verbatim(&mut self, key: &'a str) -> Option<&'a str> {
        let value = self.get(key)?;
        let text = self.origin.text(value.span());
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

    /// A text that is not blank. A blank one counts as absent.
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

    /// The value that `convert` makes of a key's text. If it refuses the text, that is reported.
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

    /// A key's value. From now on the key counts as known.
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
            Some(table) => Some(Fields::new(self.origin, table, value.span().start)),
            None => self.wrong_type(key, value, "a table, `{ key = value }`"),
        }
    }

    /// Reports that a value is not what was `wanted`. The result is always `None`, for the caller
    /// to return.
    fn wrong_type<T>(&self, key: &str, value: &Value, wanted: &str) -> Option<T> {
        let cause = format!("`{key}` has the wrong type: {}", value.get_ref().type_str());
        self.origin.report(
            value.span().start,
            Problem::new(cause, format!("write {wanted}")),
        );
        None
    }
}

/// The items of an array, or any other value as the only one.
fn items<'a>(value: &'a Value<'a>) -> &'a [Value<'a>] {
    match value.get_ref() {
        DeValue::Array(items) => items,
        _ => std::slice::from_ref(value),
    }
}
