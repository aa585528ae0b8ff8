//! What a script judges a run by: an issue's patterns, and the failures that the catalog has seen.
//!
//! The head of `perl/judge.pl` lists the words, and `choose_comparison` in `bash/verdict.sh` says
//! when a symptom must also be a known failure.

use super::shell::cell_key;
use crate::catalog::{Config, Issue, Outcome, Stage, ToolchainId, Variant};
use crate::verdict::{Cell, KnownFailure, Shows};
use crate::view::IssueView;
use itertools::Itertools;

/// The `expect` of a program that is only compiled: any build that neither fails nor times out. It
/// has the three parts of any pattern, of which the last two match every run.
const BUILD_SUCCEEDS: [&str; 3] = ["^(?!COMPILE_FAIL|COMPILE_TIMEOUT)", "obs", "^"];

/// The symptoms that any compile error has.
const BROAD_SYMPTOMS: [&str; 2] = ["compile:", "compile:."];

/// The script's `$rules`: the arguments of `judge.pl`, each a word followed by its values.
pub(super) fn words(view: IssueView, variant: Variant) -> Vec<String> {
    let rules = variant.rules;
    let is_program = variant.control.is_none();
    let mut words = vec!["expect".to_owned()];
    if rules.compile_only && rules.expect.accepts_any_answer() {
        words.extend(BUILD_SUCCEEDS.map(String::from));
    } else {
        words.extend(rules.expect.for_perl());
    }
    for symptom in &rules.symptoms {
        words.push("symptom".to_owned());
        words.extend(symptom.for_perl());
    }
    if rules.needs_check {
        words.extend(["needs", "check=pass"].map(String::from));
    }
    let mut symptoms = rules.symptoms.iter();
    if symptoms.any(|symptom| BROAD_SYMPTOMS.contains(&symptom.text.as_str())) {
        let must_crash = is_program && view.issue.outcome == Outcome::Ice;
        words.extend(["broad", if must_crash { "ice" } else { "error" }].map(String::from));
    }
    words.extend(["on-host", verdict_of_pass_on_host(view.issue, variant)].map(String::from));
    // A control's symptom is never compared with known failures.
    if is_program {
        for known in &view.verdict.known_failures {
            words.extend(["known".to_owned(), hashes(known)]);
        }
    }
    words
}

/// What a run counts as that passes, but says that it ran on the host.
fn verdict_of_pass_on_host(issue: &Issue, variant: Variant) -> &'static str {
    if variant.rules.may_run_on_host() {
        "not-reproduced"
    } else if issue.outcome == Outcome::FellBackToHost {
        "symptom"
    } else {
        "on-host"
    }
}

/// A known failure as `Signature.pm` reads it: its `shape`, its `also` and its `numbers`, each as
/// eight hexadecimal digits, or as `-` where there is none.
fn hashes(known: &KnownFailure) -> String {
    let as_word = |hash: Option<u32>| match hash {
        Some(hash) => format!("{hash:08x}"),
        None => "-".to_owned(),
    };
    let shapes = [Some(known.shape), known.also];
    let all = shapes.iter().chain(&known.numbers).copied();
    all.map(as_word).join(" ")
}

/// The script's `$affected`: the id of each toolchain that the issue names as affected.
pub(super) fn affected_toolchains<'a>(config: &'a Config, issue: &Issue) -> Vec<&'a str> {
    let toolchains = issue.affected.iter().map(|affected| affected.toolchain);
    let id_of = |toolchain: ToolchainId| config.toolchains[toolchain].id.as_str();
    toolchains.unique().map(id_of).collect()
}

/// The script's `$seen_on`: the cells in which the catalog has seen the issue as a compile error.
/// If the issue names affected toolchains, only their cells count.
pub(super) fn cells_with_compile_error(config: &Config, view: IssueView) -> Vec<String> {
    let issue = view.issue;
    let mut keys = Vec::new();
    for cell in view.verdict.program.cells_where(is_refused_as_it_stands) {
        if issue.affected.is_empty() || issue.is_affected(cell.toolchain) {
            let (toolchain, target) = config.at(cell);
            keys.push(cell_key(toolchain, target));
        }
    }
    keys
}

/// Whether the present text of the program failed to compile here, and that was the issue.
fn is_refused_as_it_stands(cell: &Cell) -> bool {
    let mut outputs = cell.outputs().iter();
    !cell.is_stale()
        && outputs.any(|output| output.shows == Shows::Issue && output.stage == Stage::CompileFail)
}
