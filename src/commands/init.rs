//! `init`: the first files of a catalog. It overwrites nothing.

use super::{Done, terminal};
use crate::diagnostic::Place;
use crate::output::create_new;
use include_dir::{Dir, File, include_dir};
use std::path::PathBuf;

static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/starter");

/// Start a catalog, with one issue and a GitHub Pages workflow
#[derive(clap::Args)]
#[command(after_help = "Example:\n  offtarget-site init my-catalog")]
pub struct Args {
    dir: PathBuf,
}

pub fn run(Args { dir }: &Args) -> Done {
    // Under their real names, these two would act on the folder that they are kept in.
    let destination = |file: &File| match file.path().to_str() {
        Some("pages.yml") => dir.join(".github/workflows/pages.yml"),
        Some("gitignore") => dir.join("site/.gitignore"),
        _ => dir.join(file.path()),
    };
    let starter = files_under(&STARTER);
    for path in starter.iter().map(|file| destination(file)) {
        if path.symlink_metadata().is_ok() {
            let fix = "start the catalog in another folder";
            return Err(Place::absolute(&path)
                .error("this file is there already", fix)
                .into());
        }
    }
    for file in starter {
        create_new(&destination(file), &mut file.contents())?;
    }
    let dir = dir.display();
    terminal::note(&format!(
        "Started a catalog. See it with: offtarget-site serve {dir} --open"
    ));
    Ok(())
}

fn files_under<'a>(dir: &'a Dir<'a>) -> Vec<&'a File<'a>> {
    dir.files()
        .chain(dir.dirs().flat_map(files_under))
        .collect()
}
