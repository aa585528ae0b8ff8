//! What must hold for any input of the parsers written here. A failure shrinks to a small input.
//!
//! The seed is fixed. To search longer and elsewhere:
//! `FUZZ_ROUNDS=200000 FUZZ_SEED=7 cargo test --release --test parsers`.

use offtarget_site::catalog::{Obs, Pattern};
use offtarget_site::diagnostic::{Diagnostics, Document, Place, Severity};
use offtarget_site::input::checkout::block;
use offtarget_site::input::{Input, ThemeFiles, Tree, TreeFile};
use offtarget_site::markup;
use offtarget_site::pipeline::Job;
use offtarget_site::site::{self, Discard, Theme};
use offtarget_site::syntax::{Dialect, Lexed};
use offtarget_site::view::SiteView;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::cell::Cell;

const PROGRAM_DIALECTS: &[Dialect] = &[
    Dialect::C,
    Dialect::Cpp,
    Dialect::Fortran,
    Dialect::FixedFortran,
];

/// Pieces that trouble any parser.
#[rustfmt::skip]
const TROUBLE: &[&str] = &[
    "\n", "\n", " ", " ", "\t", "é", "😀", "\u{a0}", "<", ">", "&", "\"", "'", "`", "\\", "/", ".",
    ":", "(", ")", "-", "0", "12", "a", "=",
];

/// Pieces of programs.
#[rustfmt::skip]
const SOURCE: &[&str] = &[
    "#pragma omp ", "#pragma acc ", "#pragma ", "omp ", "!$omp ", "!$omp", "!$acc& ", "c$omp+",
    "\n*$omp ", "!$ ", "\nc ", "!", "//", "/*", "*/", "\\\n", " &\n", "#include ", "target ",
    "end ", "map(", "to: ", "for ", "int ", "1.e-3", "R\"x(", ")x\"", "$X", "${", "#", "      ",
    "\n     &", "_Pragma(\"omp ", "[[omp::directive(", "[[using omp: ", "]]", "\n#if 0\n",
    "\n#else\n", "\n#endif\n", "a_word_that_is_long_enough_to_reach_the_last_column_of_a_card",
];

/// Pieces of what a compiler or a program prints.
#[rustfmt::skip]
const OUTPUT: &[&str] = &[
    "\r\n", "\x1b[31m", "\x1b", " rc=", " signal=", "error: ", "x.c:4:1", "ran_on_host=",
    "check=fail", "1e+", "0x", "<dir>", "/home/", "/tmp/", "granite", "-gpu", ".gov", " | ",
    "line 4", "\n  ^\n",
];

/// The settings of a test that costs `cost` times as much as the cheapest, and so gets that many
/// times fewer rounds.
fn config(cost: u32) -> Config {
    let setting =
        |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    Config {
        cases: setting("FUZZ_ROUNDS", 3000) / cost,
        rng_seed: RngSeed::Fixed(setting("FUZZ_SEED", 1).into()),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Text made of fewer than `most` pieces, which are of `pieces` or of [`TROUBLE`].
fn text(pieces: &[&'static str], most: usize) -> impl Strategy<Value = String> + use<> {
    vec(select([pieces, TROUBLE].concat()), 0..most).prop_map(|pieces| pieces.concat())
}

fn document(name: &str, text: &str) -> Document {
    Document::new(Place::file(name), text.to_owned(), Vec::new())
}

/// The text that a browser shows for some HTML.
fn shown(html: &str) -> String {
    let after_tags = html
        .split('<')
        .map(|part| part.split_once('>').map_or(part, |(_, text)| text));
    let text: String = after_tags.collect();
    text.replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&")
}

proptest! {
    #![proptest_config(config(1))]

    #[test]
    fn highlighted_text_equals_its_source(
        source in text(SOURCE, 30),
        dialect in select([PROGRAM_DIALECTS, &[Dialect::Shell]].concat()),
    ) {
        let html = serde_json::to_value(markup::highlight(&source, dialect)).unwrap();
        prop_assert_eq!(&shown(html.as_str().unwrap()), &source);
        let code = Lexed::new(&source, dialect).code;
        prop_assert_eq!(code.matches('\n').count(), source.matches('\n').count());
    }

    #[test]
    fn a_control_is_read_the_same_with_and_without_its_programs_help(
        comment_mark in select(&["", "!", "//", "/*"][..]),
        comment in text(SOURCE, 3),
        keeps_comment: bool,
        head in text(SOURCE, 14),
        old in text(SOURCE, 4),
        new in text(SOURCE, 4),
        tail in text(SOURCE, 14),
        dialect in select(PROGRAM_DIALECTS),
    ) {
        let comment = format!("{comment_mark}{comment}\n");
        let program = format!("{comment}{head}{old}{tail}");
        let comment = if keeps_comment { &comment } else { "" };
        let control = format!("{comment}{head}{new}{tail}");
        let helped = Lexed::new(&program, dialect).of_variant(&program, &control, dialect);
        prop_assert_eq!(helped, Lexed::new(&control, dialect), "{:?} {:?}", program, control);
    }

    #[test]
    fn a_site_block_is_refused_or_is_gone_from_the_program(source in text(BLOCK, 12)) {
        match block::split(&document("f.c", &source)) {
            Ok((program, _)) => {
                for line in program.text.lines() {
                    prop_assert!(source.contains(line));
                    prop_assert!(!["// site:", "// end site"].contains(&line));
                }
            }
            Err(error) => {
                prop_assert!(error.place.line.is_some_and(|line| line <= source.lines().count()));
            }
        }
    }
}

/// Pieces of the `site:` block that a checkout's program has in its comments.
#[rustfmt::skip]
const BLOCK: &[&str] = &[
    "\n// site:\n", "\n! site:\n", "\n// end site\n", "\n// title: ", "\n! + ", "\n//",
    "\nint x;\n",
];

const PATTERN_KINDS: &[&str] = &[
    "ok", "out:", "text:", "outre:", "re:", "compile:", "crash:", "wrong:", "",
];

/// Pieces of regular expressions.
#[rustfmt::skip]
const EXPRESSION: &[&str] = &[
    "[", "]", "[^", "[:alpha:]", "$", "^", "*", "+", "?", "|", "(?!", "(?<=", "(?m)", "\\Z", "\\b",
    "{2}",
];

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn a_pattern_is_refused_or_can_be_matched(
        kind in select(PATTERN_KINDS),
        expression in text(EXPRESSION, 6),
        output in text(OUTPUT, 12),
    ) {
        let raw = format!("RUN_OK\n{output}");
        match Pattern::parse(&format!("{kind}{expression}")) {
            Ok(pattern) => prop_assert!(pattern.matches(&Obs::parse(&raw).unwrap()).is_ok()),
            Err(problem) => prop_assert!(!problem.cause.is_empty() && !problem.fix.is_empty()),
        }
    }
}

/// An `issue.md` with any text at each `TEXT`, and at times with one line spoilt.
fn issue_file() -> impl Strategy<Value = String> {
    const LINES: [&str; 12] = [
        "+++",
        "outcome = 'rejected'",
        "title = 'TEXT'",
        "summary = \"\"\"TEXT\"\"\"",
        "expected = 'TEXT'",
        "affected = ['a1@t1']",
        "constructs = ['clause:TEXT']",
        "[[controls]]",
        "file = 'controls/c.c'",
        "change = 'TEXT'",
        "+++",
        "TEXT",
    ];
    let texts = vec(text(&["# ", "[", "](", "**"], 6), LINES.len());
    let garbage = text(
        &[
            "+++", "[[", "]]", "{", "}", "same_as", "flags", "hide", "true",
        ],
        5,
    );
    let spoilt = proptest::option::of((0..LINES.len(), garbage));
    (texts, spoilt).prop_map(|(texts, spoilt)| {
        let mut lines = Vec::new();
        for (line, text) in LINES.iter().zip(texts) {
            lines.push(line.replace("TEXT", &text.replace(['\'', '\n'], "")));
        }
        if let Some((number, garbage)) = spoilt {
            lines[number] = garbage;
        }
        lines.join("\n")
    })
}

/// A failed compile for each of three toolchains.
fn rows_file() -> impl Strategy<Value = String> {
    vec(text(OUTPUT, 20), 3).prop_map(|outputs| {
        let mut rows = String::new();
        for (toolchain, output) in ["a1", "a2", "b1"].iter().zip(outputs) {
            let obs = format!("COMPILE_FAIL rc=1\n{output}");
            let row = serde_json::json!({
                "case": "x", "tc": toolchain, "machine": "granite", "mode": 1, "obs": obs,
            });
            rows += &format!("{row}\n");
        }
        rows
    })
}

/// Makes the whole site of some files, in memory, and gives what was found wrong.
fn check(files: &[(&str, &str)]) -> Diagnostics {
    let made = files
        .iter()
        .map(|&(name, text)| (name.to_owned(), TreeFile::Made(document(name, text))));
    let tree = Tree::open(".".as_ref())
        .unwrap()
        .converted_to(made.collect());
    let diagnostics = Diagnostics::default();
    let job = Job {
        input: &Input::default(),
        diagnostics: &diagnostics,
        progress: &|_, _| (),
    };
    let (published, _) = job.publish(&tree, &|_, _| ()).unwrap();
    let theme = Theme::new(ThemeFiles::read(&tree, &diagnostics), &diagnostics).unwrap();
    site::write(
        &SiteView::new(&published),
        &theme,
        &Discard,
        &diagnostics,
        &|_| (),
    );
    diagnostics
}

#[test]
fn any_issue_gives_a_site_or_a_located_error() {
    let sites_built = Cell::new(0);
    let inputs = (
        issue_file(),
        text(SOURCE, 30),
        text(SOURCE, 30),
        rows_file(),
    );
    let result = TestRunner::new(config(8)).run(&inputs, |(issue, program, control, rows)| {
        let diagnostics = check(&[
            ("catalog.toml", include_str!("fixtures/catalog.toml")),
            ("issues/x/issue.md", &issue),
            ("issues/x/repro.f90", &program),
            ("issues/x/controls/c.c", &control),
            ("rows/r.jsonl", &rows),
        ]);
        if !diagnostics.has(Severity::Error) {
            sites_built.set(sites_built.get() + 1);
        }
        for found in diagnostics.into_sorted() {
            let is_located =
                found.place.file.starts_with("issues/x/") && found.place.line.is_some();
            prop_assert!(is_located || found.severity != Severity::Error, "{}", found);
        }
        Ok(())
    });
    result.unwrap();
    assert!(
        sites_built.get() > 0,
        "no input was good enough to reach the pages"
    );
}
