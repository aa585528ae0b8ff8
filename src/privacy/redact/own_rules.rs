//! Applies a catalog's `[[redact]]` rules.

use crate::catalog::{Expression, Rule, TooCostly};
use crate::diagnostic::{Diagnostic, Place};
use std::borrow::Cow;

/// The `[[redact]]` rules of a catalog, in the order of its file.
#[derive(Default)]
pub struct OwnRules {
    rules: Vec<Rule>,
    /// All the rules in one search, where they can be joined. A checkout has one for each install.
    any_rule: Option<Expression>,
}

impl OwnRules {
    pub fn new(rules: &[Rule]) -> Self {
        Self {
            rules: rules.to_vec(),
            any_rule: Expression::any_of(rules.iter().map(|rule| &rule.pattern)),
        }
    }

    /// Applies each rule to what the one before it left. It fails if a pattern costs too much.
    pub fn apply<'t>(&self, text: &'t str) -> Result<Cow<'t, str>, Diagnostic> {
        let mut text = Cow::Borrowed(text);
        if let Some(any_rule) = &self.any_rule
            && any_rule.is_match(&text) == Ok(false)
        {
            return Ok(text);
        }
        for rule in &self.rules {
            match rule.pattern.replace(&text, &rule.replace) {
                Ok(Cow::Borrowed(_)) => {}
                Ok(Cow::Owned(changed)) => text = changed.into(),
                Err(TooCostly) => return Err(rule.too_costly()),
            }
        }
        Ok(text)
    }

    /// The first text that each rule would replace, and where the rule stands.
    pub fn first_matches(&self, text: &str) -> impl Iterator<Item = (String, &Place)> {
        let rules = self.rules.iter();
        rules.filter_map(move |rule| match rule.pattern.find(text) {
            Ok(Some(found)) => Some((found, &rule.place)),
            Ok(None) | Err(TooCostly) => None,
        })
    }
}
