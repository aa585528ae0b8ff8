//! The report for a vendor.

use crate::support::*;
use pulldown_cmark::{Event, Parser, Tag};

const DETAILS: &str = "legality = { verdict = 'contested', why = 'Two readings differ.' \
 }\nexpected = 'bad= 0'\n\
    [[reports]]\nfamily = 'a'\nid = 'ACC-77'\n[[citations]]\nspec = 'OpenMP 5.2'\nsection = \
     '5.8.3'\nquote = 'A rule.'\n\
    [[controls]]\nfile = 'controls/c.c'\nchange = 'mapped one way'";

fn catalog() -> Catalog {
    let catalog = Catalog::with("a1:PP a2:SI b1:S..");
    catalog
        .issue("x", &format!("{WRONG}{DETAILS}"))
        .write("issues/x/controls/c.c", PROGRAM.replace("tofrom", "from"));
    catalog
}

#[test]
fn a_report_stands_alone_and_is_the_one_on_the_page() {
    let catalog = catalog();
    let report = catalog
        .run("report x --family a --part body")
        .exits(0)
        .stdout;
    let parts = [
        "a miscompilation, not a compiler crash",
        "- Compiler: Acc 1.11\n- GPU: GPU One (gfx942)\n- Memory mode: unified memory\n- \
         ROCm version: 6.4",
        "- Operating system: (FILL IN)\n- CPU: (FILL IN)",
        &format!("```c\n{PROGRAM}```"),
        "acc -fopenmp --arch=gfx942 -O2 repro.c -o repro",
        "```text\nbad= 0\n```",
        "```text\nbad= 1 check=fail\n```",
        "intermittent on One copy, in 1 of 2 runs",
        "last good release Acc 1.9, first bad release Acc 1.11",
        "+#pragma omp target map(from: bad)",
        "> A rule.",
        "Legality of the program: contested. Two readings differ.",
        "ACC-77",
        "<https://example.org/catalog/issues/x.html>",
    ];
    parts.iter().for_each(|part| _ = (&report).holds(part));
    visible(&catalog.build().page("x")).holds(&report);
}

#[test]
fn bugzilla_gets_80_columns_and_is_asked_for_what_gcc_wants() {
    let report = catalog()
        .run("report x --family b")
        .exits(0)
        .stdout
        .holds("`bcc -v`")
        .holds("-save-temps")
        .lacks("```");
    assert_eq!(report.lines().find(|line| line.chars().count() > 80), None);
}

#[test]
fn a_family_without_the_issue_has_no_report() {
    Catalog::with("a1:S b1:P")
        .run("report x --family b")
        .exits(2)
        .stderr
        .holds("there are reports for a");
}

#[test]
fn a_long_report_is_cut_and_says_so_and_its_link_holds_only_the_title() {
    let link = |catalog: &Catalog| {
        let page = catalog.build().page("x");
        visible(
            page.split('"')
                .find(|part| part.starts_with("https://example.org/acc/acc/issues/new?"))
                .unwrap(),
        )
    };
    let catalog = catalog();
    assert!(link(&catalog).holds("include+%3Cstdio.h").len() < 6000);
    catalog.write(
        "issues/x/repro.c",
        format!(
            "{}{PROGRAM}{}",
            "// é\n".repeat(30),
            "int é;\n".repeat(20_000)
        ),
    );
    let report = catalog
        .run("report x --family a")
        .exits(0)
        .stdout
        .holds("cut here")
        .holds("line numbers have moved");
    assert!(report.chars().count() < 65_000);
    assert!(link(&catalog).holds("title=").holds("Copy+button").len() < 6000);
}

#[test]
fn a_catalogs_text_is_no_markup_in_a_report() {
    let text = "**b** <img src=x> [l](u) ``` # h";
    let catalog = Catalog::new();
    catalog.issue(
        "x",
        &format!(
            "outcome = 'crash'\ntitle = 'Of {text}'\nsummary = '{text}'\nexpected = \
             '''\n```\n# end'''"
        ),
    );
    catalog
        .append("issues/x/repro.c", "/*\n````\n# inside\n*/\n")
        .rows([row("x", "a1", "t1", "RUN_FAIL rc=1\n```\n*x*\n")]);
    let report = catalog
        .run("report x --family a --part body")
        .exits(0)
        .stdout;
    let mut shown = String::new();
    for event in Parser::new(&report) {
        match event {
            Event::Text(text) => shown += &text,
            Event::Start(Tag::Heading { level, .. }) => assert_eq!(level as u8, 3),
            Event::Start(Tag::Strong | Tag::Emphasis) | Event::InlineHtml(_) | Event::Html(_) => {
                panic!("{event:?}")
            }
            _ => {}
        }
    }
    shown
        .holds(text)
        .holds("```\n# end")
        .holds("````\n# inside")
        .holds("```\n*x*");
}

#[test]
fn no_keyword_calls_a_refuted_program_valid() {
    let catalog = Catalog::with("b1:O");
    let report = || catalog.run("report x --family b").exits(0).stdout;
    catalog.issue("x", "outcome = 'rejected'");
    report().holds("Keywords: openmp, rejects-valid\n");
    catalog.issue("x", "outcome = 'rejected'\nlegality.verdict = 'refuted'");
    report().holds("Keywords: openmp\n");
}
