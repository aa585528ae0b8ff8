//! A directive, a clause or a named feature that an issue is about.

use crate::keyword::{Keyword, keywords};
use std::fmt;

keywords! {
    /// The programming model of a directive: OpenMP or OpenACC.
    Model { Omp = "omp", Acc = "acc" }
}

keywords! { ConstructKind { Directive = "dir", Clause = "clause", Feature = "feature" } }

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
        (!name.is_empty()).then_some(Self {
            kind: ConstructKind::parse(kind)?,
            name,
        })
    }
}

impl fmt::Display for Construct {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.kind.as_str(), self.name)
    }
}
