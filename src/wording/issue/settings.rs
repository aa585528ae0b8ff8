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

/// How a control is built or run, where that is not as the program is. Each follows "with".
pub fn control_settings(issue: &Issue, control: &Control) -> Vec<String> {
    let ours = &control.rules;
    let theirs = &issue.program.rules;
    let mut settings = Vec::new();
    if ours.opt != theirs.opt {
        settings.push(format!("{} instead of {}", ours.opt, theirs.opt));
    }
    if ours.flags != theirs.flags {
        settings.push(format!("extra flags: {}", listed(&ours.flags, " ")));
    }
    if ours.run_env != theirs.run_env {
        settings.push(format!("environment: {}", listed(&ours.run_env, "=")));
    }
    if ours.args != theirs.args {
        settings.push(match ours.args.as_slice() {
            [] => "no arguments".to_owned(),
            args => format!(
                "arguments: {}",
                args.iter().map(|arg| shell_word(arg)).join(" ")
            ),
        });
    }
    if ours.compile_only != theirs.compile_only {
        let steps = if ours.compile_only {
            "no link and no run"
        } else {
            "a link and a run"
        };
        settings.push(steps.to_owned());
    }
    if ours.filename != theirs.filename {
        settings.push(match &ours.filename {
            Some(name) => format!("the file name {name}"),
            None => "any file name".to_owned(),
        });
    }
    if ours.build_dirs != theirs.build_dirs {
        settings.push(match ours.build_dir(Env::First) {
            Some(directory) => format!("the build directory {directory}"),
            None => "any build directory".to_owned(),
        });
    }
    settings
}

fn listed(pairs: &Pairs, separator: &str) -> String {
    if pairs.is_empty() {
        return "none".to_owned();
    }
    let mut each = pairs
        .iter()
        .map(|(key, value)| format!("{key}{separator}{}", shell_quote(value)));
    each.join(", ")
}
