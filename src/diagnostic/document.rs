//! Finds the line that a piece of input stands on.

use super::Place;
use std::sync::OnceLock;

/// The text of an input file, able to say where an offset is.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub text: String,
    file: Place,
    /// For a file converted from a checkout: where each of its lines came from.
    origins: Vec<Place>,
    /// The offset of each newline. They are found only when a place is first asked for.
    line_ends: OnceLock<Vec<usize>>,
}

impl Document {
    /// A document with this text. For a converted file, `origins` has the place that each line came
    /// from. For a file that is read as it is, it is empty.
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

    /// The file as a whole.
    pub fn file(&self) -> &Place {
        &self.file
    }

    /// The line that holds a byte of the text.
    pub fn place(&self, offset: usize) -> Place {
        let ends = self
            .line_ends
            .get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        let lines_before = ends.partition_point(|&end| end < offset);
        self.line(lines_before + 1)
    }

    /// A line by its number, counted from 1.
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
