//! The patterns of `expect` and `symptom`, such as `text:total=36` or `compile:not supported`.
//!
//! A pattern is a kind, which chooses the stages that it can match, and a test of the output.

mod dialect;
mod fail_word;
mod whole_text;

use super::{Expression, Obs, Outcome, Stage, TooCostly};
use crate::diagnostic::{Checked, Problem, suggest};
use crate::keyword::Keyword;
use fail_word::FailWord;
use whole_text::WholeText;

const KINDS: [&str; 10] = [
    "ok", "out", "text", "outre", "re", "compile", "crash", "wrong", "hang", "runhang",
];

/// A test of one run.
#[derive(Clone, Debug)]
pub struct Pattern {
    /// As the catalog wrote it.
    pub text: String,
    stages: Stages,
    test: Test,
}

/// The runs that a pattern can match.
#[derive(Clone, Debug)]
enum Stages {
    Any,
    Only(Stage),
    /// `RUN_OK`, without `check=fail` or the word FAIL.
    Passed(FailWord),
    /// `RUN_OK`, or `RUN_FAIL` without a signal.
    Finished,
}

/// What a pattern asks of the text of a run.
#[derive(Clone, Debug)]
enum Test {
    Always,
    NotEmpty,
    /// The output has this text, exactly.
    Literal(String),
    /// The output has this text as whole words, with any amount of blanks.
    Whole(WholeText),
    /// The expression matches the output, which is all after the stage line.
    InOutput(Expression),
    /// The expression matches the whole `obs`, with its stage line.
    InObs(Expression),
}

/// What a pattern asks of a run, for saying it in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expectation<'a> {
    /// It exits normally, and reports no failed check.
    Passes,
    /// It passes, and prints this text as whole words.
    Text(&'a str),
    /// It exits normally, and prints this text.
    Literal(&'a str),
    /// It exits normally, and prints something that this expression matches.
    Regex(&'a str),
    /// The run fails.
    Fails,
    /// The build fails.
    DoesNotCompile,
    /// The build or the run times out.
    Hangs,
    /// Only the pattern itself can say it.
    Other,
}

impl Pattern {
    /// Reads a pattern as a catalog writes it.
    pub fn parse(text: &str) -> Checked<Self> {
        let (kind, rest) = kind_and_rest(text);
        // The test of `rest` as an expression, where `test` is `Test::InOutput` or `Test::InObs`.
        let regex = |test: fn(Expression) -> Test| match rest {
            "" => Ok(Test::Always),
            _ => Expression::translated(rest, &dialect::translate(rest)).map(test),
        };
        let (stages, test) = match (kind, rest) {
            ("ok", "") => return Ok(Self::default_expect(None)),
            ("hang", "") => (Stages::Only(Stage::CompileTimeout), Test::Always),
            ("runhang", "") => (Stages::Only(Stage::RunTimeout), Test::Always),
            ("ok" | "hang" | "runhang", _) => {
                return Err(Problem::new(
                    format!("the pattern `{kind}` takes no text"),
                    format!("write `{kind}` alone"),
                ));
            }
            ("out" | "text" | "outre" | "re", "") => {
                return Err(Problem::new(
                    format!("`{kind}` without a text would match any output"),
                    format!("write `{kind}:TEXT`"),
                ));
            }
            ("text", _) => return Ok(Self::default_expect(Some(rest))),
            ("out", _) => (Stages::Only(Stage::RunOk), Test::Literal(rest.to_owned())),
            ("outre", _) => (Stages::Only(Stage::RunOk), regex(Test::InOutput)?),
            ("re", _) => (Stages::Any, regex(Test::InObs)?),
            ("compile", ".") => (Stages::Only(Stage::CompileFail), Test::NotEmpty),
            ("compile", _) => (Stages::Only(Stage::CompileFail), regex(Test::InOutput)?),
            ("crash", ".") => (Stages::Only(Stage::RunFail), Test::Always),
            ("crash", _) => (Stages::Only(Stage::RunFail), regex(Test::InOutput)?),
            ("wrong", _) => (Stages::Finished, regex(Test::InObs)?),
            _ => {
                return Err(Problem::new(
                    format!("`{kind}` is not a kind of pattern"),
                    suggest(kind, KINDS),
                ));
            }
        };
        Ok(Self {
            text: text.to_owned(),
            stages,
            test,
        })
    }

    /// The pattern of a pass for an issue with no `expect`. It is `text:` with the issue's
    /// `expected` output, or `ok` if there is none.
    pub fn default_expect(expected: Option<&str>) -> Self {
        let (text, test) = match expected {
            Some(output) => (
                format!("text:{output}"),
                Test::Whole(WholeText::new(output)),
            ),
            None => ("ok".to_owned(), Test::Always),
        };
        let stages = Stages::Passed(FailWord::default());
        let mut pattern = Self { text, stages, test };
        pattern.excuse_fail_in(expected);
        pattern
    }

    /// Lets a pass print the word FAIL where the issue's `expected` output has it.
    pub fn excuse_fail_in(&mut self, expected: Option<&str>) {
        if let Stages::Passed(fail_word) = &mut self.stages
            && let Some(expected) = expected
        {
            fail_word.excuse(expected);
        }
    }

    /// The symptoms of an issue that gives none.
    pub fn default_symptoms(outcome: Outcome) -> Vec<Self> {
        let texts: &[&str] = match outcome {
            Outcome::WrongAnswer | Outcome::FellBackToHost => &["wrong"],
            Outcome::Rejected | Outcome::Ice => &["compile:."],
            Outcome::Crash | Outcome::RunError => &["crash:"],
            Outcome::Timeout => &["hang", "runhang"],
        };
        texts
            .iter()
            .filter_map(|text| Self::parse(text).ok())
            .collect()
    }

    /// Whether it speaks of `ran_on_host` itself, so that a pass on the host is meant to count.
    pub fn names_host(&self) -> bool {
        self.text.contains("ran_on_host")
    }

    /// Whether any run that ends normally matches, unless it says that it failed.
    pub fn accepts_any_answer(&self) -> bool {
        self.expectation() == Expectation::Passes
    }

    /// Whether it asks for a literal text that `output` lacks.
    pub fn is_literal_missing_from(&self, output: &str) -> bool {
        match &self.test {
            Test::Literal(text) => !output.contains(text),
            Test::Whole(text) => !text.stands_in(output),
            Test::Always | Test::NotEmpty | Test::InOutput(_) | Test::InObs(_) => false,
        }
    }

    /// What it asks of a run.
    pub fn expectation(&self) -> Expectation<'_> {
        let (kind, rest) = kind_and_rest(&self.text);
        match kind {
            "ok" => Expectation::Passes,
            "text" => Expectation::Text(rest),
            "out" => Expectation::Literal(rest),
            "outre" => Expectation::Regex(rest),
            "crash" => Expectation::Fails,
            "compile" => Expectation::DoesNotCompile,
            "hang" | "runhang" => Expectation::Hangs,
            _ => Expectation::Other,
        }
    }

    /// Whether a run matches. The error means that an expression ran past its limit.
    pub fn matches(&self, obs: &Obs) -> Result<bool, TooCostly> {
        if !self.stages.admit(obs) {
            return Ok(false);
        }
        let output = obs.output();
        match &self.test {
            Test::Always => Ok(true),
            Test::NotEmpty => Ok(!output.is_empty()),
            Test::Literal(text) => Ok(output.contains(text)),
            Test::Whole(text) => Ok(text.stands_in(output)),
            Test::InOutput(regex) => regex.is_match(output),
            Test::InObs(regex) => regex.is_match(obs.text()),
        }
    }

    /// The pattern as three words for `run.sh`, which then needs no table of kinds:
    ///
    /// 1. a Perl expression that tests the stage, on the whole `obs`;
    /// 2. the name of the part to test next, `output` or `obs`;
    /// 3. a Perl expression for that part.
    ///
    /// For `crash:abort` they are `^RUN_FAIL`, `output` and `(?s)abort`.
    pub fn for_perl(&self) -> [String; 3] {
        let (part, test) = match &self.test {
            Test::Always => ("obs", "^".to_owned()),
            Test::NotEmpty => ("output", "(?s).".to_owned()),
            Test::Literal(text) => ("output", format!("(?:{})", regex::escape(text))),
            Test::Whole(text) => ("output", text.as_regex()),
            Test::InOutput(regex) => ("output", regex.source().to_owned()),
            Test::InObs(regex) => ("obs", regex.source().to_owned()),
        };
        [self.stages.for_perl(), part.to_owned(), test]
    }
}

/// The two sides of a pattern's first colon. The second is empty for a pattern such as `ok`.
fn kind_and_rest(text: &str) -> (&str, &str) {
    text.split_once(':').unwrap_or((text, ""))
}

impl Stages {
    /// Whether a run is one of these.
    fn admit(&self, obs: &Obs) -> bool {
        match self {
            Self::Any => true,
            Self::Only(stage) => obs.stage == *stage,
            Self::Passed(fail_word) => {
                obs.stage == Stage::RunOk
                    && !obs.output().contains("check=fail")
                    && !fail_word.is_in(obs.output())
            }
            Self::Finished => {
                obs.stage == Stage::RunOk || (obs.stage == Stage::RunFail && !obs.has_signal())
            }
        }
    }

    /// The test of [`Self::admit`], as a Perl expression for the whole `obs`.
    fn for_perl(&self) -> String {
        match self {
            Self::Any => "^".to_owned(),
            Self::Only(stage) => format!("^{}", stage.as_str()),
            Self::Passed(fail_word) => {
                let failing_line = fail_word.as_regex();
                format!(r"(?s)^RUN_OK(?!.*check=fail)(?!.*\n{failing_line})")
            }
            Self::Finished => "^RUN_OK|^RUN_FAIL(?!.* signal=)".to_owned(),
        }
    }
}
