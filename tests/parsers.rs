//! Seeded fuzzing of the parsers written here, and what must hold for any input.
//!
//! `FUZZ_ROUNDS=200000 FUZZ_SEED=7 cargo test --release --test parsers` searches longer and elsewhere.

use fastrand::Rng;
use offtarget_site::catalog::{Obs, Pattern};
use offtarget_site::diagnostic::{Diagnostics, Document, Place, Severity};
use offtarget_site::input::checkout::block;
use offtarget_site::input::rows::Learner;
use offtarget_site::input::{self, Input, ThemeFiles, Tree, TreeFile};
use offtarget_site::markup;
use offtarget_site::pipeline::Job;
use offtarget_site::privacy::redact::{Redactor, Secrets};
use offtarget_site::site::{self, Discard, Theme};
use offtarget_site::syntax::{Dialect, Kind, Lexed};
use offtarget_site::verdict::Signature;
use offtarget_site::view::SiteView;

const CONFIG: &str = include_str!("fixtures/catalog.toml");
const DIALECTS: [Dialect; 5] = [
    Dialect::C,
    Dialect::Cpp,
    Dialect::Fortran,
    Dialect::FixedFortran,
    Dialect::Shell,
];
const COMMON: &str = "\n¦\n¦ ¦ ¦\t¦é¦😀¦\u{a0}¦<¦>¦&¦\"¦'¦`¦\\¦/¦.¦:¦(¦)¦-¦0¦12¦a¦=";
const SOURCE: &str = "#pragma omp ¦#pragma acc ¦!$omp ¦!$acc& ¦c$omp+¦\n*$omp ¦!$ ¦\nc ¦!¦//¦/*¦*/¦\\\n¦ &\n¦#include ¦target ¦\
    end ¦map(¦to: ¦for ¦int ¦1.e-3¦R\"x(¦)x\"¦$X¦${¦#¦      ¦_Pragma(\"omp ";
const OUTPUT: &str = "\r\n¦\x1b[31m¦\x1b¦ rc=¦ signal=¦error: ¦x.c:4:1¦ran_on_host=¦check=fail¦1e+¦0x¦<dir>¦/home/¦/tmp/¦granite¦\
    -gpu¦.gov¦ | ¦line 4";

/// Calls `test` with an eighth of the rounds for each step of `cost`.
fn fuzz(cost: u32, mut test: impl FnMut(&mut Rng)) {
    let setting =
        |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let mut random = Rng::with_seed(setting("FUZZ_SEED", 1));
    (0..setting("FUZZ_ROUNDS", 3000) / 8_u64.pow(cost)).for_each(|_| test(&mut random));
}

/// Text made of the pieces between `¦`, and of some that trouble any parser.
fn text(random: &mut Rng, pieces: &str, most: usize) -> String {
    let pieces: Vec<&str> = pieces.split('¦').chain(COMMON.split('¦')).collect();
    (0..random.usize(..most))
        .map(|_| pieces[random.usize(..pieces.len())])
        .collect()
}

fn document(name: &str, text: &str) -> Document {
    Document::new(Place::file(name), text.to_owned(), Vec::new())
}

fn tree(files: &[(&str, &str)]) -> Tree {
    let entries = files
        .iter()
        .map(|(name, text)| ((*name).to_owned(), TreeFile::Made(document(name, text))));
    Tree::open(".".as_ref())
        .unwrap()
        .converted_to(entries.collect())
}

#[test]
fn highlighted_text_equals_its_source() {
    fuzz(0, |random| {
        let (source, dialect) = (text(random, SOURCE, 30), DIALECTS[random.usize(..5)]);
        let html = serde_json::to_value(markup::highlight(&source, dialect)).unwrap();
        let parts = html
            .as_str()
            .unwrap()
            .split('<')
            .map(|part| part.split_once('>').map_or(part, |(_, text)| text));
        let shown = parts
            .collect::<String>()
            .replace("&lt;", "<")
            .replace("&gt;", ">")
            .replace("&amp;", "&");
        assert_eq!(shown, source, "{dialect:?}");
        let code = Lexed::new(&source, dialect).without_comments(&source);
        assert_eq!(
            code.matches('\n').count(),
            source.matches('\n').count(),
            "{source:?}"
        );
    });
}

#[test]
fn a_control_is_read_the_same_with_and_without_its_programs_help() {
    fuzz(0, |random| {
        let [comment, head, old, new, tail] =
            [3, 14, 4, 4, 14].map(|most| text(random, SOURCE, most));
        let comment = ["", "!", "//", "/*"][random.usize(..4)].to_owned() + &comment + "\n";
        let (program, dialect) = (
            format!("{comment}{head}{old}{tail}"),
            DIALECTS[random.usize(..4)],
        );
        let control = format!(
            "{}{head}{new}{tail}",
            if random.bool() { &comment } else { "" }
        );
        let helped = Lexed::new(&program, dialect).of_variant(&program, &control, dialect);
        assert_eq!(
            helped,
            Lexed::new(&control, dialect),
            "{dialect:?}\n{program:?}\n{control:?}"
        );
    });
}

#[test]
fn constructs_are_read_across_continuations_and_not_from_comments() {
    let cases = [
        (
            Dialect::C,
            "# pragma omp target \\\n teams loop map(delete: a) // if(x)\n",
            "dir:target teams loop, clause:map, clause:delete",
        ),
        (
            Dialect::C,
            "/*\n#pragma omp task\n*/\nchar *s = \"#pragma omp for\";\n#pragma once\n",
            "",
        ),
        (
            Dialect::Cpp,
            "#pragma omp target update to(from) if(to)\n",
            "dir:target update, clause:to, clause:if",
        ),
        (
            Dialect::C,
            "#pragma acc parallel loop gang copy(a[0:n])\n",
            "dir:parallel loop, clause:gang, clause:copy",
        ),
        (
            Dialect::Fortran,
            "!$OMP TARGET &\n!$omp& TEAMS map(a) ! nowait\n!$omp end target teams\n",
            "dir:target teams, clause:map",
        ),
        (
            Dialect::Fortran,
            "! !$omp task\n!$omp do\n!$omp end do nowait\n",
            "dir:do, clause:nowait",
        ),
        (
            Dialect::FixedFortran,
            "c$acc kernels\nc$acc+ async\nc     $omp task\n",
            "dir:kernels, clause:async",
        ),
    ];
    for (dialect, source, wanted) in cases {
        let found: Vec<String> = Lexed::new(source, dialect)
            .constructs
            .iter()
            .map(ToString::to_string)
            .collect();
        assert_eq!(found.join(", "), wanted, "{source}");
    }
}

#[test]
fn a_directive_a_clause_and_a_comment_are_told_apart() {
    let source = "!$ use omp_lib\n!$omp target map(a) ! why\n";
    let lexed = Lexed::new(source, Dialect::Fortran);
    let of_kind = |wanted| {
        lexed
            .spans()
            .filter(|span| span.1 == wanted)
            .map(|span| source[span.0].trim())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [Kind::DirectiveName, Kind::ClauseName, Kind::Comment].map(of_kind),
        [["target"], ["map"], ["! why"]]
    );
}

#[test]
fn a_pattern_is_refused_or_can_be_matched() {
    fuzz(1, |random| {
        let kind = [
            "ok", "out:", "text:", "outre:", "re:", "compile:", "crash:", "wrong:", "",
        ][random.usize(..9)];
        let source = kind.to_owned()
            + &text(
                random,
                "[¦]¦[^¦[:alpha:]¦$¦^¦*¦+¦?¦|¦(?!¦(?<=¦(?m)¦\\Z¦\\b¦{2}",
                6,
            );
        let raw = format!("RUN_OK\n{}", text(random, OUTPUT, 12));
        match Pattern::parse(&source) {
            Ok(pattern) => assert!(
                pattern.matches(&Obs::parse(&raw).unwrap()).is_ok(),
                "{source:?}"
            ),
            Err(problem) => assert!(!problem.cause.is_empty() && !problem.fix.is_empty()),
        }
    });
}

#[test]
fn an_obs_gives_the_same_signature_with_other_line_ends() {
    fuzz(0, |random| {
        let stage = ["RUN_OK", "RUN_FAIL signal=6", "COMPILE_FAIL", "RUN_", ""][random.usize(..5)];
        let raw = stage.to_owned() + &text(random, OUTPUT, 20).replace('\r', "");
        let signature = |raw: &str| Obs::parse(raw).map(|obs| Signature::of(&obs).text());
        assert_eq!(
            signature(&raw),
            signature(&raw.replace('\n', "\r\n")),
            "{raw:?}"
        );
    });
}

#[test]
fn a_site_block_is_refused_or_is_gone_from_the_program() {
    fuzz(0, |random| {
        let source = text(
            random,
            "\n// site:\n¦\n! site:\n¦\n// end site\n¦\n// title: ¦\n! + ¦\n//¦\nint x;\n",
            12,
        );
        match block::split(&document("f.c", &source)) {
            Ok((program, _)) => program.text.lines().for_each(|line| {
                assert!(
                    source.contains(line) && !["// site:", "// end site"].contains(&line),
                    "{source:?}"
                );
            }),
            Err(error) => assert!(
                error
                    .place
                    .line
                    .is_some_and(|line| line <= source.lines().count()),
                "{source:?}"
            ),
        }
    });
}

#[test]
fn a_private_name_is_redacted_whatever_stands_around_it() {
    let catalog = input::native::read(
        &tree(&[("catalog.toml", CONFIG)]),
        &Default::default(),
        &Diagnostics::default(),
    );
    let mut secrets = Secrets::default();
    secrets.add_host("cn0931.lab.example.org");
    secrets.learn_from("/home/lmoreau3/x");
    let (catalog, private) = catalog.unwrap();
    let redactor = Redactor::new(&catalog.config, &private.privacy, secrets);
    fuzz(0, |random| {
        let name = ["cn0931", "lmoreau3", "granite2207"][random.usize(..3)];
        let [before, after] = [(); 2].map(|()| {
            random
                .choice(" /_-.:(\n@é\"".chars().collect::<Vec<_>>())
                .unwrap()
        });
        let message = format!(
            "{}{before}{name}{after}{}",
            text(random, OUTPUT, 8),
            text(random, OUTPUT, 8)
        );
        assert!(
            !redactor.redact(&message).unwrap().contains(name),
            "{message:?}"
        );
    });
}

#[test]
fn any_issue_gives_a_site_or_a_located_error() {
    let front_matter = [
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
    let (input, mut sites) = (Input::default(), 0);
    fuzz(1, |random| {
        let mut lines = front_matter.map(|line| {
            line.replace(
                "TEXT",
                &text(random, "# ¦[¦](¦**", 6).replace(['\'', '\n'], ""),
            )
        });
        if random.bool() {
            lines[random.usize(..lines.len())] =
                text(random, "+++¦[[¦]]¦{¦}¦same_as¦flags¦hide¦true", 5);
        }
        let row = |tc| {
            let obs = format!("COMPILE_FAIL rc=1\n{}", text(random, OUTPUT, 20));
            format!(
                "{}\n",
                serde_json::json!({ "case": "x", "tc": tc, "machine": "granite", "mode": 1, "obs": obs })
            )
        };
        let (issue, rows) = (lines.join("\n"), ["a1", "a2", "b1"].map(row).concat());
        let [program, control] = [(); 2].map(|()| text(random, SOURCE, 30));
        let tree = tree(&[
            ("catalog.toml", CONFIG),
            ("issues/x/issue.md", &issue),
            ("issues/x/repro.f90", &program),
            ("issues/x/controls/c.c", &control),
            ("rows/r.jsonl", &rows),
        ]);
        let diagnostics = Diagnostics::default();
        let (published, _) = Job {
            input: &input,
            diagnostics: &diagnostics,
            progress: &|_, _| (),
        }
        .publish(&tree, &|_, _| ())
        .unwrap();
        site::write(
            &SiteView::new(&published),
            &Theme::new(ThemeFiles::read(&tree, &diagnostics), &diagnostics).unwrap(),
            &Discard,
            &diagnostics,
            &|_| (),
        );
        sites += usize::from(!diagnostics.has(Severity::Error));
        for found in diagnostics
            .into_sorted()
            .iter()
            .filter(|found| found.severity == Severity::Error)
        {
            assert!(
                found.place.file.starts_with("issues/x/") && found.place.line.is_some(),
                "{found}\n{issue}"
            );
        }
    });
    assert!(sites > 0, "no input was good enough to reach the pages");
}
