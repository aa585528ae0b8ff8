//! Finds an issue's headers and include files, which `issue.md` does not list.
//!
//! A file has two names: its *path* in the issue's folder, and its *name* in the directory where
//! the program is built. They differ for the main source and for a control, which are saved as
//! `repro.c`, and so may differ for what those include.

use super::reader::{Folder, Reader};
use super::sources::NamedFile;
use crate::catalog::{OtherFile, Program, Source};
use crate::diagnostic::Place;
use crate::input::program_text::{includes, is_header};
use crate::input::{names, relative};
use crate::syntax::Dialect;

/// A file that should go with the program.
struct Wanted {
    path: String,
    name: String,
    /// That of the file that includes it.
    dialect: Dialect,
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
    // The last are added first, so that a header gets the dialect of a file that includes it.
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
    add(
        reader,
        folder,
        program,
        included_by(reader, folder, control, name),
    );
}

/// Adds the `wanted` files, and those that they include in turn.
fn add(reader: &Reader, folder: &Folder, program: &mut Program, mut wanted: Vec<Wanted>) {
    while let Some(Wanted {
        path,
        name,
        dialect,
        named_at,
    }) = wanted.pop()
    {
        if program.other_files.iter().any(|known| known.name == name) {
            continue;
        }
        let is_main_name = name == format!("{}.{}", Program::NAME, program.source.extension);
        if is_main_name || name.split('/').any(|part| names::file_name(part).is_err()) {
            let cause = format!("`{name}` cannot be saved beside the program, and is left out");
            reader
                .diagnostics
                .push(named_at.warning(cause, "rename it"));
            continue;
        }
        let file = NamedFile {
            fallback_dialect: Some(dialect),
            ..NamedFile::new(&path, named_at)
        };
        match file.try_read(reader, folder) {
            Ok(source) => {
                wanted.extend(included_by(reader, folder, &source, &name));
                program.other_files.push(OtherFile {
                    name,
                    source,
                    is_compiled: false,
                });
            }
            Err(error) => {
                let cause = format!("{}; it is left out of the program", error.cause);
                reader
                    .diagnostics
                    .push(error.place.warning(cause, error.fix));
            }
        }
    }
}

/// The files of the catalog that a source includes, when it is saved as `name`. Any other file
/// that it includes is taken for the system's.
fn included_by(reader: &Reader, folder: &Folder, source: &Source, name: &str) -> Vec<Wanted> {
    let exists = |path: &String| reader.has_file(&format!("{}/{path}", folder.path));
    let mut wanted = Vec::new();
    for include in includes(source.text()) {
        let named_at = source.document.line(include.line);
        let saved_as = relative::join_written(relative::parent(name), include.name);
        let beside_source = relative::join_written(relative::parent(&source.path), include.name);
        let beside_issue = relative::join_written("", include.name);
        if saved_as.is_none() && include.name.starts_with("..") {
            let written = include.name;
            let cause = format!("`{written}` is outside the program's folder, and is left out");
            let fix = "put a copy beside issue.md, and include that by its name alone";
            reader.diagnostics.push(named_at.warning(cause, fix));
            continue;
        }
        let (path, name) = if let Some(path) = beside_source.filter(exists)
            && let Some(name) = saved_as
        {
            (path, name)
        } else if let Some(path) = beside_issue.filter(exists) {
            (path.clone(), path)
        } else {
            continue;
        };
        wanted.push(Wanted {
            path,
            name,
            dialect: source.dialect,
            named_at,
        });
    }
    wanted
}
