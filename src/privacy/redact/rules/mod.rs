//! The built-in rules: what private text looks like, as data.
//!
//! Two programs apply them, `shapes.rs` for the site and `redact.pl` for `run.sh`. So each
//! pattern must mean the same to the `regex` crate and to Perl: it is matched against bytes, its
//! classes are ASCII, `^` and `$` hold at each line, and it has no look-around. A single quote is
//! written `\x27`, since the patterns stand in single quotes in the script.
//!
//! Two habits make up for the lack of look-around:
//!
//! - `(?:^|[^\w.-])(TEXT)` finds a text only at the start of a word. The character before it is
//!   matched too, but lies outside the group and so stays.
//! - `HARMLESS|(TEXT)` passes over whatever `HARMLESS` matches, since that match has no group.
//!
//! `tests/cli/privacy/corpus.txt` has many more examples of what goes and what stays.

mod domains;
mod hosts;
mod paths;
mod secrets;

pub use domains::is_domain_ending;

use super::Kind;
use std::sync::LazyLock;

/// All the rules, in the order in which they are applied. Each sees what the one before it left.
pub static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let mut rules = secrets::rules();
    rules.extend([
        domains::web_address(),
        hosts::login(),
        domains::domain(),
        hosts::in_a_sure_place(),
        hosts::in_a_likely_place(),
        hosts::numbered_node(),
    ]);
    rules.extend(paths::rules());
    rules
});

/// Any URL that is left after the rule for them is public, and later rules pass over it.
const PUBLIC_URL: &str = r#"\bhttps?://[^\s"\x27,]+"#;

/// One shape of private text.
pub struct Rule {
    /// What it finds, for those who read the script.
    pub name: &'static str,
    pub kind: Kind,
    pub reach: Reach,
    /// The rule is tried only on a text that holds one of these, in any letter case. `#` stands
    /// for any digit. This saves compiling and running most rules, and must change no result:
    /// a test in `shapes.rs` makes texts from `find`, and looks for a hint in each.
    pub hints: Vec<String>,
    /// The private text is in the one group that takes part in a match; the rest is its context.
    /// An alternative with no group protects what it matches from the other alternatives.
    pub find: String,
    /// A text that was found stays if it matches this, and does not match `but_not`.
    pub public: Option<String>,
    /// The exceptions to `public`: a text that matches this is replaced all the same.
    pub but_not: Option<String>,
    /// The end of the found text that stays behind the placeholder, as `/a.c` does in `<dir>/a.c`.
    pub tail: Option<String>,
}

/// Where a rule applies. Each place includes the ones before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Output and prose.
    Text,
    /// Also the links that an author wrote, which otherwise stay whole.
    Links,
    /// Also code, recipes and settings. Only a shape that nothing harmless has may reach so far.
    Code,
}

impl Rule {
    /// A rule for output and prose, with no exceptions. The `hints` are separated by `|`.
    fn new(name: &'static str, kind: Kind, hints: &str, find: impl Into<String>) -> Self {
        Self {
            name,
            kind,
            reach: Reach::Text,
            hints: hints.split('|').map(str::to_owned).collect(),
            find: find.into(),
            public: None,
            but_not: None,
            tail: None,
        }
    }

    fn reach(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }

    fn public(self, pattern: impl Into<String>) -> Self {
        Self {
            public: Some(pattern.into()),
            ..self
        }
    }

    fn but_not(self, pattern: impl Into<String>) -> Self {
        Self {
            but_not: Some(pattern.into()),
            ..self
        }
    }

    fn tail(self, pattern: impl Into<String>) -> Self {
        Self {
            tail: Some(pattern.into()),
            ..self
        }
    }
}
