//! Reads a file's bytes up to a limit, and turns them into text.

use crate::diagnostic::{Diagnostic, Document, Place};
use crate::limits;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// All that a reader gives, unless that is over `limit` bytes. `size` is how many to expect.
pub(super) fn read_limited(
    reader: impl Read,
    size: u64,
    limit: usize,
    place: impl Fn() -> Place,
) -> Result<Vec<u8>, Diagnostic> {
    // Reading one byte past the limit tells a file that is too large from one that just fits.
    let mut bytes = Vec::with_capacity(size.min(limit as u64) as usize + 1);
    reader
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(&place(), &error.to_string()))?;
    if bytes.len() > limit {
        return Err(place().error(
            format!("it is larger than the limit of {}", limits::in_mib(limit)),
            "shorten it",
        ));
    }
    Ok(bytes)
}

/// The error for a file or a folder that the system does not hand over.
pub(super) fn unreadable(place: &Place, cause: &str) -> Diagnostic {
    place.error(
        format!("it cannot be read: {cause}"),
        "check its name, its permissions and where it links to",
    )
}

/// A file named on the command line, which may be anywhere.
pub fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
    let place = || Place::absolute(path);
    let file = File::open(path).map_err(|error| unreadable(&place(), &error.to_string()))?;
    read_limited(file, 0, limit, place)
}

/// The error for bytes that are not text.
pub(super) fn not_utf8(place: &Place) -> Diagnostic {
    place.error(
        "the text is not UTF-8 (UTF-16, a legacy code page, gzip or other binary data?)",
        "save the file as UTF-8",
    )
}

/// Bytes as text: UTF-8, without a byte-order mark, with LF line ends.
pub fn decode(file: Place, bytes: Vec<u8>) -> Result<Document, Diagnostic> {
    let error_at = |bytes: &[u8], offset: usize| {
        let line = memchr::memchr_iter(b'\n', &bytes[..offset]).count() + 1;
        not_utf8(&file.at_line(line))
    };
    // A zero byte is valid UTF-8, but it is a sign of UTF-16 or of binary data.
    if let Some(offset) = memchr::memchr(0, &bytes) {
        return Err(error_at(&bytes, offset));
    }
    let mut text = String::from_utf8(bytes)
        .map_err(|bad| error_at(bad.as_bytes(), bad.utf8_error().valid_up_to()))?;
    if text.starts_with('\u{feff}') || text.contains('\r') {
        text = text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n");
    }
    Ok(Document::new(file, text, Vec::new()))
}
