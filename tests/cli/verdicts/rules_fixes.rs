//! What it takes to call an issue fixed: enough passes, in a release, that comes later.

use crate::support::*;
use serde_json::{Value, json};

/// So many runs of the issue `x` on the target `t1`.
fn runs(tc: &str, obs: &str, env: &str, count: usize) -> Vec<Value> {
    vec![with(row("x", tc, "t1", obs), json!({ "env": env })); count]
}

/// Builds the site, and gives the status of the issue `x` and the version that goes with it.
fn status(catalog: &Catalog) -> (Value, Value) {
    let data = catalog.build().data("x");
    (data["status"].clone(), data["status_version"].clone())
}

#[test]
fn one_run_that_fails_another_way_stands_against_a_fix() {
    let catalog = Catalog::with("a1:S a2:P a3:P");
    assert_eq!(status(&catalog), (json!("fixed"), json!("1.11")));
    catalog.rows(runs("a3", OTHER, "a", 1));
    assert_eq!(status(&catalog), (json!("changed"), json!("2.0")));
}

#[test]
fn a_failure_in_one_run_of_eight_takes_eighteen_passes() {
    let catalog = Catalog::with("a1:S");
    catalog
        .rows(runs("a1", PASS, "d", 7))
        .rows(runs("a2", PASS, "a", 17));
    assert_eq!(status(&catalog).0, "open");
    catalog
        .run("explain x")
        .exits(0)
        .stdout
        .holds("it needs 1 more pass on One unified");
    catalog.rows(runs("a2", PASS, "b", 1));
    assert_eq!(status(&catalog), (json!("fixed"), json!("1.11")));
}

#[test]
fn a_failure_in_one_environment_takes_a_pass_in_that_one() {
    let catalog = Catalog::with("a1:P");
    catalog
        .rows(runs("a1", SYMPTOM, "b", 1))
        .rows(runs("a2", PASS, "a", 30));
    assert_eq!(status(&catalog).0, "open");
    catalog
        .run("explain x")
        .exits(0)
        .stdout
        .holds("where it failed (another build directory)");
    catalog.rows(runs("a2", PASS, "b", 1));
    assert_eq!(status(&catalog).0, "fixed");
}

#[test]
fn a_race_in_one_environment_takes_a_pass_in_that_one() {
    let catalog = Catalog::with("a1:P");
    catalog
        .rows(runs("a1", SYMPTOM, "b", 2))
        .rows(runs("a1", PASS, "b", 1))
        .rows(runs("a2", PASS, "a", 30));
    assert_eq!(status(&catalog).0, "open");
    catalog.rows(runs("a2", PASS, "b", 1));
    assert_eq!(status(&catalog).0, "fixed");
}

#[test]
fn a_run_that_never_got_to_its_check_fixes_nothing() {
    let catalog = Catalog::with("a1:S");
    catalog.rows(runs("a2", "RUN_OK rc=0\n", "a", 1));
    assert_eq!(status(&catalog).0, "open");
    catalog.rows(runs("a2", PASS, "a", 1));
    assert_eq!(status(&catalog).0, "fixed");
}

#[test]
fn a_race_on_an_older_release_is_not_confirmed_fixed_by_one_pass() {
    let catalog = Catalog::with("a1:SI a2:S. a3:PP");
    assert_has(
        &catalog.build().data("x"),
        json!({ "status": "fixed", "not_rerun": { "a": ["t2"] } }),
    );
}

#[test]
fn a_pass_in_a_prerelease_fixes_nothing_unless_the_catalog_overrules_its_version() {
    let catalog = Catalog::with("a1:S a2:P");
    catalog.edit("catalog.toml", "\"1.11\"", "\"1.11-rc1\"");
    assert_eq!(status(&catalog).0, "open");
    catalog
        .run("explain x")
        .exits(0)
        .stdout
        .holds("fixed in the pre-release Acc 1.11-rc1");
    catalog.rows(grid("x", "a3:P"));
    assert_eq!(status(&catalog), (json!("fixed"), json!("2.0")));
    catalog.edit(
        "catalog.toml",
        "\"1.11-rc1\"",
        "\"1.11-rc1\"\nprerelease = false",
    );
    assert_eq!(status(&catalog), (json!("fixed"), json!("1.11-rc1")));

    let catalog = Catalog::with("a1:S a2:P");
    catalog.edit("catalog.toml", "\"1.11\"", "\"1.11\"\nprerelease = true");
    assert_eq!(status(&catalog).0, "open");
}

#[test]
fn builds_that_differ_by_a_hash_go_by_their_first_runs() {
    for (failing, passing, is_regression) in [("07-01", "08-01", false), ("08-01", "07-01", true)] {
        let dated = |tc, obs, day| {
            with(
                row("x", tc, "t1", obs),
                json!({ "date": format!("2026-{day}") }),
            )
        };
        let catalog = Catalog::with("");
        catalog
            .edit("catalog.toml", "\"1.9\"", "\"1.0git-9f3a1c\"")
            .edit("catalog.toml", "\"1.11\"", "\"1.0git-2ab44e\"")
            // Running the older build again does not make it the newer.
            .rows([
                dated("a1", SYMPTOM, failing),
                dated("a2", PASS, passing),
                dated("a1", SYMPTOM, "09-01"),
            ]);
        assert_eq!(catalog.build().data("x")["regression"], is_regression);
    }
}

#[test]
fn nightlies_of_one_version_are_prereleases_of_their_own() {
    let dated = |tc, obs, date| with(row("x", tc, "t3", obs), json!({ "date": date }));
    let catalog = Catalog::with("");
    catalog
        .edit("catalog.toml", "\"first\"", "\"3f9c2ab\"")
        .edit("catalog.toml", "\"second\"", "\"9a11e07\"")
        .rows([
            dated("b1x", SYMPTOM, "2026-07-01"),
            dated("b1", PASS, "2026-08-01"),
        ]);
    assert_has(
        &catalog.build().data("x"),
        json!({ "status": "open", "regression": false }),
    );
    catalog
        .run("explain x")
        .exits(0)
        .stdout
        .holds("fixed in the pre-release Bcc 7.1+g3f9c2ab");
}
