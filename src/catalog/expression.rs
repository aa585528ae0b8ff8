//! A catalog's regular expression, with a bound on what it may cost.

use crate::diagnostic::{Checked, Problem};
use crate::limits;
use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

/// Below this length even a quadratic search ends soon, so no clock is needed.
const SHORT_TEXT: usize = 8 << 10;

/// A compiled expression. Clones share it.
#[derive(Clone, Debug)]
pub struct Expression(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    regex: fancy_regex::Regex,
    backtracks: bool,
    /// Set once it has run past a limit, so that the other rows fail at once.
    gave_up: AtomicBool,
}

/// A search ran past the backtracking or time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooCostly;

impl TooCostly {
    /// What to tell the user, after the expression's name.
    pub const CAUSE: &str = "backtracks past the limit";
    /// What the user can do.
    pub const FIX: &str =
        "anchor it with `^`, and avoid nested repeats such as `(a+)+` beside look-around";
}

impl Expression {
    /// Reads it as a catalog writes it.
    pub fn new(source: &str) -> Checked<Self> {
        Self::translated(source, source)
    }

    /// For an expression that was `written` in another dialect.
    pub fn translated(written: &str, source: &str) -> Checked<Self> {
        let mut builder = fancy_regex::RegexBuilder::new(source);
        let regex = builder
            .backtrack_limit(limits::BACKTRACKS)
            .build()
            .map_err(|error| {
                let why = crate::prose::one_line(&error.to_string());
                Problem::new(
                    format!("`{written}` is not a regular expression: {why}"),
                    "mend it; in single quotes TOML leaves backslashes as they are",
                )
            })?;
        let backtracks = ["(?=", "(?!", "(?<", "(?>", "(?P=", r"\b", r"\B", r"\1"]
            .iter()
            .any(|s| source.contains(s));
        Ok(Self(Arc::new(Compiled {
            regex,
            backtracks,
            gave_up: AtomicBool::new(false),
        })))
    }

    /// An expression that matches a text if any of these matches a piece of it. There is none if
    /// one of them looks around its match.
    pub fn any_of<'a>(each: impl Iterator<Item = &'a Self>) -> Option<Self> {
        let mut groups = Vec::new();
        for one in each {
            if one.looks_around() {
                return None;
            }
            groups.push(format!("(?:{})", one.source()));
        }
        if groups.is_empty() {
            return None;
        }
        Self::new(&groups.join("|")).ok()
    }

    /// The text that was compiled.
    pub fn source(&self) -> &str {
        self.0.regex.as_str()
    }

    /// Whether a match may depend on the text around it. In doubt, `true`.
    fn looks_around(&self) -> bool {
        let source = self.source();
        let asserts = |escaped: &str| {
            escaped.starts_with(|c: char| c.is_ascii_digit() || "AzZGKkg<>".contains(c))
        };
        self.0.backtracks || source.contains(['^', '$']) || source.split('\\').skip(1).any(asserts)
    }

    /// Whether it matches anywhere in the text.
    pub fn is_match(&self, text: &str) -> Result<bool, TooCostly> {
        self.bounded(text, |regex, text| regex.is_match(text).ok())
    }

    /// The first text that matches.
    pub fn find(&self, text: &str) -> Result<Option<String>, TooCostly> {
        self.bounded(text, |regex, text| {
            let found = regex.find(text).ok()?;
            Some(found.map(|found| found.as_str().to_owned()))
        })
    }

    /// Replaces each match. `$1` or `${1}` stands for a group; any other `$` is itself.
    pub fn replace<'t>(&self, text: &'t str, replacement: &str) -> Result<Cow<'t, str>, TooCostly> {
        if !self.is_match(text)? {
            return Ok(Cow::Borrowed(text));
        }
        let replacement = for_the_engine(replacement);
        self.bounded(text, move |regex, text| {
            let replaced = regex.try_replacen(text, 0, &replacement).ok()?;
            Some(Cow::Owned(replaced.into_owned()))
        })
    }

    /// The engine counts backtracks, but not the text that a look-ahead scans from every
    /// position. On a long text, only a clock bounds that.
    fn bounded<T: Send + 'static>(
        &self,
        text: &str,
        search: impl FnOnce(&fancy_regex::Regex, &str) -> Option<T> + Send + 'static,
    ) -> Result<T, TooCostly> {
        let result = if self.0.gave_up.load(Ordering::Relaxed) {
            None
        } else if !self.0.backtracks || text.len() < SHORT_TEXT {
            search(&self.0.regex, text)
        } else {
            let (sender, receiver) = mpsc::channel();
            let compiled = self.0.clone();
            let text = text.to_owned();
            std::thread::spawn(move || sender.send(search(&compiled.regex, &text)).is_ok());
            receiver.recv_timeout(limits::PATTERN_TIME).ok().flatten()
        };
        result.ok_or_else(|| {
            self.0.gave_up.store(true, Ordering::Relaxed);
            TooCostly
        })
    }
}

/// A replacement in the engine's form, in which `$$` stands for `$` and `${1}` for a group.
fn for_the_engine(replacement: &str) -> String {
    let mut escaped = replacement.replace('$', "$$");
    for group in 1..=9 {
        let in_braces = format!("{{{group}}}");
        let reference = format!("${in_braces}");
        // `$1` and `${1}` have become `$$1` and `$${1}`.
        escaped = escaped.replace(&format!("$${group}"), &reference);
        escaped = escaped.replace(&format!("$${in_braces}"), &reference);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replacement_keeps_shell_variables_and_fills_groups() {
        let root = Expression::new(r"/opt/afar-(\d+)").unwrap();
        assert_eq!(
            root.replace("/opt/afar-24/bin", "$AFAR_$1x${1}").unwrap(),
            "$AFAR_24x24/bin"
        );
    }
}
