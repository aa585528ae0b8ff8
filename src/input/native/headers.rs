//! Finds an issue's headers and include files, which `issue.md` does not list.
//!
//! A file has two names: its *path* in the issue's folder, and its *name* in the directory where
//! the program is built. They differ for the main source and for a control, which are saved as
//! `repro.c`, and so may differ for what those include.

use super::reader::{Folder, Reader};
use super::sources::NamedFile;
use crate::catalog::{OtherFile, Program, Source};
use crate::diagnostic::{Diagnostic, Place};
use crate::input::program_text::{includes, is_header};
use crate::input::{names, relative};
use crate::syntax::Dialect;

/// A file that should go with the program.
struct Wanted {
    /// Its path in the issue's folder.
    path: String,
    /// Its name in the directory where the program is built.
    name: String,
    /// The dialect of the file that includes it, for when its own extension names none.
    dialect: Dialect,
    /// The line that includes it, for warnings.
    named_at: Place,
}

/// Adds to a program the files that its sources include, and the headers beside `issue.md`.
pub fn add_own(reader: &Reader, folder: &Folder, program: &mut Program) {
    let mut wanted = Vec::new();
    for name in folder.names.iter().filter(|name| is_header(name)) {
        wanted.push(Wanted {
            path: (*name).to_owned(),
            name: (*name).to_owned(),
            dialect: program.source.dialect,
            named_at: Place::file(&format!("{}/{name}", folder.path)),
        });
    }
    // `add` works from the end of the list. So a header that is also included by a source is
    // taken from these later items, and gets that source's dialect.
    wanted.extend(included_by(reader, folder, &program.source, Program::NAME));
    for file in &program.other_files {
        wanted.extend(included_by(reader, folder, &file.source, &file.name));
    }
    add(reader, folder, program, wanted);
}

/// Adds to a program the files that only a control includes. The control's file is saved as `name`.
pub fn add_of_control(
    reader: &Reader,
    folder: &Folder,
    program: &mut Program,
    control: &Source,
    name: &str,
) {
    let wanted = included_by(reader, folder, control, name);
    add(reader, folder, program, wanted);
}

/// Adds the `wanted` files, the last first, and those that they include in turn.
fn add(reader: &Reader, folder: &Folder, program: &mut Program, mut wanted: Vec<Wanted>) {
    while let Some(file) = wanted.pop() {
        if program
            .other_files
            .iter()
            .any(|known| known.name == file.name)
        {
            continue;
        }
        match read(reader, folder, program, &file) {
            Ok(source) => {
                wanted.extend(included_by(reader, folder, &source, &file.name));
                program.other_files.push(OtherFile {
                    name: file.name,
                    source,
                    is_compiled: false,
                });
            }
            Err(warning) => reader.diagnostics.push(warning),
        }
    }
}

/// The source of a wanted file, or a warning that says why the program goes without it.
fn read(
    reader: &Reader,
    folder: &Folder,
    program: &Program,
    wanted: &Wanted,
) -> Result<Source, Diagnostic> {
    let name = &wanted.name;
    let is_main_name = *name == format!("{}.{}", Program::NAME, program.source.extension);
    if is_main_name || name.split('/').any(|part| names::file_name(part).is_err()) {
        let cause = format!("`{name}` cannot be saved beside the program, and is left out");
        return Err(wanted.named_at.warning(cause, "rename it"));
    }
    let file = NamedFile {
        fallback_dialect: Some(wanted.dialect),
        ..NamedFile::new(&wanted.path, wanted.named_at.clone())
    };
    file.try_read(reader, folder).map_err(|error| {
        let cause = format!("{}; it is left out of the program", error.cause);
        error.place.warning(cause, error.fix)
    })
}

/// The files of the catalog that a source includes, when it is saved as `source_name`. Each is
/// looked for beside the source, and then beside `issue.md`. One that is in neither place is taken
/// for the system's.
///
/// If `controls/short.c` is saved as `repro.c` and includes `util.h`, then `controls/util.h` is
/// wanted under the name `util.h`.
fn included_by(
    reader: &Reader,
    folder: &Folder,
    source: &Source,
    source_name: &str,
) -> Vec<Wanted> {
    let exists = |path: &String| reader.has_file(&format!("{}/{path}", folder.path));
    let mut wanted = Vec::new();
    for include in includes(source.text()) {
        let written = include.name;
        let named_at = source.document.line(include.line);
        let saved_as = relative::join_written(relative::parent(source_name), written);
        if saved_as.is_none() && written.starts_with("..") {
            let cause = format!("`{written}` is outside the program's folder, and is left out");
            let fix = "put a copy beside issue.md, and include that by its name alone";
            reader.diagnostics.push(named_at.warning(cause, fix));
            continue;
        }
        let mut want = |path: String, name: String| {
            wanted.push(Wanted {
                path,
                name,
                dialect: source.dialect,
                named_at: named_at.clone(),
            });
        };
        let beside_source = relative::join_written(relative::parent(&source.path), written);
        let beside_issue = relative::join_written("", written);
        if let Some(path) = beside_source.filter(exists)
            && let Some(name) = saved_as
        {
            want(path, name);
        } else if let Some(path) = beside_issue.filter(exists) {
            want(path.clone(), path);
        }
    }
    wanted
}
