//! What decides a control's verdict, and the keys that say how a program is built.

use crate::support::*;
use serde_json::{Value, json};

const ON_HOST: &str = "RUN_OK rc=0\nran_on_host=1 check=pass\n";
const CONTROL: &str = "[[controls]]\nfile = 'controls/c.c'\nchange = 'one change'\n";

/// The control's cell, after a pass on the host by a control with this text.
fn after_pass_on_host(control: &str) -> Value {
    let catalog = Catalog::new();
    catalog
        .issue("x", &format!("{WRONG}{CONTROL}"))
        .write("issues/x/controls/c.c", control);
    catalog.rows([with(
        row("x", "a1", "t1", ON_HOST),
        json!({ "variant": "c" }),
    )]);
    cell_in(&catalog.build().data("x")["controls"][0], "a1", "t1")
}

#[test]
fn a_control_without_an_offload_directive_passes_on_the_host() {
    for directive in ["", "#pragma omp parallel", "// #pragma omp target"] {
        let control = PROGRAM.replace("#pragma omp target map(tofrom: bad)", directive);
        assert_has(&after_pass_on_host(&control), json!({ "state": "correct" }));
    }
    for directive in ["#pragma omp target teams", "#pragma acc serial"] {
        let control = PROGRAM.replace("#pragma omp target map(tofrom: bad)", directive);
        assert_has(
            &after_pass_on_host(&control),
            json!({ "reason": "reported running on the host" }),
        );
    }
}

#[test]
fn a_control_is_compared_with_the_text_that_it_was_made_from() {
    let base = PROGRAM.replace("  int bad = 1;\n", "  int bad = 2;\n");
    let catalog = Catalog::with("a1:S");
    catalog.issue(
        "x",
        &format!("{WRONG}{CONTROL}made_from = 'controls/base/c.c'"),
    );
    catalog
        .write("issues/x/controls/base/c.c", &base)
        .write("issues/x/controls/c.c", base.replace("tofrom", "from"));
    let report = catalog.run("report x --family a").exits(0).stdout;
    report
        .holds("+#pragma omp target map(from: bad)")
        .lacks("-  int bad = 1;")
        .lacks("+  int bad = 2;");
}

#[test]
fn a_wrong_answer_that_nothing_could_fail_is_never_correct() {
    // The state after a run that prints a sum, and whether `check` warns of the program.
    let state_of = |name: &str, program: &str| {
        let catalog = Catalog::new();
        catalog
            .issue("x", &format!("{WRONG}expect = 'ok'"))
            .remove("issues/x/repro.c");
        catalog
            .write(&format!("issues/x/{name}"), program)
            .rows([row("x", "a1", "t1", "RUN_OK rc=0\nsum=3\n")]);
        let warns = catalog
            .run("check")
            .exits(0)
            .stderr
            .contains("no run could fail");
        (
            catalog.build().cell("x", "a1", "t1")["state"].clone(),
            warns,
        )
    };
    for (name, program) in [
        (
            "repro.c",
            "int f(void) { return 3; }\nint main(void) { /* abort */ return 0; }\n",
        ),
        ("repro.f90", "print *, 'sum=', 3\nstop\nend\n"),
    ] {
        assert_eq!(
            state_of(name, program),
            (json!("unknown"), true),
            "{program}"
        );
    }
    for (name, program) in [
        (
            "repro.c",
            "int main(void) { int sum = 3; return sum != 3; }\n",
        ),
        ("repro.c", "int main(void) { if (0) exit(1); }\n"),
        ("repro.f90", "if (.false.) error stop\nend\n"),
        ("repro.f90", "if (.false.) STOP 2\nend\n"),
    ] {
        assert_eq!(
            state_of(name, program),
            (json!("correct"), false),
            "{program}"
        );
    }
}

#[test]
fn check_warns_when_expected_cannot_satisfy_expect() {
    let check = |expect: &str| {
        let catalog = Catalog::with("a1:S");
        catalog.issue(
            "x",
            &format!("{WRONG}expected = 'bad= 0'\nexpect = '{expect}'"),
        );
        catalog.run("check").exits(0).stderr
    };
    check("out:bad=0").holds("issue.md:3: `x` shows readers `bad= 0`");
    check("out:bad= 0").lacks("warning");
    check("outre:bad=0").lacks("warning");
}

#[test]
fn build_dir_may_be_a_table_and_a_control_may_have_its_own() {
    let catalog = Catalog::with("a1:S");
    let keys = "build_dir = { a = '/tmp/one', b = '/tmp/two' }\ncondition = 'all GPUs are visible'\n\
        [[controls]]\nid = 'c'\nchange = 'elsewhere'\nbuild_dir = '/tmp/three'";
    let page = visible(
        &catalog
            .issue("x", &format!("{WRONG}{keys}"))
            .build()
            .page("x"),
    );
    page.holds("directory: /tmp/one")
        .holds("directory /tmp/three")
        .holds("Condition: all GPUs are visible");
    catalog
        .edit("issues/x/issue.md", "b = ", "e = ")
        .errors()
        .holds("issue.md:3: unknown key `e`");
}

#[test]
fn a_time_limit_is_a_positive_number() {
    let catalog = Catalog::new();
    catalog
        .issue("x", &format!("{WRONG}run_seconds = 0"))
        .errors()
        .holds("issue.md:3: `0` is not a time limit");
}

#[test]
fn specs_are_the_distinct_sections_in_their_order() {
    let cite = |section| format!("[[citations]]\nspec = 'OpenMP 5.2'\nsection = '{section}'\n");
    let catalog = Catalog::new();
    catalog
        .issue(
            "x",
            &[WRONG.to_owned(), cite("5.8.3"), cite("10.2"), cite("5.8.3")].concat(),
        )
        .build();
    assert_eq!(
        catalog.data("x")["specs"],
        json!(["OpenMP 5.2 §5.8.3", "OpenMP 5.2 §10.2"])
    );
    catalog
        .read("site/method.html")
        .holds("by permission of the OpenMP Architecture Review Board");
}
