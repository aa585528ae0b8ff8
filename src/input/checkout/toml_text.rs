//! Writes TOML a line at a time, noting the place in the checkout that each line stands for.

use crate::diagnostic::{Document, Place};
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

/// A list that is wider than this gets a line for each item.
const WIDEST_LIST: usize = 100;

/// A TOML file in the making. Each method that writes adds whole lines.
pub struct TomlText {
    text: String,
    /// For each line of the text, where it came from.
    origins: Vec<Place>,
    /// Where the next lines come from.
    from: Place,
}

/// A TOML string, always on one line, so that no text can close an issue's front matter.
fn string(text: &str) -> String {
    let builder = TomlStringBuilder::new(text);
    let readable = builder.as_basic_pretty().or_else(|| builder.as_literal());
    readable
        .unwrap_or_else(|| builder.as_basic())
        .to_toml_value()
}

impl TomlText {
    /// An empty file, whose first lines come from `from`.
    pub fn new(from: &Place) -> Self {
        Self {
            text: String::new(),
            origins: Vec::new(),
            from: from.clone(),
        }
    }

    /// Says where the lines from here on come from.
    pub fn at(&mut self, from: &Place) -> &mut Self {
        self.from = from.clone();
        self
    }

    /// Writes text as it is.
    pub fn line(&mut self, line: &str) {
        for part in line.split('\n') {
            self.text.push_str(part);
            self.text.push('\n');
            self.origins.push(self.from.clone());
        }
    }

    /// Starts a table, such as `[site]` or `[[controls]]`.
    pub fn header(&mut self, header: &str) {
        self.line("");
        self.line(header);
    }

    /// Writes a value that is TOML already.
    pub fn raw(&mut self, key: &str, value: &str) {
        self.line(&format!("{key} = {value}"));
    }

    /// Writes a string.
    pub fn text(&mut self, key: &str, value: &str) {
        self.raw(key, &string(value));
    }

    /// Writes a string, if there is one.
    pub fn optional(&mut self, key: &str, value: Option<&str>) {
        if let Some(value) = value {
            self.text(key, value);
        }
    }

    /// Writes a list of strings.
    pub fn list(&mut self, key: &str, items: impl IntoIterator<Item = impl AsRef<str>>) {
        let items: Vec<String> = items
            .into_iter()
            .map(|item| string(item.as_ref()))
            .collect();
        let on_one_line = format!("[{}]", items.join(", "));
        if on_one_line.len() < WIDEST_LIST {
            self.raw(key, &on_one_line);
        } else {
            self.raw(key, &format!("[\n  {},\n]", items.join(",\n  ")));
        }
    }

    /// Writes an inline table of strings.
    pub fn table(
        &mut self,
        key: &str,
        pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) {
        let mut items = Vec::new();
        for (name, value) in pairs {
            let name = name.as_ref().to_toml_key();
            items.push(format!("{name} = {}", string(value.as_ref())));
        }
        if items.is_empty() {
            self.raw(key, "{}");
        } else {
            self.raw(key, &format!("{{ {} }}", items.join(", ")));
        }
    }

    /// The finished text. As a whole, it takes the name of the file that its first line came from.
    pub fn finish(self) -> Document {
        let file = self.origins.first().map(|first| Place::file(&first.file));
        Document::new(file.unwrap_or_default(), self.text, self.origins)
    }
}
