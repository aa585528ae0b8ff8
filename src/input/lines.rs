//! Streams the lines of a JSON Lines file, plain or gzip, in bounded memory.

use super::Tree;
use super::text::not_utf8;
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Problem};
use crate::limits;
use std::io::{BufRead, BufReader, Read};

/// After this many broken lines, a file is given up.
const MOST_ERRORS: usize = 20;

/// Why a line was refused.
pub enum Refusal {
    Json(serde_json::Error),
    Content(Problem),
}

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Self::Json(error)
    }
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self::Content(problem)
    }
}

pub fn is_json_lines(path: &str) -> bool {
    let lower = path.to_ascii_lowercase();
    lower.ends_with(".jsonl") || lower.ends_with(".jsonl.gz")
}

/// Hands each line that is not blank to `visit`, with its number. The result counts lines cut short.
pub fn each_line(
    tree: &Tree,
    path: &str,
    diagnostics: &Diagnostics,
    mut visit: impl FnMut(&str, usize) -> Result<(), Refusal>,
) -> usize {
    let file = tree.place(path);
    let Some(mut source) = diagnostics.ok(tree.reader(path)) else {
        return 0;
    };
    let is_gzip = path.to_ascii_lowercase().ends_with(".gz");
    if is_gzip {
        source = Box::new(flate2::read::MultiGzDecoder::new(source));
    }
    let mut lines = Lines {
        reader: BufReader::with_capacity(128 << 10, source),
        lent: 0,
        joined: Vec::new(),
    };
    let mut errors = 0;
    for number in 1.. {
        let place = || file.at_line(number);
        let line = match lines.next() {
            Ok([]) => break,
            Ok(line) if line.len() > limits::ROW_LINE => {
                let cause = format!(
                    "the line is longer than the limit of {}",
                    limits::in_mib(limits::ROW_LINE)
                );
                diagnostics.push(place().error(
                    cause,
                    "write one object a line, and cut long logs in the harness",
                ));
                break;
            }
            Ok(line) => line,
            Err(error) => {
                let what = if is_gzip {
                    "the gzip file is damaged"
                } else {
                    "the file cannot be read"
                };
                diagnostics.push(place().error(
                    format!("{what}: {error}"),
                    "copy it again from where it was written",
                ));
                break;
            }
        };
        let error = match check(line, |text| visit(text, number)) {
            Line::Done => continue,
            Line::CutShort => {
                let fix = "the job was probably killed: run it again, or delete the line";
                diagnostics
                    .push(place().warning("the last line is cut short, and is skipped", fix));
                return 1;
            }
            Line::NotText => {
                diagnostics.push(not_utf8(&place()));
                break;
            }
            Line::Refused(refusal) => located(refusal, &place()),
        };
        diagnostics.push(error);
        errors += 1;
        if errors == MOST_ERRORS {
            diagnostics.push(place().error(
                "too many broken lines: the rest is not read",
                "mend those above first",
            ));
            break;
        }
    }
    0
}

/// Lends each line from the reader's buffer, and copies only those that cross its end.
struct Lines<R> {
    reader: BufReader<R>,
    lent: usize,
    joined: Vec<u8>,
}

impl<R: Read> Lines<R> {
    /// Empty at the end of the file.
    fn next(&mut self) -> std::io::Result<&[u8]> {
        self.reader.consume(self.lent);
        self.lent = memchr::memchr(b'\n', self.reader.buffer()).map_or(0, |at| at + 1);
        if self.lent > 0 {
            return Ok(&self.reader.buffer()[..self.lent]);
        }
        self.joined.clear();
        self.reader
            .by_ref()
            .take(limits::ROW_LINE as u64 + 1)
            .read_until(b'\n', &mut self.joined)?;
        Ok(&self.joined)
    }
}

enum Line {
    Done,
    CutShort,
    NotText,
    Refused(Refusal),
}

fn check(bytes: &[u8], visit: impl FnOnce(&str) -> Result<(), Refusal>) -> Line {
    let unfinished = !bytes.ends_with(b"\n");
    let text = match std::str::from_utf8(bytes) {
        Ok(text) => text,
        Err(error) if unfinished && error.error_len().is_none() => return Line::CutShort,
        Err(_) => return Line::NotText,
    };
    // Files joined with `cat` keep their byte-order marks; a DOS tool ends one with Ctrl-Z.
    let text = text
        .trim_start_matches('\u{feff}')
        .trim_end_matches('\x1a')
        .trim_ascii();
    if text.is_empty() {
        return Line::Done;
    }
    let result = match text.starts_with('{') {
        true => visit(text),
        false => Err(Problem::new(
            "the line is not a JSON object".to_owned(),
            "write one `{...}` a line".to_owned(),
        )
        .into()),
    };
    match result {
        Ok(()) => Line::Done,
        Err(Refusal::Json(error)) if unfinished && error.is_eof() => Line::CutShort,
        Err(_) if text.contains('\0') => Line::NotText,
        Err(refusal) => Line::Refused(refusal),
    }
}

fn located(refusal: Refusal, place: &Place) -> Diagnostic {
    match refusal {
        Refusal::Content(problem) => place.report(problem),
        Refusal::Json(error) => {
            let cause = error
                .to_string()
                .replace(" at line 1 column ", " at column ");
            let fix =
                "write each object whole on a line of its own (LF or CRLF), or delete the line";
            place.error(format!("broken JSON: {cause}"), fix)
        }
    }
}
