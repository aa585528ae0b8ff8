//! All that each command prints, as snapshots. After a change that is meant, see CONTRIBUTING.md.

use crate::support::*;
use serde_json::json;

/// The exit status and both streams, without times and the catalog's own path.
fn transcript(catalog: &Catalog, arguments: &str) -> String {
    let run = catalog.run(arguments);
    let status = run.status.unwrap();
    let text = format!(
        "$ offtarget-site {arguments}\nstatus: {status}\n\n--- stdout\n{}\n--- stderr\n{}",
        run.stdout, run.stderr
    );
    let times = regex::Regex::new(r"\d+ ms").unwrap();
    let folder = catalog.path("");
    let text = text.replace(folder.to_str().unwrap(), "[catalog]/");
    times.replace_all(&text, "[time]").into_owned()
}

/// A wrong answer that one release has and the next one fixes, with a control that never ran.
fn catalog() -> Catalog {
    let catalog = Catalog::with("a1:PP a2:SI a3:P.");
    let keys = "title = 'A sum is lost'\n[[controls]]\nid = 'c'\nchange = 'at -O0'\nopt = '-O0'";
    catalog.issue("x", &format!("{WRONG}{keys}"));
    catalog
}

#[test]
fn help() {
    insta::assert_snapshot!(transcript(&Catalog::empty(), "--help"));
}

#[test]
fn build() {
    let catalog = catalog();
    let first = transcript(&catalog, "build");
    catalog.rows(grid("x", "b1:S")).rows(grid("gone", "a1:S"));
    insta::assert_snapshot!(first + "\n" + &transcript(&catalog, "build"));
}

#[test]
fn build_with_errors() {
    let catalog = catalog();
    catalog.issue("y", "outcome = 'crush'\ntitel = 'A typo'");
    catalog.rows([row("x", "a9", "t1", PASS), json!({ "case": "x" })]);
    insta::assert_snapshot!(transcript(&catalog, "build"));
}

#[test]
fn check() {
    insta::assert_snapshot!(transcript(&catalog(), "check"));
}

#[test]
fn diff() {
    let catalog = catalog();
    catalog.build().rows(grid("x", "a3:S b1:P"));
    insta::assert_snapshot!(transcript(&catalog, "diff site ."));
}

#[test]
fn explain() {
    insta::assert_snapshot!(transcript(&catalog(), "explain x a2"));
}

#[test]
fn report() {
    insta::assert_snapshot!(transcript(&catalog(), "report x --family a"));
}

#[test]
fn report_of_a_release() {
    insta::assert_snapshot!(transcript(&catalog(), "report --toolchain a2"));
}

#[test]
fn run() {
    insta::assert_snapshot!(transcript(&catalog(), "run a3 t2 --dry-run"));
}

#[test]
fn record() {
    insta::assert_snapshot!(transcript(
        &catalog(),
        "record x a3 t2 --status 1 --date 2026-05-01"
    ));
}

#[test]
fn init_and_new() {
    let folder = Catalog::empty();
    let init = transcript(&folder, "init .");
    folder.write("mine.c", PROGRAM);
    insta::assert_snapshot!(init + "\n" + &transcript(&folder, "new mine mine.c --outcome crash"));
}

#[test]
fn import() {
    let checkout = Catalog::copy_of("tests/fixtures/checkout");
    insta::assert_snapshot!(transcript(&checkout, "import . imported"));
}
