//! Redaction for `run.sh`: the Perl that applies the built-in rules, and the rules as its data.
//!
//! The script is published, so nothing here depends on a catalog.

use super::redact::rules::RULES;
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
    let mut perl = format!(
        "sub redaction_rules {{\n return {{ common => qr'\\A(?:{})\\z', shapes => [\n",
        GENERIC.replace(' ', "|")
    );
    for rule in RULES.iter() {
        perl += &format!(
            "  {{ # {}\n   becomes => '{}',",
            rule.name,
            rule.kind.placeholder()
        );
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
                perl += &format!("\n   {key} => qr'{pattern}'maa,");
            }
        }
        perl += " },\n";
    }
    perl + " ] };\n}\n"
}
