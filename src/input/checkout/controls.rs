//! The controls of a finding: its case's, and those that its `site:` block names.

use super::cases::Case;
use super::context::Context;
use super::files::{CHECKS, FINDINGS, path_inside};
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
        // Rows with the variant `control` belong to the case's control alone.
        taken_ids: ["repro", "control"]
            .map(str::to_owned)
            .into_iter()
            .collect(),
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
        let file = case.control.as_ref();
        controls.push(NamedControl {
            path: file
                .map(|file| path_inside(CHECKS, &file.value, &file.place))
                .transpose()?,
            change: case.control_what.as_deref(),
            rows: Rows::OwnCase(case),
            place: file.map_or(&case.place, |file| &file.place),
        });
    }
    for field in program.fields_named("control") {
        let (written, words) = field.value.split_once(' ').unwrap_or((&field.value, ""));
        let change = Some(words.trim()).filter(|words| !words.is_empty());
        let path = path_inside(FINDINGS, written, &field.place)?;
        if let Some(known) = controls
            .iter_mut()
            .find(|known| known.path.as_ref() == Some(&path))
        {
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

struct ControlWriter<'a> {
    context: Context<'a>,
    out: &'a mut TomlText,
    /// The finding's.
    program: &'a Program,
    /// In lower case.
    taken_ids: FxHashSet<String>,
    files: IndexMap<String, Document>,
}

impl ControlWriter<'_> {
    fn write(&mut self, control: &NamedControl) -> Result<(), Diagnostic> {
        let checkout = self.context.checkout;
        let source = control
            .path
            .as_ref()
            .map(|path| Program::read(checkout, path, control.place))
            .transpose();
        let source = match (source, control.rows) {
            // One that never ran is only displayed.
            (Err(mistake), Rows::Nowhere) => {
                checkout.displayed::<()>(Err(mistake));
                return Ok(());
            }
            (source, _) => source?,
        };
        let id = match (&control.path, control.rows) {
            (Some(path), Rows::OtherCase(_) | Rows::Nowhere) => self.free_id(stem(path)),
            (None, _) | (_, Rows::OwnCase(_)) => "control".to_owned(),
        };
        self.out.at(control.place).header("[[controls]]");
        match source {
            Some(source) => self.write_source(&id, source, control.rows),
            None => self.out.text("id", &id),
        }
        let change = control.change.filter(|text| !text.trim().is_empty());
        self.out
            .text("change", change.unwrap_or("one change from the program"));
        match control.rows {
            Rows::OwnCase(case) => {
                rules::write(self.context, self.out, &case.control_rules);
                rules::write_build_dir(self.context, self.out, case, "control");
            }
            Rows::OtherCase(case) => {
                self.out
                    .table("rows", [("case", case.id.as_str()), ("variant", "control")]);
                rules::write(self.context, self.out, &case.whole_control_rules());
                rules::write_limits(self.out, case);
                rules::write_filename(self.context, self.out, case);
                rules::write_build_dir(self.context, self.out, case, "control");
            }
            Rows::Nowhere => {}
        }
        Ok(())
    }

    /// `name`, else `name-2`, and so on.
    fn free_id(&mut self, name: &str) -> String {
        let mut id = name.to_owned();
        let mut number = 1;
        while !self.taken_ids.insert(id.to_lowercase()) {
            number += 1;
            id = format!("{name}-{number}");
        }
        id
    }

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
        let path = checkout.displayed(path_inside(CHECKS, &repro.value, &repro.place))?;
        let base = checkout.displayed(Program::read(checkout, &path, &repro.place))?;
        (base.published.text != self.program.published.text).then_some(base)
    }
}
