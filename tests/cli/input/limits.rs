//! Large input builds and larger input is refused, both under a cap on memory and processor time.

use crate::support::*;

/// Builds with at most 60 seconds of processor time and 2 GB of data.
fn capped(catalog: &Catalog) -> Run {
    catalog.shell("ulimit -t 60 -d 2000000 && exec \"$0\" build -j 2")
}

#[test]
fn past_each_limit_comes_a_refusal_that_names_it() {
    let mib = |count: usize| "x".repeat(count << 20);
    let cases = [
        (
            "issues/x/repro.c".to_owned(),
            mib(17).into_bytes(),
            "larger than the limit of 16 MiB",
        ),
        (
            "issues/x/issue.md".to_owned(),
            mib(3).into_bytes(),
            "larger than the limit of 2 MiB",
        ),
        (
            "rows/endless.jsonl.gz".to_owned(),
            gzip(mib(1)).repeat(4000),
            "longer than the limit of 32 MiB",
        ),
        (
            format!("issues/{}issue.md", "d/".repeat(40)),
            Vec::new(),
            "nested more than 32 deep",
        ),
        (
            format!("issues/{}/issue.md", "n".repeat(201)),
            b"+++\n+++\n".into(),
            "longer than 200 bytes",
        ),
        (
            "issues/x/issue.md".to_owned(),
            format!("+++\na = {}\n+++\n", "[".repeat(100_000)).into(),
            "not valid TOML",
        ),
    ];
    for (path, content, message) in cases {
        capped(Catalog::with("a1:S").write(&path, content))
            .exits(1)
            .stderr
            .holds(message);
    }
}

#[test]
fn a_catastrophic_pattern_is_refused() {
    for (pattern, length) in [
        (r"crash:^(a+)+\1(?=b)", 60),
        ("crash:(?!.*!).*x", 2_000_000),
    ] {
        let catalog = Catalog::new();
        catalog.issue("x", &format!("outcome = 'crash'\nsymptom = '{pattern}'"));
        catalog.rows([row(
            "x",
            "a1",
            "t1",
            &format!("RUN_FAIL rc=1\n{}!", "a".repeat(length)),
        )]);
        capped(&catalog)
            .exits(1)
            .stderr
            .holds("issues/x/issue.md:3:")
            .holds("backtracks past the limit");
    }
}

#[test]
fn a_source_line_of_a_megabyte_is_published_whole() {
    let repeated = |text: &str| text.repeat((1 << 20) / text.len());
    let lines = [
        format!("// {}", repeated("/a")),
        repeated("x = 1; "),
        format!("#pragma omp {}", repeated("map(to: a) ")),
    ];
    for line in lines {
        let catalog = Catalog::with("a1:S");
        capped(catalog.append("issues/x/repro.c", &line)).exits(0);
        assert!(catalog.read("site/files/x/repro.c").ends_with(&line));
    }
}

#[test]
fn a_long_program_is_compared_with_a_wholly_different_control() {
    let program = |name: &str| {
        (0..100_000)
            .map(|n| format!("int {name}{n};\n"))
            .collect::<String>()
    };
    let catalog = Catalog::new();
    catalog
        .issue(
            "x",
            "outcome = 'ice'\n[[controls]]\nfile = 'controls/c.c'\nchange = 'all'",
        )
        .rows(grid("x", "a1:O"));
    catalog
        .write("issues/x/repro.c", program("a"))
        .write("issues/x/controls/c.c", program("b"));
    capped(&catalog).exits(0);
    catalog.page("x").holds("id=\"L100000\"").holds("b99999");
}

#[test]
fn a_long_log_is_judged_whole_and_published_in_part() {
    let log = "repro.c:1:1: note: instantiated from here\n".repeat(125_000);
    let catalog = Catalog::new();
    catalog.issue("x", "outcome = 'rejected'\nsymptom = 'compile:the needle'");
    let obs = format!("COMPILE_FAIL rc=1\n{log}the needle\n{log}");
    catalog.rows([row("x", "a1", "t1", &obs)]);
    capped(&catalog).exits(0);
    assert_eq!(catalog.cell("x", "a1", "t1")["state"], "fails-like");
    assert!(catalog.page("x").holds("bytes left out").len() < 400_000);
}

#[test]
fn rows_that_expand_a_thousandfold_are_streamed() {
    let padded = with(
        row("x", "a1", "t1", PASS),
        serde_json::json!({ "compile_log": " ".repeat(1 << 20) }),
    );
    let catalog = Catalog::with("");
    capped(catalog.write("rows/many.jsonl.gz", gzip(lines([padded])).repeat(40))).exits(0);
    assert_eq!(catalog.cell("x", "a1", "t1")["runs"], 40);
}
