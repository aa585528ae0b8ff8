//! A catalog's regular expression, with a bound on what it may cost.

use crate::diagnostic::{Checked, Problem};
use crate::limits;
use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

/// Below this length even a quadratic search ends soon, so no clock is needed.
const SHORT_TEXT: usize = 8 << 10;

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
    pub const CAUSE: &str = "backtracks past the limit";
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
        let regex = fancy_regex::RegexBuilder::new(source)
            .backtrack_limit(limits::BACKTRACKS)
            .build()
            .map_err(|error| {
                let cause = format!(
                    "`{written}` is not a regular expression: {}",
                    crate::prose::one_line(&error.to_string())
                );
                Problem::new(
                    cause,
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

    /// An expression that matches a text if any of these matches a piece of it. `None` if one looks around its match.
    pub fn any_of<'a>(each: impl Iterator<Item = &'a Self>) -> Option<Self> {
        let groups = each.map(|one| (!one.looks_around()).then(|| format!("(?:{})", one.source())));
        Self::new(
            &groups
                .collect::<Option<Vec<_>>>()
                .filter(|groups| !groups.is_empty())?
                .join("|"),
        )
        .ok()
    }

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

    pub fn is_match(&self, text: &str) -> Result<bool, TooCostly> {
        self.bounded(text, |regex, text| regex.is_match(text).ok())
    }

    /// The first text that matches.
    pub fn find(&self, text: &str) -> Result<Option<String>, TooCostly> {
        self.bounded(text, |regex, text| {
            Some(
                regex
                    .find(text)
                    .ok()?
                    .map(|found| found.as_str().to_owned()),
            )
        })
    }

    /// Replaces each match. `$1` or `${1}` stands for a group; any other `$` is itself.
    pub fn replace<'t>(&self, text: &'t str, replacement: &str) -> Result<Cow<'t, str>, TooCostly> {
        if !self.is_match(text)? {
            return Ok(Cow::Borrowed(text));
        }
        let replacement = (1..=9).fold(replacement.replace('$', "$$"), |text, group| {
            let reference = format!("${{{group}}}");
            text.replace(&format!("$${group}"), &reference)
                .replace(&format!("${reference}"), &reference)
        });
        self.bounded(text, move |regex, text| {
            Some(
                regex
                    .try_replacen(text, 0, &replacement)
                    .ok()?
                    .into_owned()
                    .into(),
            )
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
            let (compiled, text) = (self.0.clone(), text.to_owned());
            std::thread::spawn(move || sender.send(search(&compiled.regex, &text)).is_ok());
            receiver.recv_timeout(limits::PATTERN_TIME).ok().flatten()
        };
        result.ok_or_else(|| {
            self.0.gave_up.store(true, Ordering::Relaxed);
            TooCostly
        })
    }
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
