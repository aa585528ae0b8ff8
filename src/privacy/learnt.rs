//! What is private in one catalog, as learnt from all its rows and files.

use super::Forbidden;
use super::redact::{Redactor, Secrets};
use crate::catalog::{Catalog, Issue, IssueId, PrivateParts};
use crate::diagnostic::Document;
use crate::input::rows::Learner;
use index_vec::IndexVec;
use rayon::prelude::*;

/// All that a [`Censor`](super::Censor) needs to know. It may be kept, to redact an edited issue.
pub struct Learnt {
    pub(super) redactor: Redactor,
    pub(super) forbidden: Forbidden,
    /// What each issue's files revealed.
    by_issue: IndexVec<IssueId, Secrets>,
}

impl Learnt {
    /// Learns from the catalog's own files, on top of the `secrets` that its rows have revealed.
    pub fn new(catalog: &Catalog, private: &PrivateParts, mut secrets: Secrets) -> Self {
        let issues = catalog.issues.raw.par_iter().zip(&private.issue_files.raw);
        let by_issue: Vec<Secrets> = issues
            .map(|(issue, file)| revealed_by(issue, file))
            .collect();
        for of_issue in &by_issue {
            secrets = secrets.merge(of_issue.clone());
        }
        for file in private.page_files.iter().chain([&private.config_file]) {
            secrets.learn_from(&file.text);
        }
        for result in catalog.support.iter().flat_map(|test| &test.results) {
            secrets.learn_from(&result.reason);
        }
        Self {
            redactor: Redactor::new(catalog, &private.privacy, &secrets),
            forbidden: Forbidden::new(&private.privacy.forbid),
            by_issue: by_issue.into(),
        }
    }

    /// Whether what was learnt still holds after the issue `id` was edited. `issue` is its new
    /// form, as read from `file`. If it does not hold, the whole catalog must be redacted again.
    ///
    /// An edit can reveal a name or take one away. It can also use a name as an identifier, which
    /// makes that an ordinary word.
    pub fn holds_for(&self, id: IssueId, issue: &Issue, file: &Document) -> bool {
        self.by_issue[id] == revealed_by(issue, file) && self.redactor.has_same_words(id, issue)
    }
}

/// The names that an issue's `issue.md` and its sources reveal.
fn revealed_by(issue: &Issue, file: &Document) -> Secrets {
    let mut secrets = Secrets::default();
    secrets.learn_from(&file.text);
    for source in issue.sources() {
        secrets.learn_from(source.text());
    }
    secrets
}
