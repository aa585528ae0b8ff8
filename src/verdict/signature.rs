//! Whether two failing runs show the same thing.

use crate::catalog::{Obs, Stage};
use crate::keyword::Keyword;
use crate::prose;
use regex::bytes::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;
use xxhash_rust::xxh3::xxh3_64;

fn any_of(pattern: &str) -> Regex {
    RegexBuilder::new(pattern)
        .case_insensitive(true)
        .unicode(false)
        .build()
        .expect("a valid expression")
}

static ICE: LazyLock<Regex> = LazyLock::new(|| {
    any_of(
        r"\binternal\b|segmentation fault|please submit|stack dump|llvm error|error in backend|assertion.*failed|signal[ :=#]*[0-9]",
    )
});
static LINK: LazyLock<Regex> =
    LazyLock::new(|| any_of("undefined symbol|undefined reference|ld:|nvlink"));
static LINK_STEP: LazyLock<Regex> = LazyLock::new(|| {
    any_of(
        "ld: error|undefined reference|undefined symbol|nvlink|mkoffload|lto1|lto-wrapper|collect2|clang-linker-wrapper|unable to find library",
    )
});
static DIAGNOSTIC: LazyLock<Regex> =
    LazyLock::new(|| any_of("error|fatal|internal|undefined|abort|-S-|-F-"));
static GENERIC: LazyLock<Regex> = LazyLock::new(|| {
    any_of(
        "memory.(?:access.)?fault|segmentation fault|illegal.address|core dumped|bus error|llvm error:? aborting|errors? generated|stack dump|please submit|linker command failed|failing in thread|display only launched|track_allocation|check=|^ *aborted",
    )
});

/// What a failing run looks like, paths and line numbers aside.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signature {
    pub class: &'static str,
    /// Words; or a line with [`NUMBER`] for each of its numbers.
    shape: String,
    numbers: Vec<String>,
}

const NUMBER: char = '\0';

/// A signature as hashes, small enough to keep one for each garbage value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Print {
    shape: u64,
    numbers: Box<[u64]>,
}

impl Signature {
    pub fn of(obs: &Obs) -> Self {
        let output = obs.output();
        let first_line = || {
            output
                .lines()
                .find(|line| !line.trim().is_empty())
                .unwrap_or_default()
        };
        let of_words = |class, line: &str| Self {
            class,
            shape: words(line),
            numbers: Vec::new(),
        };
        match obs.stage {
            Stage::CompileFail => {
                let is = |class: &Regex| class.is_match(output.as_bytes());
                let class = if is(&ICE) {
                    "ice"
                } else if is(&LINK) {
                    "link"
                } else {
                    "reject"
                };
                of_words(
                    class,
                    prose::lines(output)
                        .find(|line| is_diagnostic(line))
                        .unwrap_or_else(first_line),
                )
            }
            Stage::RunFail if obs.has_signal() => of_words("crash", first_line()),
            Stage::RunFail | Stage::RunOk | Stage::CompileOk => {
                match output.lines().rfind(|line| line.contains('=')) {
                    Some(line) => Self::of_values(line),
                    None => of_words("wrong", first_line()),
                }
            }
            Stage::RunTimeout
            | Stage::CompileTimeout
            | Stage::NotApplicable
            | Stage::HarnessError => of_words(obs.stage.as_str(), ""),
        }
    }

    fn of_values(line: &str) -> Self {
        let (mut shape, mut numbers) = (String::with_capacity(line.len()), Vec::new());
        for mut rest in line.split_whitespace() {
            while let Some(first) = rest.chars().next() {
                let length = number_length(rest.as_bytes());
                if length > 0 {
                    numbers.push(rest[..length].to_owned());
                }
                shape.push(if length > 0 {
                    NUMBER
                } else if first == NUMBER {
                    '?'
                } else {
                    first
                });
                rest = &rest[length.max(first.len_utf8())..];
            }
            shape.push(' ');
        }
        shape.pop();
        Self {
            class: "wrong",
            shape,
            numbers,
        }
    }

    /// The words, or the line with its numbers.
    pub fn text(&self) -> String {
        let numbers = self.numbers.iter().map(String::as_str).chain([""]);
        self.shape
            .split(NUMBER)
            .zip(numbers)
            .flat_map(|(text, number)| [text, number])
            .collect()
    }

    /// Whether it is unlikely to come from two unrelated defects.
    pub fn is_specific(&self) -> bool {
        !self.shape.contains('=') && self.shape.split(' ').count() >= 4 && !is_generic(&self.shape)
    }

    pub(super) fn print(&self) -> Print {
        let shape = xxh3_64(self.shape.as_bytes()) ^ xxh3_64(self.class.as_bytes());
        Print {
            shape,
            numbers: self
                .numbers
                .iter()
                .map(|number| xxh3_64(number.as_bytes()))
                .collect(),
        }
    }
}

impl Print {
    /// One number for the whole print.
    pub(super) fn key(&self) -> u64 {
        self.numbers
            .iter()
            .fold(self.shape, |key, number| key.rotate_left(7) ^ number)
    }
}

/// The signatures of the affected toolchains. `None` stands where their numbers differ.
#[derive(Default)]
pub(super) struct Reference(FxHashMap<u64, Vec<Option<u64>>>);

impl Reference {
    pub fn add(&mut self, print: &Print) {
        let known = self
            .0
            .entry(print.shape)
            .or_insert_with(|| print.numbers.iter().copied().map(Some).collect());
        for (steady, number) in known.iter_mut().zip(&print.numbers) {
            *steady = steady.filter(|steady| steady == number);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, print: &Print) -> bool {
        let fits =
            |(steady, number): (&Option<u64>, &u64)| steady.is_none_or(|steady| steady == *number);
        self.0
            .get(&print.shape)
            .is_some_and(|known| known.iter().zip(&print.numbers).all(fits))
    }
}

pub fn is_diagnostic(line: &str) -> bool {
    DIAGNOSTIC.is_match(line.as_bytes()) && !line.contains(" inform,")
}

/// Whether many unrelated failures print this line.
pub fn is_generic(line: &str) -> bool {
    GENERIC.is_match(line.as_bytes())
}

pub(super) fn names_link_step(output: &str) -> bool {
    LINK_STEP.is_match(output.as_bytes())
}

fn words(line: &str) -> String {
    let mut out = String::with_capacity(line.len());
    let is_place = |token: &str| {
        token.bytes().any(|byte| matches!(byte, b'/' | b'.' | b'<'))
            && (token.contains('/') || names_file(token) || has_placeholder(token))
    };
    let tokens = line.split_whitespace().filter(|token| !is_place(token));
    for token in tokens {
        let mut start = 0;
        for word in token.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()) {
            if !word.is_empty() && !word.iter().any(u8::is_ascii_digit) {
                out.push_str(&token[start..start + word.len()]);
                out.push(' ');
            }
            start += word.len() + 1;
        }
    }
    out.pop();
    out.make_ascii_lowercase();
    out
}

fn names_file(token: &str) -> bool {
    token.split('.').skip(1).any(|rest| {
        let extension = rest
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .next()
            .unwrap_or_default();
        crate::syntax::Dialect::of_extension(extension).is_some()
            || ["h", "hpp"].contains(&extension)
    })
}

fn has_placeholder(token: &str) -> bool {
    let closes = |rest: &str| {
        rest.split_once('>').is_some_and(|(name, _)| {
            !name.is_empty() && name.bytes().all(|b| b.is_ascii_lowercase())
        })
    };
    token.split('<').skip(1).any(closes)
}

/// The length of the number that starts these bytes, with its sign, fraction and exponent; or 0.
fn number_length(bytes: &[u8]) -> usize {
    let run = |from: usize, wanted: fn(&u8) -> bool| {
        from + bytes[from..].iter().take_while(|b| wanted(b)).count()
    };
    let signed = |from: usize| from + usize::from(matches!(bytes.get(from), Some(b'-' | b'+')));
    let start = signed(0);
    match bytes[start..] {
        [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit() => {
            return run(start + 2, u8::is_ascii_hexdigit);
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {}
        _ => return 0,
    }
    let mut end = run(start, u8::is_ascii_digit);
    if bytes.get(end) == Some(&b'.') {
        end = run(end + 1, u8::is_ascii_digit);
    }
    if matches!(bytes.get(end), Some(b'e' | b'E' | b'd' | b'D'))
        && bytes.get(signed(end + 1)).is_some_and(u8::is_ascii_digit)
    {
        end = run(signed(end + 1), u8::is_ascii_digit);
    }
    end
}
