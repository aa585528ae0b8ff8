//! Patterns for one line, compiled only when they are first tried.
//!
//! The tables hold some four hundred patterns, and a catalog's logs meet a few dozen. Compiling
//! them all would cost more than reading every row.

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;
use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

/// Finds the syntax that Rust reads, but Perl or JavaScript does not, or reads in another way.
static UNPORTABLE: LazyLock<Regex> = LazyLock::new(|| {
    let unportable = [
        // A flag or a named group: any `(?` but `(?:`.
        r"\(\?[^:]",
        // An escaped letter, digit, `<` or `>`, but for \b, \d, \s, \w, their capitals, and \t.
        r"\\[[<>a-zA-Z0-9]&&[^bBdDsStwW]]",
        // A class that starts with `]`.
        r"\[\^?\]",
        // A class with a `[` in it that is not escaped.
        r"\[(?:\\.|[^\[\]\\])*\[",
    ]
    .join("|");
    // The last branch steps over any other escape, so that `\[` is not taken to open a class.
    compile(&format!(r"(?<unportable>{unportable})|\\.")).expect("a valid expression")
});

/// A regular expression for one line, in the syntax that Rust, Perl and JavaScript share. Its
/// classes are ASCII.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct LinePattern {
    source: String,
    regex: OnceLock<Regex>,
}

/// Takes a pattern without checking it. This is for the built-in ones, which a test checks.
impl From<String> for LinePattern {
    fn from(source: String) -> Self {
        Self {
            source,
            regex: OnceLock::new(),
        }
    }
}

impl LinePattern {
    /// Checks a catalog's pattern. The error says what is wrong with it.
    pub fn new(source: &str) -> Result<Self, String> {
        let refusal = |reason: &str| format!("`{source}` is not a pattern for a line: {reason}");
        let regex = compile(source).map_err(|error| refusal(&reason_of(&error)))?;
        if let Some(piece) = first_unportable_piece(source) {
            return Err(refusal(&format!(
                "run.sh or the search would misread `{piece}`"
            )));
        }
        if regex.is_match(b"") {
            return Err(refusal("it matches even an empty line"));
        }
        Ok(Self {
            source: source.to_owned(),
            regex: regex.into(),
        })
    }

    /// The pattern as it was written.
    pub fn source(&self) -> &String {
        &self.source
    }

    pub(super) fn regex(&self) -> &Regex {
        self.regex
            .get_or_init(|| compile(&self.source).expect("the pattern has been checked"))
    }

    pub(super) fn is_match(&self, line: &str) -> bool {
        self.regex().is_match(line.as_bytes())
    }

    /// The text with every match replaced; `None` if there is none. In `put`, `$1` is a group.
    pub(super) fn replace(&self, text: &str, put: &str) -> Option<String> {
        match self.regex().replace_all(text.as_bytes(), put.as_bytes()) {
            Cow::Borrowed(_) => None,
            Cow::Owned(bytes) => Some(String::from_utf8_lossy(&bytes).into_owned()),
        }
    }
}

fn compile(source: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(source).unicode(false).build()
}

/// What is wrong with a pattern, without the lines in which the error quotes and underlines it.
fn reason_of(error: &regex::Error) -> String {
    let report = error.to_string();
    let last_line = report.lines().last().unwrap_or_default();
    last_line.trim_start_matches("error: ").to_owned()
}

fn first_unportable_piece(source: &str) -> Option<String> {
    let piece = UNPORTABLE
        .captures_iter(source.as_bytes())
        .find_map(|found| found.name("unportable"))?;
    Some(String::from_utf8_lossy(piece.as_bytes()).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_catalog_pattern_must_suit_all_three_readers() {
        for good in [r"^quota (?:hit|near) \(?\d+\b", r"\[[\w\[]+\] \\x"] {
            assert_eq!(LinePattern::new(good).err(), None);
        }
        for bad in [
            "(",
            "(?i)quota",
            "a(?!b)",
            "x*",
            r"\x41",
            r"end\z",
            "[[:alpha:]]",
            "[]a]",
        ] {
            assert!(LinePattern::new(bad).is_err(), "{bad}");
        }
    }
}
