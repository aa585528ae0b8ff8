//! Rows that count, with a warning.

use crate::support::*;
use serde_json::{Value, json};

fn dated(date: &str) -> Value {
    with(row("x", "a1", "t1", SYMPTOM), json!({ "date": date }))
}

/// What a build says when these are the catalog's only rows.
fn warnings(catalog: &Catalog, rows: impl IntoIterator<Item = Value>) -> String {
    catalog
        .issue("x", WRONG)
        .write("rows/all.jsonl", lines(rows));
    catalog.run("build").exits(0).stderr
}

#[test]
fn output_on_the_stage_line_is_warned_of() {
    let catalog = Catalog::new();
    let rows = |all: &[&str]| {
        all.iter()
            .map(|obs| row("x", "a1", "t1", obs))
            .collect::<Vec<_>>()
    };
    let clean = [
        "RUN_OK",
        "RUN_FAIL rc=-6 signal=6 \r\na b",
        "HARNESS_ERROR disk full",
    ];
    warnings(&catalog, rows(&clean)).lacks("warning");
    warnings(
        &catalog,
        rows(&[PASS, "RUN_OK rc=0 check=fail", r"RUN_OK rc=0\nsum"]),
    )
    .holds("rows/all.jsonl:2: `obs` has output on its stage line")
    .holds("(2 rows)");
}

#[test]
fn undated_rows_are_warned_of_only_under_a_since() {
    let catalog = Catalog::new();
    let rows = || {
        [
            dated("2026-10-02"),
            row("x", "a1", "t1", PASS),
            row("x", "a2", "t1", PASS),
        ]
    };
    warnings(&catalog, rows()).lacks("warning");
    catalog.edit(
        "catalog.toml",
        "id = \"a1\"",
        "id = \"a1\"\nsince = \"2026-10-01\"",
    );
    warnings(&catalog, rows())
        .holds("rows/all.jsonl:2: `a1` has a `since`")
        .holds("1 warning");
}

#[test]
fn a_date_far_past_all_others_is_warned_of() {
    let catalog = Catalog::new();
    warnings(
        &catalog,
        ["2026-10-01", "2062-10-02", "2026-11-01"].map(dated),
    )
    .holds("rows/all.jsonl:2: this date is years past all others");
    assert_eq!(catalog.cell("x", "a1", "t1")["runs"], 3);
    // A long history, and one old run before a campaign.
    warnings(
        &catalog,
        ["2024-01-01", "2025-06-01", "2026-11-01"].map(dated),
    )
    .lacks("warning");
    warnings(
        &catalog,
        ["2019-01-01", "2026-10-01", "2026-11-01"].map(dated),
    )
    .lacks("warning");
}

#[test]
fn a_date_from_an_unset_clock_is_no_date() {
    let catalog = Catalog::new();
    warnings(&catalog, ["1970-01-01", "2026-10-01"].map(dated))
        .holds("rows/all.jsonl:1: a date before the year 2000")
        .holds("1 warning");
    catalog
        .read("site/atom.xml")
        .holds("2026-10-01")
        .lacks("1970");
}
