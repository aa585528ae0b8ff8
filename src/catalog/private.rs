//! The parts of a catalog that no page may show.

use super::{Expression, IssueId, TooCostly};
use crate::diagnostic::{Diagnostic, Document, Place};
use index_vec::IndexVec;

/// What reading rows and redacting need, and later stages must never see. It is kept apart from
/// the [`Catalog`](super::Catalog), so that they cannot.
#[derive(Debug, Default)]
pub struct PrivateParts {
    pub privacy: Privacy,
    /// Cases, or `case:variant`, whose rows are skipped without a warning: those that
    /// `catalog.toml` ignores, and those of issues that get no page.
    pub silent_cases: Vec<String>,
    /// `catalog.toml` as it was written.
    pub config_file: Document,
    /// Each `issue.md` as it was written.
    pub issue_files: IndexVec<IssueId, Document>,
    /// Each file of `pages/` as it was written, in the order of the catalog's pages.
    pub page_files: Vec<Document>,
}

/// A catalog's own rules for what is private.
#[derive(Debug, Default)]
pub struct Privacy {
    pub redact: Vec<Rule>,
    pub forbid: Vec<Rule>,
    /// Account names that the rows do not reveal.
    pub private_names: Vec<String>,
    /// Words that look like a host or an account, and are not.
    pub public_names: Vec<String>,
    /// Folders whose paths may be published: `/sw/frontier` or `$SITE_ROOT`, with no last slash.
    pub public_paths: Vec<String>,
}

/// A `[[redact]]` or `[[forbid]]` table.
#[derive(Clone, Debug)]
pub struct Rule {
    pub pattern: Expression,
    /// What stands in place of a match. It is empty for a `[[forbid]]`.
    pub replace: String,
    pub place: Place,
}

impl Rule {
    /// The error for a rule whose pattern has run past its limit.
    pub fn too_costly(&self) -> Diagnostic {
        let cause = format!("this pattern {}", TooCostly::CAUSE);
        self.place.error(cause, TooCostly::FIX)
    }
}
