//! The patterns of `expect` and `symptom`.

use super::{Expression, Obs, Outcome, Stage, TooCostly};
use crate::diagnostic::{Checked, Problem, suggest};

const KINDS: [&str; 10] = [
    "ok", "out", "text", "outre", "re", "compile", "crash", "wrong", "hang", "runhang",
];

#[derive(Clone, Debug)]
pub struct Pattern {
    /// As the catalog wrote it.
    pub text: String,
    stages: Stages,
    test: Test,
}

/// The runs that a pattern can match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stages {
    Any,
    Only(Stage),
    /// `RUN_OK` without `check=fail`.
    Passed,
    /// `RUN_OK`, or `RUN_FAIL` without a signal.
    Finished,
}

#[derive(Clone, Debug)]
enum Test {
    Always,
    NotEmpty,
    Literal(String),
    Whole(String),
    InOutput(Expression),
    InObs(Expression),
}

impl Pattern {
    /// Reads it as a catalog writes it.
    pub fn parse(text: &str) -> Checked<Self> {
        let (kind, rest) = text.split_once(':').unwrap_or((text, ""));
        let regex = |wrap: fn(Expression) -> Test| match rest {
            "" => Ok(Test::Always),
            _ => Expression::translated(rest, &translate(rest)).map(wrap),
        };
        let (stages, test) = match (kind, rest) {
            ("ok", "") => (Stages::Passed, Test::Always),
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
            ("out", _) => (Stages::Only(Stage::RunOk), Test::Literal(rest.to_owned())),
            ("text", _) => (Stages::Passed, Test::Whole(rest.to_owned())),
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

    /// The pattern of a pass when an issue gives none.
    pub fn default_expect(expected: Option<&str>) -> Self {
        let (text, test) = match expected {
            Some(expected) => (format!("text:{expected}"), Test::Whole(expected.to_owned())),
            None => ("ok".to_owned(), Test::Always),
        };
        Self {
            text,
            stages: Stages::Passed,
            test,
        }
    }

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
        self.stages == Stages::Passed && matches!(self.test, Test::Always)
    }

    /// Whether it asks for a literal text that `output` lacks.
    pub fn is_literal_missing_from(&self, output: &str) -> bool {
        match &self.test {
            Test::Literal(text) => !output.contains(text),
            Test::Whole(text) => !holds_whole(output, text),
            Test::Always | Test::NotEmpty | Test::InOutput(_) | Test::InObs(_) => false,
        }
    }

    pub fn matches(&self, obs: &Obs) -> Result<bool, TooCostly> {
        let output = obs.output();
        let stage_fits = match self.stages {
            Stages::Any => true,
            Stages::Only(stage) => obs.stage == stage,
            Stages::Passed => obs.stage == Stage::RunOk && !output.contains("check=fail"),
            Stages::Finished => {
                obs.stage == Stage::RunOk || obs.stage == Stage::RunFail && !obs.has_signal()
            }
        };
        Ok(stage_fits
            && match &self.test {
                Test::Always => true,
                Test::NotEmpty => !output.is_empty(),
                Test::Literal(text) => output.contains(text),
                Test::Whole(text) => holds_whole(output, text),
                Test::InOutput(regex) => regex.is_match(output)?,
                Test::InObs(regex) => regex.is_match(obs.text())?,
            })
    }

    /// The pattern as one Perl expression on `obs`'s first line and one on a named part of it
    /// (`output` or `obs`), so that `run.sh` needs no table of kinds.
    pub fn for_perl(&self) -> [String; 3] {
        use crate::keyword::Keyword;
        let stages = match self.stages {
            Stages::Any => "^".to_owned(),
            Stages::Only(stage) => format!("^{}", stage.as_str()),
            Stages::Passed => "(?s)^RUN_OK(?!.*check=fail)".to_owned(),
            Stages::Finished => "^RUN_OK|^RUN_FAIL(?!.* signal=)".to_owned(),
        };
        let (part, test) = match &self.test {
            Test::Always => ("obs", "^".to_owned()),
            Test::NotEmpty => ("output", "(?s).".to_owned()),
            Test::Literal(text) => ("output", format!("(?:{})", regex::escape(text))),
            Test::Whole(text) => ("output", whole_as_regex(text)),
            Test::InOutput(regex) => ("output", regex.source().to_owned()),
            Test::InObs(regex) => ("obs", regex.source().to_owned()),
        };
        [stages, part.to_owned(), test]
    }
}

/// Most outputs are a line or two, where setting up a fast search costs more than it saves.
fn find(hay: &[u8], needle: &[u8]) -> Option<usize> {
    match needle.first() {
        Some(&first) if hay.len() < 256 => {
            memchr::memchr_iter(first, hay).find(|&at| hay[at..].starts_with(needle))
        }
        _ => memchr::memmem::find(hay, needle),
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Whether `text` stands in `output`, and not as part of a longer word or number.
fn holds_whole(output: &str, text: &str) -> bool {
    let (hay, needle) = (output.as_bytes(), text.as_bytes());
    let mut from = 0;
    while let Some(start) = find(&hay[from..], needle).map(|at| from + at) {
        let (before, after) = (&hay[..start], &hay[start + needle.len()..]);
        let joined_before = match (before, needle) {
            ([.., b'-' | b'.'], [b'0'..=b'9', ..]) | ([.., b'0'..=b'9'], [b'.', ..]) => true,
            ([.., left], [first, ..]) => is_word(*left) && is_word(*first),
            _ => false,
        };
        let joined_after = match (needle, after) {
            ([.., b'0'..=b'9'], [b'.', b'0'..=b'9', ..]) | ([.., b'.'], [b'0'..=b'9', ..]) => true,
            ([.., last], [right, ..]) => is_word(*last) && is_word(*right),
            _ => false,
        };
        if !joined_before && !joined_after {
            return true;
        }
        from = start + 1;
    }
    false
}

/// [`holds_whole`] as a regular expression.
fn whole_as_regex(text: &str) -> String {
    let edge = |byte: Option<u8>, [digit, point, word]: [&'static str; 3]| match byte {
        Some(b'0'..=b'9') => digit,
        Some(b'.') => point,
        Some(byte) if is_word(byte) => word,
        _ => "",
    };
    let before = edge(
        text.bytes().next(),
        ["(?<![A-Za-z0-9_.-])", "(?<![0-9])", "(?<![A-Za-z0-9_])"],
    );
    let after = edge(
        text.bytes().next_back(),
        [r"(?![A-Za-z0-9_]|\.[0-9])", "(?![0-9])", "(?![A-Za-z0-9_])"],
    );
    format!("{before}(?:{}){after}", regex::escape(text))
}

/// Rewrites a catalog's expression (Python's dialect, `.` matching a newline) so that
/// fancy-regex and Perl both read it the same way.
fn translate(source: &str) -> String {
    let multi_line = source.strip_prefix("(?").is_some_and(|rest| {
        rest.chars()
            .take_while(char::is_ascii_lowercase)
            .any(|flag| flag == 'm')
    });
    let mut out = String::from("(?s)");
    let mut chars = source.chars().peekable();
    let mut in_class = false;
    while let Some(c) = chars.next() {
        match c {
            '\\' => match chars.next() {
                Some('Z') => out.push_str(r"\z"),
                Some(plain @ ('<' | '>')) => out.push(plain),
                escaped => out.extend(std::iter::once(c).chain(escaped)),
            },
            '[' if in_class && chars.peek() == Some(&':') => {
                out.push(c);
                out.extend(chars.by_ref().take_while(|&c| c != ']').chain([']']));
            }
            '[' | '&' | '~' if in_class => out.extend(['\\', c]),
            '[' => {
                in_class = true;
                out.push(c);
                out.extend(chars.next_if_eq(&'^'));
                if chars.next_if_eq(&']').is_some() {
                    out.push_str(r"\]");
                }
            }
            ']' => {
                in_class = false;
                out.push(c);
            }
            // At the very end, consuming the newline is the same and needs no backtracking.
            '$' if !in_class && !multi_line && chars.peek().is_none() => out.push_str(r"\n?\z"),
            '$' if !in_class && !multi_line => out.push_str(r"(?=\n?\z)"),
            _ => out.push(c),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_text_agrees_with_the_expression_given_to_scripts() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut word = |most| {
            (0..random.usize(1..most))
                .map(|_| char::from(b"a1.-= _"[random.usize(..7)]))
                .collect()
        };
        for _ in 0..150 {
            let text: String = word(4);
            let regex = Expression::new(&whole_as_regex(&text)).unwrap();
            for _ in 0..60 {
                let output = [word(3), text.clone(), word(4)].concat();
                assert_eq!(
                    holds_whole(&output, &text),
                    regex.is_match(&output).unwrap(),
                    "{text:?} in {output:?}"
                );
            }
        }
    }
}
