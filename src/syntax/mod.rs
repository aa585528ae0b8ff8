//! Splits source text into spans, once, for highlighting, redaction, diffs and constructs.
//!
//! syntect follows the structure (comments, strings, directives and their continuations).
//! The words between are looked up in [`keywords`], which is several times faster than a rule each.

mod construct;
mod directive;
pub mod keywords;
mod reuse;

pub use construct::{Construct, ConstructKind, Model};

use std::ops::Range;
use std::sync::LazyLock;
use syntect::parsing::{ParseState, Scope, ScopeStackOp, SyntaxSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    C,
    Cpp,
    Fortran,
    FixedFortran,
    Shell,
}

impl Dialect {
    /// The dialect of a program with this file extension.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "c" if extension == "c" => Some(Self::C),
            "c" | "cc" | "cpp" | "cxx" | "c++" => Some(Self::Cpp),
            "f90" | "f95" | "f03" | "f08" | "f18" => Some(Self::Fortran),
            "f" | "for" | "ftn" | "f77" => Some(Self::FixedFortran),
            _ => None,
        }
    }

    pub fn of_file(path: &str) -> Option<Self> {
        Self::of_extension(path.rsplit_once('.')?.1)
    }

    pub fn is_fortran(self) -> bool {
        matches!(self, Self::Fortran | Self::FixedFortran)
    }

    fn grammar(self) -> &'static str {
        match self {
            Self::C | Self::Cpp => "c",
            Self::Fortran => "fortran",
            Self::FixedFortran => "fortran-fixed",
            Self::Shell => "shell",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Code,
    Comment,
    String,
    Preprocessor,
    Variable,
    /// `#pragma omp`, `!$acc`
    Sentinel,
    DirectiveName,
    ClauseName,
    /// The rest of a directive.
    DirectiveText,
}

/// A span starts where the one before it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    end: u32,
    kind: Kind,
}

#[derive(Debug, Default, PartialEq)]
pub struct Lexed {
    spans: Vec<Span>,
    /// The model of the first directive.
    pub model: Option<Model>,
    /// Directives, clauses and their notable modifiers, in order of first use.
    pub constructs: Vec<Construct>,
    /// Each keyword in a clause's argument, as `map.to`.
    pub modifiers: Vec<String>,
}

struct Grammars {
    set: SyntaxSet,
    kinds: Vec<(Scope, Kind)>,
}

static GRAMMARS: LazyLock<Grammars> = LazyLock::new(|| {
    let dump = include_bytes!(concat!(env!("OUT_DIR"), "/grammars.bin"));
    let kinds = [
        ("comment", Kind::Comment),
        ("string", Kind::String),
        ("variable", Kind::Variable),
        ("keyword.sentinel", Kind::Sentinel),
        ("meta.directive", Kind::DirectiveText),
        ("meta.preprocessor", Kind::Preprocessor),
    ];
    Grammars {
        set: syntect::dumps::from_uncompressed_data(dump).expect("build.rs wrote this dump"),
        kinds: kinds
            .iter()
            .filter_map(|&(name, kind)| Some((Scope::new(name).ok()?, kind)))
            .collect(),
    }
});

impl Lexed {
    pub fn new(text: &str, dialect: Dialect) -> Self {
        directive::read(text, dialect, &structure(text, dialect))
    }

    /// The same as [`Self::new`], and faster for a text that is nearly `like`, which `self` was made from.
    pub fn of_variant(&self, like: &str, text: &str, dialect: Dialect) -> Self {
        let reused = reuse::structure_like(text, dialect, like, self);
        directive::read(
            text,
            dialect,
            &reused.unwrap_or_else(|| structure(text, dialect)),
        )
    }

    fn kind_at(&self, offset: usize) -> Option<Kind> {
        self.spans
            .get(
                self.spans
                    .partition_point(|span| span.end as usize <= offset),
            )
            .map(|span| span.kind)
    }

    /// Ranges that cover the text exactly, in order.
    pub fn spans(&self) -> impl Iterator<Item = (Range<usize>, Kind)> {
        ranges(&self.spans)
    }

    /// The text without its comments. Line numbers stay.
    pub fn without_comments(&self, text: &str) -> String {
        let mut code = String::with_capacity(text.len());
        for (range, kind) in self.spans() {
            match kind {
                Kind::Comment => {
                    code.extend(memchr::memchr_iter(b'\n', text[range].as_bytes()).map(|_| '\n'))
                }
                _ => code.push_str(&text[range]),
            }
        }
        code
    }

    /// Whether the program can print `check=pass` or `check=fail`.
    pub fn checks_itself(&self, text: &str) -> bool {
        self.without_comments(text).contains("check=")
    }

    /// Whether the program has any way to say that its answer is wrong: a verdict that it prints,
    /// or an exit status other than 0.
    pub fn can_report_failure(&self, text: &str) -> bool {
        static FAILS: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
            let ways = [
                r"check=|FAIL",
                r"(?i:\berror\s*stop\b|\bstop[ \t]*\(?[ \t]*[1-9a-z]|\bcall\s+(?:abort|exit)\b)",
                r"\b(?:abort|assert|throw|__builtin_trap)\b|\b_?exit\s*\(\s*[^0\s]",
                r"(?s:\bmain\s*\(.*\breturn\b\s*(?:[^0;\s]|0\s*[^;\s]))",
            ];
            regex::bytes::Regex::new(&format!("(?-u){}", ways.join("|")))
                .expect("a valid expression")
        });
        FAILS.is_match(self.without_comments(text).as_bytes())
    }

    /// Whether any directive sends code or data to a device.
    pub fn offloads(&self) -> bool {
        let is_target = |construct: &Construct| {
            construct.kind == ConstructKind::Directive
                && (construct.name.starts_with("target")
                    || construct.name.contains("metadirective"))
        };
        self.model == Some(Model::Acc) || self.constructs.iter().any(is_target)
    }

    /// The length in bytes of the whole lines of comment before the first code.
    pub fn leading_comment(&self, text: &str) -> usize {
        let mut whole_lines = 0;
        for (range, kind) in self.spans() {
            let part = &text[range.clone()];
            let blank = if kind == Kind::Comment {
                part
            } else {
                &part[..part.len() - part.trim_start().len()]
            };
            // Only a line end outside a block comment leaves the rest a whole program.
            if kind != Kind::Comment || part.ends_with('\n') {
                whole_lines = blank
                    .rfind('\n')
                    .map_or(whole_lines, |at| range.start + at + 1);
            }
            if blank.len() < part.len() {
                return whole_lines;
            }
        }
        0
    }
}

fn ranges(spans: &[Span]) -> impl Iterator<Item = (Range<usize>, Kind)> {
    spans.iter().scan(0, |start, span| {
        Some((
            std::mem::replace(start, span.end as usize)..span.end as usize,
            span.kind,
        ))
    })
}

/// Extends the spans up to `end`, joining neighbours of one kind.
fn extend(spans: &mut Vec<Span>, end: usize, kind: Kind) {
    let end = u32::try_from(end).unwrap_or(u32::MAX);
    match spans.last_mut() {
        Some(last) if last.end >= end => {}
        Some(last) if last.kind == kind => last.end = end,
        None if end == 0 => {}
        _ => spans.push(Span { end, kind }),
    }
}

fn structure(text: &str, dialect: Dialect) -> Vec<Span> {
    let Grammars { set, kinds } = &*GRAMMARS;
    let grammar = set
        .find_syntax_by_name(dialect.grammar())
        .expect("every dialect has a grammar");
    let operations = ParseState::new(grammar)
        .parse_line(text, set)
        .expect("the grammars refer only to each other");
    let (mut spans, mut stack) = (Vec::with_capacity(operations.len()), Vec::new());
    for (offset, operation) in operations {
        extend(
            &mut spans,
            offset,
            stack.last().copied().unwrap_or(Kind::Code),
        );
        match operation {
            ScopeStackOp::Push(scope) => {
                stack.push(
                    kinds
                        .iter()
                        .find(|(known, _)| *known == scope)
                        .map_or(Kind::Code, |&(_, kind)| kind),
                );
            }
            ScopeStackOp::Pop(count) => stack.truncate(stack.len().saturating_sub(count)),
            ScopeStackOp::Clear(_) | ScopeStackOp::Restore | ScopeStackOp::Noop => {}
        }
    }
    extend(
        &mut spans,
        text.len(),
        stack.last().copied().unwrap_or(Kind::Code),
    );
    spans
}
