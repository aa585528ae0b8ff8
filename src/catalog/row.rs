//! One run of one program.

use super::{CellId, Date, IssueId, Sha, Stage, VariantId};
use crate::diagnostic::Place;
use crate::keyword::{Keyword, keywords};
use regex::Regex;
use std::borrow::Cow;
use std::sync::LazyLock;

keywords! {
    /// Where a run happened: first, in another build directory, on another node, or as a repeat
    /// of the first.
    Env { First = "a", OtherDirectory = "b", OtherNode = "c", Repeat = "d" }
}

/// A row that belongs to a cell.
#[derive(Debug)]
pub struct Row<'a> {
    pub issue: IssueId,
    pub variant: VariantId,
    pub cell: CellId,
    pub env: Env,
    pub sha: Option<Sha>,
    pub date: Option<Date>,
    /// Dated before its toolchain's `since`: it does not count.
    pub before_since: bool,
    pub obs: Obs<'a>,
    /// Where a second-hand run was reported.
    pub source: Option<&'a str>,
    pub file: &'a Place,
    pub line: usize,
}

/// A row's `obs`: a *stage line* such as `RUN_FAIL rc=139`, and then what the run printed. It has
/// LF line ends and no colour codes.
#[derive(Clone, Debug)]
pub struct Obs<'a> {
    text: Cow<'a, str>,
    pub stage: Stage,
    output_start: usize,
}

/// An escape, and then either a control sequence such as the `[1;31m` of a colour, or the `(B` that
/// resets the character set.
static TERMINAL_CODES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\(B)").expect("a valid expression"));

/// What a program printed, with LF line ends and no colour codes.
pub fn plain_text(raw: &str) -> Cow<'_, str> {
    const ESCAPE: u8 = 0x1b;
    if memchr::memchr2(b'\r', ESCAPE, raw.as_bytes()).is_none() {
        return Cow::Borrowed(raw);
    }
    let without_codes = TERMINAL_CODES.replace_all(raw, "");
    Cow::Owned(without_codes.replace("\r\n", "\n"))
}

impl<'a> Obs<'a> {
    /// Makes it own its text, so that it can outlive the line that it was read from.
    pub fn into_owned(self) -> Obs<'static> {
        Obs {
            text: self.text.into_owned().into(),
            stage: self.stage,
            output_start: self.output_start,
        }
    }

    /// Reads a row's `obs`. If its first word is no stage, the error is that word.
    pub fn parse(raw: &'a str) -> Result<Self, String> {
        let text = plain_text(raw);
        let word = text.split([' ', '\t', '\n']).next().unwrap_or_default();
        let stage = Stage::parse(word).ok_or_else(|| crate::prose::clip(word, 40))?;
        let output_start = memchr::memchr(b'\n', text.as_bytes()).map_or(text.len(), |end| end + 1);
        Ok(Self {
            text,
            stage,
            output_start,
        })
    }

    /// The stage line and the output.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The first line, such as `RUN_FAIL rc=139 signal=11`, without its line end.
    pub fn stage_line(&self) -> &str {
        self.text[..self.output_start].trim_end_matches('\n')
    }

    /// The value of a word on the stage line: with the prefix `rc=`, the `139` of `rc=139`.
    pub fn field(&self, prefix: &str) -> Option<&str> {
        let mut words = self.stage_line().split(' ');
        words.find_map(|word| word.strip_prefix(prefix))
    }

    /// What follows the stage line.
    pub fn output(&self) -> &str {
        &self.text[self.output_start..]
    }

    /// Whether the stage line says that a signal ended the program: `signal=11` or `signal=SEGV`,
    /// but not `signal=0`.
    pub fn has_signal(&self) -> bool {
        let Some(signal) = self.field("signal=") else {
            return false;
        };
        signal.starts_with(|c: char| c.is_ascii_alphanumeric() && c != '0')
    }
}
