//! Writes the files of a catalog, which are never overwritten.

use crate::diagnostic::{Diagnostic, Place};
use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Writes a file that is not there yet, and the folders above it.
pub fn create_new(path: &Path, content: &mut dyn io::Read) -> Result<(), Diagnostic> {
    let fix = "check the folder's permissions and the room on its disk";
    write(path, content).map_err(|error| Place::absolute(path).unwritable(&error, fix))
}

fn write(path: &Path, content: &mut dyn io::Read) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut file = fs::File::create_new(path)?;
    io::copy(content, &mut file)?;
    file.flush()
}
