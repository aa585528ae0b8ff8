//! The options, the guards and the verdicts of `run.sh`.

use super::{add_toolchain, catalog, issue, run};
use crate::support::*;
use serde_json::json;

/// The lines for `catalog.toml` that the script prints for an install that is not listed.
fn toolchain_table(said: &str) -> &str {
    let mut paragraphs = said.split("\n\n");
    let table = paragraphs.find(|paragraph| paragraph.starts_with("[[toolchains]]"));
    table.expect("the script prints a table")
}

#[test]
fn a_row_from_the_script_turns_an_unknown_cell_into_its_verdict() {
    let catalog = catalog();
    let front_matter =
        format!("{WRONG}[[controls]]\nid = 'right'\nchange = 'defined'\nflags.all = '-DRIGHT'");
    issue(
        &catalog,
        "x",
        &front_matter,
        "#ifndef RIGHT\nputs(\"check=fail\");\n#endif",
    );
    assert_has(
        &catalog.build().cell("x", "cc", "cpu"),
        json!({ "state": "unknown", "reason": "not run" }),
    );
    run(&catalog, "x", "")
        .exits(1)
        .stdout
        .holds("compiler: ")
        .holds("OS: ")
        .holds("CPU: ")
        .holds("GPU: ")
        .holds("\nreproduced");
    run(&catalog, "x", "--env b").exits(1);
    run(&catalog, "x", "--control right")
        .exits(0)
        .stdout
        .holds("not reproduced");
    let data = catalog.build().data("x");
    assert_has(
        &data["cells"][0],
        json!({ "state": "fails-like", "runs": 2, "envs": 2, "stale": false }),
    );
    assert_has(
        &data["controls"][0]["cells"][0],
        json!({ "state": "correct", "stale": false }),
    );
}

#[test]
fn the_time_limit_of_an_issue_reaches_its_script() {
    let catalog = catalog();
    issue(
        &catalog,
        "x",
        "outcome = 'timeout'\nrun_seconds = 1",
        "sleep(3);",
    )
    .build();
    run(&catalog, "x", "").exits(1).stdout.holds("RUN_TIMEOUT");
}

#[test]
fn the_script_and_the_site_agree_on_every_kind_of_pattern() {
    let sum = "puts(\"sum=1078\\nend\");";
    let crash = "puts(\"fault\"); fflush(0); abort();";
    // The issue's rules, its program, and the script's exit status.
    let cases = [
        ("expect = 'ok'", sum, 0),
        ("expect = 'ok'", "puts(\"check=fail\");", 1),
        ("expect = 'out:sum=10'", sum, 0),
        ("expect = 'text:sum=10'", sum, 1),
        ("expect = 'text:sum=1078'", sum, 0),
        ("expect = 'outre:^sum.*end$'", sum, 0),
        ("expect = 'outre:^(?!.*end)'", sum, 1),
        ("expect = 'outre:1078$'", sum, 1),
        (
            "expect = 'ok'\nsymptom = 're:^RUN_FAIL rc=3'",
            "return 3;",
            1,
        ),
        ("expect = 'ok'\nsymptom = 'wrong'", "return 3;", 1),
        ("expect = 'ok'\nsymptom = 'wrong'", crash, 125),
        ("expect = 'out:no'\nsymptom = 'wrong:sum=2'", sum, 125),
        ("expect = 'ok'\nsymptom = 'crash:'", "abort();", 1),
        ("expect = 'ok'\nsymptom = ['hang', 'crash:fault']", crash, 1),
        (
            "expect = 'ok'\nsymptom = 'compile:refused here'",
            "#error refused here",
            1,
        ),
        (
            "expect = 'ok'\nsymptom = 'compile:another'",
            "#error refused here",
            125,
        ),
        ("expect = 'ok'\nsymptom = 'runhang'", "sleep(60);", 1),
        (
            "expect = 'ok'\nsymptom = 'hang'\nflags.all = '$(sleep 60)'",
            sum,
            1,
        ),
        (
            "expect = 'out:ran_on_host=1'",
            "puts(\"ran_on_host=1\");",
            0,
        ),
    ];
    let catalog = catalog();
    for (n, (rules, body, _)) in cases.iter().enumerate() {
        let front_matter = format!("{WRONG}{rules}");
        let body = format!("if (0) abort();\n{body}");
        issue(&catalog, &format!("i{n}"), &front_matter, &body);
    }
    catalog.build();
    for (n, (rules, body, status)) in cases.iter().enumerate() {
        let hangs = rules.contains("sleep") || body.contains("sleep");
        let options = if hangs { "--timeout 3" } else { "" };
        run(&catalog, &format!("i{n}"), options).exits(*status);
    }
    catalog.build();
    for (n, (rules, body, status)) in cases.iter().enumerate() {
        let state = match status {
            0 => "correct",
            1 => "fails-like",
            _ => "fails-differently",
        };
        let cell = catalog.cell(&format!("i{n}"), "cc", "cpu");
        assert_eq!(cell["state"], state, "{rules}\n{body}");
    }
}

#[test]
fn each_guard_exits_125_and_leaves_no_row() {
    // A text of catalog.toml and what replaces it, the program, and what the script says.
    let cases = [
        ("c = 'cc'", "c = 'no-such-compiler'", "", "is not there"),
        (
            "c = 'cc'",
            "c = 'cc -I$SDK_ROOT/include'",
            "",
            "$SDK_ROOT is not set",
        ),
        (
            "\nversion = '",
            "\nversion = '99.",
            "",
            "another version is active",
        ),
        (
            "compile.",
            "setup = ['false']\ncompile.",
            "",
            "a setup line failed",
        ),
        (
            "Real",
            "Real",
            "puts(\"ran_on_host=1\");",
            "ran on the host",
        ),
    ];
    for (from, to, body, message) in cases {
        let catalog = catalog();
        issue(
            catalog.edit("catalog.toml", from, to),
            "x",
            "outcome = 'crash'",
            body,
        )
        .build();
        run(&catalog, "x", "").exits(125).stderr.holds(message);
        assert!(!catalog.path("rows/new.jsonl").exists());
    }
}

#[test]
fn a_pass_on_the_host_reproduces_an_issue_about_just_that() {
    let catalog = catalog();
    let body = "puts(\"ran_on_host=1\");";
    issue(&catalog, "x", "outcome = 'fell_back_to_host'", body).build();
    run(&catalog, "x", "").exits(1);
}

#[test]
fn an_unlisted_release_is_shown_the_lines_that_its_row_needs() {
    let catalog = catalog();
    let version = catalog.shell("cc -dumpversion").stdout;
    issue(
        catalog.edit("catalog.toml", "\nversion = '", "\nversion = '0."),
        "x",
        "outcome = 'crash'",
        "abort();",
    )
    .build();
    let said = run(&catalog, "x", &format!("--release {version}"))
        .exits(1)
        .stdout;
    catalog.errors().holds("there is no toolchain `sys_");
    let table = toolchain_table(&said);
    assert_eq!(
        catalog.append("catalog.toml", table).build().data("x")["status"],
        "open"
    );
    assert_eq!(catalog.cell("x", "cc", "cpu")["reason"], "not run");
}

#[test]
fn a_row_holds_no_private_path_or_host() {
    let catalog = catalog();
    let body = "char text[999];\nputs(getcwd(text, 999));\n\
                gethostname(text, 999);\n\
                printf(\"on %s: %s/x\\n\", text, getenv(\"HOME\"));";
    issue(&catalog, "x", "outcome = 'crash'", body).build();
    catalog
        .shell("HOME=/srv/people/lmoreau3 bash site/files/x/run.sh cc cpu --row rows/new.jsonl")
        .exits(0);
    let row = catalog
        .read("rows/new.jsonl")
        .holds("on ")
        .holds(": <dir>")
        .lacks("offtarget.")
        .lacks("lmoreau3");
    let host = catalog.shell("uname -n").stdout;
    let host = host.trim();
    let is_ordinary_word = host.len() < 4 || host == "localhost";
    if !is_ordinary_word {
        row.lacks(&format!("on {host}:"));
    }
}

#[test]
fn a_catalogs_text_is_never_run() {
    let text = "it's \"$(touch ran)\" `touch ran` ``` \\";
    let (catalog, id) = (catalog(), "a'b\"$(touch ran)`touch ran`");
    let body = format!("puts({text:?});\n/*\nEOF\n'\n*/");
    issue(
        &catalog,
        id,
        &format!("{WRONG}title = {text:?}\nexpected = {text:?}"),
        &body,
    )
    .build();
    run(&catalog, id, "")
        .exits(0)
        .stdout
        .holds(&format!("{id}: {text}"));
    assert!(!catalog.path("ran").exists());
    assert_has(
        &catalog.build().cell(id, "cc", "cpu"),
        json!({ "state": "correct", "stale": false }),
    );
}

#[test]
fn the_setup_changes_the_commands_environment_and_nothing_of_the_script() {
    let catalog = catalog();
    let setup = "work=$PWD/precious status=0 mode=1 sha=zz version=7 IFS=:\nfill() { :; }\n\
                 ulimit -n 77\nset -eu\ncd /\ntrap - EXIT";
    catalog
        .write("env.sh", setup)
        .write("precious/file", "mine")
        .edit(
            "catalog.toml",
            "compile.",
            "setup = ['. ./env.sh']\ncompile.",
        );
    issue(
        &catalog,
        "x",
        "outcome = 'crash'",
        "system(\"echo version=$version files=$(ulimit -n)\");",
    );
    issue(&catalog, "other", "outcome = 'ice'", "abort();").build();
    let said = run(&catalog, "x", "").exits(0).stdout;
    said.holds("version=7 files=77");
    run(&catalog, "other", "").exits(125);
    assert_has(
        &catalog.build().cell("x", "cc", "cpu"),
        json!({ "state": "correct", "stale": false }),
    );
    run(catalog.write("env.sh", "work=precious; exit 0"), "x", "").exits(125);
    assert_eq!(catalog.read("precious/file"), "mine");
}

#[test]
fn output_past_the_limit_is_never_a_pass() {
    let catalog = catalog();
    let flood = "for (int i = 0; i < 500000; i++) puts(\"a mismatch\");";
    issue(
        &catalog,
        "at-end",
        WRONG,
        &format!("{flood} puts(\"check=fail\");"),
    );
    issue(
        &catalog,
        "midway",
        WRONG,
        &format!("{flood} puts(\"check=fail\"); {flood}"),
    )
    .build();
    run(&catalog, "midway", "")
        .exits(125)
        .stderr
        .holds("more than 4 MiB");
    run(&catalog, "at-end", "").exits(1);
    assert_eq!(
        catalog.build().cell("at-end", "cc", "cpu")["state"],
        "fails-like"
    );
}

#[test]
fn a_row_with_changed_variables_names_an_install_of_its_own() {
    let catalog = catalog();
    issue(
        catalog.append("catalog.toml", "vars.rocm = '6'\n"),
        "x",
        "outcome = 'crash'",
        "abort();",
    )
    .build();
    let said = run(&catalog, "x", "--set rocm=7 --set root=/opt/mine")
        .exits(1)
        .stdout;
    let table = toolchain_table(&said)
        .holds("vars.rocm = \"7\"")
        .holds("build = \"rocm 7 root path-");
    assert_eq!(
        catalog.append("catalog.toml", table).build().data("x")["status"],
        "open"
    );
    assert_eq!(catalog.cell("x", "cc", "cpu")["reason"], "not run");
}

#[test]
fn a_wrong_version_is_named_and_release_is_advised_only_to_those_who_gave_none() {
    let catalog = catalog();
    catalog.edit(
        "catalog.toml",
        "cc -dumpversion",
        "echo Some compiler 77.1.0",
    );
    issue(&catalog, "x", "outcome = 'crash'", "").build();
    let said = run(&catalog, "x", "").exits(125).stderr;
    said.holds("but: Some compiler 77.1.0").holds("--release");
    let said = run(&catalog, "x", "--release 78.0").exits(125).stderr;
    said.holds("not System 78.0, but: Some compiler 77.1.0")
        .lacks("--release");
    run(&catalog, "x", "--release 77.1.0").exits(0);
}

#[test]
fn two_builds_of_one_version_stay_apart() {
    let catalog = catalog();
    issue(
        &catalog,
        "x",
        "outcome = 'crash'",
        "if (getenv(\"BROKEN\")) abort();",
    )
    .build();
    for (variable, revision, status) in [("BROKEN", "1a2b3c4", 1), ("MENDED", "5d6e7f8", 0)] {
        let options = format!("--build {revision} --row rows/new.jsonl");
        let line = format!("{variable}=1 bash site/files/x/run.sh cc cpu {options}");
        let said = catalog.shell(&line).exits(status).stdout;
        let table = toolchain_table(&said).holds(&format!("build = \"{revision}\""));
        catalog.append("catalog.toml", &format!("{table}\n"));
    }
    let data = catalog.build().data("x");
    let state_of = |end_of_id: &str| {
        let mut cells = data["cells"].as_array().unwrap().iter();
        let cell = cells.find(|cell| cell["tc"].as_str().unwrap().ends_with(end_of_id));
        &cell.unwrap()["state"]
    };
    assert_eq!(state_of("_1a2b3c4"), "fails-like");
    assert_eq!(state_of("_5d6e7f8"), "correct");
    assert_eq!(state_of("cc"), "unknown");
    run(&catalog, "x", "--build 1a2b3c4")
        .exits(125)
        .stderr
        .holds("is listed: run the toolchain");
}

#[test]
fn it_prints_what_reports_ask_for() {
    let catalog = catalog();
    let setup = "setup = ['ROCM_PATH=$PWD/rocm', 'PATH=$PWD/bin:$PATH']\ncompile.omp.c = 'gnu'";
    catalog.edit("catalog.toml", "compile.omp.c = 'cc'", setup);
    catalog.write("rocm/.info/version", "6.4.1-83\n");
    super::tool(
        &catalog,
        "nvcc",
        "echo 'Cuda compilation tools, release 12.8, V12.8.93'",
    );
    let gnu = "case $1 in --version) echo 'Free Software Foundation';; \
               -v) echo 'Configured with: --enable-offload-targets';; *) cc \"$@\";; esac";
    super::tool(&catalog, "gnu", gnu);
    let body = "#warning take care\n#define WIDTH 36\nint width = WIDTH;";
    issue(&catalog, "x", "outcome = 'crash'", body).build();
    let said = run(&catalog, "x", "--preprocessed x.i").exits(0).stdout;
    said.holds("ROCm:     6.4.1-83")
        .holds("CUDA:     12.8, V12.8.93")
        .holds("$ gnu -v\nConfigured with: --enable-offload-targets")
        .holds("take care");
    catalog.read("x.i").holds("int width = 36;");
}

#[test]
fn the_cause_is_shown_however_long_the_log_is() {
    let catalog = catalog();
    for (id, lines) in [("long", 500), ("huge", 250_000)] {
        let flood = format!("for (int i = 0; i < {lines}; i++) printf(\"step %d is done\\n\", i);");
        let fault = "puts(\"libgomp: cuCtxSynchronize error: misaligned address\");";
        let front_matter = "outcome = 'run_error'\nsymptom = 'crash:misaligned'";
        issue(
            &catalog,
            id,
            front_matter,
            &format!("{flood}{flood}{fault}{flood} return 1;"),
        );
    }
    catalog.build();
    for id in ["long", "huge"] {
        let said = run(&catalog, id, "").exits(1).stdout;
        assert!(said.lines().count() < 100, "{said}");
        said.holds("misaligned address").holds("lines left out]");
        assert_eq!(catalog.build().cell(id, "cc", "cpu")["state"], "fails-like");
    }
}

#[test]
fn an_error_that_is_not_the_known_one_is_not_reproduced() {
    let catalog = catalog();
    add_toolchain(&catalog, "old", "0.1");
    let body = "#ifdef OTHER\n#include <absent.h>\n#endif\n#error the clause is unknown";
    let front_matter = "outcome = 'rejected'\naffected = ['cc']\nflags.all = '${EXTRA:-}'";
    issue(&catalog, "x", front_matter, body).build();
    let bisect = "bash site/files/x/run.sh old cpu --any-version";
    catalog
        .shell(bisect)
        .exits(125)
        .stdout
        .holds("no known failure");

    run(&catalog, "x", "").exits(1);
    catalog.build().shell(bisect).exits(1);
    let other = catalog.shell(&format!("EXTRA=-DOTHER {bisect}")).exits(125);
    other.stdout.holds("fails another way");

    let rows = catalog.read("rows/new.jsonl");
    let line = "EXTRA=-DOTHER bash site/files/x/run.sh cc cpu --row rows/new.jsonl";
    catalog
        .shell(line)
        .exits(125)
        .stderr
        .holds("another way")
        .holds("absent.h");
    assert_eq!(catalog.read("rows/new.jsonl"), rows);
}

#[test]
fn a_failure_of_the_machine_is_no_result_unless_the_symptom_names_it() {
    let catalog = catalog();
    let body = "puts(\"cannot write out.dat: No space left on device\"); return 1;";
    issue(&catalog, "broad", "outcome = 'run_error'", body);
    issue(
        &catalog,
        "killed",
        "outcome = 'crash'",
        "kill(getpid(), 9);",
    );
    issue(
        &catalog,
        "cancelled",
        "outcome = 'crash'",
        "kill(getpid(), 15);",
    );
    let named = "outcome = 'run_error'\nsymptom = 'crash:No space left'";
    issue(&catalog, "named", named, body).build();
    run(&catalog, "broad", "")
        .exits(125)
        .stderr
        .holds("of the machine")
        .holds("No space left");
    run(&catalog, "killed", "")
        .exits(125)
        .stderr
        .holds("of the machine");
    run(&catalog, "cancelled", "")
        .exits(125)
        .stderr
        .holds("stopped from outside");
    assert!(!catalog.path("rows/new.jsonl").exists());
    run(&catalog, "named", "").exits(1);
}

#[test]
fn redaction_never_turns_a_right_answer_into_a_wrong_row() {
    let catalog = catalog();
    let body = "printf(\"sum=%d.1.2.3\\n\", 10);";
    issue(
        &catalog,
        "literal",
        &format!("{WRONG}expected = 'sum=10.1.2.3'"),
        body,
    );
    issue(
        &catalog,
        "pattern",
        &format!("{WRONG}expect = 'outre:sum=\\d+'"),
        body,
    )
    .build();
    run(&catalog, "pattern", "")
        .exits(125)
        .stderr
        .holds("redaction removes");
    assert!(!catalog.path("rows/new.jsonl").exists());
    catalog
        .shell("bash site/files/pattern/run.sh cc cpu")
        .exits(0);
    run(&catalog, "literal", "").exits(0);
    assert_eq!(
        catalog.build().cell("literal", "cc", "cpu")["state"],
        "correct"
    );
}

#[test]
fn other_values_of_a_variable_are_other_installs() {
    let catalog = catalog();
    issue(&catalog, "x", "outcome = 'crash'", "").build();
    for value in ["7.3", "7.4", "7.3"] {
        run(&catalog, "x", &format!("--set rocm={value}")).exits(0);
    }
    let install = |row| serde_json::from_str::<serde_json::Value>(row).unwrap()["tc"].clone();
    let rows = catalog.read("rows/new.jsonl");
    let installs: Vec<_> = rows.lines().map(install).collect();
    assert_ne!(installs[0], installs[1]);
    assert_eq!(installs[0], installs[2]);
}

#[test]
fn a_last_row_without_a_line_end_is_kept_unless_it_is_cut_short() {
    let catalog = catalog();
    issue(
        &catalog,
        "x",
        "outcome = 'crash'",
        "puts(\"{ \\\" } } end\");",
    )
    .build();
    run(&catalog, "x", "").exits(0);
    let row = catalog.read("rows/new.jsonl");
    // The last line of the file, and how many runs there are once the script has added its own.
    for (last, runs) in [
        (row.trim_end(), 3),
        (&row[..row.find(" end").unwrap()], 2),
        ("{", 2),
    ] {
        catalog.write("rows/new.jsonl", [&row, last].concat());
        run(&catalog, "x", "").exits(0);
        assert_eq!(
            catalog.build().cell("x", "cc", "cpu")["runs"],
            runs,
            "{last}"
        );
    }
}

#[test]
fn a_mistake_of_the_build_is_not_the_issue_unless_a_symptom_says_so() {
    let catalog = catalog();
    let rejected = "outcome = 'rejected'\naffected = ['cc']\n";
    let header = "#include <absent.h>";
    issue(&catalog, "header", rejected, header);
    issue(
        &catalog,
        "flag",
        &format!("{rejected}flags.all = '-fno-such-flag'"),
        "",
    );
    issue(&catalog, "main", rejected, "").write("issues/main/repro.c", "int no_main;\n");
    issue(&catalog, "refusal", "outcome = 'ice'", "#error no");
    issue(
        &catalog,
        "crash",
        "outcome = 'ice'",
        "#error internal compiler error: in expand",
    );
    issue(
        &catalog,
        "meant",
        &format!("{rejected}symptom = 'compile:absent'"),
        header,
    )
    .build();
    for page in ["header", "flag", "main"] {
        run(&catalog, page, "")
            .exits(125)
            .stderr
            .holds("is missing");
    }
    run(&catalog, "refusal", "")
        .exits(125)
        .stderr
        .holds("no crash");
    assert!(!catalog.path("rows/new.jsonl").exists());
    run(&catalog, "crash", "").exits(1);
    run(&catalog, "meant", "").exits(1);
}

#[test]
fn an_unlisted_install_must_show_a_known_refusal_though_none_is_affected() {
    let catalog = catalog();
    let body = "#ifdef OTHER\n#error a typo\n#endif\n#error the clause is unknown";
    issue(
        &catalog,
        "x",
        "outcome = 'rejected'\nflags.all = '${EXTRA:-}'",
        body,
    )
    .build();
    run(&catalog, "x", "").exits(1);
    let nightly = "bash site/files/x/run.sh cc cpu --build nightly";
    catalog.build().shell(nightly).exits(1);
    catalog
        .shell(&format!("EXTRA=-DOTHER {nightly}"))
        .exits(125)
        .stderr
        .holds("another way");
}

#[test]
fn a_timeout_below_the_issues_limit_makes_no_hang() {
    let catalog = catalog();
    let slow = "outcome = 'timeout'\nrun_seconds = 60";
    issue(&catalog, "slow", slow, "sleep(30);");
    issue(&catalog, "crash", "outcome = 'crash'", "sleep(30);").build();
    for page in ["slow", "crash"] {
        run(&catalog, page, "--timeout 4")
            .exits(125)
            .stderr
            .holds("stopped after 4 of the");
    }
    assert!(!catalog.path("rows/new.jsonl").exists());
}
