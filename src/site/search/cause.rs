//! The cause of a failing run, in the form that a pasted log is compared with.

use crate::catalog::{Program, Source, Stage};
use crate::logs::{Cause, CauseKind, Log, Role};
use crate::prose;
use crate::syntax::OwnNames;
use itertools::Itertools;
use serde::Serialize;

/// Longer lines are cut, here and in `static/paste-log.js`.
const LONGEST_LINE: usize = 1000;

/// Words of the compile errors that a typo causes as readily as a defect does.
#[rustfmt::skip]
const WORDS_OF_MISTAKES: &[&str] = &[
    "expected", "syntax error", "parse error", "failed to match", "unclassifiable", "junk",
    "undeclared", "declared", "is undefined", "explicit type", "implicit type", "unknown",
    "unrecognized", "invalid character", "not found", "no such file", "outer context",
    "not specified", "explicitly specified", "appears both", "more than once",
];

/// Words of a compiler's crash, which is no mistake of the reader's whatever else it says.
const WORDS_OF_CRASHES: &[&str] = &[
    "internal",
    "assertion",
    "unreachable",
    "not yet implemented",
    "error message",
];

/// A cause that an issue's program is known to print.
#[derive(Debug, PartialEq, Eq, Hash, Serialize)]
pub struct KnownCause {
    lines: Vec<String>,
    kind: Telling,
    /// The source that it quotes, and the caret under that.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    quote: Vec<String>,
    /// The words of `lines` and `quote` that are the program's own names, in lower case.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    names: Vec<String>,
}

/// How much it says when a reader's log has the same cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
enum Telling {
    /// A message that is a match by itself.
    Message,
    /// The top frames of a backtrace, which are a match together.
    Frames,
    /// A message that many mistakes print. It needs the same construct in its quoted line.
    Common,
    /// A line that many unrelated failures print. It is never more than a weak match.
    Vague,
}

impl KnownCause {
    /// The cause of a run of `program` that ended at `stage`, given its `log` and the `cause` that
    /// the log reader found there.
    ///
    /// It is `None` if the log has nothing that a reader's own log could share, as when only the
    /// program's own words tell of a wrong answer.
    pub fn of(log: &Log, cause: Option<&Cause>, stage: Stage, program: &Program) -> Option<Self> {
        if !matches!(stage, Stage::CompileFail | Stage::RunFail) {
            return None;
        }
        // Where the log reader found no message, there may be one from a tool that it lacks.
        let lacks_message = cause.is_none_or(|cause| cause.kind == CauseKind::Signal);
        if lacks_message && let Some(line) = unknown_message(log, program) {
            let mut known = Self::new(log, &[line], Telling::Message);
            known.find_names(log.line(line), program);
            return Some(known);
        }
        let cause = cause?;
        // A cause starts with an unknown line when a closing line, such as "Broken module found",
        // pointed back at it. Then only that first line is the message.
        let starts_with_unknown_line = log.role(cause.lines[0]).is_none();
        let mut known = if starts_with_unknown_line {
            Self::new(log, &cause.lines[..1], Telling::Message)
        } else {
            Self::new(log, &cause.lines, telling(cause, stage))
        };
        // The functions of a backtrace are the compiler's, and a vague line needs no names.
        if matches!(known.kind, Telling::Message | Telling::Common) {
            known.find_names(&cause.key, program);
        }
        Some(known)
    }

    /// The cause that consists of the lines of `log` with these numbers, with no names yet.
    fn new(log: &Log, lines: &[usize], kind: Telling) -> Self {
        let text = |&line: &usize| prose::clip(log.line(line), LONGEST_LINE);
        Self {
            lines: lines.iter().map(text).collect(),
            kind,
            quote: quoted(log, lines[0]).iter().map(text).collect(),
            names: Vec::new(),
        }
    }

    /// Notes which words of the message, and of the source that it quotes, are the program's names.
    fn find_names(&mut self, message: &str, program: &Program) {
        let text = format!("{message} {}", self.quote.join(" ")).to_ascii_lowercase();
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let files: Vec<OwnNames> = program.sources().map(own_names).collect();
        let own = words.filter(|word| files.iter().any(|names| names.contains(word)));
        self.names = own.unique().map(str::to_owned).collect();
    }
}

fn own_names(source: &Source) -> OwnNames<'_> {
    OwnNames::new(source.text(), &source.lexed, source.dialect)
}

/// How much a match with this cause is worth.
fn telling(cause: &Cause, stage: Stage) -> Telling {
    let has_any = |words: &[&str]| words.iter().any(|word| cause.key.contains(word));
    let may_be_a_typo = || has_any(WORDS_OF_MISTAKES) && !has_any(WORDS_OF_CRASHES);
    if cause.is_common() {
        Telling::Vague
    } else if cause.kind == CauseKind::Frames {
        Telling::Frames
    } else if stage == Stage::CompileFail && may_be_a_typo() {
        Telling::Common
    } else {
        Telling::Message
    }
}

/// The number of the first line that the log reader does not know, and that reads like a message
/// of a tool that its tables lack.
fn unknown_message(log: &Log, program: &Program) -> Option<usize> {
    log.numbers()
        .find(|&line| log.role(line).is_none() && reads_like_message(log.line(line), program))
}

/// Whether a line has three long words or more outside its paths, and one of them is nowhere in the
/// program's code, so that the program cannot have printed the line itself.
fn reads_like_message(line: &str, program: &Program) -> bool {
    let is_in_code = |word: &str| {
        let mut sources = program.sources();
        sources.any(|source| source.lexed.code.contains(word))
    };
    let outside_paths = line.split(' ').filter(|part| !part.contains('/'));
    let words = outside_paths.flat_map(|part| part.split(|c: char| !c.is_ascii_alphabetic()));
    let mut long_words = words.filter(|word| word.len() > 3);
    long_words.clone().count() >= 3 && long_words.any(|word| !is_in_code(word))
}

/// The numbers of the lines of source, two at most, that the message on line `message` quotes. They
/// are those right after it, or else those right before it.
fn quoted(log: &Log, message: usize) -> Vec<usize> {
    let is_source = |&line: &usize| log.role(line) == Some(Role::Source);
    let after: Vec<usize> = log
        .numbers()
        .skip(message + 1)
        .take_while(is_source)
        .take(2)
        .collect();
    if !after.is_empty() {
        return after;
    }
    let mut before: Vec<usize> = (0..message).rev().take_while(is_source).take(2).collect();
    before.reverse();
    before
}
