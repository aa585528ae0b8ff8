//! Says what a correct run does, for a reader who does not know the catalog's patterns.

use crate::catalog::{Expectation, Issue};

/// The text that the issue's `expect` looks for in the output, when it is plain text.
pub fn literal_output(issue: &Issue) -> Option<&str> {
    match issue.program.rules.expect.expectation() {
        Expectation::Text(text) | Expectation::Literal(text) => Some(text),
        _ => None,
    }
}

/// A sentence that says what a correct run does. Back-ticks mark code in it.
pub fn correct_behaviour(issue: &Issue) -> String {
    const RUNS: &str = "The program builds, runs and exits with status 0";
    let expect = &issue.program.rules.expect;
    let mut sources = issue.program.sources();
    let prints_check_pass = sources.any(|source| source.lexed.prints_check_pass());
    match expect.expectation() {
        Expectation::Passes if issue.is_compile_only() => {
            "The program compiles without an error. It is not linked or run.".to_owned()
        }
        Expectation::Passes if prints_check_pass => format!("{RUNS}. It prints `check=pass`."),
        Expectation::Passes => format!("{RUNS}, and prints no failure."),
        Expectation::Text(text) | Expectation::Literal(text) => {
            format!("{RUNS}. It prints `{text}`.")
        }
        Expectation::Regex(regex) => {
            format!("{RUNS}. What it prints fits the regular expression `{regex}`.")
        }
        Expectation::Fails => "The program builds, and its run reports a failure.".to_owned(),
        Expectation::DoesNotCompile => "The compiler refuses the program.".to_owned(),
        Expectation::Hangs => "It is stopped at the time limit.".to_owned(),
        Expectation::Other => {
            let regex = expect.text.split_once(':').map_or("", |(_, regex)| regex);
            format!("How it ends, and what it prints, fit the regular expression `{regex}`.")
        }
    }
}
