//! Names that a text gives away by where they stand.
//!
//! A built-in rule finds the `tern12` of `srun: error: tern12: task 0`. That shows it to be a host,
//! so it must go from a later `tern12 was drained` too, where no rule would find it.

use super::Kind;
use super::names::{Names, Role};
use super::public::Public;
use std::collections::BTreeSet;

/// Names of hosts and accounts that were taken out of a text, each with its kind.
#[derive(Default)]
pub struct GivenAway(BTreeSet<(String, Kind)>);

impl GivenAway {
    /// Notes a text that was taken out, if it is a name that is safe to replace as a bare word.
    pub fn note(&mut self, kind: Kind, removed: &str) {
        if kind.is_name()
            && let Some(name) = numbered_name(removed)
        {
            self.0.insert((name.to_owned(), kind));
        }
    }

    /// Whether no name has been noted.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A search for those of the names that are not `public`.
    pub(super) fn names(&self, public: &Public) -> Names {
        let private = self.0.iter().filter(|(name, _)| !public.has_word(name));
        Names::new(private.map(|(name, kind)| (name.as_str(), Role::Word(*kind))))
    }
}

/// The first word of a text, if it has the look of `tern12`. Others may be ordinary words.
fn numbered_name(text: &str) -> Option<&str> {
    let ends_a_name = |c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-';
    let name = text.split(ends_a_name).next()?;
    let is_numbered = name.len() >= 4
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.contains(|c: char| c.is_ascii_digit());
    is_numbered.then_some(name)
}
