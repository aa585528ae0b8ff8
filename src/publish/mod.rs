//! The one boundary that text crosses on its way to the public. Later stages take only a [`Published`].

mod fields;
mod programs;

use crate::diagnostic::{Diagnostics, Document, Place};
use crate::judge::{Group, Verdict};
use crate::model::{Catalog, Rule, TooCostly};
use crate::redact::{Redactor, Scope, Secrets};
use rayon::prelude::*;
use std::borrow::Cow;

/// A catalog and its verdicts with all private text gone. Only [`Censor::seal`] makes one.
#[non_exhaustive]
pub struct Published {
    pub catalog: Catalog,
    pub verdicts: Vec<Verdict>,
    pub groups: Vec<Group>,
}

pub struct Censor<'a> {
    redactor: Redactor,
    forbid: Vec<Rule>,
    diagnostics: &'a Diagnostics,
}

impl<'a> Censor<'a> {
    /// `secrets` come from the rows; the catalog's own files add to them.
    pub fn new(catalog: &Catalog, secrets: Secrets, diagnostics: &'a Diagnostics) -> Self {
        let of_issues =
            catalog.issues.iter().flat_map(|issue| issue.sources().map(|s| &s.document).chain([&issue.document]));
        let documents =
            of_issues.chain(catalog.pages.iter().map(|page| &page.document)).chain([&catalog.config.document]);
        let learn = |mut secrets: Secrets, document: &Document| {
            secrets.learn_from(&document.text);
            secrets
        };
        let written = documents.collect::<Vec<_>>().into_par_iter().fold(Secrets::default, learn);
        let mut secrets = written.reduce(Secrets::default, Secrets::merge).merge(secrets);
        catalog.support.iter().flat_map(|test| &test.cells).for_each(|(.., reason)| secrets.learn_from(reason));
        Self {
            redactor: Redactor::new(&catalog.config, secrets),
            forbid: catalog.config.privacy.forbid.clone(),
            diagnostics,
        }
    }

    /// Redacts everything but the programs.
    pub fn seal(self, mut catalog: Catalog, mut verdicts: Vec<Verdict>) -> Published {
        self.config(&mut catalog.config);
        catalog.issues.par_iter_mut().zip(&mut verdicts).for_each(|(issue, verdict)| {
            self.issue(issue);
            let evidence = verdict.matrices.iter_mut().flatten().filter_map(|cell| cell.evidence.as_deref_mut());
            for outputs in evidence.map(|evidence| &mut evidence.outputs) {
                outputs.iter_mut().for_each(|output| self.text(&mut output.obs, &|_| output.place.clone()));
                outputs.dedup_by(|a, b| a.obs == b.obs);
            }
        });
        for page in &mut catalog.pages {
            self.fixed(&page.name, "the file's name", &page.document);
            self.text(&mut page.markdown, &|found| page.document.locate(found));
        }
        for test in &mut catalog.support {
            let reasons = test.cells.iter_mut().map(|(.., reason)| reason);
            let texts = [&mut test.feature, &mut test.id, &mut test.version, &mut test.citation];
            texts.into_iter().chain(reasons).for_each(|text| self.text(text, &|_| test.place.clone()));
        }
        let groups = Group::all(&catalog.issues, &verdicts);
        Published { catalog, verdicts, groups }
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
            self.diagnostics.push(private(&document.locate(name), what, name));
        }
        self.check_forbidden(text, &|found| document.locate(found));
    }

    fn check_forbidden(&self, text: &str, place: &dyn Fn(&str) -> Place) {
        check_forbidden(&self.forbid, text, place, self.diagnostics);
    }
}

/// Reports the first match of each `[[forbid]]` rule.
pub fn check_forbidden(rules: &[Rule], text: &str, place: &dyn Fn(&str) -> Place, diagnostics: &Diagnostics) {
    for rule in rules {
        match rule.pattern.find(text) {
            Ok(None) => {}
            Ok(Some(found)) => {
                let cause =
                    format!("`{}` would be published, and {} forbids it", crate::prose::clip(&found, 80), rule.place);
                diagnostics.push(place(&found).error(cause, "remove the text, or add a [[redact]] rule for it"));
            }
            Err(TooCostly) => {
                diagnostics.push(rule.place.error(format!("this pattern {}", TooCostly::CAUSE), TooCostly::FIX))
            }
        }
    }
}

fn private(place: &Place, what: &str, name: &str) -> crate::diagnostic::Diagnostic {
    let fix =
        "take it out (a recipe can use a variable such as $ROOT), or list a harmless word under `[privacy] public`";
    place.error(format!("{what} holds the private name `{name}`, and cannot be rewritten"), fix)
}
