//! Redaction for `run.sh`: the Perl that applies the built-in rules, and the rules as its data.
//!
//! The script is published, so nothing here depends on a catalog.

use super::redact::rules::{RULES, Rule};
use crate::input::generic_names::GENERIC;
use std::sync::LazyLock;

/// Perl that defines `redact($text, $rules, \%own)`.
pub const PERL: &str = include_str!("redact.pl");

/// Perl that defines `redaction_rules()`, whose result is the `$rules` of [`PERL`].
pub fn perl_rules() -> &'static str {
    static SOURCE: LazyLock<String> = LazyLock::new(write_rules);
    &SOURCE
}

fn write_rules() -> String {
    let generic_names = GENERIC.replace(' ', "|");
    let mut perl = String::from("sub redaction_rules {\n");
    perl += &format!(" return {{ common => qr'\\A(?:{generic_names})\\z', shapes => [\n");
    for rule in RULES.iter() {
        perl += &rule_as_hash(rule);
    }
    perl + " ] };\n}\n"
}

/// One rule as a Perl hash:
///
/// ```text
/// { # e-mail address
///  becomes => '<email>',
///  find => qr'...'maa, },
/// ```
fn rule_as_hash(rule: &Rule) -> String {
    let placeholder = rule.kind.placeholder();
    let mut perl = format!("  {{ # {}\n   becomes => '{placeholder}',", rule.name);
    if rule.kind.is_name() {
        perl += " is_name => 1,";
    }
    let patterns = [
        ("find", Some(&rule.find)),
        ("public", rule.public.as_ref()),
        ("but_not", rule.but_not.as_ref()),
        ("tail", rule.tail.as_ref()),
    ];
    for (key, pattern) in patterns {
        if let Some(pattern) = pattern {
            // With `m`, `^` and `$` hold at each line. With `aa`, the classes are ASCII.
            perl += &format!("\n   {key} => qr'{pattern}'maa,");
        }
    }
    perl + " },\n"
}
