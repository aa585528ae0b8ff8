//! Which words are taken for names, and what a catalog makes public.

use crate::support::*;
use serde_json::json;

/// A catalog whose one issue printed this.
fn printed(output: &str) -> Catalog {
    let catalog = Catalog::new();
    catalog.issue("x", "outcome = 'crash'");
    catalog.rows([row("x", "a1", "t1", &format!("RUN_FAIL rc=1\n{output}\n"))]);
    catalog
}

/// What the site shows of the output that was [`printed`].
fn published(catalog: &Catalog) -> String {
    catalog.build().cell("x", "a1", "t1")["output"]
        .as_str()
        .unwrap()
        .trim()
        .to_owned()
}

/// Adds a row of no run, from whose paths redaction may learn names.
fn teach(catalog: &Catalog, paths: &str) {
    catalog.rows([json!({ "log": paths })]);
}

#[test]
fn a_word_of_compilers_programs_or_settings_is_no_name() {
    let words = "LLVM Kernel rocm-6.4 stencil residual halo checksum greeting zephyr";
    let catalog = printed(&format!("{words} qsmith"));
    let code = "int stencil; char *s = \"checksum=1, residual\"; // qsmith\n";
    catalog.append("issues/x/repro.c", code);
    catalog.edit(
        "catalog.toml",
        "$BCC/bin/bcc",
        "$BCC/bin/bcc -fgreeting --halo",
    );
    teach(
        &catalog,
        "/home/llvm /home/kernel /home/rocm-6.4 /home/stencil /scratch/residual",
    );
    teach(
        &catalog,
        "/home/halo /home/checksum /scratch/zephyr/bin/cc /scratch/qsmith",
    );
    assert_eq!(published(&catalog), format!("{words} <user>"));
}

#[test]
fn an_account_that_slipped_into_code_does_not_become_public() {
    for code in [
        "char *s = \"by qsmith\";",
        "int qsmith_sum;",
        "#include \"/proj/qsmith/k.h\"",
    ] {
        let catalog = printed("/home/qsmith/k.c");
        catalog
            .append("issues/x/repro.c", code)
            .errors()
            .holds("private name `qsmith`");
    }
}

#[test]
fn a_home_or_a_token_in_flags_is_an_error() {
    let catalog = Catalog::with("a1:S");
    for flags in [
        "-I/home/bob/inc",
        "-Wl,-rpath,/scratch/llvm/lib",
        "-DT=glpat-notreal",
    ] {
        for key in [
            "flags.all",
            "flags.b1",
            "[[controls]]\nid = 'c'\nchange = 'c'\nflags.a",
        ] {
            catalog.issue("x", &format!("{WRONG}{key} = '{flags}'"));
            catalog
                .errors()
                .holds("issues/x/issue.md")
                .holds("cannot be rewritten");
        }
    }
    catalog
        .issue(
            "x",
            &format!("{WRONG}flags.all = '-I/sw/tools/inc -L/tmp/lib'"),
        )
        .build();
}

#[test]
fn listed_paths_and_the_installs_of_recipes_stay() {
    let public = "/sw/site/cce/bin/tool:3 $BCC/lib/a/b gate.lab.example https://example.org/a/b";
    let private = "/sw/site2/a/k.c /sw/site/../jdoe/k.c /sw/site/users/jdoe/k.c $HOME/a/k.c";
    let catalog = printed(&format!(
        "{public} {private} /sw/site/try/k.c n1.gate.lab.example"
    ));
    catalog.rows([json!({ "build_dir": "/sw/site/try" })]);
    catalog.edit("catalog.toml", "$BCC/bin/bcc", "$BCC/bin/bcc -L$HOME/lib");
    let settings = "[privacy]\npublic_paths = ['/sw/site']\npublic = ['gate.lab.example']";
    catalog.append("catalog.toml", settings);
    assert_eq!(
        published(&catalog),
        format!("{public} {}<host>", "<dir>/k.c ".repeat(5))
    );
}

#[test]
fn what_an_author_links_to_stays_and_a_pasted_log_does_not() {
    let kept = "[guide](https://docs.lab.example/a/b) [other](../issues/x.html) \
                <mailto:help@lab.example> `<build>/lib/libc.a`";
    let pasted = "https://git.lab.example/jdoe/x /proj/jdoe/k.c jdoe@lab.example \
                  [x](https://jdoe:notreal@docs.lab.example/)";
    let front_matter = format!(
        "{WRONG}[[reports]]\nfamily = 'a'\nurl = 'https://cases.vendor.example/4471'\n\
         [[citations]]\nspec = 'OpenMP 6.0'\nsection = '10.1.2.3'"
    );
    let catalog = Catalog::with("a1:S");
    catalog
        .issue("x", &front_matter)
        .append("issues/x/issue.md", &format!("{kept} {pasted}"));
    catalog.build().site_text().lacks("jdoe").lacks("notreal");
    (catalog.page("x"))
        .holds("href=\"https://docs.lab.example/a/b\"")
        .holds("href=\"../issues/x.html\"")
        .holds("mailto:help@lab.example")
        .holds("&lt;build&gt;/lib/libc.a")
        .holds("cases.vendor.example")
        .holds("10.1.2.3");
}

#[test]
fn the_script_is_the_same_whatever_is_learnt_listed_or_ruled() {
    let catalog = Catalog::with("a1:S");
    let before = catalog.build().read("site/files/x/run.sh");
    catalog
        .rows([json!({ "host": "gull", "cwd": "/home/qsmith" })])
        .append(
            "catalog.toml",
            "[privacy]\nprivate = ['bluejay']\npublic_paths = ['/sw/site']\n\
         [[redact]]\npattern = 'INT-\\d+'\nreplace = 'ticket'",
        );
    assert!(catalog.build().read("site/files/x/run.sh") == before);
}

#[test]
fn check_lists_what_is_removed_and_what_stays() {
    let dirs: String = (10..22)
        .map(|number| format!("/tmp/run{number}/repro.c "))
        .collect();
    let catalog = printed(&format!(
        "/home/bob/k.c by bob on nid001234, nid001234 and tern12 INT-7\n\
         MY_TOKEN=notreal /usr/bin/ld runs/jdoe/k.c\n{dirs}"
    ));
    catalog.append(
        "catalog.toml",
        "[[redact]]\npattern = 'INT-\\d'\nreplace = 'ticket'",
    );
    let listing = catalog.run("check --redactions").exits(0).stdout;
    let squeezed: Vec<String> = listing
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    (squeezed.join("\n"))
        .holds("Removed: secret (1)\n1 not... rows/all.jsonl:1")
        .holds("Removed: host (1)\n2 nid001234 rows/all.jsonl:1")
        .holds("Removed: directory (13)\n1 /home/bob rows/all.jsonl:1")
        .holds("12 /tmp/run10 and 11 others like it")
        .holds("rule (1)\n1 INT-7")
        .holds("names an account (1)\n1 bob")
        .holds("1 /usr/bin/ld rows/all.jsonl:1")
        .holds("1 runs/jdoe/k.c rows/all.jsonl:1")
        .holds("1 tern12 rows/all.jsonl:1")
        .lacks("notreal");
    let json = catalog.run("check --redactions --format json").json();
    let host =
        json!({ "removed": true, "kind": "host", "text": "nid001234", "count": 2, "line": 1 });
    assert_has(&json["redactions"][1], host);
    catalog.run("check").exits(0).stdout.lacks("nid001234");
}

#[test]
fn a_pattern_that_was_pasted_from_a_log_is_redacted_in_the_script() {
    let catalog = printed("nid001234: /proj/jdoe/k.c:3: fault");
    let symptoms = r"['crash:nid001234: /proj/jdoe/k\.c:3', 'crash:/any/\S+/k.c', 'crash:/a/.*/b']";
    catalog.issue("x", &format!("outcome = 'crash'\nsymptom = {symptoms}"));
    catalog.build().site_text().lacks("jdoe").lacks("nid001234");
    assert_eq!(catalog.cell("x", "a1", "t1")["state"], "fails-like");
    catalog
        .read("site/files/x/run.sh")
        .holds("<host>: <dir>/k.c:3")
        .holds("/any/")
        .holds("/a/.*/b");
}

#[test]
fn a_control_is_searched_where_it_differs_from_its_program() {
    let catalog = Catalog::new();
    let program = format!("// on nid001234\n{PROGRAM}int node12;\n");
    catalog.issue(
        "x",
        &format!("{WRONG}[[controls]]\nfile = 'controls/c.c'\nchange = 'c'"),
    );
    catalog.write("issues/x/repro.c", &program);
    catalog.write(
        "issues/x/controls/c.c",
        program.replace("int node12", "// int node12"),
    );
    assert_eq!(
        catalog.build().read("site/files/x/c.c"),
        format!("// on <host>\n{PROGRAM}// int <host>;\n")
    );
    catalog.write(
        "issues/x/controls/c.c",
        program.replace("bad = 0", "puts(\"/home/bob/x\")"),
    );
    catalog
        .errors()
        .holds("controls/c.c:6: the code holds the private name `/home/bob`");
}

#[test]
fn a_word_that_tools_print_is_no_name() {
    let words = "omptarget ptxas gfx942 atomics Page libcuda sm_90 slurmstepd";
    let catalog = printed(&format!("{words} thompson"));
    for word in words.split(' ').chain(["thompson"]) {
        teach(&catalog, &format!("/scratch/{word}/t/k.c /home/{word}/k.c"));
    }
    assert_eq!(published(&catalog), format!("{words} <user>"));
}

#[test]
fn a_range_of_a_known_host_or_machine_is_a_host_and_an_index_is_not() {
    let catalog = printed("lost gcn[12-13], gcn[12,14], granite[1-2]; gcn[12] gcn[9-1] val[1-2]");
    catalog.rows([json!({ "host": "gcn12" })]);
    assert_eq!(
        published(&catalog),
        "lost <host>, <host>, <host>; gcn[12] gcn[9-1] val[1-2]"
    );
}

const GIVES_A_HOST_AWAY: &str = "srun: error: gull73: task 0: Exited";

#[test]
fn a_host_that_a_note_gives_away_goes_from_all_of_it_whatever_links_stand_between() {
    let catalog = Catalog::with("a1:S");
    let link = "[ticket](https://docs.lab.example/gull73)";
    let note = format!("gull73 is new. {link} {GIVES_A_HOST_AWAY}. {link} gull73, not gull7.");
    catalog.append("issues/x/issue.md", &note);
    catalog.build().site_text().lacks("gull73");
    catalog.page("x").holds("not gull7.");
}

#[test]
fn a_host_that_a_comment_gives_away_goes_from_the_other_comments_and_not_from_the_code() {
    let catalog = Catalog::with("a1:S");
    let added = format!("// gull73 is new\n// {GIVES_A_HOST_AWAY}\nint gull73; /* gull73 */\n");
    catalog.append("issues/x/repro.c", &added).build();
    let public = "// <host> is new\n// srun: error: <host>: task 0: Exited\n\
                  int gull73; /* <host> */\n";
    assert_eq!(
        catalog.read("site/files/x/repro.c"),
        format!("{PROGRAM}{public}")
    );
}

#[test]
fn check_counts_a_private_text_in_each_cell_that_printed_the_same() {
    let catalog = Catalog::new();
    catalog.issue("x", WRONG);
    let obs = format!("{SYMPTOM}on nid001234\n");
    catalog.rows(["t1", "t2"].map(|target| row("x", "a1", target, &obs)));
    let json = catalog.run("check --redactions --format json").json();
    let host = json!({ "text": "nid001234", "count": 2 });
    assert_has(&json["redactions"][0], host);
}

#[test]
fn the_user_variable_teaches_an_account_however_it_is_quoted() {
    let catalog = printed("qsmith rjones cbold ndoyle");
    let environment = "USER=qsmith\nexport USER=\"rjones\"\nUSER='cbold'\nUSER=\ndoyle ndoyle";
    teach(&catalog, environment);
    assert_eq!(published(&catalog), "<user> <user> <user> ndoyle");
}

#[test]
fn a_word_that_only_a_comment_of_the_log_tables_has_can_be_a_name() {
    let catalog = printed("fujitsu slurmstepd");
    teach(&catalog, "/home/fujitsu/a /home/slurmstepd/a");
    assert_eq!(published(&catalog), "<user> slurmstepd");
}

#[test]
fn a_name_that_only_starts_like_a_gpu_or_a_tool_is_private() {
    let names = "gh042 sm4821 mi1234 cuda01 rocm-003";
    let tools = "gh200 sm_90 mi250 cuda12 rocm-6.0 nvhpc-24.07";
    let catalog = printed(&format!("{names} {tools}"));
    for word in names.split(' ').chain(tools.split(' ')) {
        catalog.rows([json!({ "host": word })]);
    }
    let hosts = "<host> ".repeat(5);
    assert_eq!(published(&catalog), format!("{hosts}{tools}"));
}
