//! `new`: an issue's folder, from the files of a program. It overwrites nothing.

use super::options::checked;
use super::{Done, terminal};
use crate::catalog::{Outcome, Program, folded_page_name};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Severity};
use crate::input::program_text::{Candidate, includes, main_position};
use crate::input::{self, Links, Tree, names, relative};
use crate::keyword::Keyword;
use crate::limits;
use crate::output::create_new;
use crate::syntax::{Dialect, Lexed};
use itertools::Itertools;
use std::path::{Path, PathBuf};
use toml_writer::ToTomlValue;

const OPTIONAL_KEYS: &str = r#"# title = ""
# summary = ""
# The toolchains that it was seen on; others must then fail alike to count.
# affected = []
# The right output. A wrong answer needs it, unless the program prints check=pass or check=fail.
# expected = ""
"#;

/// Make an issue's folder from a program
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  offtarget-site new fuzz/map-close close.f90 --outcome crash\n  \
                        offtarget-site new module-link kernels.f90 main.f90 --outcome rejected"
)]
pub struct Args {
    /// Its folder under issues/
    #[arg(value_parser = |id: &str| checked(names::check_id(id)))]
    id: String,
    /// The sources, in the order to compile them; the files that they include are copied too
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How it fails: wrong_answer, crash, run_error, timeout, ice, rejected or fell_back_to_host
    #[arg(long, value_parser = parse_outcome)]
    outcome: Option<Outcome>,
    /// It is only compiled, and neither linked nor run
    #[arg(long, requires = "outcome")]
    compile_only: bool,
    /// The catalog to add it to
    #[arg(long, default_value = ".", value_name = "DIR")]
    catalog: PathBuf,
}

fn parse_outcome(word: &str) -> Result<Outcome, String> {
    checked(Outcome::parse(word).ok_or_else(|| names::unknown("outcome", word, Outcome::names())))
}

/// A file to copy into the issue's folder.
struct NewFile {
    from: PathBuf,
    /// Its path in that folder.
    name: String,
    /// As they were read. These are what is copied.
    bytes: Vec<u8>,
    /// The bytes as text, to look for includes and the main program in.
    text: String,
    /// Set for a source, and not for a header.
    dialect: Option<Dialect>,
}

impl NewFile {
    fn read(from: PathBuf, name: String) -> Result<Self, Diagnostic> {
        let place = Place::absolute(&from);
        let bytes = input::read_file(&from, limits::SOURCE)?;
        let text = input::decode(place, bytes.clone())?.text;
        Ok(Self {
            from,
            name,
            bytes,
            text,
            dialect: None,
        })
    }

    /// `None` for a header.
    fn as_source(&self) -> Option<Candidate<'_>> {
        Some(Candidate {
            name: &self.name,
            text: &self.text,
            dialect: self.dialect?,
        })
    }
}

/// Makes the folder, and says what to do next.
pub fn run(args: &Args) -> Done {
    check_id_is_free(&args.catalog, &args.id)?;
    let files = read_files(&args.files)?;
    let sources: Vec<Candidate> = files.iter().filter_map(NewFile::as_source).collect();
    let checks_itself = sources
        .iter()
        .any(|source| Lexed::new(source.text, source.dialect).prints_any_check());
    let guess = if checks_itself {
        Outcome::WrongAnswer
    } else {
        Outcome::Crash
    };
    let outcome = args.outcome.unwrap_or(guess);

    let folder = args.catalog.join("issues").join(&args.id);
    let issue_file = folder.join("issue.md");
    copy_into(&folder, &files)?;
    let issue_text = front_matter(args, outcome, &sources);
    create_new(&issue_file, &mut issue_text.as_bytes())?;

    let copied = files.iter().map(|file| &file.name).join(", ");
    terminal::note(&format!("Made {}, beside {copied}.", issue_file.display()));
    if args.outcome.is_none() {
        warn_of_guess(outcome, checks_itself);
    } else if outcome == Outcome::WrongAnswer && !checks_itself {
        terminal::note("The program does not check its answer, so set `expected`.");
    }
    terminal::note(&format!(
        "Give it a title, and add rows with case {:?}.",
        args.id
    ));
    Ok(())
}

/// Copies all files, or none if one of them is there already.
fn copy_into(folder: &Path, files: &[NewFile]) -> Result<(), Diagnostic> {
    for file in files {
        let path = folder.join(&file.name);
        if path.symlink_metadata().is_ok() {
            let place = Place::absolute(&path);
            return Err(place.error("this file is there already", "choose another id"));
        }
    }
    for file in files {
        create_new(&folder.join(&file.name), &mut file.bytes.as_slice())?;
    }
    Ok(())
}

fn warn_of_guess(outcome: Outcome, checks_itself: bool) {
    let prints = if checks_itself {
        "prints"
    } else {
        "does not print"
    };
    let warning = format!(
        "outcome = \"{}\" is only a guess, because the program {prints} check=\n  \
         fix: correct it in issue.md; next time, give --outcome",
        outcome.as_str()
    );
    terminal::labelled(Severity::Warning, &warning);
}

/// Fails if this is no catalog, or if one of its issues would get the same page as `id`.
fn check_id_is_free(catalog: &Path, id: &str) -> Result<(), Diagnostic> {
    let tree = Tree::open(catalog).ok();
    let Some(tree) = tree.filter(|tree| tree.exists(input::CONFIG)) else {
        let fix = "name a catalog with --catalog, or start one with `init`";
        return Err(Place::absolute(catalog).error("there is no catalog.toml here", fix));
    };
    // What is wrong with other issues is for `check` to say.
    for path in tree.list("issues", Links::Inside, &Diagnostics::default()) {
        if let Some(other) = path["issues/".len()..].strip_suffix("/issue.md")
            && folded_page_name(other) == folded_page_name(id)
        {
            let cause = format!("the issue `{other}` has this name already");
            let place = Place::absolute(&catalog.join("issues").join(id));
            return Err(place.error(cause, "choose another id"));
        }
    }
    Ok(())
}

/// The files that were named, with the main source renamed, and then those that they include.
fn read_files(paths: &[PathBuf]) -> Result<Vec<NewFile>, Diagnostic> {
    let mut files = Vec::new();
    for path in paths {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let mut file = NewFile::read(path.clone(), name)?;
        file.dialect = Dialect::of_file(&file.name);
        files.push(file);
    }
    add_included(&mut files)?;
    rename_main_source(&mut files)?;
    check_names(&files)?;
    Ok(files)
}

/// Names the main source as a catalog expects it: `close.f90` becomes `repro.f90`.
fn rename_main_source(files: &mut [NewFile]) -> Result<(), Diagnostic> {
    let sources: Vec<Candidate> = files.iter().filter_map(NewFile::as_source).collect();
    let position_among_sources = main_position(&sources);
    let mut source_files = files.iter_mut().filter(|file| file.dialect.is_some());
    let Some(main) = source_files.nth(position_among_sources) else {
        let place = Place::absolute(&files[0].from);
        return Err(place.error(
            "its extension names no language",
            "use .c, .cpp, .f90 or .f",
        ));
    };
    let extension = main.name.rsplit('.').next().unwrap_or_default();
    main.name = format!("{}.{extension}", Program::NAME);
    Ok(())
}

/// Each file needs a safe name of its own.
fn check_names(files: &[NewFile]) -> Result<(), Diagnostic> {
    for (position, file) in files.iter().enumerate() {
        let place = Place::absolute(&file.from);
        names::file_name(relative::file_name(&file.name))
            .map_err(|problem| place.report(problem))?;
        let has_same_name = |earlier: &NewFile| earlier.name.eq_ignore_ascii_case(&file.name);
        if file.name == "issue.md" || files[..position].iter().any(has_same_name) {
            let cause = format!("another file would be saved as `{}` too", file.name);
            return Err(place.error(cause, "rename one"));
        }
    }
    Ok(())
}

/// Adds each file that one of these includes, and those that the added ones include in turn.
fn add_included(files: &mut Vec<NewFile>) -> Result<(), Diagnostic> {
    // The list grows while it is walked.
    let mut next = 0;
    while next < files.len() {
        for included in read_included(&files[next])? {
            match files.iter_mut().find(|known| known.name == included.name) {
                // A file that is included is not compiled by itself, even if it was named.
                Some(known) => known.dialect = None,
                None => files.push(included),
            }
        }
        next += 1;
    }
    Ok(())
}

/// The files that this one includes. It leaves out those that are not found from its own folder,
/// such as a system's headers, and those that would land outside the issue's folder.
fn read_included(file: &NewFile) -> Result<Vec<NewFile>, Diagnostic> {
    let mut included = Vec::new();
    for include in includes(&file.text) {
        let from = file.from.with_file_name(include.name);
        if let Some(name) = relative::join_written(relative::parent(&file.name), include.name)
            && from.is_file()
        {
            included.push(NewFile::read(from, name)?);
        }
    }
    Ok(included)
}

/// The text of the new `issue.md`.
fn front_matter(args: &Args, outcome: Outcome, sources: &[Candidate]) -> String {
    let mut text = format!("+++\n# One of {}.\n", Outcome::names().join(", "));
    let remark = if args.outcome.is_none() {
        "  # A guess: check it."
    } else {
        ""
    };
    text += &format!("outcome = \"{}\"{remark}\n", outcome.as_str());
    if sources.len() > 1 {
        let names: Vec<&str> = sources.iter().map(|source| source.name).collect();
        text += &format!("sources = {}\n", names.to_toml_value());
    }
    if args.compile_only {
        text += "compile_only = true\n";
    }
    text + OPTIONAL_KEYS + "+++\n"
}
