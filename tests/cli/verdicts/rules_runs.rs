//! How one run is classed, and whether it shows this issue or another failure.

use crate::support::*;
use serde_json::json;

/// A pattern, an `obs`, and whether they match.
const PATTERNS: &[(&str, &str, bool)] = &[
    ("ok", "RUN_OK rc=0\nfine\n", true),
    ("ok", "RUN_OK rc=0\ncheck=fail\n", false),
    ("ok", "RUN_FAIL rc=1\n", false),
    ("ok", "RUN_OK rc=0\nTest FAILED\n", false),
    ("ok", "RUN_OK rc=0\n9 PASSED, 0 FAILED\n", true),
    ("text:n FAILED", "RUN_OK rc=0\nn   FAILED\n", true),
    ("text:acc 500", "RUN_OK rc=0\n acc \t 500\n", true),
    ("text:acc 500", "RUN_OK rc=0\nacc 500\nFAIL\n", false),
    ("out:a=  1", "RUN_OK rc=0\na=  10 check=fail\n", true),
    ("out:a=  1", "RUN_OK rc=0\na= 1\n", false),
    ("out:rc=0", "RUN_OK rc=0\n", false),
    ("out:a:b", "RUN_OK\na:b", true),
    ("text:sum=10", "RUN_OK rc=0\nsum=10.\n", true),
    (
        "text:sum=10",
        "RUN_OK rc=0\nsum=1078 sum=10.5 checksum=10\n",
        false,
    ),
    ("text:sum=10", "RUN_OK rc=0\nsum=10 check=fail\n", false),
    ("text:10", "RUN_OK rc=0\n-10\n", false),
    ("text:red", "RUN_OK rc=0\r\n\x1b[31mred\x1b[0m\r\n", true),
    ("outre:^a.b$", "RUN_OK rc=0\na\nb\n", true),
    ("outre:^b", "RUN_OK rc=0\na\nb\n", false),
    ("outre:a$", "RUN_OK rc=0\na\nb\n", false),
    (
        "outre:^(?!.*bad=(?! 0))",
        "RUN_OK rc=0\nbad= 0\nbad= 0\n",
        true,
    ),
    (
        "outre:^(?!.*bad=(?! 0))",
        "RUN_OK rc=0\nbad= 0\nbad= 3\n",
        false,
    ),
    ("re:^RUN_FAIL rc=-11", "RUN_FAIL rc=-11\n", true),
    ("compile:clause", OTHER, true),
    ("compile:clause", "RUN_FAIL rc=1\nclause\n", false),
    ("compile:.", "COMPILE_FAIL rc=1\n", false),
    ("crash:", "RUN_FAIL rc=139 signal=11\n", true),
    ("crash:.", "RUN_FAIL rc=1", true),
    ("crash:fault", "RUN_FAIL rc=1\nother\n", false),
    ("wrong", "RUN_FAIL rc=1\n", true),
    ("wrong", "RUN_FAIL rc=134 signal=6\n", false),
    ("wrong:rc=3", "RUN_FAIL rc=3\n", true),
    ("hang", "COMPILE_TIMEOUT\n", true),
    ("hang", "RUN_TIMEOUT rc=124\n", false),
    ("runhang", "RUN_TIMEOUT rc=124\n", true),
];

/// Judges many cases in one build, and gives a state for each.
///
/// A case is the front matter of an issue, and the `obs` of its runs. The last run is with the
/// toolchain `b1`, and any others are with `a1`. The state is that of the last run's cell.
fn states<F: AsRef<str>>(cases: &[(F, Vec<&str>)]) -> Vec<String> {
    let catalog = Catalog::new();
    for (number, (front_matter, runs)) in cases.iter().enumerate() {
        let id = format!("i{number}");
        let (last, earlier) = runs.split_last().unwrap();
        catalog
            .issue(&id, front_matter.as_ref())
            .rows(earlier.iter().map(|obs| row(&id, "a1", "t1", obs)))
            .rows([row(&id, "b1", "t1", last)]);
    }
    catalog.build();
    let mut states = Vec::new();
    for number in 0..cases.len() {
        let cell = catalog.cell(&format!("i{number}"), "b1", "t1");
        states.push(cell["state"].as_str().unwrap().to_owned());
    }
    states
}

#[test]
fn each_kind_of_pattern_matches_what_the_manual_says() {
    let mut cases = Vec::new();
    for &(pattern, obs, _) in PATTERNS {
        cases.push((format!("{WRONG}expect = '{pattern}'"), vec![obs]));
    }
    for (state, &(pattern, obs, matches)) in states(&cases).iter().zip(PATTERNS) {
        assert_eq!(state == "correct", matches, "{pattern} on {obs:?}");
    }
}

#[test]
fn the_default_symptom_follows_the_outcome() {
    let crash = "RUN_FAIL rc=139 signal=11\n";
    let outcomes = [
        ("wrong_answer", SYMPTOM, crash),
        ("fell_back_to_host", SYMPTOM, OTHER),
        ("rejected", OTHER, SYMPTOM),
        ("ice", OTHER, crash),
        ("crash", crash, SYMPTOM),
        ("run_error", "RUN_FAIL rc=1\n", OTHER),
        ("timeout", "RUN_TIMEOUT\n", crash),
        ("timeout", "COMPILE_TIMEOUT\n", OTHER),
    ];
    let mut cases = Vec::new();
    for (outcome, symptom, other_failure) in outcomes {
        let front_matter = format!("outcome = '{outcome}'");
        cases.push((front_matter.clone(), vec![symptom]));
        cases.push((front_matter, vec![other_failure]));
    }
    let found = states(&cases);
    assert_eq!(
        found,
        ["fails-like", "fails-differently"].repeat(outcomes.len())
    );
}

#[test]
fn expected_is_the_default_pattern_and_a_pass_comes_before_a_symptom() {
    let front_matter = "outcome = 'wrong_answer'\nexpected = 'sum=10'";
    let found = states(&[
        (front_matter, vec!["RUN_OK\nsum=10\n"]),
        (front_matter, vec!["RUN_OK\nsum=100\n"]),
    ]);
    assert_eq!(found, ["correct", "fails-like"]);
}

#[test]
fn a_pass_on_the_host_proves_nothing() {
    let on_host = "RUN_OK rc=0\nran_on_host=1 check=pass\n";
    let found = states(&[
        (WRONG, vec![on_host]),
        (
            WRONG,
            vec!["RUN_OK rc=0\nran_on_host=           1 check=pass\n"],
        ),
        (WRONG, vec!["RUN_OK rc=0\nran_on_host=0 check=pass\n"]),
        (WRONG, vec!["RUN_OK rc=0\nran_on_host=1 check=fail\n"]),
        ("outcome = 'fell_back_to_host'", vec![on_host]),
        (
            "outcome = 'wrong_answer'\nexpect = 'out:ran_on_host=1'",
            vec![on_host],
        ),
    ]);
    assert_eq!(
        found,
        [
            "unknown",
            "unknown",
            "correct",
            "fails-like",
            "fails-like",
            "correct"
        ]
    );
}

#[test]
fn outside_affected_a_symptom_needs_the_signature_of_an_affected_run() {
    let refused =
        "COMPILE_FAIL rc=1\nnote: in a header\n/tmp/a/x.c:4:2: error: bad clause 'v12' in <dir>\n";
    let counted = "COMPILE_FAIL rc=2\n0 inform, 0 warnings, 1 severes, 0 fatal\nFC-S-0034-Syntax (x.f90: 3)\n";
    // Some runs, and whether the last is the same failure as those before it.
    let cases = [
        (
            vec![
                refused,
                "COMPILE_FAIL rc=1\ny.c:90:1: fatal error: Bad clause 'v12' in /opt/z\n",
            ],
            true,
        ),
        (
            vec![
                refused,
                "COMPILE_FAIL rc=1\nx.c:4:2: error: bad directive\n",
            ],
            false,
        ),
        (
            vec![
                refused,
                "COMPILE_FAIL rc=1\nx.c:4:2: error: bad clause 'v13' in\n",
            ],
            false,
        ),
        (
            vec![refused, "RUN_FAIL rc=1\nCUDA error: bad clause 'v12' in\n"],
            false,
        ),
        (
            vec![
                counted,
                "COMPILE_FAIL rc=2\n0 inform, 0 warnings, 1 severes, 0 fatal\nFC-S-0155-Other\n",
            ],
            false,
        ),
        (
            vec![
                "RUN_FAIL signal=6\n\nfault at 0x7f10\nmore\n",
                "RUN_FAIL signal=11\nfault at 0x22\nless\n",
            ],
            true,
        ),
        (
            vec!["RUN_FAIL signal=6\nfault\n", "RUN_FAIL rc=1\nfault\n"],
            false,
        ),
        (
            vec![
                "RUN_OK\nx=1\nbad=   3 n=4\nend\n",
                "RUN_FAIL rc=1\nx=2\nbad= 3  n=4\n",
            ],
            true,
        ),
        (vec!["RUN_OK\nbad= 3\n", "RUN_OK\nbad= 4\n"], false),
        (
            vec![
                "RUN_OK\nv=1 n=4\n",
                "RUN_OK\nv=7.5 n=4\n",
                "RUN_OK\nv=-2.1e+30 n=4\n",
            ],
            true,
        ),
        (
            vec![
                "RUN_OK\nv=1 n=4\n",
                "RUN_OK\nv=7.5 n=4\n",
                "RUN_OK\nv=1 n=5\n",
            ],
            false,
        ),
        (
            vec!["RUN_OK\nmismatch at 12\n", "RUN_OK\nmismatch at 99\n"],
            true,
        ),
        (
            vec!["RUN_OK\nmismatch at 12\n", "RUN_OK\nnothing ran\n"],
            false,
        ),
        (vec!["RUN_TIMEOUT\nstep 1\n", "RUN_TIMEOUT\n"], true),
        (vec!["RUN_TIMEOUT\n", "COMPILE_TIMEOUT\n"], false),
    ];
    let front_matter =
        "outcome = 'wrong_answer'\nexpected = 'right'\nsymptom = 're:.'\naffected = ['a1@t2']";
    let issues: Vec<_> = cases
        .iter()
        .map(|(runs, _)| (front_matter, runs.clone()))
        .collect();
    for (state, (runs, is_like)) in states(&issues).iter().zip(cases) {
        let wanted = if is_like {
            "fails-like"
        } else {
            "fails-differently"
        };
        assert_eq!(state, wanted, "{runs:?}");
    }
}

#[test]
fn with_no_affected_symptom_there_is_nothing_to_compare_with() {
    let catalog = Catalog::with("a1:P b1:S");
    catalog
        .issue("x", &format!("{WRONG}affected = ['a1']"))
        .build();
    let wanted = json!({ "state": "unknown", "reason": "nothing to compare with", "runs": 1, "issue_runs": 0 });
    assert_has(&catalog.cell("x", "b1", "t1"), wanted);
    assert_eq!(catalog.data("x")["status"], "not-reproduced");
}

#[test]
fn the_cause_of_a_huge_log_is_kept_and_shown() {
    let warnings = "repro.c:3:7: warning: unused variable\n".repeat(5000);
    let obs =
        format!("COMPILE_FAIL rc=1\n{warnings}repro.c:9:1: error: no such clause\n{warnings}");
    let catalog = Catalog::new();
    catalog
        .issue("x", "outcome = 'rejected'")
        .rows([row("x", "a1", "t1", &obs)]);
    let cell = catalog.build().cell("x", "a1", "t1");
    let text = |key: &str| cell[key].as_str().unwrap();
    text("message")
        .holds("error: no such clause")
        .holds(" lines left out]");
    assert!(text("output").holds("error: no such clause").len() < 70_000);
    catalog
        .run("explain x")
        .exits(0)
        .stdout
        .holds("cause: repro.c:9:1: error: no such clause\n");
}

#[test]
fn compiling_is_the_pass_of_a_compile_only_issue_and_of_no_other() {
    let compile_only = "outcome = 'rejected'\ncompile_only = true";
    let found = states(&[
        (
            compile_only,
            vec!["COMPILE_OK rc=0\nwarning: FAIL is unused\n"],
        ),
        (compile_only, vec!["RUN_FAIL rc=139 signal=11\n"]),
        (compile_only, vec![OTHER]),
        ("outcome = 'rejected'", vec!["COMPILE_OK rc=0\n"]),
    ]);
    assert_eq!(found, ["correct", "correct", "fails-like", "unknown"]);
}
