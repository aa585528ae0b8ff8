//! Applies a catalog's `[[forbid]]` rules.

use crate::catalog::{Rule, TooCostly};
use crate::diagnostic::{Diagnostics, Place};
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

    /// Reports the first match of each rule. `place` says where a matching text was written.
    pub fn check(&self, text: &str, place: &dyn Fn(&str) -> Place, diagnostics: &Diagnostics) {
        for rule in &self.0 {
            match rule.pattern.find(text) {
                Ok(None) => {}
                Ok(Some(found)) => {
                    let shown = prose::clip(&found, 80);
                    diagnostics.push(place(&found).error(
                        format!(
                            "`{shown}` would be published, and {} forbids it",
                            rule.place
                        ),
                        "remove the text, or add a [[redact]] rule for it",
                    ));
                }
                Err(TooCostly) => {
                    let cause = format!("this pattern {}", TooCostly::CAUSE);
                    diagnostics.push(rule.place.error(cause, TooCostly::FIX));
                }
            }
        }
    }
}
