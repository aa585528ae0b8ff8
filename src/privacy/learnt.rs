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
    /// `secrets` come from the rows. The catalog's own files add to them.
    pub fn new(catalog: &Catalog, private: &PrivateParts, mut secrets: Secrets) -> Self {
        let issues = catalog.issues.raw.par_iter().zip(&private.issue_files.raw);
        let by_issue: Vec<Secrets> = issues
            .map(|(issue, file)| revealed_by(issue, file))
            .collect();
        secrets = by_issue.iter().cloned().fold(secrets, Secrets::merge);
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

    /// Whether the same would have been learnt with this `issue`, as read from `file`, in the
    /// place of the issue `id`. An edit can add a name or take one away, and can make one an
    /// ordinary word. Then the whole catalog must be redacted again.
    pub fn holds_for(&self, id: IssueId, issue: &Issue, file: &Document) -> bool {
        self.by_issue[id] == revealed_by(issue, file) && self.redactor.has_same_words(id, issue)
    }
}

fn revealed_by(issue: &Issue, file: &Document) -> Secrets {
    let mut secrets = Secrets::default();
    secrets.learn_from(&file.text);
    for source in issue.sources() {
        secrets.learn_from(source.text());
    }
    secrets
}
