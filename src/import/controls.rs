//! The controls of a finding: its case's, and those that its `site:` block names.

use super::block::Field;
use super::cases::Case;
use super::findings::Finding;
use super::issue::{Converter, stem};
use super::toml_text::{TomlText, inline_table};
use super::{CHECKS, FINDINGS};
use crate::diagnostic::{Diagnostic, Document, Place};
use indexmap::IndexSet;

/// A control as the checkout names it.
struct Control<'a> {
    /// In the checkout; `None` for the same program.
    path: Option<String>,
    change: Option<&'a str>,
    case: Option<&'a Case>,
    place: Place,
}

impl Converter<'_> {
    /// The chosen case's control first, then those of the block.
    fn named_controls<'a>(
        &'a self,
        finding: &Finding,
        case: Option<&'a Case>,
        fields: &'a [Field],
    ) -> Result<Vec<Control<'a>>, Diagnostic> {
        let mut controls = Vec::new();
        if let Some(case) = case.filter(|case| case.has_control()) {
            let place = case.place("control");
            let path = case.control.as_ref().map(|control| self.path(CHECKS, control, &place)).transpose()?;
            controls.push(Control { path, change: case.control_what.as_deref(), case: Some(case), place });
        }
        for field in fields.iter().filter(|field| field.key == "control") {
            let (relative, change) = field
                .value
                .split_once(' ')
                .map_or((field.value.as_str(), None), |(path, text)| (path, Some(text.trim())));
            let path = self.path(FINDINGS, relative, &field.place)?;
            match controls.iter_mut().find(|known| known.path.as_ref() == Some(&path)) {
                Some(known) => known.change = change.or(known.change),
                None => {
                    let case = self.cases.with_control(&path, &finding.file);
                    let change = change.or(case.and_then(|case| case.control_what.as_deref()));
                    controls.push(Control { path: Some(path), change, case, place: field.place.clone() });
                }
            }
        }
        Ok(controls)
    }

    /// Writes the tables of the controls. The result is their files.
    pub(super) fn controls(
        &self,
        out: &mut TomlText,
        finding: &Finding,
        chosen: Option<&Case>,
        fields: &[Field],
    ) -> Result<Vec<(String, Document)>, Diagnostic> {
        // Rows with the variant `control` belong to the case's control alone, so no other may take that id.
        let (mut files, mut ids) = (Vec::new(), IndexSet::from(["repro".to_owned(), "control".to_owned()]));
        for Control { path, change, case, place } in self.named_controls(finding, chosen, fields)? {
            let is_chosen = case.zip(chosen).is_some_and(|(case, chosen)| std::ptr::eq(case, chosen));
            let name = path.as_deref().map_or("control", stem);
            let mut free = (1..)
                .map(|n| if n == 1 { name.to_owned() } else { format!("{name}-{n}") })
                .filter(|id| ids.insert(id.to_lowercase()));
            let id = if is_chosen { None } else { free.next() }.unwrap_or_else(|| "control".to_owned());
            out.at(&place).header("[[controls]]");
            if let Some(path) = &path {
                let control = self.program(path, &place)?;
                let file = format!("controls/{id}.{}", control.extension);
                out.text("file", &file);
                if !control.other_shas.is_empty() {
                    out.list("also_sha", &control.other_shas);
                }
                files.push((file, control.published));
            } else {
                out.text("id", &id);
            }
            out.text("change", change.filter(|text| !text.is_empty()).unwrap_or("one change from the program"));
            if let Some(case) = case {
                if !is_chosen {
                    out.raw("rows", &inline_table([("case", case.id.as_str()), ("variant", "control")]));
                }
                self.rules(out, case, &case.control_rules());
            }
        }
        Ok(files)
    }
}
