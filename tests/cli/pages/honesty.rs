//! A page and a report claim no more than their runs show.

use super::{between, report};
use crate::support::*;
use serde_json::{Value, json};

const SOURCE: &str = "https://example.org/tickets/7";

fn all_with(results: &str, fields: Value) -> Vec<Value> {
    let rows = grid("x", results).into_iter();
    rows.map(|row| with(row, fields.clone())).collect()
}

fn stale(results: &str) -> Vec<Value> {
    all_with(results, json!({ "sha": "0123456789ab" }))
}

fn second_hand(results: &str) -> Vec<Value> {
    all_with(results, json!({ "source": SOURCE }))
}

fn badges(catalog: &Catalog) -> String {
    visible(between(
        &catalog.build().page("x"),
        "<p class=\"tags\">",
        "</p>",
    ))
}

#[test]
fn a_stale_report_does_not_say_that_the_program_below_fails() {
    report(Catalog::with("").rows(stale("a1:S")))
        .holds("An earlier text of the OpenMP C program below failed with Acc 1.9")
        .holds("All results of Acc here are stale")
        .lacks("below fails");
    report(Catalog::with("a2:S").rows(stale("a1:S")))
        .holds("program below fails with Acc 1.11")
        .holds("Acc 1.9: fails on One unified, in 1 of 1 run (stale)\n");
    report(&Catalog::with("a1:S"))
        .lacks("stale")
        .lacks("earlier text");
}

#[test]
fn a_fix_is_stale_when_either_side_of_it_is() {
    badges(Catalog::with("a1:S").rows(stale("a2:P"))).holds("Fixed in Acc 1.11 (stale)");
    badges(Catalog::with("a2:P").rows(stale("a1:S"))).holds("Fixed in Acc 1.11 (stale)");
    badges(Catalog::with("a2:S a3:P").rows(stale("a1:S")))
        .holds("Fixed in Acc 2.0")
        .lacks("stale");
}

#[test]
fn a_second_hand_result_is_reported_and_never_observed() {
    let catalog = Catalog::with("");
    catalog.rows(second_hand("a1:S"));
    let text = report(&catalog)
        .holds("is reported, second-hand, to fail")
        .holds(SOURCE);
    text.to_lowercase().lacks("observed");
    badges(&catalog).holds("Reported second-hand");
    let page = catalog.page("x").holds(&format!("<a href=\"{SOURCE}\">"));
    visible(&page)
        .holds("Reported where it")
        .lacks("Observed where");
    assert_eq!(catalog.cell("x", "a1", "t1")["reported_at"], SOURCE);
}

#[test]
fn a_run_of_our_own_speaks_before_a_second_hand_one() {
    let catalog = Catalog::with("a1:.S");
    catalog.rows(second_hand("a1:S a2:PP"));
    report(&catalog)
        .holds("program below fails with Acc 1.9 on One copy")
        .holds("Observed (")
        .holds("It appears fixed in Acc 1.11 (reported).");
    badges(&catalog)
        .holds("Fixed in Acc 1.11 (reported)")
        .lacks("second-hand");
}

#[test]
fn not_yet_run_is_said_only_when_nothing_ran() {
    badges(&Catalog::with("")).holds("Not yet run");

    let catalog = Catalog::with("b1:P");
    catalog.issue("x", &format!("{WRONG}affected = ['a1@t1']"));
    badges(&catalog)
        .holds("No verdict yet with Acc 1.9 on One unified")
        .lacks("Not yet run");

    let catalog = Catalog::with("");
    catalog.rows([row("x", "a1", "t1", "HARNESS_ERROR\n")]);
    badges(&catalog)
        .holds("No verdict yet")
        .lacks("Not yet run");
}

#[test]
fn a_regression_names_its_release_and_its_program() {
    badges(&Catalog::with("a1:P a2:S"))
        .holds("Regression in Acc 1.11")
        .lacks("stale");
    badges(Catalog::with("a2:S").rows(stale("a1:P"))).holds("Regression in Acc 1.11 (stale)");

    let catalog = Catalog::with("a1:S a2:S");
    catalog
        .issue("y", &format!("{WRONG}same_as = 'x'"))
        .rows(grid("y", "a1:P a2:S"));
    badges(&catalog)
        .holds("Another reproducer regressed in Acc 1.11")
        .lacks("Regression");
}

#[test]
fn a_control_with_a_row_is_not_called_unrun() {
    let catalog = Catalog::with("a1:S");
    catalog.issue(
        "x",
        &format!("{WRONG}[[controls]]\nid = 'low'\nchange = 'no optimising'\nopt = '-O0'"),
    );
    visible(&catalog.build().page("x")).holds("not run yet");

    let on_host = row("x", "a1", "t1", "RUN_OK rc=0\nran_on_host=1 check=pass\n");
    catalog.rows([with(on_host, json!({ "variant": "low" }))]);
    visible(&catalog.build().page("x"))
        .holds("reported running on the host Acc 1.9 on One unified")
        .lacks("not run yet");
}

#[test]
fn a_run_that_was_set_aside_is_shown_with_the_reason() {
    let refused = "RUN_FAIL rc=1\nsrun: error: Unable to allocate resources: Access denied\n";
    let catalog = Catalog::with("a1:S");
    let page = catalog
        .rows([row("x", "a2", "t1", refused)])
        .build()
        .page("x");
    visible(between(&page, "id=\"cell-a2-t1\"", "</div>"))
        .holds("the scheduler did not run the job");
    visible(between(&page, "class=\"callout\"", "</div>"))
        .holds("no verdict with Acc 1.11 on One unified");
}

#[test]
fn a_fix_that_is_not_one_yet_says_what_it_lacks() {
    let catalog = Catalog::with("a1:I a2:P");
    let wanted = "to count as a fix it needs 3 more passes on One unified";
    visible(between(
        &catalog.build().page("x"),
        "class=\"callout\"",
        "</div>",
    ))
    .holds(wanted);
    report(&catalog).holds(wanted).lacks("appears fixed");

    let catalog = Catalog::with("a1:S a3:P");
    catalog.edit("catalog.toml", "version = \"2.0\"", "version = \"2.0-rc1\"");
    let wanted = "fixed in the pre-release Acc 2.0-rc1";
    badges(&catalog).holds("Open");
    visible(between(&catalog.page("x"), "class=\"callout\"", "</div>")).holds(wanted);
    report(&catalog).holds(wanted);
}

#[test]
fn a_tickets_fix_is_shown_and_changes_no_status() {
    let ticket = |fix| format!("{WRONG}[[reports]]\nfamily = 'a'\nid = 'ACC-7'\nfix = '{fix}'");
    let catalog = Catalog::with("a1:S");
    catalog.issue("x", &ticket("https://example.org/pull/9"));
    badges(&catalog).holds("Open");
    catalog
        .page("x")
        .holds("not yet confirmed in a release: <a href=\"https://example.org/pull/9\">");
    report(&catalog).holds("Its fix, not yet confirmed in a release: <https://example.org/pull/9>");

    catalog
        .issue("x", &ticket("javascript:go()"))
        .rows(grid("x", "a2:P"));
    catalog
        .build()
        .page("x")
        .holds("Its fix: javascript:go()")
        .lacks("not yet confirmed");
    assert_eq!(catalog.data("x")["reports"][0]["fix"], "javascript:go()");
}
