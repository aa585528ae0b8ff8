//! Reads the source files that an issue names, and chooses the main one.

use super::reader::{Folder, Reader};
use crate::catalog::{OtherFile, Program, Sha, Source};
use crate::diagnostic::{Diagnostic, Place};
use crate::input::program_text::{Candidate, includes, main_position};
use crate::input::{Fields, names, relative};
use crate::limits;
use crate::syntax::{Dialect, Lexed};
use itertools::Itertools;

/// The sources of a program, which are compiled in order.
pub struct Sources {
    pub main: Source,
    /// How many of the others are compiled before the main one.
    pub main_position: usize,
    pub others: Vec<OtherFile>,
}

/// A file that `issue.md` or a program names.
pub struct NamedFile<'a> {
    /// Relative to the folder.
    pub path: &'a str,
    pub named_at: Place,
    /// Its dialect if its extension names no language, as with a header.
    pub fallback_dialect: Option<Dialect>,
    /// A text that it is nearly the same as, which makes it faster to read.
    pub like: Option<&'a Source>,
}

impl<'a> NamedFile<'a> {
    /// A source, whose extension tells its language.
    pub fn new(path: &'a str, named_at: Place) -> Self {
        Self {
            path,
            named_at,
            fallback_dialect: None,
            like: None,
        }
    }

    /// Reads a file that must hold some text. A failure is reported, and gives `None`.
    pub fn read(&self, reader: &Reader, folder: &Folder) -> Option<Source> {
        let source = reader.diagnostics.ok(self.try_read(reader, folder))?;
        if source.text().trim().is_empty() {
            reader
                .diagnostics
                .push(self.refusal("the file is empty", "copy the program again"));
            return None;
        }
        Some(source)
    }

    /// Reads a file that may be empty. A failure is left to the caller to report.
    pub fn try_read(&self, reader: &Reader, folder: &Folder) -> Result<Source, Diagnostic> {
        let Some(path) = relative::join_written(&folder.path, self.path) else {
            let fix = "put a copy of the file in the issue's folder";
            return Err(self.refusal("it leads out of the catalog", fix));
        };
        let Some(dialect) = Dialect::of_file(self.path).or(self.fallback_dialect) else {
            let fix = "use .c, .cpp, .f90 or .f";
            return Err(self.refusal("its extension names no language", fix));
        };
        let stored = reader.tree.bytes(&path, limits::SOURCE);
        let stored = stored.map_err(|error| self.refusal(&error.cause, &error.fix))?;
        let document = reader.tree.decode(&path, stored.clone())?;
        let text = &document.text;
        let lexed = match self.like.filter(|like| like.dialect == dialect) {
            Some(like) => like.lexed.of_variant(like.text(), text, dialect),
            None => Lexed::new(text, dialect),
        };
        // A harness may have hashed the file as it is stored, with CRLF or a byte-order mark.
        let other_shas = if stored == text.as_bytes() {
            Vec::new()
        } else {
            Sha::of_stored(&stored).into()
        };
        Ok(Source {
            path: self.path.to_owned(),
            extension: self.path.rsplit('.').next().unwrap_or_default().to_owned(),
            dialect,
            lexed,
            sha: Sha::of(text.as_bytes()),
            other_shas,
            document,
        })
    }

    /// An error about this file, at the line that names it.
    fn refusal(&self, cause: &str, fix: &str) -> Diagnostic {
        self.named_at
            .error(format!("`{}`: {cause}", self.path), fix)
    }
}

/// Reads `sources` and `program`. Without either, the program is the one source in the folder.
pub fn read(reader: &Reader, folder: &Folder, fields: &mut Fields) -> Option<Sources> {
    let named_main = fields.text("program");
    let listed_paths = fields.list("sources").unwrap_or_default();
    let chosen_main = match named_main {
        Some(path) => Some(NamedFile::new(&path, fields.place("program")).read(reader, folder)?),
        None if listed_paths.is_empty() => Some(only_source(reader, folder, fields)?),
        // It is chosen among the listed sources, once those are read.
        None => None,
    };
    let mut listed = read_listed(reader, folder, &listed_paths, fields)?;
    let position = match chosen_main {
        Some(main) => position_or_append(&mut listed, main),
        None => main_position(&listed.iter().map(candidate).collect_vec()),
    };
    let sources = Sources {
        main: listed.remove(position),
        main_position: position,
        others: listed.into_iter().map(compiled_file).collect(),
    };
    check_names(&sources, fields);
    Some(sources)
}

/// Reads the files that `sources` lists. If any fails the result is `None`, but the others are
/// still read, so that all failures are reported.
fn read_listed(
    reader: &Reader,
    folder: &Folder,
    paths: &[String],
    fields: &Fields,
) -> Option<Vec<Source>> {
    let mut sources = Vec::new();
    for path in paths {
        sources.extend(NamedFile::new(path, fields.place("sources")).read(reader, folder));
    }
    (sources.len() == paths.len()).then_some(sources)
}

/// The position of the main source among the `listed` ones. If it is not there, it is appended, and
/// so is compiled last.
fn position_or_append(listed: &mut Vec<Source>, main: Source) -> usize {
    let is_main = |source: &Source| source.document.file() == main.document.file();
    if let Some(position) = listed.iter().position(is_main) {
        return position;
    }
    listed.push(main);
    listed.len() - 1
}

fn candidate(source: &Source) -> Candidate<'_> {
    Candidate {
        name: source.file_name(),
        text: source.text(),
        dialect: source.dialect,
    }
}

fn compiled_file(source: Source) -> OtherFile {
    OtherFile {
        name: source.file_name().to_owned(),
        source,
        is_compiled: true,
    }
}

/// All sources are saved in one directory, so each needs a name of its own there.
fn check_names(sources: &Sources, fields: &Fields) {
    let main_name = format!("{}.{}", Program::NAME, sources.main.extension);
    let mut taken = vec![main_name.to_lowercase()];
    for OtherFile { name, source, .. } in &sources.others {
        if let Err(problem) = names::file_name(name) {
            fields.report("sources", problem);
        } else if source.document.file() == sources.main.document.file() {
            let cause = format!("`{name}` is listed twice");
            fields.error("sources", cause, "list it once");
        } else if taken.contains(&name.to_lowercase()) {
            let cause = format!("two sources would be saved as `{name}`");
            let fix = format!("list each once, and rename one; the main source is `{main_name}`");
            fields.error("sources", cause, fix);
        }
        taken.push(name.to_lowercase());
    }
}

/// The names of the sources beside `issue.md`. A file that one of them includes is no source.
fn source_names<'a>(reader: &Reader, folder: &Folder<'a>) -> Vec<&'a str> {
    let mut candidates = folder.names.clone();
    candidates.retain(|name| Dialect::of_file(name).is_some());
    if candidates.len() <= 1 {
        return candidates;
    }
    let mut not_included = candidates.clone();
    for name in candidates {
        let path = format!("{}/{name}", folder.path);
        let Ok(file) = reader.tree.document(&path, limits::SOURCE) else {
            continue;
        };
        for include in includes(&file.text) {
            not_included.retain(|other| *other != include.name.trim_start_matches("./"));
        }
    }
    not_included
}

/// Reads the one source beside `issue.md`. It is an error if there is none, or more than one.
fn only_source(reader: &Reader, folder: &Folder, fields: &Fields) -> Option<Source> {
    match source_names(reader, folder).as_slice() {
        [only] => return NamedFile::new(only, fields.start()).read(reader, folder),
        [] => fields.error(
            "program",
            "there is no program beside it",
            "add repro.c, repro.cpp, repro.f90 or repro.f",
        ),
        several => fields.error(
            "program",
            format!("several programs stand beside it: {}", several.join(", ")),
            "if they are one program, list them in order as `sources = [...]`; else name one \
             with `program = \"...\"`, or move the others to controls/",
        ),
    }
    None
}
