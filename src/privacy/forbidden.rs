//! Applies a catalog's `[[forbid]]` rules.

use super::censor::Locate;
use crate::catalog::{Rule, TooCostly};
use crate::diagnostic::Diagnostics;
use crate::prose;

/// A catalog's `[[forbid]]` rules. They can be applied, and not read: a rule names what is private.
#[derive(Clone)]
pub struct Forbidden(Vec<Rule>);

impl Forbidden {
    pub(super) fn new(rules: &[Rule]) -> Self {
        Self(rules.to_vec())
    }

    /// Whether the catalog forbids nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Reports the first match of each rule. `locate` says where a matching text was written.
    pub fn check(&self, text: &str, locate: Locate, diagnostics: &Diagnostics) {
        for rule in &self.0 {
            match rule.pattern.find(text) {
                Ok(None) => {}
                Ok(Some(found)) => {
                    let shown = prose::clip(&found, 80);
                    let rule = &rule.place;
                    diagnostics.push(locate(&found).error(
                        format!("`{shown}` would be published, and {rule} forbids it"),
                        "remove the text, or add a [[redact]] rule for it",
                    ));
                }
                Err(TooCostly) => diagnostics.push(rule.too_costly()),
            }
        }
    }
}
