//! Bad input is reported with its file, line, cause and fix, all in one run.

use crate::support::*;
use serde_json::json;

#[test]
fn ten_mistakes_get_ten_located_errors_and_the_site_stays() {
    let catalog = Catalog::with("a1:S");
    let before = catalog.build().site();
    catalog.edit("catalog.toml", "[site]", "[site]\nnotise = 'x'");
    catalog
        .issue("b", "outcome = 'wrong'")
        .issue("c", "outcome = 'crash'\naffected = ['a9']");
    catalog
        .issue("d", "outcome = 'crash'\nsymptom = 'crash:('")
        .issue("e", "outcome = 'crash'\nsame_as = 'xx'");
    catalog
        .issue("f", "outcome = 'crash'\ntitle = \"open")
        .issue("g", "outcome = 'crash'\nprogram = 'lost.c'");
    catalog
        .append("rows/all.jsonl", "{\"case\": }\n")
        .rows([row("x", "a7", "t1", PASS)]);
    catalog.write("templates/prose.html", "\n{% if %}");
    let wanted = [
        (
            "catalog.toml",
            5,
            "unknown key `notise`",
            "did you mean `notice`?",
        ),
        (
            "issues/b/issue.md",
            2,
            "`wrong` is not a known `outcome`",
            "wrong_answer",
        ),
        (
            "issues/c/issue.md",
            3,
            "there is no toolchain `a9`",
            "did you mean `a1`?",
        ),
        (
            "issues/d/issue.md",
            3,
            "not a regular expression",
            "mend it",
        ),
        (
            "issues/e/issue.md",
            3,
            "there is no issue `xx`",
            "did you mean `x`?",
        ),
        ("issues/f/issue.md", 3, "not valid TOML", "quotes"),
        (
            "issues/g/issue.md",
            3,
            "`lost.c`: it cannot be read",
            "check its name",
        ),
        ("rows/all.jsonl", 2, "broken JSON", "delete the line"),
        (
            "rows/all.jsonl",
            3,
            "there is no toolchain `a7`",
            "[[toolchains]]\nid = \"a7\"",
        ),
        ("templates/prose.html", 2, "", "mend the template"),
    ];
    let report = catalog.run("check --format json").exits(1).json();
    assert_has(&report, json!({ "errors": 10, "warnings": 0 }));
    let printed = catalog.errors();
    let diagnostics = report["diagnostics"].as_array().unwrap();
    for (found, (file, line, cause, fix)) in diagnostics.iter().zip(wanted) {
        assert_has(found, json!({ "file": file, "line": line }));
        found["cause"].as_str().unwrap().holds(cause);
        found["fix"].as_str().unwrap().holds(fix);
        (&printed).holds(&format!("error: {file}:{line}: "));
    }
    assert_same(&before, &catalog.site());
}

#[test]
fn a_row_that_cannot_be_placed_is_an_error() {
    let good = || row("x", "a1", "t1", PASS);
    let cases = [
        (
            with(good(), json!({ "machine": "slate" })),
            "machine = \"slate\"\n",
        ),
        (with(good(), json!({ "mode": 5 })), "mode = 5"),
        (
            row("x", "a1", "t3", PASS),
            "targets = [\"t1\", \"t2\", \"t3\"]",
        ),
        (
            with(good(), json!({ "mode": null })),
            "the row has no `mode`",
        ),
        (with(good(), json!({ "tc": null })), "the row has no `tc`"),
        (
            with(good(), json!({ "obs": "RUN_OKAY\n" })),
            "did you mean `RUN_OK`?",
        ),
        (with(good(), json!({ "obs": 7 })), "broken JSON"),
        (with(good(), json!({ "env": "z" })), "there is no env `z`"),
        (
            with(good(), json!({ "date": "01/02/2026" })),
            "not an ISO 8601 date",
        ),
        (json!([good()]), "not a JSON object"),
    ];
    for (bad, message) in cases {
        Catalog::with("a1:S")
            .rows([bad])
            .errors()
            .holds("error: rows/all.jsonl:2: ")
            .holds(message);
    }
}

#[test]
fn a_damaged_gzip_is_an_error() {
    let packed = gzip(lines(grid("x", "a1:SS a2:PP")));
    for bytes in [&packed[..packed.len() - 9], b"plain text\n"] {
        Catalog::with("")
            .write("rows/a.jsonl.gz", bytes)
            .errors()
            .holds("rows/a.jsonl.gz:")
            .holds("gzip file is damaged");
    }
}

#[test]
fn what_is_skipped_is_counted_and_warned_of() {
    let catalog = Catalog::with("a1:S");
    let of_unknown_case = grid("xx", "a1:PP");
    let of_unknown_variant = with(row("x", "a1", "t1", PASS), json!({ "variant": "ctl" }));
    let of_no_run = json!({ "tc": "a1", "version": ["1.9"] });
    let cut_short = "{\"case\": \"x\", \"t";
    catalog
        .rows(of_unknown_case)
        .rows([of_unknown_variant, of_no_run])
        .append("rows/all.jsonl", cut_short);
    catalog
        .write("rows/all.jsonl.gz", gzip(""))
        .write("rows/more.json", "")
        .write("rows/old.jsonl.xz", "");
    let said = catalog.run("build").exits(0).stderr;
    said.holds(
        "rows/all.jsonl:2: no issue has the case `xx`: 2 rows skipped\n  fix: did you mean `x`?",
    )
    .holds("rows/all.jsonl:4: the case `x` has no variant `ctl`")
    .holds("rows/all.jsonl:6: the last line is cut short")
    .holds("would count twice")
    .holds("rows/more.json: this file is not read")
    .holds("rows/old.jsonl.xz: this file is not read")
    .holds("6 rows read from 2 files, 5 skipped");
    catalog.remove("site").run("build --strict").exits(1);
    assert!(!catalog.path("site").exists());
}

#[test]
fn issues_that_contradict_each_other_are_errors() {
    let cases = [
        ("p/q", "", "P--Q", "", "would share one page"),
        (
            "p",
            "same_as = 'q'",
            "q",
            "same_as = 'p'",
            "cycle: p -> q -> p",
        ),
        (
            "p",
            "same_as = 'q'",
            "q",
            "hide = true",
            "`q` is not published",
        ),
        ("p", "case = 'q'", "q", "", "belongs to `p` too"),
        ("p", "aliases = ['q']", "q", "", "would share one page"),
    ];
    for (first, of_first, second, of_second, message) in cases {
        let catalog = Catalog::new();
        catalog
            .issue(first, &format!("{WRONG}{of_first}"))
            .issue(second, &format!("{WRONG}{of_second}"));
        catalog.errors().holds(message);
    }
}

#[test]
fn a_wrong_answer_that_could_never_fail_is_an_error() {
    let catalog = Catalog::with("");
    catalog
        .write(
            "issues/x/repro.c",
            "// prints no check=\nint main(void) {}\n",
        )
        .errors()
        .holds("could never fail");
}

#[test]
fn a_recipe_with_an_unknown_variable_is_an_error() {
    let catalog = Catalog::with("");
    catalog
        .edit("catalog.toml", "{{ rocm }}", "{{ rocn }}")
        .errors()
        .holds("catalog.toml:42: `{{ rocn }}` has no value");
}

#[test]
fn nothing_is_read_from_outside_the_catalog() {
    let outside = Catalog::with("");
    let program = outside.path("issues/x/repro.c");
    let climbing = format!(
        "../../../{}/issues/x/repro.c",
        outside.path("").file_name().unwrap().display()
    );
    for named in [climbing, program.display().to_string()] {
        let control = format!("{WRONG}[[controls]]\nchange = 'c'\nid = 'c'\nfile = '{named}'");
        Catalog::new()
            .issue("x", &control)
            .errors()
            .holds("leads out of the catalog");
    }
    let links = [
        ("issues/x/repro.c", &program),
        ("issues/y", &outside.path("issues/x")),
        ("static/a.c", &program),
    ];
    for (link, to) in links {
        let catalog = Catalog::with("");
        catalog
            .remove("issues/x/repro.c")
            .link(link, to)
            .errors()
            .holds(&format!("{link}: it leads out of the catalog"));
    }
}

#[test]
fn a_value_that_could_only_mislead_is_refused() {
    for (line, cause) in [
        ("expect = 'out'", "would match any output"),
        ("expect = 'text:'", "would match any output"),
        ("expect = 'outre'", "would match any output"),
        ("expect = 're:'", "would match any output"),
        ("also_sha = 'abc1234'", "is not a hash"),
    ] {
        Catalog::new()
            .issue("x", &format!("{WRONG}{line}"))
            .errors()
            .holds("issue.md:3")
            .holds(cause);
    }
}

#[test]
fn a_colon_in_an_id_makes_no_dead_link() {
    Catalog::new()
        .issue("std::map", WRONG)
        .run("build --strict")
        .exits(0);
}

#[test]
fn an_empty_program_is_refused() {
    Catalog::with("a1:S")
        .write("issues/x/repro.c", "\n")
        .errors()
        .holds("`repro.c`: the file is empty");
}

#[test]
fn an_unknown_key_gets_a_hint_only_when_it_is_close_to_one() {
    let with_key = |key: &str| {
        let ticket = format!("{WRONG}[[reports]]\nfamily = 'a'\nid = '7'\n{key} = 'text'");
        Catalog::new().issue("x", &ticket).run("check")
    };
    with_key("fix").exits(0);
    with_key("stat")
        .exits(1)
        .stderr
        .holds("did you mean `state`?");
    with_key("bug").exits(1).stderr.lacks("did you mean");
}
