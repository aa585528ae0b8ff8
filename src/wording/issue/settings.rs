//! What an issue's failure needs beyond its code, and how a control is built or run otherwise.

use crate::catalog::{Control, Env, Issue, Pairs, shell_quote, shell_word};
use itertools::Itertools;

/// A sentence for each thing that must be just so. Back-ticks mark code.
pub fn conditions(issue: &Issue) -> Vec<String> {
    let rules = &issue.program.rules;
    let mut sentences = Vec::new();
    if let Some(name) = &rules.filename {
        sentences.push(format!("The failure depends on the file name: `{name}`."));
    }
    if let Some(directory) = rules.build_dir(Env::First) {
        sentences.push(format!(
            "The failure depends on the build directory: `{directory}`."
        ));
    }
    if let Some(condition) = &issue.notes.condition {
        sentences.push(format!("Condition: {condition}"));
    }
    sentences
}

/// Each way in which a control is built or run otherwise than the program, as words that can follow
/// "with": `-O0 instead of -O2`.
pub fn control_settings(issue: &Issue, control: &Control) -> Vec<String> {
    let own = &control.rules;
    let usual = &issue.program.rules;
    let mut settings = Vec::new();
    if own.opt != usual.opt {
        settings.push(format!("{} instead of {}", own.opt, usual.opt));
    }
    if own.flags != usual.flags {
        settings.push(format!("extra flags: {}", listed(&own.flags, " ")));
    }
    if own.run_env != usual.run_env {
        settings.push(format!("environment: {}", listed(&own.run_env, "=")));
    }
    if own.args != usual.args {
        settings.push(match own.args.as_slice() {
            [] => "no arguments".to_owned(),
            args => format!(
                "arguments: {}",
                args.iter().map(|arg| shell_word(arg)).join(" ")
            ),
        });
    }
    if own.compile_only != usual.compile_only {
        let steps = if own.compile_only {
            "no link and no run"
        } else {
            "a link and a run"
        };
        settings.push(steps.to_owned());
    }
    if own.filename != usual.filename {
        settings.push(match &own.filename {
            Some(name) => format!("the file name {name}"),
            None => "any file name".to_owned(),
        });
    }
    if own.build_dirs != usual.build_dirs {
        settings.push(match own.build_dir(Env::First) {
            Some(directory) => format!("the build directory {directory}"),
            None => "any build directory".to_owned(),
        });
    }
    settings
}

/// The pairs as a list for a sentence: `A=1, B='x y'` with the separator `=`.
fn listed(pairs: &Pairs, separator: &str) -> String {
    if pairs.is_empty() {
        return "none".to_owned();
    }
    let mut each = pairs
        .iter()
        .map(|(key, value)| format!("{key}{separator}{}", shell_quote(value)));
    each.join(", ")
}
