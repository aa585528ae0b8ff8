//! Reads the `[[controls]]` of an issue.

use super::reader::{Folder, Reader};
use super::sources::NamedFile;
use super::{headers, rules};
use crate::catalog::{Control, ControlId, Program, RowName, Rules, Source};
use crate::input::{Fields, names, relative};
use index_vec::IndexVec;

/// The controls, in order. Files that only they include are added to the `program`.
pub fn read(
    reader: &Reader,
    folder: &Folder,
    fields: &mut Fields,
    program: &mut Program,
) -> IndexVec<ControlId, Control> {
    let mut controls = IndexVec::<ControlId, Control>::new();
    for mut table in fields.tables("controls") {
        let control = control(reader, folder, &mut table, program);
        if let Some(source) = &control.own_source {
            let name = control.replaces.as_deref().unwrap_or(Program::NAME);
            headers::add_of_control(reader, folder, program, source, name);
        }
        check_name(&table, &control, &controls.raw, program);
        controls.push(control);
    }
    controls
}

fn control(reader: &Reader, folder: &Folder, fields: &mut Fields, program: &Program) -> Control {
    let file = fields.text("file");
    let made_from = fields.text("made_from");
    let replaces = replaced_name(fields, file.as_deref(), program);
    let original = program.file_named(replaces.as_deref());
    let read_source_named_by = |key: &str, path: Option<&str>| {
        let file = NamedFile {
            path: path?,
            named_at: fields.place(key),
            // It may stand in for a header, whose extension names no language.
            fallback_dialect: replaces.is_some().then_some(original.dialect),
            like: Some(original),
        };
        file.read(reader, folder)
    };
    let own_source = read_source_named_by("file", file.as_deref());
    let made_from = read_source_named_by("made_from", made_from.as_deref());
    let inherited = inherited_rules(program, own_source.as_ref(), original);
    Control {
        name: match &file {
            Some(path) if !fields.has("id") => stem(path).to_owned(),
            _ => fields.required("id"),
        },
        change: fields.required("change"),
        rows: fields.table("rows").map(|mut rows| RowName {
            case: rows.required("case"),
            variant: rows.required("variant"),
        }),
        rules: rules::read(reader, fields, inherited),
        keys: fields.key_places(),
        own_source,
        replaces,
        made_from,
        joint_shas: Vec::new(),
    }
}

/// A file's name without its folder and its extension: `short` for `controls/short.c`.
fn stem(path: &str) -> &str {
    let name = relative::file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Reads `replaces`: the name of the file that the control's `file` stands in for. The result is
/// `None` for the main source, and after an error.
fn replaced_name(fields: &mut Fields, file: Option<&str>, program: &Program) -> Option<String> {
    let others = || program.other_files.iter();
    let Some(written) = fields.filled("replaces") else {
        // Without the key, a control replaces the file whose name it has.
        let own_name = relative::file_name(file?);
        let namesake = others().find(|other| other.source.file_name() == own_name)?;
        return Some(namesake.name.clone());
    };
    if file.is_none() {
        let fix = "name the file that stands in for it with `file`";
        fields.error("replaces", "`replaces` needs a `file`", fix);
        return None;
    }
    let named = others().find(|other| other.name == written || other.source.path == written);
    if let Some(named) = named {
        return Some(named.name.clone());
    }
    let main_path = program.source.path.as_str();
    if written != main_path {
        let known = others().map(|other| other.name.as_str()).chain([main_path]);
        let problem = names::unknown("source or header", &written, known);
        fields.report("replaces", problem);
    }
    None
}

/// The rules that a control starts from. They are the program's, without those that hold only for
/// the `original` text, which the control's own source replaces.
fn inherited_rules(program: &Program, own_source: Option<&Source>, original: &Source) -> Rules {
    let mut rules = program.rules.clone();
    let Some(own) = own_source else { return rules };
    rules.also_sha.clear();
    rules.any_sha = false;
    if let Some(model) = own.lexed.model
        && own.lexed.model != original.lexed.model
    {
        rules.model = model;
    }
    // The extension of the program's `filename` would name the wrong language.
    if own.dialect != original.dialect {
        rules.filename = None;
    }
    rules
}

/// Reports a control's name that is no valid id, or that is taken. The name is also that of its
/// download, so no other control and no other file may have it.
fn check_name(fields: &Fields, control: &Control, earlier: &[Control], program: &Program) {
    let name = &control.name;
    // `check_id` allows `/`, which a control's name may not have. So it is given a `\` instead,
    // which it refuses. An empty name has been reported already.
    if !name.is_empty()
        && let Err(problem) = names::check_id(&name.replace('/', "\\"))
    {
        fields.report("id", problem);
        return;
    }
    let is_same_name = |other: &str| other.eq_ignore_ascii_case(name);
    let is_id_taken =
        is_same_name(Program::NAME) || earlier.iter().any(|other| is_same_name(&other.name));
    let source = control.own_source.as_ref().unwrap_or(&program.source);
    let download = format!("{name}.{}", source.extension);
    let is_download_taken = program
        .other_files
        .iter()
        .any(|file| file.name.eq_ignore_ascii_case(&download));
    if is_id_taken || is_download_taken {
        let fix = "give this control an `id` of its own";
        fields.error("file", format!("the id `{name}` is taken"), fix);
    }
}
