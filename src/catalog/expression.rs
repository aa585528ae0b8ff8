//! A catalog's regular expression, with a bound on what it may cost.

use crate::diagnostic::{Checked, Problem};
use crate::limits;
use regex::{Captures, Regex};
use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, mpsc};

/// Below this length even a quadratic search ends soon, so no clock is needed.
const SHORT_TEXT: usize = 8 << 10;

/// Syntax that may need the backtracking engine: look-around, atomic groups, word boundaries and
/// back-references. Any other expression is searched in linear time.
const SIGNS_OF_BACKTRACKING: [&str; 8] = ["(?=", "(?!", "(?<", "(?>", "(?P=", r"\b", r"\B", r"\1"];

/// A `$` in a replacement, with the number of a group if one follows: `$1` or `${1}`.
static DOLLAR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$(?:(?<bare>[1-9])|\{(?<braced>[1-9])\})?").expect("a valid expression")
});

/// A compiled expression. Clones share it.
#[derive(Clone, Debug)]
pub struct Expression(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    regex: fancy_regex::Regex,
    /// Whether it has one of the [`SIGNS_OF_BACKTRACKING`].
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

    /// Compiles `source`, which is a translation of what the catalog has `written` in another
    /// dialect. An error quotes the latter.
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
        let backtracks = SIGNS_OF_BACKTRACKING
            .iter()
            .any(|sign| source.contains(sign));
        Ok(Self(Arc::new(Compiled {
            regex,
            backtracks,
            gave_up: AtomicBool::new(false),
        })))
    }

    /// Joins expressions with `|`, to rule them all out in one search: if the result does not
    /// match a text, none of them matches any piece of it.
    ///
    /// That holds only if no match depends on the text around it, as with `^` or `\b`. If one
    /// does, or there are no expressions, this is `None`.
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
        // After a backslash these are anchors, such as `\A` and `\<`, or refer to a group.
        let is_anchor_or_reference = |c: char| c.is_ascii_digit() || "AzZGKkg<>".contains(c);
        let mut after_backslashes = source.split('\\').skip(1);
        self.0.backtracks
            || source.contains(['^', '$'])
            || after_backslashes.any(|rest| rest.starts_with(is_anchor_or_reference))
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

    /// Runs a search within the limits. `search` gives `None` if the engine stopped at its limit
    /// of backtracks.
    ///
    /// The engine does not count the text that a look-ahead scans from every position. So on a
    /// long text, the search is also given a time limit.
    fn bounded<T: Send + 'static>(
        &self,
        text: &str,
        search: impl FnOnce(&fancy_regex::Regex, &str) -> Option<T> + Send + 'static,
    ) -> Result<T, TooCostly> {
        if self.0.gave_up.load(Ordering::Relaxed) {
            return Err(TooCostly);
        }
        let result = if self.0.backtracks && text.len() >= SHORT_TEXT {
            let compiled = self.0.clone();
            let text = text.to_owned();
            within_time_limit(move || search(&compiled.regex, &text))
        } else {
            search(&self.0.regex, text)
        };
        if result.is_none() {
            self.0.gave_up.store(true, Ordering::Relaxed);
        }
        result.ok_or(TooCostly)
    }
}

/// Runs a search on a thread of its own, and gives `None` if it takes too long. A thread cannot be
/// stopped, so that one is left to run on.
fn within_time_limit<T: Send + 'static>(
    search: impl FnOnce() -> Option<T> + Send + 'static,
) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(search()).is_ok());
    receiver.recv_timeout(limits::PATTERN_TIME).ok().flatten()
}

/// A replacement in the engine's form, in which `$$` stands for `$` and `${1}` for a group.
fn for_the_engine(replacement: &str) -> String {
    let convert = |dollar: &Captures| match dollar.name("bare").or(dollar.name("braced")) {
        Some(group) => ["${", group.as_str(), "}"].concat(),
        None => "$$".to_owned(),
    };
    DOLLAR.replace_all(replacement, convert).into_owned()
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

    #[test]
    fn a_group_can_name_a_shell_variable() {
        let root = Expression::new(r"/opt/(\w+)").unwrap();
        for replacement in ["$$1", "$${1}"] {
            assert_eq!(
                root.replace("/opt/AFAR/bin", replacement).unwrap(),
                "$AFAR/bin"
            );
        }
    }
}
