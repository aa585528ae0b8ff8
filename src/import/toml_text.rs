//! Writes TOML a line at a time, noting the place in the checkout that each line stands for.

use crate::diagnostic::{Document, Place};

pub struct TomlText {
    text: String,
    origins: Vec<Place>,
    /// Where the next lines come from.
    from: Place,
}

/// A TOML string on one line, so that no text can close the front matter.
pub fn quoted(text: &str) -> String {
    if text.contains(['\\', '"']) && !text.contains(|c: char| c == '\'' || c.is_control()) {
        return format!("'{text}'");
    }
    serde_json::Value::from(text).to_string().replace('\x7f', r"\u007f")
}

pub fn key(name: &str) -> String {
    let is_bare =
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-');
    if is_bare { name.to_owned() } else { quoted(name) }
}

pub fn inline_table<K: AsRef<str>, V: AsRef<str>>(pairs: impl IntoIterator<Item = (K, V)>) -> String {
    let pairs: Vec<String> =
        pairs.into_iter().map(|(name, value)| format!("{} = {}", key(name.as_ref()), quoted(value.as_ref()))).collect();
    if pairs.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", pairs.join(", ")) }
}

impl TomlText {
    pub fn new(from: &Place) -> Self {
        Self { text: String::new(), origins: Vec::new(), from: from.clone() }
    }

    pub fn at(&mut self, from: &Place) -> &mut Self {
        self.from = from.clone();
        self
    }

    pub fn line(&mut self, line: &str) -> &mut Self {
        self.text.extend([line, "\n"]);
        self.origins.extend(line.split('\n').map(|_| self.from.clone()));
        self
    }

    pub fn header(&mut self, header: &str) -> &mut Self {
        self.line("").line(header)
    }

    /// `value` is TOML already.
    pub fn raw(&mut self, key: &str, value: &str) -> &mut Self {
        self.line(&[key, " = ", value].concat())
    }

    pub fn text(&mut self, key: &str, value: &str) -> &mut Self {
        self.raw(key, &quoted(value))
    }

    pub fn optional(&mut self, key: &str, value: Option<&str>) -> &mut Self {
        match value {
            Some(value) => self.text(key, value),
            None => self,
        }
    }

    pub fn list<S: AsRef<str>>(&mut self, key: &str, items: impl IntoIterator<Item = S>) -> &mut Self {
        let items: Vec<String> = items.into_iter().map(|item| quoted(item.as_ref())).collect();
        let fits = items.iter().map(|item| item.len() + 2).sum::<usize>() < 100;
        self.raw(
            key,
            &if fits { format!("[{}]", items.join(", ")) } else { format!("[\n  {},\n]", items.join(",\n  ")) },
        )
    }

    pub fn finish(self) -> Document {
        let file = self.origins.first().map(|first| Place::file(&first.file)).unwrap_or_default();
        Document::new(file, self.text, self.origins)
    }
}
