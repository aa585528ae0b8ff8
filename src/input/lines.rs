//! Streams the lines of a JSON Lines file, plain or gzip, in bounded memory.

use super::Tree;
use super::text::not_utf8;
use crate::diagnostic::{Checked, Diagnostic, Diagnostics, Problem};
use crate::limits;
use regex::{Captures, Regex};
use serde::de::IgnoredAny;
use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};
use std::sync::LazyLock;

/// After this many broken lines, a file is given up.
const MOST_ERRORS: usize = 20;

/// For reading a whole file, and for looking at its start.
const LARGE_BUFFER: usize = 128 << 10;
pub const SMALL_BUFFER: usize = 4 << 10;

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
    let parse = |text: &str| Ok(serde_json::from_str::<IgnoredAny>(text).map(drop)?);
    !line.ends_with(b"\n") && matches!(take_line(line, parse), Err(Fault::CutShort))
}

/// Whether a file has nothing but blank lines.
pub fn is_blank(tree: &Tree, path: &str) -> bool {
    let Ok(mut lines) = Lines::open(tree, path, SMALL_BUFFER) else {
        return false;
    };
    loop {
        let Ok(line) = lines.next_line() else {
            return false;
        };
        if line.is_empty() {
            return true;
        }
        if !std::str::from_utf8(line).is_ok_and(|text| trimmed(text).is_empty()) {
            return false;
        }
    }
}

/// Hands each line that is not blank to `visit`, with its number, and reports those that it
/// refuses. A line that only Python takes for JSON comes a second time, mended. The result
/// is the number of lines that were cut short: the last one, or none.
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
        let mut limited = self.reader.by_ref().take(limits::ROW_LINE as u64 + 1);
        match limited.read_until(b'\n', &mut self.line) {
            Ok(length) if length <= limits::ROW_LINE => Ok(&self.line),
            Ok(_) => Err(Problem::new(
                format!(
                    "the line is longer than the limit of {}",
                    limits::in_mib(limits::ROW_LINE)
                ),
                "write one object a line, and cut long logs in the harness",
            )),
            Err(error) => {
                let what = if self.is_gzip {
                    "the gzip file is damaged"
                } else {
                    "the file cannot be read"
                };
                Err(Problem::new(
                    format!("{what}: {error}"),
                    "copy it again from where it was written",
                ))
            }
        }
    }
}

/// Why a line is not used.
enum Fault {
    /// The file ends in the middle of it.
    CutShort,
    NotText,
    Broken(Problem),
}

fn take_line(bytes: &[u8], visit: impl FnMut(&str) -> Result<(), Refusal>) -> Result<(), Fault> {
    let is_unfinished = !bytes.ends_with(b"\n");
    let text = match std::str::from_utf8(bytes) {
        Ok(text) => trimmed(text),
        Err(error) if is_unfinished && error.error_len().is_none() => return Err(Fault::CutShort),
        Err(_) => return Err(Fault::NotText),
    };
    if text.is_empty() {
        return Ok(());
    }
    let result = visit_object(text, visit);
    result.map_err(|refusal| match refusal {
        Refusal::Json(error) if is_unfinished && error.is_eof() => Fault::CutShort,
        // UTF-16 is valid UTF-8 as long as it is English.
        _ if text.contains('\0') => Fault::NotText,
        Refusal::Json(error) => Fault::Broken(broken_json(&error)),
        Refusal::Content(problem) => Fault::Broken(problem),
    })
}

/// Hands on a line that may be a JSON object. If it is refused as JSON, it is tried again, mended.
fn visit_object(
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

/// Files joined with `cat` keep their byte-order marks, and a DOS tool ends one with Ctrl-Z.
pub fn trimmed(line: &str) -> &str {
    line.trim_start_matches('\u{feff}')
        .trim_end_matches('\x1a')
        .trim_ascii()
}

/// Python writes `NaN` and `Infinity`, and a byte that is no UTF-8 as half a surrogate pair. None
/// is JSON: they become `null` and the replacement character.
fn without_pythonisms(json: &str) -> Cow<'_, str> {
    static STRING_OR_CONSTANT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(?:[^"\\]|\\.)*"|NaN|-?Infinity"#).expect("a valid expression")
    });
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(?<lone>\\ud[89a-f]..)";
        Regex::new(pattern).expect("a valid expression")
    });
    let mend_escape = |escape: &Captures| match escape.name("lone") {
        Some(_) => r"\ufffd".to_owned(),
        None => escape[0].to_owned(),
    };
    STRING_OR_CONSTANT.replace_all(json, |found: &Captures| match &found[0] {
        string if string.starts_with('"') => ESCAPE.replace_all(string, mend_escape).into_owned(),
        _ => "null".to_owned(),
    })
}

fn broken_json(error: &serde_json::Error) -> Problem {
    let cause = error
        .to_string()
        .replace(" at line 1 column ", " at column ");
    Problem::new(
        format!("broken JSON: {cause}"),
        "write each object whole on a line of its own (LF or CRLF), or delete the line",
    )
}
