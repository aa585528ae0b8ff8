//! What `check` warns of, and `build` does not.

use crate::support::*;
use serde_json::json;

const CONTROL: &str = "[[controls]]\nid = 'c'\nchange = 'at -O0'\nopt = '-O0'";

/// Asserts that `check` gives just this one warning and writes no site, and that `build` gives
/// none.
#[track_caller]
fn warns(catalog: &Catalog, message: &str) {
    catalog
        .run("check")
        .exits(0)
        .stderr
        .holds(message)
        .holds("0 errors, 1 warning\n");
    catalog.run("check --strict").exits(1);
    assert!(!catalog.path("site").exists());
    catalog.run("build --strict").exits(0);
}

#[test]
fn a_sound_catalog_gets_no_warning() {
    let catalog = Catalog::with("a1:S");
    catalog
        .issue("x", &format!("{WRONG}{CONTROL}"))
        .rows([with(row("x", "a1", "t1", PASS), json!({ "variant": "c" }))]);
    catalog.run("check --strict").exits(0);
}

#[test]
fn a_control_that_fails_or_never_ran() {
    let front_matter = format!("{WRONG}{CONTROL}");
    warns(
        Catalog::with("a1:S").issue("x", &front_matter),
        "issue.md:3: the control `c` never ran",
    );
    let failing = with(row("x", "a1", "t1", SYMPTOM), json!({ "variant": "c" }));
    warns(
        Catalog::with("a1:S")
            .issue("x", &front_matter)
            .rows([failing]),
        "the control `c` fails with Acc 1.9",
    );
}

#[test]
fn a_cell_with_only_stale_rows() {
    let stale = with(
        row("x", "a1", "t2", SYMPTOM),
        json!({ "sha": "0123456789ab" }),
    );
    warns(
        Catalog::with("a1:S").rows([stale]),
        "1 cell with only stale rows",
    );
}

#[test]
fn one_specific_signature_without_same_as() {
    let catalog = Catalog::new();
    for id in ["p", "q"] {
        catalog
            .issue(id, "outcome = 'rejected'")
            .rows(grid(id, "a1:O"));
    }
    warns(&catalog, "`q` and `p` have one signature");
    catalog
        .issue("q", "outcome = 'rejected'\nsame_as = 'p'")
        .run("check --strict")
        .exits(0);
}

#[test]
fn hundreds_of_one_warning_are_one_line() {
    let catalog = Catalog::new();
    for number in 0..100 {
        catalog.issue(&format!("i{number}"), WRONG);
    }
    warns(&catalog, "100 issues are shown by no affected compiler");
}

#[test]
fn a_dead_link_or_anchor_is_named_where_it_was_written() {
    let catalog = Catalog::with("a1:S");
    catalog.append(
        "issues/x/issue.md",
        "[a](#L4) [b](../method.html#legality)\n[c](y.html)\n[d](../method.html#none)\n",
    );
    let said = catalog.run("check").exits(0).stderr.holds("2 warnings");
    said.holds("issue.md:6: the link `y.html`")
        .holds("issue.md:7: the link `../method.html#none`");
}
