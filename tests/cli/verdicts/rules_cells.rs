//! Which runs count in a cell, and what the cell then says.

use crate::support::*;
use serde_json::{Value, json};

/// The cell of these runs, each an `obs` and more fields.
fn cell_of(front_matter: &str, runs: &[(&str, Value)]) -> Value {
    let catalog = Catalog::new();
    let rows = runs
        .iter()
        .map(|(obs, more)| with(row("x", "a4", "t1", obs), more.clone()));
    catalog
        .issue("x", &format!("{WRONG}{front_matter}"))
        .rows(rows)
        .build()
        .cell("x", "a4", "t1")
}

/// The cell of these runs, each an `obs` and an `env`.
fn in_envs(runs: &[(&str, &str)]) -> Value {
    let mut with_fields = Vec::new();
    for &(obs, env) in runs {
        with_fields.push((obs, json!({ "env": env })));
    }
    cell_of("", &with_fields)
}

#[test]
fn runs_that_agree_give_their_verdict() {
    for (obs, state, shown) in [
        (SYMPTOM, "fails-like", 2),
        (OTHER, "fails-differently", 0),
        (PASS, "correct", 0),
    ] {
        let cell = in_envs(&[(obs, "a"), (obs, "c"), ("HARNESS_ERROR\n", "b")]);
        assert_has(
            &cell,
            json!({ "state": state, "reason": "", "runs": 2, "issue_runs": shown, "envs": 2 }),
        );
    }
}

#[test]
fn runs_that_disagree_say_how() {
    let cases = [
        ("a", "a", "varies between runs"),
        ("a", "d", "varies between runs"),
        ("a", "b", "varies between environments"),
    ];
    for (first, second, reason) in cases {
        let cell = in_envs(&[(SYMPTOM, first), (PASS, second)]);
        assert_has(
            &cell,
            json!({ "state": "unknown", "reason": reason, "runs": 2, "issue_runs": 1 }),
        );
    }
}

#[test]
fn runs_without_a_result_give_no_verdict() {
    let (skipped, broken, on_host) = (
        "NOT_APPLICABLE\n",
        "HARNESS_ERROR no node\n",
        "RUN_OK\nran_on_host=1\n",
    );
    assert_has(
        &in_envs(&[(skipped, "a")]),
        json!({ "state": "na", "reason": "not applicable", "runs": 0 }),
    );
    assert_has(
        &in_envs(&[(skipped, "a"), (broken, "a")]),
        json!({ "state": "unknown", "reason": "no result" }),
    );
    assert_has(
        &in_envs(&[(on_host, "a"), (broken, "a")]),
        json!({ "reason": "reported running on the host" }),
    );
}

#[test]
fn a_cell_without_rows_is_not_run_unless_it_could_not_be() {
    let catalog = Catalog::with("");
    catalog
        .issue("f", "outcome = 'crash'")
        .remove("issues/f/repro.c")
        .write("issues/f/repro.f90", "end\n");
    catalog
        .rows([json!({ "case": "x", "tc": "a1", "machine": "granite", "obs": "HARNESS_ERROR\n" })])
        .build();
    assert_has(
        &catalog.cell("x", "a1", "t1"),
        json!({ "state": "unknown", "reason": "not run" }),
    );
    assert_eq!(catalog.cell("x", "a1", "t3")["state"], "na");
    assert_eq!(catalog.cell("f", "a1", "t1")["state"], "unknown");
    assert_eq!(catalog.cell("f", "b1", "t1")["state"], "na");
}

#[test]
fn current_rows_displace_older_ones() {
    let (old, current) = (
        json!({ "sha": "0123456789ab" }),
        json!({ "sha": sha(PROGRAM) }),
    );
    let both = [(SYMPTOM, old.clone()), (PASS, current.clone())];
    assert_has(
        &cell_of("", &both),
        json!({ "state": "correct", "runs": 1, "stale": false }),
    );
    assert_has(
        &cell_of("", &[(SYMPTOM, old.clone()), (PASS, json!({}))]),
        json!({ "state": "correct" }),
    );
    let no_result = [(SYMPTOM, old), ("HARNESS_ERROR\n", current)];
    assert_has(
        &cell_of("", &no_result),
        json!({ "state": "fails-like", "stale": true }),
    );
    for listed in ["also_sha = ['0123456789ab']", "also_sha = '*'"] {
        assert_has(
            &cell_of(listed, &both),
            json!({ "state": "unknown", "runs": 2, "stale": false }),
        );
    }
}

#[test]
fn a_program_is_current_as_stored_with_lf_and_as_published() {
    let with_lf = format!("// from /home/vmorrow/work\n{PROGRAM}");
    let stored = with_lf.replace('\n', "\r\n");
    let catalog = Catalog::with("");
    let published = catalog
        .write("issues/x/repro.c", &stored)
        .build()
        .read("site/files/x/repro.c")
        .lacks("vmorrow");
    let rows = [stored, with_lf, published]
        .map(|text| with(row("x", "a1", "t1", PASS), json!({ "sha": sha(&text) })));
    assert_has(
        &catalog.rows(rows).build().cell("x", "a1", "t1"),
        json!({ "runs": 3, "stale": false }),
    );
}

#[test]
fn rows_before_since_are_skipped() {
    let runs = [
        (SYMPTOM, json!({ "date": "2026-05-31T23:00:00" })),
        (PASS, json!({ "date": "2026-06-01" })),
    ];
    assert_has(
        &cell_of("", &runs),
        json!({ "state": "correct", "runs": 1 }),
    );
}

#[test]
fn the_output_shown_is_of_the_issue_then_the_newest_then_the_first() {
    let dated = |obs, date: &str| (obs, json!({ "date": date }));
    let runs = [
        dated(PASS, "2026-12-01"),
        dated("RUN_OK\nbad= 1 check=fail\n", "2026-10-01"),
        dated("RUN_OK\nbad= 3 check=fail\n", "2026-11-01"),
        dated("RUN_OK\nbad= 2 check=fail\n", "2026-11-01"),
    ];
    assert_has(
        &cell_of("", &runs),
        json!({ "outcome": "RUN_OK", "message": "bad= 2 check=fail" }),
    );
}

#[test]
fn aliases_and_modes_in_quotes_find_their_cell() {
    let catalog = Catalog::with("a1:S");
    catalog
        .rows([with(
            row("x", "a1_twin", "t1", SYMPTOM),
            json!({ "mode": "1" }),
        )])
        .build();
    assert_eq!(catalog.cell("x", "a1", "t1")["runs"], 2);
}

#[test]
fn each_control_has_its_own_cells() {
    let control = |id| format!("[[controls]]\nid = '{id}'\nchange = 'at {id}'\nopt = '-{id}'\n");
    let catalog = Catalog::with("a1:S");
    catalog.issue(
        "x",
        &format!(
            "{WRONG}affected = ['a1']\n{}{}",
            control("O0"),
            control("O1")
        ),
    );
    let run = |variant: &str, tc, obs| with(row("x", tc, "t1", obs), json!({ "variant": variant }));
    catalog
        .rows([
            run("O0", "a1", PASS),
            run("O1", "b1", "RUN_OK\nother= 9 check=fail\n"),
        ])
        .build();
    let controls = &catalog.data("x")["controls"];
    assert_eq!(cell_in(&controls[0], "a1", "t1")["state"], "correct");
    assert_eq!(cell_in(&controls[1], "a1", "t1")["reason"], "not run");
    assert_eq!(cell_in(&controls[1], "b1", "t1")["state"], "fails-like");
    assert_has(
        &catalog.cell("x", "a1", "t1"),
        json!({ "state": "fails-like", "runs": 1 }),
    );
}
