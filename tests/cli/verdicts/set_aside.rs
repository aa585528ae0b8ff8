//! Failures of the machine and of an install are no results.

use crate::support::*;
use serde_json::{Value, json};

const REFUSED: &str = "RUN_FAIL rc=1\nsrun: error: Unable to allocate resources: Invalid account\n";
const SEGFAULT: &str = "RUN_FAIL rc=139 signal=11\n";
const CRASH: &str = "outcome = 'crash'\n";
const CONTROL: &str = "[[controls]]\nid = 'c'\nchange = 'at -O0'\nopt = '-O0'\n";

#[test]
fn a_failure_of_the_machine_is_no_result_whatever_the_patterns_say() {
    for keys in [
        "",
        "expect = 'crash:'",
        "symptom = 'crash:error'",
        "symptom = 're:.'",
    ] {
        let catalog = Catalog::new();
        catalog
            .issue("x", &format!("{CRASH}{keys}"))
            .rows([row("x", "a1", "t1", REFUSED)]);
        assert_has(
            &catalog.build().cell("x", "a1", "t1"),
            json!({ "state": "unknown", "reason": "the machine failed", "runs": 0 }),
        );
    }
}

#[test]
fn each_command_says_what_was_set_aside_and_why() {
    let catalog = Catalog::with("a1:S");
    catalog.rows([row("x", "a1", "t1", REFUSED), row("x", "a2", "t1", REFUSED)]);
    let why = "because the scheduler did not run the job";
    catalog.run("build").exits(0).stderr.holds(&format!(
        "2 runs set aside:\n  1 run of Acc 1.9 on One unified, {why}: srun: error"
    ));
    visible(&catalog.page("x")).holds(&format!("Set aside: 1 run {why}."));
    catalog
        .run("check")
        .exits(0)
        .stderr
        .holds("rows/all.jsonl:3: 1 cell left without a result: 1 run of Acc 1.11")
        .holds(why);
    let explained = catalog.run("explain x a1").exits(0).stdout;
    explained
        .holds(why)
        .holds("cause: srun: error: Unable to allocate");
    catalog
        .run("report x --family a")
        .exits(0)
        .stdout
        .lacks("Unable to allocate");
}

#[test]
fn a_catalog_may_add_lines_of_its_own() {
    let catalog = Catalog::with("");
    catalog.rows([row(
        "x",
        "a1",
        "t1",
        "RUN_FAIL rc=3\nsite-wrapper: the queue is closed\n",
    )]);
    assert_eq!(catalog.build().cell("x", "a1", "t1")["state"], "fails-like");
    catalog.append(
        "catalog.toml",
        "[logs]\nmachine = ['queue is (?:closed|full)']\n",
    );
    assert_eq!(
        catalog.build().cell("x", "a1", "t1")["reason"],
        "the machine failed"
    );
    catalog
        .edit("catalog.toml", "(?:closed", "(?=closed")
        .errors()
        .holds("is not a pattern for a line");
}

/// A run on this day of July, of a variant of the issue with this number.
fn on(day: u32, id: usize, variant: &str, obs: &str) -> Value {
    let more = json!({ "variant": variant, "date": format!("2026-07-{day:02}") });
    with(row(&format!("i{id}"), "a1", "t1", obs), more)
}

/// A run of the control of each of these issues.
fn controls(day: u32, ids: std::ops::Range<usize>, obs: &str) -> Vec<Value> {
    ids.map(|id| on(day, id, "c", obs)).collect()
}

/// A catalog of twelve crashes, `i0` to `i11`. Each has a control `c`, with these further keys.
fn crashes(control_keys: &str) -> Catalog {
    let catalog = Catalog::new();
    for id in 0..12 {
        catalog.issue(
            &format!("i{id}"),
            &format!("{CRASH}{CONTROL}{control_keys}"),
        );
    }
    catalog
}

/// Whether the program of an issue counts as having run.
fn counts(catalog: &Catalog, id: usize) -> bool {
    catalog.cell(&format!("i{id}"), "a1", "t1")["runs"] != 0
}

#[test]
fn an_install_is_broken_by_five_issues_and_more_than_half() {
    for (failing, passing, is_broken) in [(5, 4, true), (5, 5, false), (4, 0, false)] {
        let catalog = crashes("");
        catalog
            .rows(controls(1, 0..failing, SEGFAULT))
            .rows(controls(1, failing..failing + passing, PASS))
            .rows([on(1, 11, "repro", SEGFAULT)])
            .build();
        assert_eq!(
            counts(&catalog, 11),
            !is_broken,
            "{failing} against {passing}"
        );
    }
}

#[test]
fn only_that_cause_on_that_toolchain_and_target_is_set_aside() {
    let catalog = crashes("");
    catalog.rows(controls(1, 0..6, SEGFAULT)).rows([
        on(1, 0, "repro", &format!("{SEGFAULT}a banner of its own\n")),
        on(
            1,
            1,
            "repro",
            "RUN_FAIL rc=1\nlibgomp: [0x10,4] is not mapped\n",
        ),
        row("i0", "a1", "t2", SEGFAULT),
        row("i0", "a2", "t1", SEGFAULT),
    ]);
    catalog
        .run("build")
        .exits(0)
        .stderr
        .holds("7 runs of Acc 1.9 on One unified, because the install was broken");
    assert_eq!(
        catalog.cell("i0", "a1", "t1")["reason"],
        "the install was broken"
    );
    for (id, tc, target) in [("i1", "a1", "t1"), ("i0", "a1", "t2"), ("i0", "a2", "t1")] {
        assert_eq!(catalog.cell(id, tc, target)["state"], "fails-like");
    }
    catalog
        .run("explain i0 a1 t1")
        .exits(0)
        .stdout
        .holds("set aside, because the install");
    catalog
        .run("check")
        .exits(0)
        .stderr
        .holds("7 runs of Acc 1.9")
        .lacks("`c` fails");
}

#[test]
fn a_control_that_is_meant_to_crash_shows_no_broken_install() {
    let catalog = crashes("expect = 'crash:'");
    catalog
        .rows(controls(1, 0..12, SEGFAULT))
        .rows([on(1, 0, "repro", SEGFAULT)])
        .build();
    assert!(counts(&catalog, 0));
}

#[test]
fn runs_count_from_when_most_of_those_controls_pass_again() {
    let catalog = crashes("");
    catalog
        .rows(controls(1, 0..6, SEGFAULT))
        .rows(controls(5, 0..3, PASS))
        .rows(controls(9, 3..4, PASS))
        .rows([
            on(1, 0, "repro", SEGFAULT),
            on(6, 1, "repro", SEGFAULT),
            on(9, 2, "repro", SEGFAULT),
            on(20, 3, "repro", SEGFAULT),
        ])
        .rows([row("i4", "a1", "t1", SEGFAULT)])
        .build();
    // The fourth of six controls passes on day 9. The last run has no date.
    let counted = [0, 1, 2, 3, 4].map(|id| counts(&catalog, id));
    assert_eq!(counted, [false, false, true, true, false]);
}

#[test]
fn runs_from_before_an_install_broke_still_count() {
    let catalog = crashes("");
    catalog
        .rows(controls(2, 0..6, PASS))
        .rows(controls(20, 0..6, SEGFAULT))
        .rows([
            on(1, 0, "repro", SEGFAULT),
            on(3, 1, "repro", SEGFAULT),
            on(19, 2, "repro", SEGFAULT),
        ])
        .build();
    assert_eq!(
        [0, 1, 2].map(|id| counts(&catalog, id)),
        [true, true, false]
    );
}

#[test]
fn a_language_whose_controls_pass_keeps_its_results() {
    let catalog = crashes("");
    catalog
        .remove("issues/i11/repro.c")
        .write("issues/i11/repro.f90", "!$omp target\nend\n");
    catalog
        .rows(controls(1, 0..6, SEGFAULT))
        .rows([on(1, 11, "repro", SEGFAULT)])
        .build();
    assert!(!counts(&catalog, 11));
    catalog.rows(controls(1, 11..12, PASS)).build();
    assert!(counts(&catalog, 11));
}

#[test]
fn a_bare_status_of_a_signal_shows_a_broken_install() {
    for (status, is_broken) in [(139, true), (1, false), (160, false)] {
        let catalog = crashes("");
        for (id, banner) in ["one", "two", "three", "four", "five"].iter().enumerate() {
            let obs = format!("RUN_FAIL rc={status}\n{banner}\n");
            catalog.rows([
                on(1, id, "c", &obs),
                row(&format!("i{id}"), "a1", "t1", &obs),
            ]);
        }
        catalog.build();
        assert_eq!(counts(&catalog, 0), !is_broken, "{status}");
    }
}

#[test]
fn a_commonplace_word_does_not_name_the_machines_line() {
    let time_limit = "RUN_FAIL rc=1\nsrun: Job step aborted: Waiting up to 32 seconds\n\
        slurmstepd: error: *** STEP 4.0 ON n1 CANCELLED AT 10:00 DUE TO TIME LIMIT ***\n";
    let no_gpu = "RUN_FAIL rc=1\nlibgomp: cuInit error: no CUDA-capable device is detected\n";
    for (symptom, obs, runs) in [
        ("[Aa]bort", time_limit, 0),
        ("Segmentation|aborted", time_limit, 0),
        ("TIME LIMIT", time_limit, 1),
        ("libgomp", no_gpu, 0),
        ("CUDA", no_gpu, 0),
        ("cuInit", no_gpu, 1),
    ] {
        let catalog = Catalog::new();
        catalog
            .issue("x", &format!("{CRASH}symptom = 'crash:{symptom}'"))
            .rows([row("x", "a1", "t1", obs)]);
        assert_eq!(
            catalog.build().cell("x", "a1", "t1")["runs"],
            runs,
            "{symptom}"
        );
    }
}
