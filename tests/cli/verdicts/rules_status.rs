//! Statuses, regressions, groups and the facts derived from cells.

use crate::support::*;
use serde_json::{Value, json};

/// The JSON of a wrong-answer issue with this further front matter and these results.
fn judged(front_matter: &str, results: &str) -> Value {
    Catalog::with(results)
        .issue("x", &format!("{WRONG}{front_matter}"))
        .build()
        .data("x")
}

#[test]
fn a_status_follows_the_releases_after_the_newest_that_fails() {
    let cases = [
        ("a1:SS", "open", None),
        ("a1:SS a2:PP", "fixed", Some("1.11")),
        ("a1:PP a2:SS", "open", None),
        ("a1:SS a2:P.", "open", None),
        ("a1:SS a2:P. a3:PP", "fixed", Some("2.0")),
        ("a1:SS a2:PO", "changed", Some("1.11")),
        ("a1:S. a2:P. a3:O.", "changed", Some("2.0")),
        ("a1:S. a2:O. a3:P.", "fixed", Some("2.0")),
        ("a1:S. a2:PO", "fixed", Some("1.11")),
        ("a1:S. a2:I. a3:..", "open", None),
        ("a1:S. a2:P. b1:S", "open", None),
        ("a1:PO", "not-reproduced", None),
        ("", "not-run", None),
    ];
    for (results, status, version) in cases {
        let data = judged("", results);
        assert_eq!(
            (data["status"].as_str(), data["status_version"].as_str()),
            (Some(status), version),
            "{results}"
        );
    }
}

#[test]
fn a_fix_names_the_targets_that_were_not_run_again() {
    let catalog = Catalog::with("a1:SS a2:S. a3:P.");
    assert_has(
        &catalog.build().data("x"),
        json!({ "status": "fixed", "not_rerun": { "a": ["t2"] } }),
    );
    visible(&catalog.page("x")).holds("Fixed in Acc 2.0 Acc fix not confirmed on One copy");
}

#[test]
fn an_affected_family_without_the_issue_is_judged_on_its_named_cells() {
    assert_eq!(
        judged("affected = ['a1']", "a1:.P")["status"],
        "not-reproduced"
    );
    assert_eq!(judged("affected = ['a1@t1']", "a1:.P")["status"], "not-run");
    assert_eq!(
        judged("affected = ['a1']", "a2:PP b1:PPP")["status"],
        "not-run"
    );
}

#[test]
fn mixed_evidence_overrides_every_status() {
    let data = judged(
        "disposition = { kind = 'mixed', reason = 'unclear' }",
        "a1:S a2:P",
    );
    assert_has(
        &data,
        json!({ "status": "mixed", "status_version": null, "mixed_reason": "unclear" }),
    );
    assert_eq!(data["fams"]["a"]["status"], "mixed");
}

#[test]
fn a_regression_needs_the_nearest_earlier_verdict_on_its_target_to_be_correct() {
    let cases = [
        ("a1:P a2:S", true),
        ("a1:P a3:I", true),
        ("a1:P a2:O a3:S", false),
        ("a1:.P a2:S.", false),
        ("a1:S", false),
    ];
    for (results, is_regression) in cases {
        assert_eq!(
            judged("", results)["regression"],
            is_regression,
            "{results}"
        );
    }
}

#[test]
fn of_two_installs_of_one_release_the_worse_stands() {
    let data = judged("", "b1:..P b1x:..S");
    assert_has(
        &data,
        json!({ "status": "open", "regression": false, "versions_failing": ["b1x"], "witnesses": [] }),
    );
}

#[test]
fn a_head_stands_for_its_group_and_keeps_its_own_status() {
    let catalog = Catalog::with("a1:S a2:P");
    catalog
        .issue("near", &format!("{WRONG}same_as = 'x'"))
        .rows(grid("near", "a1:.P a3:.S"));
    catalog
        .issue("sub/far", &format!("{WRONG}same_as = 'near'"))
        .rows(grid("sub--far", "b1:..S"))
        .build();
    let head = catalog.data("x");
    let merged =
        json!({ "versions_failing": ["a1", "a3", "b1"], "targets_failing": ["t1", "t2", "t3"] });
    assert_has(
        &head,
        with(
            merged,
            json!({ "status": "fixed", "regression": true, "reproducers": 3 }),
        ),
    );
    assert_eq!(head["fams"]["a"]["status"], "open");
    assert_has(
        &catalog.data("sub--far"),
        json!({ "defect": "x", "reproducers": 0 }),
    );
    assert_eq!(
        catalog.json("site/data/issues.json")["counts"],
        json!({ "defects": 1, "findings": 3 })
    );
}

#[test]
fn the_stage_and_the_kind_come_from_the_outcome_and_the_output() {
    let cases = [
        ("rejected", OTHER, "compile", "unsupported"),
        (
            "ice",
            "COMPILE_FAIL rc=1\nld.lld: error: undefined symbol: f\n",
            "link",
            "incorrect",
        ),
        ("timeout", "COMPILE_TIMEOUT\n", "compile", "incorrect"),
        ("timeout", "RUN_TIMEOUT\n", "run", "incorrect"),
    ];
    for (outcome, obs, stage, kind) in cases {
        let catalog = Catalog::new();
        catalog
            .issue("x", &format!("outcome = '{outcome}'"))
            .rows([row("x", "a1", "t1", obs)])
            .build();
        assert_has(&catalog.data("x"), json!({ "stage": stage, "kind": kind }));
    }
}

#[test]
fn witnesses_and_the_correct_command_come_from_a_family_without_the_issue() {
    let more = "flags = { a1 = '-one', all = '-all', a = '-fam' }\nopt = '-O1'\nrun_env = { HSA_XNACK = '7' }";
    let data = judged(more, "a1:.S a2:SS a3:PP b1:.P.");
    assert_eq!(data["witnesses"], json!(["Bcc 7.1"]));
    let commands = data["commands"].as_array().unwrap();
    let chosen: Vec<_> = commands
        .iter()
        .map(|c| json!([c["tc"], c["target"], c["role"]]))
        .collect();
    assert_eq!(
        json!(chosen),
        json!([
            ["a1", "t2", "fails"],
            ["a2", "t1", "fails"],
            ["b1", "t2", "correct"]
        ])
    );
    let text = "module load acc/1.9 rocm/6.4\nacc -fopenmp --arch=gfx942 -all -fam -one -O1 repro.c -o repro\n\
        HSA_XNACK=7 OMP_TARGET_OFFLOAD=mandatory ./repro";
    assert_eq!(commands[0]["text"], text);
}
