//! Copies, empty and unread files, and the JSON that Python writes.

use crate::support::*;
use serde_json::{Value, json};

fn run_on(day: u32) -> Value {
    with(
        row("x", "a1", "t1", SYMPTOM),
        json!({ "date": format!("2026-10-{day:02}") }),
    )
}

fn one_issue() -> Catalog {
    let catalog = Catalog::new();
    catalog.issue("x", WRONG);
    catalog
}

fn runs(catalog: &Catalog) -> Value {
    catalog.build().cell("x", "a1", "t1")["runs"].clone()
}

#[test]
fn a_copy_of_a_file_counts_once_however_it_is_saved() {
    let text = lines([run_on(1), run_on(1), run_on(2)]);
    let catalog = one_issue();
    catalog
        .write("rows/a.jsonl", &text)
        .write("rows/a (1).jsonl", &text)
        .write("rows/a.jsonl.gz", gzip(&text))
        .write(
            "rows/old/a.jsonl",
            format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")),
        )
        .write("rows/monday.jsonl", lines([run_on(1), run_on(1)]));
    assert_eq!(runs(&catalog), 3);
    (catalog.run("build").stderr)
        .holds("rows/a (1).jsonl: this is a copy of rows/a.jsonl")
        .holds("0 errors, 4 warnings");
}

#[test]
fn a_copy_taken_in_the_middle_of_a_write_counts_once() {
    let text = lines([run_on(1), run_on(2)]);
    let catalog = one_issue();
    catalog
        .write("rows/a.jsonl", &text)
        .write("rows/early.jsonl", &text[..text.len() - 9]);
    assert_eq!(runs(&catalog), 2);
}

#[test]
fn an_earlier_copy_counts_once_though_python_wrote_a_nan_in_its_rows() {
    let with_nan = |rows: String| rows.replace('{', r#"{"run_s": NaN, "#);
    let catalog = one_issue();
    catalog
        .write("rows/a.jsonl", with_nan(lines([run_on(1), run_on(2)])))
        .write("rows/early.jsonl", with_nan(lines([run_on(1)])));
    assert_eq!(runs(&catalog), 2);
}

#[test]
fn files_that_only_start_alike_are_no_copies() {
    let undated = || row("x", "a1", "t1", SYMPTOM);
    let catalog = one_issue();
    catalog
        .write("rows/a.jsonl", lines([run_on(1), run_on(2)]))
        .write("rows/b.jsonl", lines([run_on(1), run_on(3)]))
        .write("rows/c.jsonl", lines([undated()]))
        .write("rows/d.jsonl", lines([undated(), undated()]));
    assert_eq!(runs(&catalog), 7);
    catalog.run("build --strict").exits(0);
}

#[test]
fn a_damaged_copy_is_still_an_error() {
    let packed = gzip(lines([run_on(1), run_on(2)]));
    let catalog = one_issue();
    catalog
        .write("rows/a.jsonl.gz", &packed)
        .write("rows/b.jsonl.gz", &packed[..packed.len() - 4]);
    catalog
        .errors()
        .holds("rows/b.jsonl.gz")
        .holds("the gzip file is damaged");
}

#[test]
fn each_empty_or_unread_file_is_named() {
    let empty = [
        ("a.jsonl", vec![]),
        ("b.jsonl.gz", vec![]),
        ("c.jsonl.gz", gzip(" \r\n\n")),
    ];
    let catalog = Catalog::with("a1:S");
    catalog
        .write("rows/slurm-4411.out", "")
        .write("rows/.gitkeep", "");
    for (name, content) in &empty {
        catalog.write(&format!("rows/{name}"), content);
    }
    let said = catalog.run("build").exits(0).stderr;
    for (name, _) in empty {
        (&said).holds(&format!("rows/{name}: this file has no rows"));
    }
    said.holds("rows/slurm-4411.out: this file is not read")
        .holds("0 errors, 4 warnings");
}

#[test]
fn what_python_writes_is_read() {
    let line = r#"{"case": "x", "tc": "a1", "machine": "granite", "mode": 1, "env": NaN,
        "seconds": [NaN, Infinity, -Infinity], "cwd": "\/home\/qsmith\/\udcff",
        "obs":
        "RUN_OK rc=0\nNaN \"Infinity\" \udc80 \ud83d \ud83d\ude00 \\udc80 qsmith check=fail\n"}"#;
    let catalog = one_issue();
    catalog
        .write("rows/a.jsonl", line.replace('\n', ""))
        .run("build --strict")
        .exits(0);
    assert_eq!(
        catalog.cell("x", "a1", "t1")["message"],
        "NaN \"Infinity\" \u{fffd} \u{fffd} 😀 \\udc80 <user> check=fail"
    );
    catalog
        .write("rows/a.jsonl", "{\"seconds\": NaNa}\n")
        .errors()
        .holds("broken JSON");
}

#[test]
fn a_source_that_is_no_web_address_is_not_published() {
    let catalog = one_issue();
    let sources = [
        json!("mine/bluejay.c"),
        json!({ "file": "bluejay" }),
        json!("javascript:bluejay"),
    ];
    catalog.rows(sources.map(|source| with(run_on(1), json!({ "source": source }))));
    assert_eq!(runs(&catalog), 3);
    catalog.site_text().lacks("bluejay");
}
