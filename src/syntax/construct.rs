//! A directive, a clause or a named feature that an issue is about.

use crate::keyword::{Keyword, keywords};
use std::fmt;

keywords! {
    /// The programming model of a directive: OpenMP or OpenACC.
    Model { Omp = "omp", Acc = "acc" }
}

keywords! {
    /// What sort of thing a [`Construct`] is.
    ConstructKind {
        Directive = "dir",
        /// A clause, or a notable modifier of one, such as `delete`.
        Clause = "clause",
        /// Anything else that an issue or a support test names.
        Feature = "feature",
    }
}

/// A directive, a clause or a named feature. It displays as `issue.md` writes it: `clause:delete`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Construct {
    pub kind: ConstructKind,
    pub name: String,
}

impl Construct {
    /// Reads `dir:target update`, `clause:delete` or `feature:clause.map.present`.
    pub fn parse(text: &str) -> Option<Self> {
        let (kind, name) = text.split_once(':')?;
        let name = crate::prose::one_line(name);
        let kind = ConstructKind::parse(kind)?;
        (!name.is_empty()).then_some(Self { kind, name })
    }
}

impl fmt::Display for Construct {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.kind.as_str(), self.name)
    }
}
