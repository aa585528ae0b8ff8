//! Reads an issue's program, and works out what its text and those of its controls imply.

use super::reader::{Folder, Reader};
use super::{headers, rules, sources};
use crate::catalog::{
    Control, Issue, Model, OtherFile, Outcome, Program, Rules, Variant, VariantId,
};
use crate::diagnostic::Diagnostics;
use crate::input::Fields;
use crate::syntax::{Construct, Lexed};
use itertools::Itertools;
use std::cmp::Ordering;

/// The program, or `None` when a source cannot be read.
pub fn read(
    reader: &Reader,
    folder: &Folder,
    fields: &mut Fields,
    outcome: Option<Outcome>,
    expected: Option<&str>,
) -> Option<Program> {
    let sources = sources::read(reader, folder, fields);
    let named_model = fields.keyword("model");
    let rules = rules::read(reader, fields, rules::defaults(outcome, expected));
    // Only now does a failure count, so that the mistakes in the other keys are reported too.
    let sources = sources?;
    let mut program = Program {
        source: sources.main,
        other_files: sources.others,
        main_position: sources.main_position,
        stated_model: None,
        rules,
        joint_shas: Vec::new(),
    };
    headers::add_own(reader, folder, &mut program);
    program.stated_model = named_model.or_else(|| model_in_text(&program));
    program.rules.model = program.stated_model.unwrap_or(Model::Omp);
    Some(program)
}

/// The model of the first directive, else that of a header or a module such as `openacc.h`.
fn model_in_text(program: &Program) -> Option<Model> {
    let of_directive = program.sources().find_map(|source| source.lexed.model);
    of_directive.or_else(|| program.sources().find_map(|source| source.lexed.library))
}

/// The constructs in all of a program's files, in order of first use.
pub fn constructs(program: &Program) -> Vec<Construct> {
    program
        .sources()
        .flat_map(|source| &source.lexed.constructs)
        .unique()
        .cloned()
        .collect()
}

/// Sets what can be known only once the controls have been read, since those may add headers: the
/// order of the files, their joint hashes, and the rules that follow from the texts.
pub fn complete(issue: &mut Issue) {
    sort_other_files(&mut issue.program.other_files);
    issue.rehash();

    let expected = issue.notes.expected.as_deref();
    issue.program.rules.expect.excuse_fail_in(expected);
    for control in &mut issue.controls {
        control.rules.expect.excuse_fail_in(expected);
    }

    let check = AnswerCheck::of(issue, issue.variant(VariantId::Program));
    check.apply_to(&mut issue.program.rules);
    for id in issue.controls.indices() {
        let control = issue.variant(VariantId::Control(id));
        let check = AnswerCheck::of(issue, control);
        issue.controls[id].rules.is_host_only = !control.offloads();
        check.apply_to(&mut issue.controls[id].rules);
    }
}

/// Puts the sources first, in the order that they have, and then the headers by name.
fn sort_other_files(files: &mut [OtherFile]) {
    files.sort_by(|a, b| match (a.is_compiled, b.is_compiled) {
        (true, true) => Ordering::Equal,
        (true, false) => Ordering::Less,
        (false, true) => Ordering::Greater,
        (false, false) => a.name.cmp(&b.name),
    });
}

/// How a variant's wrong answer would be told from a right one.
#[derive(Clone, Copy)]
enum AnswerCheck {
    /// The issue is not about an answer, or `expect` or an exit status tells a wrong one.
    NotNeeded,
    /// The program prints `check=pass` or `check=fail`.
    Printed,
    /// Neither `expect` nor the program looks at the answer.
    Missing,
}

impl AnswerCheck {
    fn of(issue: &Issue, variant: Variant) -> Self {
        let rules = variant.rules;
        let is_about_an_answer = issue.outcome == Outcome::WrongAnswer && !rules.compile_only;
        if !is_about_an_answer || !rules.expect.accepts_any_answer() {
            return Self::NotNeeded;
        }
        // An author who has written `expect = "ok"` has said that a pass need print nothing.
        let control_has_expect = |control: &Control| control.keys.has("expect");
        let is_expect_written =
            issue.keys.has("expect") || variant.control.is_some_and(control_has_expect);
        let files = variant.files();
        let texts = || files.iter().map(|file| &file.source.lexed);
        if !is_expect_written && texts().any(Lexed::prints_check_pass) {
            Self::Printed
        } else if texts().any(Lexed::can_report_failure) {
            Self::NotNeeded
        } else {
            Self::Missing
        }
    }

    fn apply_to(self, rules: &mut Rules) {
        rules.cannot_fail = matches!(self, Self::Missing);
        rules.needs_check = matches!(self, Self::Printed | Self::Missing);
    }
}

/// Reports what would keep an issue from ever showing, or from being built.
pub fn check(issue: &Issue, diagnostics: &Diagnostics) {
    let error = |key: &str, cause: &str, fix: &str| {
        diagnostics.push(issue.keys.of(key).error(cause, fix));
    };
    let fails_to_compile = matches!(
        issue.outcome,
        Outcome::Ice | Outcome::Rejected | Outcome::Timeout
    );
    if issue.is_compile_only() && !fails_to_compile {
        error(
            "compile_only",
            "a program that is only compiled cannot fail at run time",
            "drop `compile_only`, or set `outcome` to `ice`, `rejected` or `timeout`",
        );
    } else if issue.outcome == Outcome::WrongAnswer && !says_what_is_right(issue) {
        error(
            "outcome",
            "this wrong_answer issue could never fail: nothing says what is right",
            "set `expected` or `expect`, or make the program print check=pass or check=fail",
        );
    }
    check_filenames(issue, diagnostics);
}

fn says_what_is_right(issue: &Issue) -> bool {
    let mut sources = issue.program.sources();
    issue.keys.has("expect")
        || issue.notes.expected.is_some()
        || sources.any(|source| source.lexed.prints_any_check())
}

/// Reports a `filename` that another file of the program has. A control that only inherits it gets
/// no error of its own.
fn check_filenames(issue: &Issue, diagnostics: &Diagnostics) {
    let other_files = &issue.program.other_files;
    for variant in issue.variants() {
        let keys = variant.control.map_or(&issue.keys, |control| &control.keys);
        if let Some(name) = &variant.rules.filename
            && keys.has("filename")
            && other_files.iter().any(|file| file.name == *name)
        {
            let cause = format!("another file of the program is named `{name}`");
            diagnostics.push(keys.of("filename").error(cause, "rename one"));
        }
    }
}
