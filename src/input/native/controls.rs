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
    for mut fields in fields.tables("controls") {
        let control = control(reader, folder, &mut fields, program);
        if let Some(source) = &control.own_source {
            let name = control.replaces.as_deref().unwrap_or(Program::NAME);
            headers::add_of_control(reader, folder, program, source, name);
        }
        check_name(&fields, &control, &controls.raw, program);
        controls.push(control);
    }
    controls
}

fn control(reader: &Reader, folder: &Folder, fields: &mut Fields, program: &Program) -> Control {
    let file = fields.text("file");
    let made_from = fields.text("made_from");
    let replaces = replaced_name(fields, file.as_deref(), program);
    let original = program.file_named(replaces.as_deref());
    let read_like_original = |key: &str, path: &str| {
        let mut file = NamedFile::new(path, fields.place(key));
        file.like = Some(original);
        // The extension of a header names no language.
        file.fallback_dialect = replaces.is_some().then_some(original.dialect);
        file.read(reader, folder)
    };
    let own_source = file
        .as_ref()
        .and_then(|path| read_like_original("file", path));
    let made_from = made_from.and_then(|path| read_like_original("made_from", &path));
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

fn stem(path: &str) -> &str {
    let name = relative::file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The name of the file that a control stands in for, or `None` for the main source.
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

/// The program's rules, but for those that are about a text which the control replaces.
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
    // The extension of the file name would name the wrong language.
    if own.dialect != original.dialect {
        rules.filename = None;
    }
    rules
}

/// A control's name is also that of its download, so no other file may have it.
fn check_name(fields: &Fields, control: &Control, earlier: &[Control], program: &Program) {
    let name = &control.name;
    // Unlike an issue's id it is no path, so `/` is turned into a character that no id may have.
    if !name.is_empty()
        && let Err(problem) = names::check_id(&name.replace('/', "\\"))
    {
        return fields.report("id", problem);
    }
    let is_id_taken = name.eq_ignore_ascii_case(Program::NAME)
        || earlier
            .iter()
            .any(|other| other.name.eq_ignore_ascii_case(name));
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
