//! `new`: an issue's folder, from a program. It overwrites nothing.

use super::options::checked;
use super::{Done, terminal};
use crate::catalog::{Outcome, folded_page_name};
use crate::diagnostic::{Diagnostic, Place};
use crate::input::{self, Tree, names};
use crate::keyword::Keyword;
use crate::limits;
use crate::output::create_new;
use crate::syntax::{Dialect, Lexed};
use std::path::{Path, PathBuf};

/// Make an issue's folder from a program
#[derive(clap::Args)]
#[command(after_help = "Example:\n  offtarget-site new fuzz/map-close close.f90 --outcome crash")]
pub struct Args {
    #[arg(value_parser = |id: &str| checked(names::check_id(id)))]
    id: String,
    program: PathBuf,
    /// How it fails [default: wrong_answer if the program prints check=, else crash]
    #[arg(long, value_parser = outcome)]
    outcome: Option<Outcome>,
    #[arg(long, default_value = ".", value_name = "DIR")]
    catalog: PathBuf,
}

fn outcome(word: &str) -> Result<Outcome, String> {
    checked(Outcome::parse(word).ok_or_else(|| names::unknown("outcome", word, Outcome::names())))
}

pub fn run(args: &Args) -> Done {
    terminal::note(&new_issue(
        &args.catalog,
        &args.id,
        &args.program,
        args.outcome,
    )?);
    Ok(())
}

/// The result says what to do next.
fn new_issue(
    catalog: &Path,
    id: &str,
    program: &Path,
    outcome: Option<Outcome>,
) -> Result<String, Diagnostic> {
    if !catalog.join(input::CONFIG).exists() {
        return Err(Place::absolute(catalog).error(
            "there is no catalog.toml here",
            "name a catalog with --catalog, or start one with `init`",
        ));
    }
    let folder = catalog.join("issues").join(id);
    let same_page = |other: &str| folded_page_name(other) == folded_page_name(id);
    let listed = Tree::open(catalog)
        .map(|tree| tree.list("issues", input::Links::Inside, &Default::default()))
        .unwrap_or_default();
    if let Some(other) = listed
        .iter()
        .filter_map(|path| path.strip_prefix("issues/")?.strip_suffix("/issue.md"))
        .find(|other| same_page(other))
    {
        return Err(Place::absolute(&folder).error(
            format!("the issue `{other}` has this name already"),
            "choose another id",
        ));
    }
    let extension = program.extension().unwrap_or_default().to_string_lossy();
    let dialect = Dialect::of_extension(&extension).ok_or_else(|| {
        Place::absolute(program).error(
            "its extension names no language",
            "use .c, .cpp, .f90 or .f",
        )
    })?;
    let bytes = input::read_file(program, limits::SOURCE)?;
    let text = input::decode(Place::absolute(program), bytes.clone())?.text;
    let checks_itself = Lexed::new(&text, dialect).checks_itself(&text);
    // A program that does not check its answer can show only that it fails to build or run.
    let outcome = outcome.unwrap_or(if checks_itself {
        Outcome::WrongAnswer
    } else {
        Outcome::Crash
    });
    let outcomes: Vec<&str> = Outcome::names().collect();
    let front_matter = format!(
        "+++\n# One of {}.\noutcome = \"{}\"\n# title = \"\"\n# summary = \"\"\n\
         # The toolchains that it was seen on; others must then fail alike to count.\n# affected = []\n\
         # The right output; needed for a wrong answer, unless the program prints check=pass or check=fail.\n# expected = \"\"\n+++\n",
        outcomes.join(", "),
        outcome.as_str(),
    );
    create_new(
        &folder.join(format!("repro.{extension}")),
        &mut bytes.as_slice(),
    )?;
    create_new(&folder.join("issue.md"), &mut front_matter.as_bytes())?;
    Ok(format!(
        "Made {} with outcome = \"{}\". Check that, give it a title, and add rows with case {id:?}.",
        folder.join("issue.md").display(),
        outcome.as_str()
    ))
}
