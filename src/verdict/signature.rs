//! What a failing run looks like, so that it can be told from another failure.
//!
//! Where the log reader finds a cause, the signature is that cause's key. Any other run, such as a
//! plain wrong answer, is told by a line of its own output.

use crate::catalog::{Obs, Stage};
use crate::keyword::Keyword;
use crate::logs::{Cause, CauseKind, Log};
use crate::syntax::Dialect;
use itertools::Itertools;
use regex::bytes::{Regex, RegexBuilder};
use std::sync::LazyLock;

/// Stands for a number in a signature's words.
const NUMBER: &str = "\0";

fn expression(source: &str) -> Regex {
    let regex = RegexBuilder::new(source).unicode(false).build();
    regex.expect("a valid expression")
}

static CRASH_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    expression(concat!(
        r"(?i)\binternal\b|segmentation fault|please submit|stack dump|llvm error",
        r"|error in backend|assertion.*failed|signal[ :=#]*[0-9]",
    ))
});
static LINK_WORDS: LazyLock<Regex> =
    LazyLock::new(|| expression("(?i)undefined symbol|undefined reference|ld:|nvlink"));
static ERROR_WORDS: LazyLock<Regex> =
    LazyLock::new(|| expression("(?i)error|fatal|internal|undefined|abort|-S-|-F-"));
static ERROR_STOP: LazyLock<Regex> =
    LazyLock::new(|| expression(r"^ *(?:Fortran )?ERROR STOP:?(?: code -?\d+$)?"));
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| expression("<[a-z]+>"));
static NUMBERS: LazyLock<Regex> =
    LazyLock::new(|| expression(r"[-+]?(?:0x[0-9a-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?)"));

/// What a failing run looks like, paths and line numbers aside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// `compile` or `run` with a cause. Without one: `ice`, `link`, `reject`, `crash`, `wrong`, or
    /// the stage of a timeout.
    pub class: &'static str,
    /// With [`NUMBER`] in the place of each of `numbers`.
    pub(super) words: String,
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

    /// The words, or the line with its numbers.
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

    fn of_unknown_refusal(output: &str, log: &Log) -> Self {
        let class = if CRASH_WORDS.is_match(output.as_bytes()) {
            "ice"
        } else if LINK_WORDS.is_match(output.as_bytes()) {
            "link"
        } else {
            "reject"
        };
        let mut lines = log.own_lines().into_iter().map(|line| log.line(line));
        match lines.find(|line| ERROR_WORDS.is_match(line.as_bytes())) {
            Some(line) => Self::new(class, words(line)),
            None => Self::new(class, first_words(log)),
        }
    }

    /// What came before a fault is a banner. What came before an abort is likely its reason.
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

    /// The message of an `ERROR STOP` is the program's own text. It tells which check failed, but
    /// is no cause: the values before it still tell one wrong answer from another.
    fn of_answer(log: &Log) -> Self {
        let mut signature = Self::of_values(log);
        if let Some(message) = stop_message(log) {
            signature.words.extend(["; stop: ", &message]);
        }
        signature
    }

    fn of_values(log: &Log) -> Self {
        let Some(line) = log.last_value_line() else {
            return Self::new("wrong", first_words(log));
        };
        let line = log
            .line(line)
            .split_whitespace()
            .join(" ")
            .replace(NUMBER, "?");
        let mut signature = Self::new("wrong", String::with_capacity(line.len()));
        let mut copied = 0;
        for number in NUMBERS.find_iter(line.as_bytes()) {
            signature
                .words
                .extend([&line[copied..number.start()], NUMBER]);
            signature.numbers.push(line[number.range()].to_owned());
            copied = number.end();
        }
        signature.words.push_str(&line[copied..]);
        signature
    }
}

/// The words of the first `ERROR STOP`, if it has any.
fn stop_message(log: &Log) -> Option<String> {
    let message = log.own_lines().into_iter().find_map(|number| {
        let line = log.line(number);
        Some(&line[ERROR_STOP.find(line.as_bytes())?.end()..])
    })?;
    Some(words(message)).filter(|words| !words.is_empty())
}

fn first_words(log: &Log) -> String {
    let first = log.own_lines().first().map(|&line| log.line(line));
    words(first.unwrap_or_default())
}

/// The words of a line in lower case, without paths, file names and anything that has a digit.
fn words(line: &str) -> String {
    let tokens = line
        .split_whitespace()
        .filter(|token| !names_a_place(token));
    let words = tokens.flat_map(|token| token.split(|c: char| !c.is_ascii_alphanumeric()));
    let mut plain = words.filter(|word| !word.is_empty() && !word.contains(char::is_numeric));
    plain.join(" ").to_ascii_lowercase()
}

fn names_a_place(token: &str) -> bool {
    let is_source_extension = |rest: &str| {
        let mut words = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let extension = words.next().unwrap_or_default();
        Dialect::of_extension(extension).is_some() || ["h", "hpp"].contains(&extension)
    };
    token.contains('/')
        || token.split('.').skip(1).any(is_source_extension)
        || token.contains('<') && PLACEHOLDER.is_match(token.as_bytes())
}
