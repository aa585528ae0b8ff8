//! Rows from other harnesses.

use super::{catalog, rows_of};
use crate::support::{Text, assert_has, sha};
use serde_json::json;

const RECORDED: &str = "rows/recorded.jsonl";

#[test]
fn a_recorded_run_becomes_a_current_cell() {
    let catalog = catalog();
    let line = r"printf 'caf\351\r\ncheck=fail\r\n' | $0 record bad new cpu --status 0";
    let recorded = catalog.shell(line).exits(0);
    recorded.stdout.holds("CC 2.0 on CPU: not run →");
    assert_has(
        &catalog.build().cell("bad", "new", "cpu"),
        json!({ "state": "fails-like", "runs": 1, "stale": false }),
    );
    catalog.append("issues/bad/repro.c", "// edited\n").build();
    assert_eq!(catalog.cell("bad", "new", "cpu")["stale"], true);
}

#[test]
fn the_options_reach_the_row() {
    let catalog = catalog();
    let options = "--control mended --env c --date 2026-05-01 --stage compile --status -11";
    catalog
        .shell(&format!("echo oops | $0 record bad old cpu {options}"))
        .exits(0);
    assert_has(
        &rows_of(&catalog, RECORDED)[0],
        json!({
            "case": "bad", "variant": "mended", "tc": "old", "machine": "granite", "mode": 0,
            "env": "c", "date": "2026-05-01T00:00:00Z", "source": null,
            "sha": sha(&catalog.read("issues/bad/controls/mended.c")),
            "obs": "COMPILE_FAIL rc=139 signal=11\noops\n",
        }),
    );
}

#[test]
fn a_source_makes_the_result_reported_and_not_observed() {
    let catalog = catalog();
    let record = "echo check=fail | $0 record bad new cpu --status 0";
    let report = || {
        catalog
            .run("report bad --family cc")
            .exits(0)
            .stdout
            .to_lowercase()
    };
    catalog
        .shell(&format!("{record} --source https://example.org/1#c2"))
        .exits(0);
    report()
        .holds("reported")
        .holds("https://example.org/1#c2")
        .lacks("observed");
    catalog.remove(RECORDED).shell(record).exits(0);
    report().holds("observed").lacks("https://example.org/1");
}

#[test]
fn harnesses_may_record_at_once() {
    let catalog = catalog();
    let one = "seq 30000 | $0 record bad new cpu --status 1";
    catalog
        .shell(&format!("for n in 1 2 3 4 5 6; do {one} & done; wait"))
        .exits(0);
    assert_eq!(rows_of(&catalog, RECORDED).len(), 6);
}

#[test]
fn what_would_be_no_result_or_break_the_catalog_is_refused() {
    let catalog = catalog();
    for (line, message) in [
        ("$0 record bad new cpu", "--status"),
        ("$0 record bad new cpu --status 137", "stopped from outside"),
        (
            "$0 record bad new cpu --status 0 --stage compile",
            "a compile that succeeds",
        ),
        (
            "$0 record bad new cpu --status 1 --control mend",
            "did you mean `mended`",
        ),
        ("$0 record bad new unused --status 1", "has no target"),
        (
            "$0 record bad new cpu --status 1 --source javascript:x",
            "not a web address",
        ),
        (
            "head -c 6000000 /dev/zero | $0 record bad new cpu --status 1",
            "over 32 MiB",
        ),
    ] {
        catalog.shell(line).exits(2).stderr.holds(message);
    }
    assert!(!catalog.path(RECORDED).exists());
}
