//! The judge reads an output only once if the next row of its program repeats it. That must never
//! give a row the class of another. The rows of one file are judged in order, so each test puts
//! those that could be confused side by side, both ways round.

use crate::support::*;
use offtarget_site::limits::KEPT_OUTPUT;
use serde_json::{Value, json};

/// The states of the two cells that these runs of the issue `x` give, one on each target.
fn states_after(first: &str, second: &str) -> [Value; 2] {
    let catalog = Catalog::with("");
    catalog
        .rows([row("x", "a1", "t1", first), row("x", "a1", "t2", second)])
        .build();
    ["t1", "t2"].map(|target| catalog.cell("x", "a1", target)["state"].clone())
}

/// Asserts that a pass and a symptom are classed as such, whichever comes first.
#[track_caller]
fn assert_told_apart(pass: &str, symptom: &str) {
    assert_eq!(states_after(pass, symptom), ["correct", "fails-like"]);
    assert_eq!(states_after(symptom, pass), ["fails-like", "correct"]);
}

/// A run of twice the size that is kept, with a line of `word` where no excerpt reaches.
fn long_run_with(word: &str) -> String {
    let line = "working\n";
    let half = line.repeat(KEPT_OUTPUT / line.len());
    format!("{PASS}{half}{word}\n{half}")
}

/// What the judge keeps of the `obs` of a run that exited with status 0.
fn kept_text(obs: &str) -> String {
    let catalog = Catalog::with("");
    catalog.rows([row("x", "a1", "t1", obs)]).build();
    let cell = catalog.cell("x", "a1", "t1");
    format!("RUN_OK rc=0\n{}", cell["output"].as_str().unwrap())
}

#[test]
fn texts_that_differ_in_one_word_keep_their_own_classes() {
    assert_told_apart(&format!("{PASS}PASSED\n"), &format!("{PASS}FAILED\n"));
}

#[test]
fn texts_that_differ_only_in_their_stage_lines_keep_their_own_classes() {
    assert_told_apart(PASS, &PASS.replace("RUN_OK rc=0", "RUN_FAIL rc=1"));
}

#[test]
fn long_outputs_with_equal_excerpts_keep_their_own_classes() {
    let pass = long_run_with("PASSED");
    let symptom = long_run_with("FAILED");
    assert!(kept_text(&pass) == kept_text(&symptom), "excerpts differ");
    assert_told_apart(&pass, &symptom);
}

#[test]
fn an_output_that_equals_the_excerpt_of_a_long_one_keeps_its_own_class() {
    let symptom = long_run_with("FAILED");
    let excerpt = kept_text(&symptom).lacks("FAILED");
    assert_told_apart(&excerpt, &symptom);
}

#[test]
fn one_text_is_classed_by_the_rules_of_each_program_and_control() {
    let control = |id, expect| format!("[[controls]]\nid = '{id}'\nchange = 'c'\n{expect}\n");
    let other_expect = "expect = 'text:bad= 7'";
    let controls = control("unlike", other_expect) + &control("like", "");
    let of_variant = |variant| with(row("x", "a1", "t1", PASS), json!({ "variant": variant }));
    let mut rows = vec![
        row("y", "a1", "t1", PASS),
        row("x", "a1", "t1", PASS),
        of_variant("unlike"),
        of_variant("like"),
    ];
    for _ in ["forwards", "backwards"] {
        let catalog = Catalog::new();
        catalog
            .issue("x", &format!("{WRONG}{controls}"))
            .issue("y", &format!("{WRONG}{other_expect}"))
            .rows(rows.clone())
            .build();
        assert_eq!(catalog.cell("y", "a1", "t1")["state"], "fails-like");
        assert_eq!(catalog.cell("x", "a1", "t1")["state"], "correct");
        let controls = &catalog.data("x")["controls"];
        assert_eq!(cell_in(&controls[0], "a1", "t1")["state"], "fails-like");
        assert_eq!(cell_in(&controls[1], "a1", "t1")["state"], "correct");
        rows.reverse();
    }
}
