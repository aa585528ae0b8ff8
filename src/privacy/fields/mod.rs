//! Takes each field of the settings (`config`) and of an issue (`issue`) through redaction.
//!
//! A field is one of three kinds. *Prose* is rewritten by every rule. A *label* loses only
//! private names, paths and tokens, since a section such as 10.1.2.3 is no IP address. A *fixed*
//! text would mean something else if it were rewritten, so a private name in it is an error.
//!
//! Each struct is taken apart without `..`, so that a new field cannot be published unseen.

mod config;
mod issue;

use super::Censor;
use super::redact::Scope;
use crate::catalog::{Config, Issue, Pairs};
use crate::diagnostic::Document;

impl Censor<'_> {
    /// Redacts the settings, which were read from `file`.
    pub(super) fn config(&self, config: &mut Config, file: &Document) {
        let censor = FileCensor {
            censor: self,
            file,
            what_is_fixed: "a recipe or an id",
        };
        censor.config(config);
    }

    /// Redacts an issue that was read from `file`, but not the texts of its programs.
    pub(super) fn issue(&self, issue: &mut Issue, file: &Document) {
        let censor = FileCensor {
            censor: self,
            file,
            what_is_fixed: "a recipe, a path or an id",
        };
        censor.issue(issue);
    }
}

/// Redacts the fields of one file, and reports at its lines. Its methods take any number of texts:
/// an array of them, a list, or an optional one.
struct FileCensor<'a> {
    censor: &'a Censor<'a>,
    file: &'a Document,
    /// What messages call a fixed text of this file.
    what_is_fixed: &'static str,
}

impl FileCensor<'_> {
    fn prose<'t>(&self, texts: impl IntoIterator<Item = &'t mut String>) {
        self.rewrite(texts, Scope::Prose);
    }

    fn labels<'t>(&self, texts: impl IntoIterator<Item = &'t mut String>) {
        self.rewrite(texts, Scope::Label);
    }

    fn rewrite<'t>(&self, texts: impl IntoIterator<Item = &'t mut String>, scope: Scope) {
        let locate = |found: &str| self.file.locate(found);
        for text in texts {
            self.censor.rewrite(text, scope, &locate);
        }
    }

    fn fixed(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) {
        for text in texts {
            self.censor
                .check_fixed(text.as_ref(), self.what_is_fixed, self.file);
        }
    }

    fn fixed_pairs(&self, pairs: &Pairs) {
        self.fixed(pairs.keys());
        self.fixed(pairs.values());
    }
}
