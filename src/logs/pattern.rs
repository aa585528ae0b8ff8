//! Patterns for one line, compiled only when they are first tried.
//!
//! The tables hold some four hundred patterns, and a catalog's logs meet a few dozen. Compiling
//! them all would cost more than reading every row.

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;
use std::sync::{LazyLock, OnceLock};

/// What Rust reads, but Perl or JavaScript does not, or reads in another way: flags, named groups,
/// most escapes of letters, and classes that nest or start with `]`. That is the first group;
/// the other branch steps over every other escape.
static UNPORTABLE: LazyLock<Regex> = LazyLock::new(|| {
    let unportable = r"\(\?[^:]|\\[[<>a-zA-Z0-9]&&[^bBdDsStwW]]|\[\^?\]|\[(?:\\.|[^\[\]\\])*\[";
    compile(&format!(r"({unportable})|\\.")).expect("a valid expression")
});

/// A regular expression for one line, in the syntax that Rust, Perl and JavaScript share. Its
/// classes are ASCII.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct LinePattern {
    source: String,
    regex: OnceLock<Regex>,
}

/// For built-in patterns, which a test checks.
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
        let regex = compile(source).map_err(|error| {
            let report = error.to_string();
            refusal(
                report
                    .lines()
                    .last()
                    .unwrap_or_default()
                    .trim_start_matches("error: "),
            )
        })?;
        let mut pieces = UNPORTABLE.captures_iter(source.as_bytes());
        if let Some(piece) = pieces.find_map(|found| found.get(1)) {
            let piece = String::from_utf8_lossy(piece.as_bytes());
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
        // Most texts have no match, and asking is cheaper than making room for its groups.
        if !self.is_match(text) {
            return None;
        }
        let replaced = self.regex().replace_all(text.as_bytes(), put.as_bytes());
        Some(String::from_utf8_lossy(&replaced).into_owned())
    }
}

fn compile(source: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(source).unicode(false).build()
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
