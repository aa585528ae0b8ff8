//! The controls of a finding: its case's, and those that its `site:` block names.

use super::cases::Case;
use super::context::Context;
use super::files::{CHECKS, FINDINGS, non_blank, path_inside};
use super::findings::{Finding, stem};
use super::programs::Program;
use super::rules;
use super::toml_text::TomlText;
use crate::diagnostic::{Diagnostic, Document, Place};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

/// Where a control's rows come from.
#[derive(Clone, Copy)]
enum Rows<'a> {
    /// The case whose rows the issue takes.
    OwnCase(&'a Case),
    /// A second case, which had rules of its own.
    OtherCase(&'a Case),
    /// The harness never ran it.
    Nowhere,
}

/// A control as the checkout names it.
struct NamedControl<'a> {
    /// Its file in the checkout; `None` for the same program.
    path: Option<String>,
    /// What it changes, in words.
    change: Option<&'a str>,
    rows: Rows<'a>,
    place: &'a Place,
}

/// Writes the `[[controls]]` of a finding, whose rows are those of `case`. The result is their
/// files, by their paths in the folder.
pub fn write(
    context: Context,
    out: &mut TomlText,
    finding: &Finding,
    case: Option<&Case>,
    program: &Program,
) -> Result<IndexMap<String, Document>, Diagnostic> {
    let mut writer = ControlWriter {
        context,
        out,
        program,
        // These are the variants in the rows of the issue's own case.
        taken_ids: FxHashSet::from_iter(["repro".to_owned(), "control".to_owned()]),
        files: IndexMap::new(),
    };
    for control in named_controls(context, finding, case, program)? {
        writer.write(&control)?;
    }
    Ok(writer.files)
}

/// The case's control first, then those of the block. A file that both name is one control.
fn named_controls<'a>(
    context: Context<'a>,
    finding: &Finding,
    case: Option<&'a Case>,
    program: &'a Program,
) -> Result<Vec<NamedControl<'a>>, Diagnostic> {
    let mut controls = Vec::new();
    if let Some(case) = case.filter(|case| case.has_control()) {
        controls.push(control_of_case(case)?);
    }
    for field in program.fields_named("control") {
        // The value is a file, and then perhaps some words on what it changes.
        let (file, words) = field.value.split_once(' ').unwrap_or((&field.value, ""));
        let change = non_blank(Some(words.trim()));
        let path = path_inside(FINDINGS, file, &field.place)?;
        let has_this_file = |known: &&mut NamedControl| known.path.as_ref() == Some(&path);
        if let Some(known) = controls.iter_mut().find(has_this_file) {
            known.change = change.or(known.change);
            continue;
        }
        let other_case = context.cases.with_control(&path, &finding.file);
        controls.push(NamedControl {
            path: Some(path),
            change: change.or(other_case.and_then(|case| case.control_what.as_deref())),
            rows: other_case.map_or(Rows::Nowhere, Rows::OtherCase),
            place: &field.place,
        });
    }
    Ok(controls)
}

/// The control of the case whose rows the issue takes.
fn control_of_case(case: &Case) -> Result<NamedControl<'_>, Diagnostic> {
    let mut control = NamedControl {
        path: None,
        change: case.control_what.as_deref(),
        rows: Rows::OwnCase(case),
        place: &case.place,
    };
    if let Some(file) = &case.control {
        control.path = Some(path_inside(CHECKS, &file.value, &file.place)?);
        control.place = &file.place;
    }
    Ok(control)
}

/// Writes the controls of one finding, and gathers their files.
struct ControlWriter<'a> {
    context: Context<'a>,
    out: &'a mut TomlText,
    /// The finding's program.
    program: &'a Program,
    /// The ids that are in use, in lower case: they become the names of files.
    taken_ids: FxHashSet<String>,
    /// The files so far, by their paths in the folder.
    files: IndexMap<String, Document>,
}

impl ControlWriter<'_> {
    /// Writes one `[[controls]]` table.
    fn write(&mut self, control: &NamedControl) -> Result<(), Diagnostic> {
        let checkout = self.context.checkout;
        let mut source = None;
        if let Some(path) = &control.path {
            match Program::read(checkout, path, control.place) {
                Ok(program) => source = Some(program),
                // No verdict depends on a control that never ran, so the build can go on.
                Err(mistake) if matches!(control.rows, Rows::Nowhere) => {
                    checkout.warn_of_omission(mistake);
                    return Ok(());
                }
                Err(mistake) => return Err(mistake),
            }
        }
        let id = self.id_for(control);
        self.out.at(control.place).header("[[controls]]");
        match source {
            // The name of its file gives it its id.
            Some(source) => self.write_source(&id, source, control.rows),
            None => self.out.text("id", &id),
        }
        let change = non_blank(control.change).unwrap_or("one change from the program");
        self.out.text("change", change);
        self.write_rules(control.rows);
        Ok(())
    }

    /// The control of the issue's own case is `control`, as in its rows. Any other is named after
    /// its file.
    fn id_for(&mut self, control: &NamedControl) -> String {
        let is_of_own_case = matches!(control.rows, Rows::OwnCase(_));
        match &control.path {
            Some(path) if !is_of_own_case => self.take_free_id(stem(path)),
            _ => "control".to_owned(),
        }
    }

    /// Writes how a control was built, run and judged.
    fn write_rules(&mut self, rows: Rows) {
        match rows {
            Rows::OwnCase(case) => {
                rules::write(self.context, self.out, &case.control_rules);
                rules::write_build_dir(self.context, self.out, case, "control");
            }
            Rows::OtherCase(case) => {
                let its_rows = [("case", case.id.as_str()), ("variant", "control")];
                self.out.table("rows", its_rows);
                rules::write(self.context, self.out, &case.whole_control_rules());
                rules::write_limits(self.out, case);
                rules::write_filename(self.context, self.out, case);
                rules::write_build_dir(self.context, self.out, case, "control");
            }
            Rows::Nowhere => {}
        }
    }

    /// Takes the first of `name`, `name-2` and so on that is not in use.
    fn take_free_id(&mut self, name: &str) -> String {
        let mut id = name.to_owned();
        let mut number = 1;
        while !self.taken_ids.insert(id.to_lowercase()) {
            number += 1;
            id = format!("{name}-{number}");
        }
        id
    }

    /// Adds a control's file to the issue, and the text that it was made from, and names both.
    fn write_source(&mut self, id: &str, source: Program, rows: Rows) {
        let file = format!("controls/{id}.{}", source.extension);
        self.out.text("file", &file);
        if !source.other_shas.is_empty() {
            self.out.list("also_sha", &source.other_shas);
        }
        self.files.insert(file, source.published);
        if let Rows::OwnCase(case) | Rows::OtherCase(case) = rows
            && let Some(base) = self.made_from(case)
        {
            let file = format!("controls/base/{id}.{}", base.extension);
            self.out.text("made_from", &file);
            self.files.insert(file, base.published);
        }
    }

    /// The text that a case's control was made from, where that is not the finding's program.
    fn made_from(&self, case: &Case) -> Option<Program> {
        let checkout = self.context.checkout;
        let repro = case.repro.as_ref()?;
        let path = checkout.ok_or_warn(path_inside(CHECKS, &repro.value, &repro.place))?;
        let base = checkout.ok_or_warn(Program::read(checkout, &path, &repro.place))?;
        (base.published.text != self.program.published.text).then_some(base)
    }
}
