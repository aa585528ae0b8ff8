//! Which changes are regressions and fixes, on snapshots of one issue in two releases.

use super::{Diff, Kind, Snapshot};
use serde_json::{Value, json};

/// One cell whose runs all agree.
fn cell(state: &str, runs: u32) -> Value {
    let runs_if = |wanted| if state == wanted { runs } else { 0 };
    json!({
        "state": state,
        "reason": if runs == 0 { "not run" } else { "" },
        "runs": runs,
        "issue_runs": runs_if("fails-like"),
        "passes": runs_if("correct"),
        "stale": false,
    })
}

fn correct() -> Value {
    cell("correct", 1)
}

fn failing() -> Value {
    cell("fails-like", 1)
}

fn not_run() -> Value {
    cell("unknown", 0)
}

/// The issue `x` in releases 1 and 2, with the status and the regression that follow.
fn snapshot(first: Value, second: Value) -> Value {
    let is_fixed = first == failing() && second == correct();
    let regressed = first == correct() && second == failing();
    let status = if is_fixed { "fixed" } else { "open" };
    let status = json!({ "status": status, "words": status });
    let regression = json!({ "family": "a", "version": "2", "last_good": "1", "target": "t" });
    let toolchain = |version| {
        json!({
            "id": version, "name": version, "family": "a", "family_name": "A", "version": version,
        })
    };
    json!({
        "toolchains": [toolchain("1"), toolchain("2")],
        "targets": [{ "id": "t", "name": "T" }],
        "states": [first, second],
        "issues": [{
            "id": "x",
            "title": "X",
            "aliases": [],
            "status": status,
            "families": { "a": status },
            "regressions": if regressed { vec![regression] } else { vec![] },
            "cells": [0, 1],
            "newest": [0, 0],
            "rules": "one",
        }],
    })
}

fn kinds(old: &Value, new: &Value) -> Vec<Kind> {
    let read = |json: &Value| serde_json::from_value::<Snapshot>(json.clone()).unwrap();
    let diff = Diff::between(&read(old), &read(new));
    diff.changes.iter().map(|change| change.kind).collect()
}

#[test]
fn equal_snapshots_have_no_change() {
    let state = snapshot(correct(), failing());
    assert_eq!(kinds(&state, &state), []);
}

#[test]
fn a_new_run_on_either_side_makes_a_regression() {
    let regressed = snapshot(correct(), failing());
    for old in [
        snapshot(correct(), not_run()),
        snapshot(not_run(), failing()),
        snapshot(correct(), correct()),
    ] {
        assert_eq!(kinds(&old, &regressed), [Kind::Regression, Kind::Cell]);
    }
}

#[test]
fn a_first_failure_with_nothing_correct_before_it_is_no_regression() {
    let old = snapshot(not_run(), not_run());
    assert_eq!(kinds(&old, &snapshot(not_run(), failing())), [Kind::Cell]);
}

#[test]
fn under_new_rules_only_a_later_run_makes_a_regression() {
    let old = snapshot(correct(), correct());
    let mut new = snapshot(correct(), failing());
    new["issues"][0]["rules"] = json!("two");
    assert_eq!(kinds(&old, &new), [Kind::Cell]);
    new["issues"][0]["newest"] = json!([0, 1]);
    assert_eq!(kinds(&old, &new), [Kind::Regression, Kind::Cell]);
}

#[test]
fn a_new_pass_is_a_fix_and_a_deleted_failure_is_none() {
    let fixed = snapshot(failing(), correct());
    let old = snapshot(failing(), not_run());
    assert_eq!(kinds(&old, &fixed), [Kind::Fixed, Kind::Cell]);

    let mut with_a_failure = snapshot(failing(), cell("unknown", 2));
    with_a_failure["states"][1]["passes"] = json!(1);
    with_a_failure["states"][1]["issue_runs"] = json!(1);
    assert_eq!(kinds(&with_a_failure, &fixed), [Kind::Status, Kind::Cell]);
}

#[test]
fn a_snapshot_with_too_few_cells_is_read_as_not_run() {
    let whole = snapshot(failing(), not_run());
    let mut cut = whole.clone();
    cut["issues"][0]["cells"] = json!([0]);
    assert_eq!(kinds(&whole, &cut), []);
}
