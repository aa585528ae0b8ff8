//! What a catalog says, validated. Nothing here does I/O or knows HTML.

mod config;
mod date;
mod expression;
mod issue;
mod keywords;
mod pattern;
mod recipe;
mod row;
mod source;
mod support;
mod version;

pub use config::*;
pub use date::Date;
pub use expression::{Expression, TooCostly};
pub use issue::*;
pub(crate) use keywords::keywords;
pub use keywords::{Keyword, Lang, Legality, Model, Outcome, Stage, SupportState, TrackerStyle};
pub use pattern::Pattern;
pub use recipe::{Recipe, expand, placeholders, shell_quote};
pub use row::{Env, Obs, Row, plain_text};
pub use source::{Sha, Source, sha256_hex};
pub use support::FeatureTest;
pub use version::compare_versions;

use crate::diagnostic::Document;

/// Everything in a catalog but its rows, which are streamed.
#[derive(Debug)]
pub struct Catalog {
    pub config: Config,
    /// The issues that have a page, in the order of their ids.
    pub issues: Vec<Issue>,
    pub support: Vec<FeatureTest>,
    pub pages: Vec<ProsePage>,
    /// The `case` names of issues that get no page: unpublished, or in error.
    pub silent_cases: Vec<String>,
}

/// A file of `pages/`.
#[derive(Debug)]
pub struct ProsePage {
    pub name: String,
    pub markdown: String,
    pub document: Document,
}
