//! `suites/<family>.sh`.

use super::{add_toolchain, catalog, issue, row};
use crate::support::*;

const CRASH: &str = "RUN_FAIL rc=134 signal=6\n";
const FINE: &str = "RUN_OK rc=0\n";

/// Issues named for what the suite should say of them.
fn with_history() -> Catalog {
    let catalog = catalog();
    add_toolchain(&catalog, "old", "0.1");
    // Each crashed with `old`. After its id: its earlier runs with `cc`, and what it does now.
    let issues: [(&str, &[&str], &str); 6] = [
        ("back", &[FINE], "abort();"),
        ("broken", &[FINE], "#error <new> & \"bad\""),
        ("fixed", &[FINE], ""),
        ("mended", &[], ""),
        ("open", &[CRASH], "abort();"),
        ("race", &[CRASH, FINE], ""),
    ];
    for (id, runs, body) in issues {
        issue(&catalog, id, "outcome = 'crash'", body).rows([row(id, "old", CRASH)]);
        catalog.rows(runs.iter().map(|obs| row(id, "cc", obs)));
    }
    issue(&catalog, "never-had", "outcome = 'crash'", "abort();").build();
    catalog
}

fn suite(catalog: &Catalog, arguments: &str) -> Run {
    catalog.shell(&format!("bash site/suites/sys.sh {arguments}"))
}

#[test]
fn it_prints_a_line_for_each_issue_and_writes_junit_and_rows() {
    let catalog = with_history();
    let said = suite(&catalog, "cc cpu --junit out.xml --row new.jsonl")
        .exits(1)
        .stdout;
    assert_eq!(said.matches("probe: ").count(), 1);
    said.holds(
        "\nnewly failing   back\n\
         newly failing   broken: it fails another way\n\
         correct         fixed\n\
         now correct     mended\n\
         still there     open\n\
         could not tell  race: it passed once, but it is intermittent\n",
    )
    .holds("1 still there, 1 now correct, 2 newly failing, 1 could not tell, 1 correct")
    .lacks("never-had");
    let junit = catalog.read("out.xml");
    junit
        .holds(r#"tests="6" failures="3" errors="0" skipped="1""#)
        .holds("&#60;new&#62; &#38; &#34;bad&#34;");
    assert_eq!(catalog.read("new.jsonl").lines().count(), 6);
}

#[test]
fn its_exit_status_tells_a_bug_from_a_new_one_and_from_a_broken_machine() {
    let catalog = with_history();
    suite(&catalog, "cc cpu --only fixed --only mended").exits(0);
    suite(&catalog, "cc cpu --only open").exits(1);
    suite(&catalog, "cc cpu --only open --fail-on new").exits(0);
    suite(&catalog, "cc cpu --only back --fail-on new").exits(1);
    suite(&catalog, "cc cpu --only typo")
        .exits(125)
        .stderr
        .holds("no issue typo");
    suite(&catalog, "cc cpu --control none")
        .exits(125)
        .stderr
        .holds("nothing was run");
    let wrong_version = suite(&catalog, "old cpu --fail-on new").exits(125);
    wrong_version.stdout.holds("6 could not tell");

    catalog
        .edit("catalog.toml", "compile.", "setup = ['false']\ncompile.")
        .build();
    suite(&catalog, "cc cpu --junit out.xml")
        .exits(125)
        .stdout
        .holds("a setup line failed");
    catalog.read("out.xml").holds(r#"errors="1""#);
}

#[test]
fn the_shards_hold_each_issue_once() {
    let catalog = with_history();
    let all = suite(&catalog, "--list").exits(0).stdout;
    assert_eq!(all, "back\nbroken\nfixed\nmended\nopen\nrace\n");
    let shard = |part| {
        suite(&catalog, &format!("cc cpu --list --shard {part}/4"))
            .exits(0)
            .stdout
    };
    assert_eq!(
        [1, 2, 3, 4].map(shard),
        ["back\nopen\n", "broken\nrace\n", "fixed\n", "mended\n"]
    );
    suite(&catalog, "cc cpu --shard 3/4")
        .exits(0)
        .stdout
        .holds("1 correct")
        .lacks("mended");
    for wrong in ["0/4", "5/4", "x"] {
        suite(&catalog, &format!("cc cpu --shard {wrong}"))
            .exits(125)
            .stderr
            .holds("from 1 to N");
    }
}

#[test]
fn a_pass_of_an_earlier_text_makes_nothing_newly_failing() {
    let catalog = with_history();
    let rows = catalog.read("rows/all.jsonl");
    let is_pass = |row: &&str| row.contains("back") && row.contains("RUN_OK");
    let pass = rows.lines().find(is_pass).unwrap();
    let stale = pass.replacen('{', r#"{"sha":"0123456789ab","#, 1);
    catalog.edit("rows/all.jsonl", pass, &stale).build();
    suite(&catalog, "cc cpu --only back")
        .exits(1)
        .stdout
        .holds("still there     back");
}
