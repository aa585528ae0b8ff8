//! Finds comments, strings and directives, with syntect and the grammars in `grammars/`.
//!
//! The grammars follow only this structure. Keywords are looked up in [`super::keywords`], which
//! is several times faster than a rule for each.

use super::spans::Spans;
use super::{Dialect, Kind};
use std::sync::LazyLock;
use syntect::parsing::{ParseState, Scope, ScopeStackOp, SyntaxSet};

static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(|| {
    let dump = include_bytes!(concat!(env!("OUT_DIR"), "/grammars.bin"));
    syntect::dumps::from_uncompressed_data(dump).expect("build.rs wrote this dump")
});

/// The scopes that the grammars use, each with the kind that it stands for.
static SCOPES: LazyLock<[(Scope, Kind); 6]> = LazyLock::new(|| {
    let scope = |name| Scope::new(name).expect("a valid scope name");
    [
        (scope("comment"), Kind::Comment),
        (scope("string"), Kind::String),
        (scope("variable"), Kind::Variable),
        (scope("keyword.sentinel"), Kind::Sentinel),
        (scope("meta.directive"), Kind::DirectiveText),
        (scope("meta.preprocessor"), Kind::Preprocessor),
    ]
});

/// The *structure* of a text: its spans, before the names of directives and clauses are told apart.
/// All of a directive after its sentinel is [`Kind::DirectiveText`].
pub(super) fn structure(text: &str, dialect: Dialect) -> Spans {
    let grammar = GRAMMARS
        .find_syntax_by_name(grammar_name(dialect))
        .expect("every dialect has a grammar");
    let operations = ParseState::new(grammar)
        .parse_line(text, &GRAMMARS)
        .expect("the grammars refer only to each other");

    // Each operation opens or closes a scope. The text up to it has the innermost scope's kind.
    let innermost = |open: &[Kind]| open.last().copied().unwrap_or(Kind::Code);
    let mut spans = Spans::with_capacity(operations.len());
    let mut open = Vec::new();
    for (offset, operation) in operations {
        spans.extend_to(offset, innermost(&open));
        match operation {
            ScopeStackOp::Push(scope) => open.push(kind_of(scope)),
            ScopeStackOp::Pop(count) => open.truncate(open.len().saturating_sub(count)),
            ScopeStackOp::Clear(_) | ScopeStackOp::Restore | ScopeStackOp::Noop => {}
        }
    }
    spans.extend_to(text.len(), innermost(&open));
    spans
}

fn grammar_name(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::C | Dialect::Cpp => "c",
        Dialect::Fortran => "fortran",
        Dialect::FixedFortran => "fortran-fixed",
        Dialect::Shell => "shell",
    }
}

fn kind_of(scope: Scope) -> Kind {
    let known = SCOPES.iter().find(|(known, _)| *known == scope);
    known.map_or(Kind::Code, |&(_, kind)| kind)
}
