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
    /// For a file whose extension may name no language.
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

    /// Reads a file that must hold some text.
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

    /// Reads a file that may be empty.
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
        let is_stored_plain = stored == text.as_bytes();
        Ok(Source {
            path: self.path.to_owned(),
            extension: self.path.rsplit('.').next().unwrap_or_default().to_owned(),
            dialect,
            lexed,
            sha: Sha::of(text.as_bytes()),
            other_shas: if is_stored_plain {
                Vec::new()
            } else {
                Sha::of_stored(&stored).into()
            },
            document,
        })
    }

    fn refusal(&self, cause: &str, fix: &str) -> Diagnostic {
        self.named_at
            .error(format!("`{}`: {cause}", self.path), fix)
    }
}

/// Reads `sources` and `program`. Without either, the program is the one source in the folder.
pub fn read(reader: &Reader, folder: &Folder, fields: &mut Fields) -> Option<Sources> {
    let named_main = fields.text("program");
    let listed = fields.list("sources").unwrap_or_default();
    let chosen_main = match named_main {
        Some(path) => Some(NamedFile::new(&path, fields.place("program")).read(reader, folder)?),
        None if listed.is_empty() => Some(only_source(reader, folder, fields)?),
        None => None,
    };
    let read_listed =
        |path: &String| NamedFile::new(path, fields.place("sources")).read(reader, folder);
    // Each is read before any failure counts, so that all are reported.
    let listed: Vec<Option<Source>> = listed.iter().map(read_listed).collect();
    let mut listed: Vec<Source> = listed.into_iter().collect::<Option<_>>()?;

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

/// Where the main source is among the `listed` ones. If it is not listed, it is compiled last.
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
            fields.error(
                "sources",
                format!("`{name}` is listed twice"),
                "list it once",
            );
        } else if taken.contains(&name.to_lowercase()) {
            let fix = format!("list each once, and rename one; the main source is `{main_name}`");
            fields.error(
                "sources",
                format!("two sources would be saved as `{name}`"),
                fix,
            );
        }
        taken.push(name.to_lowercase());
    }
}

/// The one source beside `issue.md`. A file that another includes is no source.
fn only_source(reader: &Reader, folder: &Folder, fields: &Fields) -> Option<Source> {
    let mut names = folder.names.to_vec();
    names.retain(|name| Dialect::of_file(name).is_some());
    if names.len() > 1 {
        for name in names.clone() {
            let path = format!("{}/{name}", folder.path);
            let Ok(file) = reader.tree.document(&path, limits::SOURCE) else {
                continue;
            };
            for include in includes(&file.text) {
                names.retain(|other| *other != include.name.trim_start_matches("./"));
            }
        }
    }
    match names.as_slice() {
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
