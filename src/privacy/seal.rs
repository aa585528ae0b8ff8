//! Turns a catalog and its verdicts into what may be published.

use super::censor::Locate;
use super::redact::Scope;
use super::{Censor, Forbidden};
use crate::catalog::{Catalog, Date, FeatureTest, IssueId, PrivateParts};
use crate::diagnostic::Document;
use crate::verdict::{Group, Verdict};
use index_vec::IndexVec;
use rayon::prelude::*;
use std::borrow::Cow;
use std::sync::Arc;

/// A catalog and its verdicts with all private text gone. Only [`Censor::seal`] makes one.
#[non_exhaustive]
pub struct Published {
    pub catalog: Catalog,
    pub verdicts: IndexVec<IssueId, Verdict>,
    pub groups: IndexVec<IssueId, Group>,
    /// Set when some rows are dated far past all the others. A later date is a mistake, and must
    /// not date a feed or the site.
    pub last_credible_date: Option<Date>,
    /// For the text that templates and static files add.
    pub forbidden: Forbidden,
}

impl Censor<'_> {
    /// Redacts the settings, the issues, the outputs, the pages and the feature tests. The texts of
    /// the [programs](Self::programs) must have been redacted before.
    pub fn seal(
        &self,
        mut catalog: Catalog,
        private: &PrivateParts,
        mut verdicts: IndexVec<IssueId, Verdict>,
    ) -> Published {
        self.config(&mut catalog.config, &private.config_file);
        let issues = catalog.issues.raw.par_iter_mut();
        issues
            .zip(&private.issue_files.raw)
            .for_each(|(issue, file)| self.issue(issue, file));
        verdicts
            .raw
            .par_iter_mut()
            .for_each(|verdict| self.verdict(verdict));
        for (page, file) in catalog.pages.iter_mut().zip(&private.page_files) {
            self.check_fixed(&page.name, "the file's name", file);
            self.rewrite(&mut page.markdown, Scope::Prose, &|found| {
                file.locate(found)
            });
        }
        catalog
            .support
            .par_iter_mut()
            .for_each(|test| self.feature_test(test));
        Published {
            groups: Group::all(&catalog.config, &catalog.issues, &verdicts),
            catalog,
            verdicts,
            last_credible_date: None,
            forbidden: self.forbidden.clone(),
        }
    }

    /// Redacts one edited issue and its new verdict, in a catalog that is otherwise sealed. The
    /// caller has put the issue there as it was read from `file`, and has redacted its
    /// [programs](Self::programs_of).
    pub fn reseal(
        &self,
        published: &mut Published,
        id: IssueId,
        file: &Document,
        mut verdict: Verdict,
    ) {
        let Published {
            catalog,
            verdicts,
            groups,
            ..
        } = published;
        self.issue(&mut catalog.issues[id], file);
        self.verdict(&mut verdict);
        verdicts[id] = verdict;
        *groups = Group::all(&catalog.config, &catalog.issues, verdicts);
    }

    /// Redacts the outputs of all cells.
    fn verdict(&self, verdict: &mut Verdict) {
        for cell in verdict.all_cells_mut() {
            let Some(evidence) = cell.evidence.as_deref_mut() else {
                continue;
            };
            for output in &mut evidence.outputs {
                let locate = |_: &str| output.place.clone();
                output.obs = self.output(&output.obs, &locate);
                if let Some(url) = &mut output.source {
                    self.rewrite(url, Scope::Link, &locate);
                }
            }
            // Redaction makes some outputs equal.
            evidence
                .outputs
                .dedup_by(|a, b| a.obs == b.obs && a.source == b.source);
        }
    }

    /// What may be published of one run's `obs`.
    fn output(&self, raw: &Arc<str>, locate: Locate) -> Arc<str> {
        let public = match self.redacted(raw, Scope::Output, locate) {
            Cow::Borrowed(_) => raw.clone(),
            Cow::Owned(changed) => changed.into(),
        };
        self.forbidden.check(&public, locate, self.diagnostics);
        public
    }

    fn feature_test(&self, test: &mut FeatureTest) {
        let locate = |_: &str| test.place.clone();
        let labels = [
            &mut test.feature,
            &mut test.id,
            &mut test.version,
            &mut test.citation,
        ];
        for label in labels {
            self.rewrite(label, Scope::Label, &locate);
        }
        for result in &mut test.results {
            self.rewrite(&mut result.reason, Scope::Output, &locate);
        }
    }
}
