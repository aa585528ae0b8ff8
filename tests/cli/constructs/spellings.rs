//! Every legal spelling of a directive is read, and highlighted.

use itertools::Itertools;
use offtarget_site::syntax::{Dialect, Kind, Lexed, Model};
use serde::Deserialize;

#[derive(Deserialize)]
struct Cases {
    case: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    extension: String,
    model: Option<Model>,
    constructs: String,
    source: String,
}

/// The spans of one kind, trimmed and joined by `|`.
fn spans_of(kind: Kind, source: &str, dialect: Dialect) -> String {
    let lexed = Lexed::new(source, dialect);
    let spans = lexed.spans().filter(|(_, found)| *found == kind);
    spans.map(|(range, _)| source[range].trim()).join("|")
}

#[test]
fn each_spelling_gives_its_constructs() {
    let cases: Cases = toml::from_str(include_str!("spellings.toml")).unwrap();
    let mut wrong = Vec::new();
    for case in cases.case {
        let lexed = Lexed::new(
            &case.source,
            Dialect::of_extension(&case.extension).unwrap(),
        );
        let found = lexed.constructs.iter().join(", ");
        if found != case.constructs || lexed.model != case.model {
            wrong.push(format!("{}: {:?} {found}", case.name, lexed.model));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_program_with_no_directive_is_known_by_its_library() {
    let library = |source, dialect| Lexed::new(source, dialect).library;
    assert_eq!(
        library("#include <omp.h>\n#include <openacc.h>\n", Dialect::C),
        Some(Model::Acc)
    );
    assert_eq!(library("USE OpenACC\n", Dialect::Fortran), Some(Model::Acc));
    assert_eq!(
        library("!$ use, intrinsic :: omp_lib\n", Dialect::Fortran),
        Some(Model::Omp)
    );
    assert_eq!(
        library("// #include <openacc.h>\nint acc_sum();\n", Dialect::C),
        None
    );
    assert_eq!(
        library("#include <openacc.h>\n#pragma omp target\n", Dialect::C),
        None
    );
}

#[test]
fn names_clauses_and_comments_are_told_apart() {
    let source = "!$ use omp_lib\n!$omp target &\n!$omp& teams map(a) ! why\n";
    let spans = |kind| spans_of(kind, source, Dialect::Fortran);
    assert_eq!(spans(Kind::DirectiveName), "target|teams");
    assert_eq!(spans(Kind::ClauseName), "map");
    assert_eq!(spans(Kind::Comment), "! why");

    let source = "_Pragma(\"omp for nowait\") f(x); [[omp::directive(simd safelen(4))]] g(y);";
    let spans = |kind| spans_of(kind, source, Dialect::Cpp);
    assert_eq!(spans(Kind::DirectiveName), "for|simd");
    assert_eq!(spans(Kind::ClauseName), "nowait|safelen");
    assert_eq!(spans(Kind::Code), "f(x); [[|]] g(y);");
}

#[test]
fn a_string_is_followed_to_its_end() {
    let strings = |source, dialect| spans_of(Kind::String, source, dialect);
    assert_eq!(strings("a = \"b\\\nc\" + d;", Dialect::C), "\"b\\\nc\"");
    assert_eq!(
        strings("a = LR\"=(b)\"\n)=\" + d;", Dialect::Cpp),
        "LR\"=(b)\"\n)=\""
    );
    assert_eq!(
        strings("a = 'b&\n\n! it's\n &c!' // d\n", Dialect::Fortran),
        "'b&|&c!'"
    );
    let fixed = "      a = 'b\n     &c!', d\n      e = 1\n";
    assert_eq!(strings(fixed, Dialect::FixedFortran), "'b\n     &c!'");
}
