//! `init`: the first files of a catalog. It overwrites nothing.

use super::{Done, terminal};
use crate::diagnostic::Place;
use crate::output::create_new;
use include_dir::{Dir, File, include_dir};
use std::path::{Path, PathBuf};

static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/starter");

/// Start a catalog, with one issue and a GitHub Pages workflow
#[derive(clap::Args)]
#[command(after_help = "Example:\n  offtarget-site init my-catalog")]
pub struct Args {
    dir: PathBuf,
}

/// Writes all files of `starter/`, or none if one of them is there already.
pub fn run(Args { dir }: &Args) -> Done {
    let starter = files_under(&STARTER);
    for file in &starter {
        let path = dir.join(path_in_catalog(file));
        if path.symlink_metadata().is_ok() {
            let fix = "start the catalog in another folder";
            return Err(Place::absolute(&path)
                .error("this file is there already", fix)
                .into());
        }
    }
    for file in starter {
        create_new(&dir.join(path_in_catalog(file)), &mut file.contents())?;
    }
    let dir = dir.display();
    terminal::note(&format!(
        "Started a catalog. See it with: offtarget-site serve {dir} --open"
    ));
    Ok(())
}

/// Two files have other names in `starter/`, so that they do not act on this repository itself.
fn path_in_catalog<'a>(file: &File<'a>) -> &'a Path {
    match file.path().to_str() {
        Some("pages.yml") => Path::new(".github/workflows/pages.yml"),
        Some("gitignore") => Path::new("site/.gitignore"),
        _ => file.path(),
    }
}

fn files_under<'a>(dir: &'a Dir<'a>) -> Vec<&'a File<'a>> {
    dir.files()
        .chain(dir.dirs().flat_map(files_under))
        .collect()
}
