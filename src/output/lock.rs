//! Lets one build at a time into a folder. The system frees the lock of a build that is killed.

use rustix::io::Errno;
use same_file::Handle;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Held until it is dropped.
pub struct Lock {
    path: PathBuf,
    /// The folder, when this build made it: it goes again if it stays empty.
    made: Option<PathBuf>,
    _held: File,
}

impl Lock {
    /// Makes the folder if need be, and waits for its lock.
    pub fn acquire(folder: &Path) -> io::Result<Self> {
        let path = folder.join(".offtarget-lock");
        let made = (!folder.exists()).then(|| folder.to_owned());
        loop {
            fs::create_dir_all(folder)?;
            let file = match File::options().append(true).create(true).open(&path) {
                // A build that failed has just removed the folder that it made.
                Err(error) if error.kind() == io::ErrorKind::NotFound && !folder.exists() => {
                    continue;
                }
                opened => opened?,
            };
            allow_unsupported_lock(file.lock())?;
            // The build before may have removed the file while this one waited for it.
            if is_still_at(&file, &path)? {
                return Ok(Self {
                    path,
                    made,
                    _held: file,
                });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
        if let Some(folder) = &self.made {
            // This fails, as it should, if the build has put a site there.
            let _ = fs::remove_dir(folder);
        }
    }
}

/// Whether an open file is still the one at `path`. A lock on a removed file keeps nobody out.
pub fn is_still_at(file: &File, path: &Path) -> io::Result<bool> {
    let opened = Handle::from_file(file.try_clone()?)?;
    Ok(Handle::from_path(path).is_ok_and(|current| current == opened))
}

/// Takes the result of locking a file, and counts "there are no locks here" as success. Sites and
/// rows must be written on such file systems too: Lustre without `flock`, or NFS without `lockd`.
pub fn allow_unsupported_lock(locked: io::Result<()>) -> io::Result<()> {
    match locked {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(()),
        Err(error) if Errno::from_io_error(&error) == Some(Errno::NOLCK) => Ok(()),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lack_of_locks_is_forgiven() {
        let is_forgiven = |errno: Errno| allow_unsupported_lock(Err(errno.into())).is_ok();
        assert!(is_forgiven(Errno::NOSYS) && is_forgiven(Errno::NOLCK));
        assert!(!is_forgiven(Errno::WOULDBLOCK) && !is_forgiven(Errno::IO));
    }
}
