//! Streams the lines of a JSON Lines file, plain or gzip, in bounded memory.

use super::Tree;
use super::text::not_utf8;
use crate::diagnostic::{Checked, Diagnostic, Diagnostics, Problem};
use crate::limits;
use regex::{Captures, Regex};
use serde::de::IgnoredAny;
use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};
use std::str::Utf8Error;
use std::sync::LazyLock;

/// After this many broken lines, a file is given up.
const MOST_ERRORS: usize = 20;

/// The size of the buffer for reading a whole file.
const LARGE_BUFFER: usize = 128 << 10;
/// The size of the buffer for looking at the start of a file.
pub const SMALL_BUFFER: usize = 4 << 10;

/// Why the caller of [`each_line`] refuses a line.
pub enum Refusal {
    /// It could not be parsed.
    Json(serde_json::Error),
    /// It was parsed, but something is wrong with what it says.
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

/// Whether a file has the name of JSON Lines, plain or packed, in any letter case.
pub fn is_json_lines(path: &str) -> bool {
    let lower = path.to_ascii_lowercase();
    lower.ends_with(".jsonl") || lower.ends_with(".jsonl.gz")
}

/// Whether a file has the name of a gzip file, in any letter case.
pub fn is_gzip(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".gz")
}

/// Whether a file's last line ends in the middle of its JSON, as when its writer was killed.
pub fn is_cut_short(line: &[u8]) -> bool {
    !line.ends_with(b"\n") && matches!(take_line(line, check_json), Err(Fault::CutShort))
}

fn check_json(text: &str) -> Result<(), Refusal> {
    serde_json::from_str::<IgnoredAny>(text)?;
    Ok(())
}

/// Whether a file has nothing but blank lines. One that cannot be read does not count as blank.
pub fn is_blank(tree: &Tree, path: &str) -> bool {
    let Ok(mut lines) = Lines::open(tree, path, SMALL_BUFFER) else {
        return false;
    };
    while let Ok(line) = lines.next_line() {
        let is_end_of_file = line.is_empty();
        if is_end_of_file {
            return true;
        }
        let is_blank_line = std::str::from_utf8(line).is_ok_and(|text| trimmed(text).is_empty());
        if !is_blank_line {
            return false;
        }
    }
    false
}

/// Hands each line that is not blank to `visit`, with its number, and reports those that it
/// refuses. If it refuses one for what only Python takes for JSON, such as `NaN`, it gets that line
/// again, mended.
///
/// Returns the number of lines that were cut short. Only the last can be, so this is 0 or 1.
pub fn each_line(
    tree: &Tree,
    path: &str,
    diagnostics: &Diagnostics,
    mut visit: impl FnMut(&str, usize) -> Result<(), Refusal>,
) -> usize {
    let Some(mut lines) = diagnostics.ok(Lines::open(tree, path, LARGE_BUFFER)) else {
        return 0;
    };
    let file = tree.place(path);
    let mut errors = 0;
    for number in 1.. {
        let place = || file.at_line(number);
        let line = match lines.next_line() {
            Ok([]) => break,
            Ok(line) => line,
            Err(problem) => {
                diagnostics.push(place().report(problem));
                break;
            }
        };
        match take_line(line, |text| visit(text, number)) {
            Ok(()) => {}
            Err(Fault::CutShort) => {
                diagnostics.push(place().warning(
                    "the last line is cut short, and is skipped",
                    "the job was probably killed: run it again, or delete the line",
                ));
                return 1;
            }
            Err(Fault::NotText) => {
                diagnostics.push(not_utf8(&place()));
                break;
            }
            Err(Fault::Broken(problem)) => {
                diagnostics.push(place().report(problem));
                errors += 1;
            }
        }
        if errors == MOST_ERRORS {
            let cause = "too many broken lines: the rest is not read";
            diagnostics.push(place().error(cause, "mend those above first"));
            break;
        }
    }
    0
}

/// The lines of a file, unpacked if its name ends in `.gz`.
pub struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    is_gzip: bool,
    line: Vec<u8>,
}

impl<'a> Lines<'a> {
    /// Opens a file, to be read through a buffer of `buffer` bytes.
    pub fn open(tree: &'a Tree, path: &str, buffer: usize) -> Result<Self, Diagnostic> {
        let mut source = tree.reader(path)?;
        let is_gzip = is_gzip(path);
        // A job that was killed before it wrote leaves no gzip header, and that is no damage.
        if is_gzip && tree.size(path) > 0 {
            source = Box::new(flate2::read::MultiGzDecoder::new(source));
        }
        Ok(Self {
            reader: BufReader::with_capacity(buffer, source),
            is_gzip,
            line: Vec::new(),
        })
    }

    /// The next line with its line end. It is empty at the end of the file.
    pub fn next_line(&mut self) -> Checked<&[u8]> {
        self.line.clear();
        // One byte past the limit is enough to tell that a line is too long.
        let mut limited = self.reader.by_ref().take(limits::ROW_LINE as u64 + 1);
        match limited.read_until(b'\n', &mut self.line) {
            Ok(length) if length <= limits::ROW_LINE => Ok(&self.line),
            Ok(_) => Err(too_long()),
            Err(error) => Err(self.unreadable(&error)),
        }
    }

    fn unreadable(&self, error: &std::io::Error) -> Problem {
        let what = if self.is_gzip {
            "the gzip file is damaged"
        } else {
            "the file cannot be read"
        };
        Problem::new(
            format!("{what}: {error}"),
            "copy it again from where it was written",
        )
    }
}

fn too_long() -> Problem {
    let limit = limits::in_mib(limits::ROW_LINE);
    Problem::new(
        format!("the line is longer than the limit of {limit}"),
        "write one object a line, and cut long logs in the harness",
    )
}

/// Why a line is not used.
enum Fault {
    /// The file ends in the middle of it.
    CutShort,
    /// It is not UTF-8, and so the rest of the file is unlikely to be.
    NotText,
    /// Something is wrong with this line alone.
    Broken(Problem),
}

/// Decodes a line and hands it to `visit`, unless it is blank. The error says why it is not used.
fn take_line(bytes: &[u8], visit: impl FnMut(&str) -> Result<(), Refusal>) -> Result<(), Fault> {
    let lacks_line_end = !bytes.ends_with(b"\n");
    let text = match std::str::from_utf8(bytes) {
        Ok(text) => trimmed(text),
        Err(error) if lacks_line_end && ends_inside_a_character(error) => {
            return Err(Fault::CutShort);
        }
        Err(_) => return Err(Fault::NotText),
    };
    if text.is_empty() {
        return Ok(());
    }
    visit_object(text, visit).map_err(|refusal| match refusal {
        Refusal::Json(error) if lacks_line_end && error.is_eof() => Fault::CutShort,
        // English text in UTF-16 is valid UTF-8 too, with a zero for every other byte.
        _ if text.contains('\0') => Fault::NotText,
        Refusal::Json(error) => Fault::Broken(broken_json(&error)),
        Refusal::Content(problem) => Fault::Broken(problem),
    })
}

fn ends_inside_a_character(error: Utf8Error) -> bool {
    error.error_len().is_none()
}

/// Hands on a line that may be a JSON object. If it is refused as JSON, it is tried again, mended.
pub fn visit_object(
    text: &str,
    mut visit: impl FnMut(&str) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    if !text.starts_with('{') {
        let fix = "write one `{...}` a line";
        return Err(Problem::new("the line is not a JSON object", fix).into());
    }
    let result = visit(text);
    if let Err(Refusal::Json(_)) = result
        && let Cow::Owned(mended) = without_pythonisms(text)
    {
        return visit(&mended);
    }
    result
}

/// A line without the blanks at its ends, and without two marks that tools leave: the byte-order
/// mark, which `cat` carries into the middle of a file, and the Ctrl-Z with which a DOS tool ends
/// one.
pub fn trimmed(line: &str) -> &str {
    line.trim_start_matches('\u{feff}')
        .trim_end_matches('\x1a')
        .trim_ascii()
}

/// Mends what Python writes that is no JSON. `NaN` and `Infinity` become `null`, and each string
/// loses its lone surrogates. The text is borrowed if it has no string and no such constant.
fn without_pythonisms(json: &str) -> Cow<'_, str> {
    // Strings are matched whole, so that a `NaN` inside one is left alone.
    static STRING_OR_CONSTANT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?<string>"(?:[^"\\]|\\.)*")|NaN|-?Infinity"#).expect("a valid expression")
    });
    STRING_OR_CONSTANT.replace_all(json, |found: &Captures| match found.name("string") {
        Some(string) => without_lone_surrogates(string.as_str()),
        None => "null".to_owned(),
    })
}

/// Python writes a byte that is no UTF-8 as half of a surrogate pair, such as `\udcff`. This puts
/// the replacement character in the place of each such escape in a JSON string.
fn without_lone_surrogates(string: &str) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = concat!(
            // An escaped backslash stays, and starts no escape.
            r"(?i)\\\\",
            // A whole pair stays.
            r"|\\ud[89ab]..\\ud[c-f]..",
            r"|(?<lone>\\ud[89a-f]..)",
        );
        Regex::new(pattern).expect("a valid expression")
    });
    let mend = |escape: &Captures| match escape.name("lone") {
        Some(_) => r"\ufffd".to_owned(),
        None => escape[0].to_owned(),
    };
    ESCAPE.replace_all(string, mend).into_owned()
}

/// The problem with a line that is no JSON. The parser saw only that line, so its "line 1" is left
/// out.
fn broken_json(error: &serde_json::Error) -> Problem {
    let cause = error
        .to_string()
        .replace(" at line 1 column ", " at column ");
    Problem::new(
        format!("broken JSON: {cause}"),
        "write each object whole on a line of its own (LF or CRLF), or delete the line",
    )
}
