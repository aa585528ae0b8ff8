//! Plants names in invented layouts, and finds none of them in what is published.

use crate::support::*;
use offtarget_site::privacy::redact::{Redactor, Scope};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

/// Each planted name has this in it, and nothing else has.
const MARK: &str = "zqj";

/// Lines that have one path with the name at each of its depths in turn.
fn planted_lines() -> impl Strategy<Value = String> {
    let start = select(&[
        "",
        "..",
        "../..",
        "~",
        "$SCRATCH",
        "<home>",
        "/usr/workspace",
        "C:",
    ]);
    let folder = prop_oneof![
        "[a-w][a-z0-9_.-]{2,8}",
        "[0-9]{1,6}",
        "home|users|scratch|tmp|u|é"
    ];
    let folders = prop::collection::vec(folder, 0..5);
    let name = "[a-z]{0,3}zqj[a-z._-]{0,3}[a-z0-9]{2}";
    let before = select(&[
        "",
        "error: ",
        "-I",
        "File = ",
        "in ‘",
        "loc(\"",
        "PATH=/bin:",
        "f() (",
    ]);
    let file = select(&[
        "/repro.c:3:7",
        "/lib.so.1+0x2a",
        "/bin/clang",
        "/notes.txt",
        "/a/",
    ]);
    (start, folders, name, before, file).prop_map(|(start, folders, name, before, file)| {
        let mut lines = String::new();
        for depth in 0..=folders.len() {
            let mut parts = folders.clone();
            parts.insert(depth, name.clone());
            lines += &format!("{before}{start}/{}{file}\n", parts.join("/"));
            lines += &format!("{before}{start}/site/{}\n", parts[..=depth].join("/"));
        }
        lines
    })
}

/// Draws `count` values from a strategy. They are the same on each run.
fn samples<S: Strategy>(strategy: S, count: usize) -> Vec<S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count)
        .map(|_| strategy.new_tree(&mut runner).unwrap().current())
        .collect()
}

proptest! {
    #![proptest_config(Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_name_at_any_depth_of_a_path_is_removed(lines in planted_lines()) {
        let public = Redactor::default().replace(&lines, Scope::Output).into_owned();
        prop_assert!(!public.contains(MARK), "{public}");
        prop_assert_eq!(public.matches("repro.c:3:7").count(), lines.matches("repro.c").count());
    }

    #[test]
    fn text_with_no_sign_of_a_name_stays(text in "[a-z ,;()+*=é\n]{0,60}") {
        prop_assert_eq!(Redactor::default().replace(&text, Scope::Output), text.as_str());
    }
}

#[test]
fn no_planted_name_reaches_the_site_a_report_a_diff_or_a_row_of_the_script() {
    let planted = samples(planted_lines(), 40).concat();
    let catalog = Catalog::empty();
    catalog.write(
        "catalog.toml",
        "format = 1\nsite.title = 'Real'\n\
         [[targets]]\nid = 'cpu'\ngpu = 'CPU'\nisa = 'host'\nmemory = 'shared'\nshort = 'CPU'\n\
         machine = 'here'\nmode = 0\n\
         [[families]]\nid = 'sys'\nname = 'System'\nversion_command = 'echo 1.0'\n\
         compile.omp.c = 'cc'\n\
         [[toolchains]]\nid = 'cc'\nfamily = 'sys'\ntargets = ['cpu']\nversion = '1.0'\n",
    );
    let program = "#include <stdio.h>\n#include <stdlib.h>\n\
                   int main(void) { puts(getenv(\"PLANTED\")); return 1; }\n";
    catalog
        .issue("x", "outcome = 'run_error'")
        .write("issues/x/repro.c", program);
    catalog.run("build -o before").exits(0);

    let mut script = catalog.program("bash");
    script.args(["before/files/x/run.sh", "cc", "cpu", "--row", "row.jsonl"]);
    script.env("PLANTED", &planted).output().unwrap();
    catalog
        .read("row.jsonl")
        .holds("<dir>/repro.c:3:7")
        .lacks(MARK);

    let obs = format!("RUN_FAIL rc=1\n{planted}");
    catalog.rows([json!({ "case": "x", "tc": "cc", "machine": "here", "mode": 0, "obs": obs })]);
    catalog.append("issues/x/issue.md", &format!("```\n{planted}```\n"));
    catalog
        .build()
        .site_text()
        .holds("<dir>/repro.c:3:7")
        .lacks(MARK);
    catalog
        .run("report x --family sys")
        .exits(0)
        .stdout
        .holds("<dir>")
        .lacks(MARK);
    for format in ["text", "markdown", "json"] {
        let diff = catalog.run(&format!("diff before . --format {format}"));
        diff.exits(0).stdout.holds("x").lacks(MARK);
    }
}

#[test]
fn a_known_name_is_removed_whatever_stands_around_it() {
    let gap = "[ /_.:(\n@é\"-]";
    let name = select(&["zqjones", "ZQJ-login", "granite77"]);
    let parts = samples(("[a-z0-9 =]{0,8}", gap, name, gap, "[a-z0-9 =]{0,8}"), 300);
    let mut obs = "RUN_FAIL rc=1\n".to_owned();
    for (before, opening, name, closing, after) in parts {
        obs += &format!("{before}{opening}{name}{closing}{after}\n");
    }
    let known = json!({ "host": "zqj-login", "cwd": "/home/zqjones" });
    let catalog = Catalog::new();
    catalog
        .issue("x", "outcome = 'crash'")
        .rows([with(row("x", "a1", "t1", &obs), known)]);
    let site = catalog.build().site_text().to_lowercase();
    site.holds("<user>")
        .holds("<host>")
        .lacks(MARK)
        .lacks("granite77");
}
