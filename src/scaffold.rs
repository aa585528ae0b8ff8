//! `init` and `new`: first files for a catalog and for an issue. Neither overwrites anything.

use crate::diagnostic::{Diagnostic, Place};
use crate::limits;
use crate::load::{self, Tree};
use crate::model::{Keyword, Outcome, folded_page_name};
use crate::syntax::{Dialect, Lexed};
use include_dir::{Dir, include_dir};
use std::fs;
use std::io::{self, Write};
use std::path::Path;

static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/starter");

/// Writes a file that is not there yet, and the folders above it.
pub fn create(path: &Path, content: &mut dyn io::Read) -> Result<(), Diagnostic> {
    let mut write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = fs::File::create_new(path)?;
        io::copy(content, &mut file).and_then(|_| file.flush())
    };
    write().map_err(|error| {
        Place::absolute(path)
            .error(format!("it cannot be written: {error}"), "check the folder's permissions and the room on its disk")
    })
}

fn files<'a>(dir: &'a Dir<'a>) -> Vec<&'a include_dir::File<'a>> {
    dir.files().chain(dir.dirs().flat_map(files)).collect()
}

/// The result says what to do next.
pub fn init(folder: &Path) -> Result<String, Diagnostic> {
    // Under their real names, these two would act on the folder that they are kept in.
    let destination = |file: &include_dir::File| match file.path().to_str() {
        Some("pages.yml") => folder.join(".github/workflows/pages.yml"),
        Some("gitignore") => folder.join("site/.gitignore"),
        _ => folder.join(file.path()),
    };
    let starter = files(&STARTER);
    if let Some(taken) = starter.iter().map(|file| destination(file)).find(|path| path.symlink_metadata().is_ok()) {
        return Err(Place::absolute(&taken).error("this file is there already", "start the catalog in another folder"));
    }
    starter.iter().try_for_each(|file| create(&destination(file), &mut file.contents()))?;
    Ok(format!("Started a catalog. See it with: offtarget-site serve {} --open", folder.display()))
}

/// The result says what to do next.
pub fn new_issue(catalog: &Path, id: &str, program: &Path, outcome: Option<Outcome>) -> Result<String, Diagnostic> {
    if !catalog.join(load::CONFIG).exists() {
        return Err(Place::absolute(catalog)
            .error("there is no catalog.toml here", "name a catalog with --catalog, or start one with `init`"));
    }
    let folder = catalog.join("issues").join(id);
    let same_page = |other: &str| folded_page_name(other) == folded_page_name(id);
    let listed = Tree::open(catalog)
        .map(|tree| tree.list("issues", load::Links::Inside, &Default::default()))
        .unwrap_or_default();
    if let Some(other) = listed
        .iter()
        .filter_map(|path| path.strip_prefix("issues/")?.strip_suffix("/issue.md"))
        .find(|other| same_page(other))
    {
        return Err(
            Place::absolute(&folder).error(format!("the issue `{other}` has this name already"), "choose another id")
        );
    }
    let extension = program.extension().unwrap_or_default().to_string_lossy();
    let dialect = Dialect::of_extension(&extension)
        .ok_or_else(|| Place::absolute(program).error("its extension names no language", "use .c, .cpp, .f90 or .f"))?;
    let bytes = load::read_file(program, limits::SOURCE)?;
    let text = load::decode(Place::absolute(program), bytes.clone())?.text;
    let checks_itself = Lexed::new(&text, dialect).checks_itself(&text);
    // A program that does not check its answer can show only that it fails to build or run.
    let outcome = outcome.unwrap_or(if checks_itself { Outcome::WrongAnswer } else { Outcome::Crash });
    let outcomes: Vec<&str> = Outcome::names().collect();
    let front_matter = format!(
        "+++\n# One of {}.\noutcome = \"{}\"\n# title = \"\"\n# summary = \"\"\n\
         # The toolchains that it was seen on; others must then fail alike to count.\n# affected = []\n\
         # The right output; needed for a wrong answer, unless the program prints check=pass or check=fail.\n# expected = \"\"\n+++\n",
        outcomes.join(", "),
        outcome.as_str(),
    );
    create(&folder.join(format!("repro.{extension}")), &mut bytes.as_slice())?;
    create(&folder.join("issue.md"), &mut front_matter.as_bytes())?;
    Ok(format!(
        "Made {} with outcome = \"{}\". Check that, give it a title, and add rows with case {id:?}.",
        folder.join("issue.md").display(),
        outcome.as_str()
    ))
}
