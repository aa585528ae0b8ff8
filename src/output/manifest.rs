//! The list of the files that builds have written to a folder, and so may replace or remove.

use crate::diagnostic::{Diagnostic, Place};
use relative_path::RelativePath;
use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

const NAME: &str = ".offtarget-manifest";

/// The paths that a folder's manifest lists; none if it has no manifest.
pub fn read(root: &Path) -> Result<BTreeSet<String>, Diagnostic> {
    let text = match fs::read_to_string(root.join(NAME)) {
        Ok(text) => text,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(BTreeSet::new()),
        Err(error) => {
            return Err(Place::absolute(&root.join(NAME)).error(
                format!("it cannot be read: {error}"),
                "delete it, and build with --force",
            ));
        }
    };
    // A line that leads elsewhere was not written by a build.
    let is_ours = |line: &&str| !line.is_empty() && !line.starts_with(".git") && stays_inside(line);
    Ok(text.lines().filter(is_ours).map(str::to_owned).collect())
}

/// Replaces the manifest in one step, by writing it in the `staging` folder and renaming it.
pub fn write<'a>(
    root: &Path,
    staging: &Path,
    paths: impl Iterator<Item = &'a str>,
) -> io::Result<()> {
    let staged = staging.join(NAME);
    fs::write(
        &staged,
        paths.flat_map(|path| [path, "\n"]).collect::<String>(),
    )?;
    fs::rename(staged, root.join(NAME))
}

/// Whether a path is plain, relative and without `..`, so that it names a file of the site.
fn stays_inside(path: &str) -> bool {
    let normal = RelativePath::new(path).normalize();
    normal.as_str() == path && !normal.starts_with("..")
}
