//! The one boundary that text crosses on its way to the public. Later stages take only a
//! [`Published`].

mod fields;
mod forbidden;
mod programs;
pub mod redact;

pub use forbidden::Forbidden;

use crate::catalog::{Catalog, IssueId, PrivateParts};
use crate::diagnostic::{Diagnostics, Document, Place};
use crate::input::rows::Learner;
use crate::verdict::{Group, Verdict};
use index_vec::IndexVec;
use rayon::prelude::*;
use redact::{Redactor, Scope, Secrets};
use std::borrow::Cow;

/// A catalog and its verdicts with all private text gone. Only [`Censor::seal`] makes one.
#[non_exhaustive]
pub struct Published {
    pub catalog: Catalog,
    pub verdicts: IndexVec<IssueId, Verdict>,
    pub groups: IndexVec<IssueId, Group>,
    /// For the text that templates and static files add.
    pub forbidden: Forbidden,
}

/// Takes a catalog through redaction: first its [`programs`](Self::programs), then all the rest.
pub struct Censor<'a> {
    redactor: Redactor,
    forbidden: Forbidden,
    private: &'a PrivateParts,
    diagnostics: &'a Diagnostics,
}

impl<'a> Censor<'a> {
    /// `secrets` come from the rows; the catalog's own files add to them.
    pub fn new(
        catalog: &Catalog,
        private: &'a PrivateParts,
        secrets: Secrets,
        diagnostics: &'a Diagnostics,
    ) -> Self {
        let sources = catalog
            .issues
            .iter()
            .flat_map(|issue| issue.sources())
            .map(|source| &source.document);
        let documents = sources
            .chain(&private.issue_files)
            .chain(&private.page_files)
            .chain([&private.config_file]);
        let learn = |mut secrets: Secrets, document: &Document| {
            secrets.learn_from(&document.text);
            secrets
        };
        let written = documents
            .collect::<Vec<_>>()
            .into_par_iter()
            .fold(Secrets::default, learn);
        let mut secrets = written
            .reduce(Secrets::default, Secrets::merge)
            .merge(secrets);
        catalog
            .support
            .iter()
            .flat_map(|test| &test.results)
            .for_each(|result| secrets.learn_from(&result.reason));
        Self {
            redactor: Redactor::new(&catalog.config, &private.privacy, secrets),
            forbidden: Forbidden::new(&private.privacy.forbid),
            private,
            diagnostics,
        }
    }

    /// Redacts everything but the programs.
    pub fn seal(self, mut catalog: Catalog, mut verdicts: IndexVec<IssueId, Verdict>) -> Published {
        self.config(&mut catalog.config, &self.private.config_file);
        let issues = catalog
            .issues
            .raw
            .par_iter_mut()
            .zip(&self.private.issue_files.raw);
        issues
            .zip(&mut verdicts.raw)
            .for_each(|((issue, file), verdict)| {
                self.issue(issue, file);
                let evidence = verdict
                    .all_cells_mut()
                    .filter_map(|cell| cell.evidence.as_deref_mut());
                for outputs in evidence.map(|evidence| &mut evidence.outputs) {
                    outputs
                        .iter_mut()
                        .for_each(|output| self.text(&mut output.obs, &|_| output.place.clone()));
                    outputs.dedup_by(|a, b| a.obs == b.obs);
                }
            });
        for (page, file) in catalog.pages.iter_mut().zip(&self.private.page_files) {
            self.fixed(&page.name, "the file's name", file);
            self.text(&mut page.markdown, &|found| file.locate(found));
        }
        for test in &mut catalog.support {
            let reasons = test.results.iter_mut().map(|result| &mut result.reason);
            let texts = [
                &mut test.feature,
                &mut test.id,
                &mut test.version,
                &mut test.citation,
            ];
            texts
                .into_iter()
                .chain(reasons)
                .for_each(|text| self.text(text, &|_| test.place.clone()));
        }
        let groups = Group::all(&catalog.config, &catalog.issues, &verdicts);
        Published {
            catalog,
            verdicts,
            groups,
            forbidden: self.forbidden,
        }
    }

    /// Text that may be rewritten.
    fn text(&self, text: &mut String, place: &dyn Fn(&str) -> Place) {
        if let Some(Cow::Owned(public)) = self.diagnostics.ok(self.redactor.redact(text)) {
            *text = public;
        }
        self.check_forbidden(text, place);
    }

    /// Text that would mean something else if it were rewritten.
    fn fixed(&self, text: &str, what: &str, document: &Document) {
        for found in self.redactor.find(text, Scope::Code) {
            let name = &text[found.range];
            self.diagnostics
                .push(private(&document.locate(name), what, name));
        }
        self.check_forbidden(text, &|found| document.locate(found));
    }

    fn check_forbidden(&self, text: &str, place: &dyn Fn(&str) -> Place) {
        self.forbidden.check(text, place, self.diagnostics);
    }
}

fn private(place: &Place, what: &str, name: &str) -> crate::diagnostic::Diagnostic {
    let fix = "take it out (a recipe can use a variable such as $ROOT), or list a harmless word under `[privacy] public`";
    place.error(
        format!("{what} holds the private name `{name}`, and cannot be rewritten"),
        fix,
    )
}
