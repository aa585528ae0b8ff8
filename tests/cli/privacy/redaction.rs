//! Private names leave no trace, and nothing else is changed.

use crate::support::*;
use serde_json::json;

fn crash(output: &str) -> serde_json::Value {
    row("x", "a1", "t1", &format!("RUN_FAIL rc=1\n{output}\n"))
}

#[test]
fn names_that_the_rows_reveal_are_replaced_and_the_rest_stays() {
    let cases = [
        ("cn0931 and runs/job 77/k.c:3", "<host> and <dir>/k.c:3"),
        (
            "[GULL] fault, gull.lab.site",
            "[<host>] fault, <host>.lab.site",
        ),
        ("tern08 tern10 tern11", "<host> <host> tern11"),
        (
            "granite2207 and basalt-gpu3.example.org died",
            "<host> and <host> died",
        ),
        (
            "k.c:12: test failed on granite",
            "k.c:12: test failed on granite",
        ),
        ("/home/lmoreau3/inc /g/g12/kdevries/a.c", "<dir> <dir>/a.c"),
        (
            "quota of lmoreau3 (job_kdevries_1)",
            "quota of <user> (job_<user>_1)",
        ),
        ("host/device lmoreau35", "host/device lmoreau35"),
        (
            "/home/bob/a: bob, /home/runner/b: runner",
            "<dir>: bob, <dir>: runner",
        ),
        ("/home/maintainers/a by maintainers", "<dir> by maintainers"),
        (
            "/scratch/project_465000/aalto11/x.c by aalto11",
            "<dir>/x.c by <user>",
        ),
        (
            "/scratch/gpfs/bbirk/x.c on gpfs by bbirk",
            "<dir>/x.c on gpfs by <user>",
        ),
        ("~ggray7/x.c: ggray7", "<dir>/x.c: <user>"),
        ("USER=hhale, so hhale", "USER=<user>, so <user>"),
        (
            "/scratch/4471234/mapping/k.c: mapping failed",
            "<dir>/k.c: mapping failed",
        ),
    ];
    let catalog = Catalog::new();
    for (number, (output, _)) in cases.iter().enumerate() {
        let case = format!("i{number}");
        catalog
            .issue(&case, "outcome = 'crash'")
            .rows([with(crash(output), json!({ "case": case }))]);
    }
    // A row that belongs to no issue still teaches what is private.
    let private =
        json!({ "case": "gone", "host": ["gull", "tern[08-10]"], "build_dir": "runs/job 77" });
    catalog.rows([with(crash(""), private)]).build();
    for (number, (_, public)) in cases.iter().enumerate() {
        assert_eq!(
            catalog.cell(&format!("i{number}"), "a1", "t1")["message"],
            *public
        );
    }
}

#[test]
fn no_output_of_any_command_holds_a_name_wherever_it_was_written() {
    let text = "seen by lmoreau3 on cn0931";
    let keys = ["title", "summary", "workaround", "found_in", "expected"]
        .map(|key| format!("{key} = '{text}'\n"));
    let tables = format!(
        "legality = {{ verdict = 'open', why = '{text}' }}\n\
         [[controls]]\nfile = 'controls/c.c'\nchange = '{text}'\n\
         [[citations]]\nspec = 'OpenMP 5.2'\nsection = '1'\nnote = '{text}'\n\
         [[reports]]\nfamily = 'a'\nid = '{text}'"
    );
    let program = format!("/* {text}\n   /home/lmoreau3/x */\n//home/bob/y\n{PROGRAM}");
    let catalog = Catalog::with("");
    catalog.run("build -o before").exits(0);
    catalog
        .issue(
            "x",
            &format!("outcome = 'crash'\n{}{tables}", keys.concat()),
        )
        .append("issues/x/issue.md", text);
    catalog
        .write("issues/x/repro.c", &program)
        .write("issues/x/controls/c.c", format!("// {text}\nint main;\n"));
    catalog.write("pages/about.md", format!("# About\n{text}"));
    let cells = json!({ "a1|t1": { "state": "unknown", "reason": text } });
    let support = json!({ "feature": "f", "id": "f1", "cells": cells });
    catalog
        .write("support/f.jsonl", lines([support]))
        .rows([with(crash(text), json!({ "host": "cn0931" }))])
        .build();
    let commands = [
        "report x --family a",
        "diff before . --format json",
        "diff before . --format markdown",
    ];
    let printed: String = commands
        .iter()
        .map(|command| catalog.run(command).exits(0).stdout)
        .collect();
    (catalog.site_text() + &printed)
        .holds("seen by <user> on <host>")
        .lacks("lmoreau3")
        .lacks("cn0931");
    assert_eq!(
        catalog.read("site/files/x/repro.c"),
        format!("/* seen by <user> on <host>\n   <dir> */\n//<dir>\n{PROGRAM}")
    );
}

#[test]
fn verdicts_are_reached_on_the_unredacted_text() {
    let catalog = Catalog::new();
    catalog.issue("x", "outcome = 'crash'\nsymptom = 'crash:^cn[0-9]+: fault'");
    catalog
        .rows([with(crash("cn0931: fault"), json!({ "host": "cn0931" }))])
        .build();
    assert_has(
        &catalog.cell("x", "a1", "t1"),
        json!({ "state": "fails-like", "message": "<host>: fault" }),
    );
}

#[test]
fn a_private_name_in_code_or_in_a_recipe_is_an_error() {
    let catalog = Catalog::with("a1:S");
    catalog.append(
        "issues/x/repro.c",
        "char *file = \"/home/lmoreau3/in.dat\";\n",
    );
    catalog.edit("catalog.toml", "$BCC/bin/bcc", "/g/g12/pnakamura/bcc");
    catalog
        .errors()
        .holds("issues/x/repro.c:8: the code holds")
        .holds("catalog.toml:50: a recipe or an id holds");
}

#[test]
fn the_catalogs_own_rules_redact_and_forbid() {
    let catalog = Catalog::new();
    catalog
        .issue("x", "outcome = 'crash'")
        .rows([crash("ticket INT-4471 of wkovacs, project bluejay")]);
    catalog.append("catalog.toml", "[[forbid]]\npattern = 'INT-\\d+'\n");
    catalog
        .errors()
        .holds("rows/all.jsonl:1: `INT-4471` would be published");
    catalog.append(
        "catalog.toml",
        "[[redact]]\npattern = 'INT-(\\d)\\d+'\nreplace = '#$1'\n[privacy]\nprivate = ['bluejay']",
    );
    catalog
        .shell("OFFLOAD_PRIVATE_NAMES='other, wkovacs' \"$0\" build")
        .exits(0);
    assert_eq!(
        catalog.cell("x", "a1", "t1")["message"],
        "ticket #4 of <user>, project <user>"
    );
}

#[test]
fn an_unpublished_issue_leaves_no_trace() {
    let ways = [
        "hide = true",
        "disposition.kind = 'out-of-scope'",
        "disposition.kind = 'not-a-compiler-issue'",
    ];
    for way in ways {
        let catalog = Catalog::with("a1:S");
        let without = catalog.build().site();
        catalog
            .issue("secret", WRONG)
            .rows(grid("secret", "a2:S b1:P"))
            .build();
        catalog
            .issue("secret", &format!("{WRONG}{way}"))
            .run("build --strict")
            .exits(0)
            .stderr
            .holds("2 unpublished");
        assert_same(&without, &catalog.site());
    }
}

#[test]
fn any_field_of_a_row_teaches_an_account_however_it_is_escaped() {
    let catalog = Catalog::new();
    catalog
        .issue("x", "outcome = 'crash'")
        .rows([crash("qsmith rjones zoë9 table cbold")]);
    let other = [
        r#""log": "a\n/home/qsmith/x\nsee/users/table""#,
        r#""argv": ["\/home\/rjones\/x"]"#,
        r#""err": "\u001b[1m/home/cbold/x.c""#,
        r#""cwd": "/home/zo\u00eb9""#,
    ];
    for field in other {
        catalog.append("rows/all.jsonl", &format!("{{{field}}}\n"));
    }
    assert_eq!(
        catalog.build().cell("x", "a1", "t1")["message"],
        "<user> <user> <user> table <user>"
    );
}

#[test]
fn a_listed_name_is_private_however_short_or_common() {
    let catalog = Catalog::new();
    catalog
        .issue("x", "outcome = 'crash'")
        .rows([crash("user ksb on master")]);
    catalog
        .append("catalog.toml", "[privacy]\nprivate = ['ksb', 'master']")
        .build();
    assert_eq!(
        catalog.cell("x", "a1", "t1")["message"],
        "user <user> on <user>"
    );
}

#[test]
fn a_variable_that_every_target_overrides_is_still_checked() {
    let catalog = Catalog::with("a1:S");
    let overridden =
        "vars = { rocm = '/g/g12/qsmith7' }\non.t1.vars.rocm = '6'\non.t2.vars.rocm = '6'";
    catalog
        .edit("catalog.toml", "vars = { rocm = \"6.4\" }", overridden)
        .errors()
        .holds("private name `/g/g12/qsmith7`");
}

#[test]
fn a_recipe_may_name_a_shared_or_a_declared_directory() {
    let catalog = Catalog::with("a1:S");
    catalog.edit(
        "catalog.toml",
        "$BCC/bin/bcc",
        "/home/linuxbrew/bin/bcc -I/work/sw/inc -I/home/hadrian/inc",
    );
    catalog
        .errors()
        .holds("hadrian")
        .lacks("linuxbrew")
        .lacks("/work");
    catalog
        .append("catalog.toml", "[privacy]\npublic = ['hadrian']")
        .build();
}

#[test]
fn text_that_a_rule_redacts_does_not_reach_the_script() {
    let catalog = Catalog::with("");
    catalog.append(
        "catalog.toml",
        "[[redact]]\npattern = 'bluejay'\nreplace = 'project'",
    );
    catalog.issue(
        "x",
        "outcome = 'ice'\nbuild_dir = '/tmp/bluejay'\nsymptom = 'compile:in bluejay'",
    );
    catalog
        .errors()
        .holds("run.sh would publish `bluejay` in a pattern");
    catalog
        .edit("issues/x/issue.md", "in bluejay", r"in \S+")
        .build()
        .site_text()
        .holds("/tmp/project")
        .lacks("bluejay");
}

#[test]
fn an_anchored_rule_sees_each_line_of_a_comment() {
    let catalog = Catalog::with("a1:S");
    catalog.append(
        "catalog.toml",
        "[[redact]]\npattern = '^ TODO.*'\nreplace = ''",
    );
    catalog.append("issues/x/repro.c", "// TODO ask\n").build();
    assert_eq!(
        catalog.read("site/files/x/repro.c"),
        format!("{PROGRAM}//\n")
    );
}
