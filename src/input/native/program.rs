//! Reads an issue's program, and works out what its text and those of its controls imply.

use super::reader::{Folder, Reader};
use super::{headers, rules, sources};
use crate::catalog::{Issue, Model, Outcome, Program, Variant, VariantId};
use crate::diagnostic::Diagnostics;
use crate::input::Fields;
use crate::syntax::Construct;
use itertools::Itertools;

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
    let rules = rules::read(
        reader,
        fields,
        rules::defaults(Model::Omp, outcome, expected),
    );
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
    let all = program
        .sources()
        .flat_map(|source| &source.lexed.constructs);
    all.unique().cloned().collect()
}

/// Sets what follows from all the files of each variant, once the issue is whole.
pub fn complete(issue: &mut Issue) {
    // Sources keep their order, and the headers follow by name.
    let files = &mut issue.program.other_files;
    files.sort_by_key(|file| (!file.is_compiled).then(|| file.name.clone()));
    issue.rehash();

    let of_controls = issue.controls.iter_mut().map(|control| &mut control.rules);
    for rules in of_controls.chain([&mut issue.program.rules]) {
        rules.expect = rules
            .expect
            .clone()
            .with_expected(issue.notes.expected.as_deref());
    }

    let is_wrong_answer = issue.outcome == Outcome::WrongAnswer;
    issue.program.rules.cannot_fail =
        is_wrong_answer && accepts_any_answer(issue.variant(VariantId::Program));
    for id in issue.controls.indices() {
        let control = issue.variant(VariantId::Control(id));
        let cannot_fail = is_wrong_answer && accepts_any_answer(control);
        let is_host_only = !control.offloads();
        issue.controls[id].rules.cannot_fail = cannot_fail;
        issue.controls[id].rules.is_host_only = is_host_only;
    }
}

/// Whether neither `expect` nor the program itself looks at the answer.
fn accepts_any_answer(variant: Variant) -> bool {
    let mut sources = variant.files().into_iter().map(|file| file.source);
    !variant.rules.compile_only
        && variant.rules.expect.accepts_any_answer()
        && !sources.any(|source| source.lexed.can_report_failure(source.text()))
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
    } else if issue.outcome == Outcome::WrongAnswer
        && !issue.keys.has("expect")
        && issue.notes.expected.is_none()
        && !issue
            .program
            .sources()
            .any(|source| source.lexed.checks_itself(source.text()))
    {
        error(
            "outcome",
            "this wrong_answer issue could never fail: nothing says what is right",
            "set `expected` or `expect`, or make the program print check=pass or check=fail",
        );
    }
    for variant in issue.variants() {
        let keys = variant.control.map_or(&issue.keys, |control| &control.keys);
        if let Some(name) = &variant.rules.filename
            && keys.has("filename")
            && issue
                .program
                .other_files
                .iter()
                .any(|file| file.name == *name)
        {
            let cause = format!("another file of the program is named `{name}`");
            diagnostics.push(keys.of("filename").error(cause, "rename one"));
        }
    }
}
