//! What a failing run looks like, so that it can be told from another failure.
//!
//! Where the log reader finds a cause, the signature is that cause's key. Any other run, such as a
//! plain wrong answer, is told by a line of its own output.

use crate::catalog::{Obs, Stage};
use crate::keyword::Keyword;
use crate::logs::{Cause, CauseKind, Log};
use crate::prose;
use crate::syntax::Dialect;
use itertools::Itertools;
use regex::bytes::{Regex, RegexBuilder};
use std::sync::LazyLock;

/// Stands for a number in a signature's words.
const NUMBER: &str = "\0";

/// Compiles an expression whose classes are ASCII, as they are in `run.sh`.
fn expression(source: &str) -> Regex {
    let regex = RegexBuilder::new(source).unicode(false).build();
    regex.expect("a valid expression")
}

/// Matches in the output of a compiler that crashed.
static CRASH_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    expression(concat!(
        r"(?i)\binternal\b|segmentation fault|please submit|stack dump|llvm error",
        r"|error in backend|assertion.*failed|signal[ :=#]*[0-9]",
    ))
});
/// Matches in the output of a link that failed.
static LINK_WORDS: LazyLock<Regex> =
    LazyLock::new(|| expression("(?i)undefined symbol|undefined reference|ld:|nvlink"));
/// Matches in a line that looks like a diagnostic. NVHPC marks its severe and fatal ones with `-S-`
/// and `-F-`.
static ERROR_WORDS: LazyLock<Regex> =
    LazyLock::new(|| expression("(?i)error|fatal|internal|undefined|abort|-S-|-F-"));
/// Matches the start of the line that Fortran's `ERROR STOP` prints, up to its message. A line such
/// as `Fortran ERROR STOP: code 3` has no message, and is matched whole.
static ERROR_STOP: LazyLock<Regex> =
    LazyLock::new(|| expression(r"^ *(?:Fortran )?ERROR STOP:?(?: code -?\d+$)?"));
/// Matches what stands for a redacted name or path, such as `<dir>`.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| expression("<[a-z]+>"));
/// Matches a number as C or Fortran prints it: `-3`, `0x7f`, `1.`, `.5`, `2.5e-3` or `1.0D+02`.
static NUMBERS: LazyLock<Regex> =
    LazyLock::new(|| expression(r"[-+]?(?:0x[0-9a-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?)"));

/// What a failing run looks like, paths and line numbers aside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// `compile` or `run` with a cause. Without one: `ice`, `link`, `reject`, `crash`, `wrong`, or
    /// the stage of a timeout.
    pub class: &'static str,
    /// The words that tell the failure, with [`NUMBER`] in the place of each of `numbers`.
    pub(super) words: String,
    /// The values that a wrong answer printed. They are kept apart, since they may be garbage.
    pub(super) numbers: Vec<String>,
    /// When only a shell or a launcher reports the signal: the words of the `crash` signature
    /// that the same run would have without them.
    pub(super) words_without_report: Option<String>,
}

impl Signature {
    /// The signature of a run whose output is `log`.
    pub fn of(obs: &Obs, log: &Log) -> Self {
        match obs.stage {
            Stage::CompileFail => match log.cause() {
                Some(cause) => Self::new("compile", cause.key),
                None => Self::of_unknown_refusal(obs.output(), log),
            },
            Stage::RunFail => match log.cause() {
                Some(cause) if cause.kind == CauseKind::Signal => Self::of_signal(cause, log),
                Some(cause) => Self::new("run", cause.key),
                None if obs.has_signal() => Self::new("crash", first_words(log)),
                None => Self::of_answer(log),
            },
            Stage::RunOk | Stage::CompileOk => Self::of_answer(log),
            Stage::RunTimeout
            | Stage::CompileTimeout
            | Stage::NotApplicable
            | Stage::HarnessError => Self::new(obs.stage.as_str(), String::new()),
        }
    }

    /// The signature as a reader is shown it: its words, with the numbers put back in.
    pub fn text(&self) -> String {
        let numbers = self.numbers.iter().map(String::as_str);
        self.words.split(NUMBER).interleave(numbers).collect()
    }

    fn new(class: &'static str, words: String) -> Self {
        Self {
            class,
            words,
            numbers: Vec::new(),
            words_without_report: None,
        }
    }

    /// The signature of a failed compile in whose output the log reader finds no cause.
    fn of_unknown_refusal(output: &str, log: &Log) -> Self {
        let class = if CRASH_WORDS.is_match(output.as_bytes()) {
            "ice"
        } else if LINK_WORDS.is_match(output.as_bytes()) {
            "link"
        } else {
            "reject"
        };
        let is_diagnostic = |line: &&str| ERROR_WORDS.is_match(line.as_bytes());
        match log.own_lines().find(is_diagnostic) {
            Some(line) => Self::new(class, words(line)),
            None => Self::new(class, first_words(log)),
        }
    }

    /// The signature of a run whose only cause is a report of its signal.
    ///
    /// What a program printed before a fault has nothing to do with the fault, and is left out.
    /// What it printed before an abort is likely the reason, and is kept.
    fn of_signal(cause: Cause, log: &Log) -> Self {
        let own_words = first_words(log);
        let words = match cause.key.as_str() {
            "aborted" => format!("aborted {own_words}"),
            _ => cause.key,
        };
        Self {
            words_without_report: Some(own_words),
            ..Self::new("run", words)
        }
    }

    /// The signature of a wrong answer: the values that it printed, and the message of its
    /// `ERROR STOP` if it has one.
    ///
    /// That message is the program's own text, and tells which check failed. It is not taken for a
    /// cause, because the values still tell one wrong answer from another.
    fn of_answer(log: &Log) -> Self {
        let mut signature = Self::of_values(log);
        if let Some(message) = stop_message(log) {
            signature.words.extend(["; stop: ", &message]);
        }
        signature
    }

    /// The signature of the last line with a `=`, or else of the words of the first line.
    fn of_values(log: &Log) -> Self {
        match log.last_value_line() {
            Some(number) => Self::of_value_line(log.line(number)),
            None => Self::new("wrong", first_words(log)),
        }
    }

    /// Takes the numbers out of a line. With `#` for [`NUMBER`], `n=4  sum= 1e9` has the words
    /// `n=# sum= #`, and the numbers `4` and `1e9`.
    fn of_value_line(line: &str) -> Self {
        // The mark must stand for nothing but numbers.
        let line = line.split_whitespace().join(" ").replace(NUMBER, "?");
        let mut words = String::with_capacity(line.len());
        let mut numbers = Vec::new();
        let mut copied_to = 0;
        for number in NUMBERS.find_iter(line.as_bytes()) {
            words.push_str(&line[copied_to..number.start()]);
            words.push_str(NUMBER);
            numbers.push(line[number.range()].to_owned());
            copied_to = number.end();
        }
        words.push_str(&line[copied_to..]);
        Self {
            numbers,
            ..Self::new("wrong", words)
        }
    }
}

/// The words of the message of the first `ERROR STOP`; `None` if there is none, or it has no words.
fn stop_message(log: &Log) -> Option<String> {
    for line in log.own_lines() {
        if let Some(stop) = ERROR_STOP.find(line.as_bytes()) {
            let message = words(&line[stop.end()..]);
            return (!message.is_empty()).then_some(message);
        }
    }
    None
}

/// The words of the first line that the program or the compiler itself printed.
fn first_words(log: &Log) -> String {
    words(log.own_lines().next().unwrap_or_default())
}

/// The words of a line in lower case, without paths, file names and anything that has a digit:
/// `a.c:3: Bad map of x1` gives `bad map of`.
fn words(line: &str) -> String {
    let tokens = line
        .split_whitespace()
        .filter(|token| !names_a_place(token));
    let words = tokens.flat_map(|token| token.split(|c: char| !c.is_ascii_alphanumeric()));
    prose::lower_case_line(words.filter(|word| !word.contains(char::is_numeric)))
}

/// Whether a text without blanks has a path, the name of a source file, or a placeholder in it.
fn names_a_place(token: &str) -> bool {
    let mut after_dots = token.split('.').skip(1);
    token.contains('/')
        || after_dots.any(starts_with_source_extension)
        || (token.contains('<') && PLACEHOLDER.is_match(token.as_bytes()))
}

/// Whether the first word of a text is the extension of a source or a header, as in `f90:12:`.
fn starts_with_source_extension(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let extension = words.next().unwrap_or_default();
    Dialect::of_extension(extension).is_some() || ["h", "hpp"].contains(&extension)
}
