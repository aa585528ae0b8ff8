//! What a report says of releases, and of what a correct run prints.

use super::{between, report};
use crate::support::*;

#[test]
fn the_last_good_release_is_given_whenever_an_earlier_one_is_correct() {
    let cases = [
        (
            "a1:P a2:S",
            "Regression on One unified: last good release Acc 1.9, first bad release Acc 1.11",
        ),
        (
            "a1:P a2:O a3:S",
            "First bad release on One unified: Acc 2.0. Last good release: Acc 1.9; one between",
        ),
        (
            "a1:.P a2:S",
            "Last good release: Acc 1.9 on One copy; no earlier one is known to be correct \
             on One unified",
        ),
    ];
    for (results, wanted) in cases {
        report(&Catalog::with(results))
            .holds(wanted)
            .lacks("none known");
    }
}

#[test]
fn a_later_release_or_another_family_is_no_last_good_release() {
    for results in ["a1:S a2:P", "a1:S b1:P", "a1:O a2:S", "a1:SP"] {
        report(&Catalog::with(results)).holds("Last good release: none known");
    }
}

#[test]
fn a_failure_that_comes_back_has_a_second_onset() {
    report(&Catalog::with("a1:S a2:P a3:S"))
        .holds("First bad release on One unified: Acc 1.9.")
        .holds("last good release Acc 1.11, first bad release Acc 2.0");
}

#[test]
fn each_release_has_its_own_count() {
    let catalog = Catalog::with("a1:SS a2:SI a3:I");
    report(catalog.rows(grid("x", "a3:P a3:P")))
        .holds("below fails in some runs with Acc 2.0 on One unified")
        .holds("- Acc 1.9: fails on GPU One, in 2 of 2 runs\n")
        .holds(
            "- Acc 1.11: fails on One unified, in 1 of 1 run; intermittent on One copy, \
         in 1 of 2 runs\n",
        )
        .holds("- Acc 2.0: intermittent on One unified, in 1 of 4 runs\n");
}

#[test]
fn two_builds_of_one_version_are_named() {
    let catalog = Catalog::with("b1:..S b1x:..P");
    let text = catalog.run("report x --family b").exits(0).stdout;
    text.holds("- Bcc 7.1 (first): fails on Two")
        .holds("- Correct: Bcc 7.1 (second) on Two");
    visible(&catalog.build().page("x")).holds("Wrong answer with Bcc 7.1 (first) on Two");
}

#[test]
fn a_fix_and_a_ticket_are_each_said_once() {
    let catalog = Catalog::with("a1:S a2:P");
    catalog.issue(
        "x",
        &format!("{WRONG}[[reports]]\nfamily = 'a'\nurl = 'https://example.org/t/77'"),
    );
    let text = report(&catalog);
    for once in ["fixed in", "ticket", "1 of 1 run"] {
        assert_eq!(
            text.to_lowercase().matches(once).count(),
            1,
            "{once} in {text}"
        );
    }
}

#[test]
fn expected_says_what_a_correct_run_prints() {
    let cases = [
        ("", "It prints `check=pass`."),
        (
            "expect = 'out:total=36'",
            "a correct run prints this):\n\n```text\ntotal=36\n```",
        ),
        (
            "expect = 'outre:total=3\\d'",
            "fits the regular expression `total=3\\d`",
        ),
        (
            "compile_only = true",
            "The program compiles without an error.",
        ),
    ];
    for (key, wanted) in cases {
        let catalog = Catalog::new();
        catalog
            .issue("x", &format!("outcome = 'rejected'\n{key}"))
            .rows(grid("x", "a1:O"));
        report(&catalog).holds(wanted).lacks("matches `");
        let page = catalog.build().page("x");
        let on_page = visible(between(&page, "id=\"expected\"", "Observed where"));
        let core = wanted
            .lines()
            .find(|line| line.contains('='))
            .unwrap_or(wanted);
        on_page.holds(&core.replace('`', ""));
    }
}

#[test]
fn observed_is_cut_around_the_cause() {
    let warnings: String = (0..400)
        .map(|n| format!("x.c:{n}:1: warning: unused variable 'v{n}'\n"))
        .collect();
    let obs = format!(
        "COMPILE_FAIL rc=1\n{warnings}x.c:4:9: error: cannot lower this clause\n{warnings}"
    );
    let catalog = Catalog::new();
    catalog
        .issue("x", "outcome = 'rejected'")
        .rows([row("x", "a1", "t1", &obs)]);
    let text = report(&catalog);
    let page = catalog.build().page("x");
    for shown in [
        between(&text, "Observed (", "### Versions"),
        between(&page, "Observed where", "</pre>"),
    ] {
        assert!(
            shown
                .holds("error: cannot lower this clause")
                .holds("left out]")
                .len()
                < 6000
        );
    }
}

#[test]
fn the_title_comes_apart_and_has_no_escapes() {
    let catalog = Catalog::with("a1:S");
    catalog.issue("x", &format!("{WRONG}title = 'a[0:n] * b_c in `map`'"));
    let title = catalog
        .run("report x --family a --part title")
        .exits(0)
        .stdout;
    assert_eq!(title, "[OpenMP] a[0:n] * b_c in `map`\n");
    let body = catalog
        .run("report x --family a --part body")
        .exits(0)
        .stdout
        .lacks("b_c");
    assert_eq!(report(&catalog), format!("Title: {title}\n{body}"));
}

#[test]
fn a_report_asks_for_the_compilers_version_even_if_no_recipe_names_its_command() {
    let catalog = Catalog::with("a1:S");
    report(&catalog).holds("Output of `acc --version`:");
    catalog.edit("catalog.toml", "compile.omp.c = \"acc", "# \"acc");
    report(&catalog).holds("Output of the compiler's `--version`:");
}
