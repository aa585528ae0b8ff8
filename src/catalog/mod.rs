//! What a catalog says, validated. Nothing here does I/O or knows HTML.

mod config;
mod date;
mod expression;
mod ids;
mod issue;
mod keywords;
mod matrix;
mod pattern;
mod private;
mod program;
mod recipe;
mod row;
mod sha;
mod shell;
mod source;
mod support;
mod variant;
mod version;

pub use crate::syntax::Model;
pub use config::*;
pub use date::Date;
pub use expression::{Expression, TooCostly};
pub use ids::*;
pub use issue::*;
pub use keywords::{Lang, Legality, Outcome, Stage, SupportState, TrackerStyle};
pub use matrix::Matrix;
pub use pattern::{Expectation, Pattern};
pub use private::{Privacy, PrivateParts, Rule};
pub use program::{Control, OtherFile, Program, RowName, Rules};
pub use recipe::{Recipe, Step};
pub use row::{Env, Obs, Row, plain_text};
pub use sha::{Sha, sha256_hex};
pub use shell::{expand, placeholders, shell_quote, shell_word};
pub use source::Source;
pub use support::{FeatureResult, FeatureTest};
pub use variant::{BuildFile, Variant};
pub use version::{FirstRuns, VersionOrder, is_commit, is_prerelease};

use crate::diagnostic::Place;
use index_vec::IndexVec;

/// Everything in a catalog but its rows, which are streamed, and its [`PrivateParts`].
#[derive(Debug)]
pub struct Catalog {
    pub config: Config,
    /// The issues that have a page, in the order of their ids.
    pub issues: IndexVec<IssueId, Issue>,
    pub support: Vec<FeatureTest>,
    pub pages: Vec<ProsePage>,
}

/// A file of `pages/`.
#[derive(Debug)]
pub struct ProsePage {
    pub name: String,
    pub markdown: String,
    pub file: Place,
}
