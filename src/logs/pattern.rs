//! Patterns for one line, compiled only when a line might match them.
//!
//! The tables hold some four hundred patterns, and a catalog's logs meet a few dozen. Compiling
//! them all would cost more than reading every row.

use aho_corasick::AhoCorasick;
use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;
use std::borrow::Cow;
use std::sync::OnceLock;

/// A regular expression for one line, without look-around. Its classes are ASCII.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct LinePattern {
    source: String,
    /// Text that every match holds. Empty if none is known.
    literal: String,
    regex: OnceLock<Regex>,
}

/// For built-in patterns, which a test compiles.
impl From<String> for LinePattern {
    fn from(source: String) -> Self {
        Self {
            literal: required_literal(&source),
            source,
            regex: OnceLock::new(),
        }
    }
}

impl LinePattern {
    /// Checks a catalog's pattern. The error says what is wrong with it.
    pub fn new(source: &str) -> Result<Self, String> {
        let regex = compile(source).map_err(|error| {
            let report = error.to_string();
            let reason = report.lines().last().unwrap_or_default();
            let reason = reason.trim_start_matches("error: ");
            format!("`{source}` is not a pattern for a line: {reason}")
        })?;
        if source.replace("(?:", "").replace(r"\(?", "").contains("(?") {
            return Err(format!(
                "`{source}` has a flag or a named group, which the search cannot read"
            ));
        }
        if regex.is_match(b"") {
            return Err(format!("`{source}` matches even an empty line"));
        }
        Ok(Self::from(source.to_owned()))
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
        line.contains(&self.literal) && self.regex().is_match(line.as_bytes())
    }

    /// Replaces every match. In `put`, `$1` stands for the first group.
    pub(super) fn replace<'t>(&self, text: Cow<'t, str>, put: &str) -> Cow<'t, str> {
        if !self.is_match(&text) {
            return text;
        }
        let replaced = self.regex().replace_all(text.as_bytes(), put.as_bytes());
        String::from_utf8_lossy(&replaced).into_owned().into()
    }
}

fn compile(source: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(source).unicode(false).build()
}

/// The longest run of plain text outside the groups and classes of a pattern.
fn required_literal(source: &str) -> String {
    let mut runs = vec![String::new()];
    let mut depth = 0;
    let mut chars = source.chars();
    while let Some(symbol) = chars.next() {
        let mut plain = None;
        match symbol {
            '\\' => match chars.next() {
                // These go on with digits or a name, which are no plain text.
                Some('x' | 'u' | 'U' | 'p' | 'P') => return String::new(),
                escaped => {
                    plain = escaped.filter(|c| c.is_ascii_punctuation() && !"<>".contains(*c))
                }
            },
            '|' if depth == 0 => return String::new(),
            '(' => depth += 1,
            ')' => depth -= 1,
            '[' => skip_class(&mut chars),
            '?' | '*' | '{' => {
                // The character before may be absent.
                runs.last_mut().and_then(String::pop);
                if symbol == '{' {
                    chars.find(|&c| c == '}');
                }
            }
            '.' | '^' | '$' | '+' | ']' => {}
            _ => plain = Some(symbol),
        }
        match (plain, runs.last_mut()) {
            (Some(plain), Some(run)) if depth == 0 => run.push(plain),
            _ => runs.push(String::new()),
        }
    }
    runs.into_iter().max_by_key(String::len).unwrap_or_default()
}

/// Moves past the `]` that ends a class, in which brackets and bars mean nothing.
fn skip_class(chars: &mut std::str::Chars) {
    while let Some(symbol) = chars.next() {
        match symbol {
            '\\' => drop(chars.next()),
            '[' => skip_class(chars),
            ']' => return,
            _ => {}
        }
    }
}

/// Tells in one pass over a text which of many patterns might match in it.
#[derive(Debug)]
pub(super) struct Prefilter {
    literals: AhoCorasick,
    /// For each of `literals`, the number of its pattern.
    owners: Vec<usize>,
    /// The patterns that have no literal.
    always: Vec<usize>,
}

impl Prefilter {
    /// Each pattern comes with the number by which the caller knows it.
    pub fn new<'p>(patterns: impl Iterator<Item = (usize, &'p LinePattern)>) -> Self {
        let mut literals = Vec::new();
        let mut owners = Vec::new();
        let mut always = Vec::new();
        for (number, pattern) in patterns {
            if pattern.literal.is_empty() {
                always.push(number);
            } else {
                literals.push(&pattern.literal);
                owners.push(number);
            }
        }
        Self {
            literals: AhoCorasick::new(literals).expect("a few hundred short literals"),
            owners,
            always,
        }
    }

    /// The numbers of the patterns that might match, in order.
    pub fn candidates(&self, text: &str) -> Vec<usize> {
        let mut numbers = self.always.clone();
        for found in self.literals.find_overlapping_iter(text) {
            let number = self.owners[found.pattern()];
            if !numbers.contains(&number) {
                numbers.push(number);
            }
        }
        numbers.sort_unstable();
        numbers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_literal_is_text_that_every_match_holds() {
        for (pattern, literal) in [
            (r"^srun: error: \S+", "srun: error: "),
            (r"\d errors? generated", " generated"),
            (r"job\.exception.* type", "job.exception"),
            (r"(?:a long choice|b) end", " end"),
            (r"[(|]abc{0,2}", "ab"),
            (r"one|two", ""),
            (r"\x41bc", ""),
        ] {
            assert_eq!(required_literal(pattern), literal, "{pattern}");
        }
    }

    #[test]
    fn a_catalog_pattern_must_suit_all_three_readers() {
        assert!(LinePattern::new(r"^quota (?:hit|near) \(?\d+").is_ok());
        for bad in ["(", "(?i)quota", "a(?!b)", "x*"] {
            assert!(LinePattern::new(bad).is_err(), "{bad}");
        }
    }
}
