//! Which runs a campaign makes, and what it says.

use super::{EACH_ONCE, ROWS, catalog, program, run_campaign, runs_made};
use crate::support::{Catalog, Text, WRONG, files};

#[test]
fn a_campaign_fills_its_column_and_ends_with_what_changed() {
    let catalog = catalog();
    catalog
        .shell("echo check=pass | $0 record bad old cpu --status 0")
        .exits(0);
    let ran = run_campaign(&catalog, &[]).exits(0);
    assert_eq!(runs_made(&catalog), EACH_ONCE);
    ran.stderr
        .holds("] bad: reproduced")
        .holds("] bad, control `mended`: passes")
        .holds("Added 3 rows to rows/new-cpu.jsonl.");
    ran.stdout.holds("Regressions\n  bad\n");

    catalog.build();
    assert_eq!(catalog.cell("bad", "new", "cpu")["state"], "fails-like");
    assert_eq!(catalog.cell("good", "new", "cpu")["state"], "correct");
    let left: Vec<String> = files(&catalog.path("rows")).into_keys().collect();
    assert_eq!(left, ["new-cpu.jsonl", "recorded.jsonl"]);
}

#[test]
fn only_missing_and_stale_cells_are_run() {
    let catalog = catalog();
    run_campaign(&catalog, &["--issue", "bad", "--issue", "bad"]).exits(0);
    catalog.append("issues/bad/repro.c", "// edited\n");
    let before = catalog.read(ROWS);
    let listed = run_campaign(&catalog, &["--dry-run"]).exits(0);
    assert_eq!(listed.stdout, "bad: stale\ngood: missing\n");
    assert_eq!(catalog.read(ROWS), before);

    run_campaign(&catalog, &[]).exits(0);
    assert_eq!(runs_made(&catalog).len(), 4);
    let again = run_campaign(&catalog, &[]).exits(0);
    again.stderr.holds("Nothing to run");
    assert_eq!(runs_made(&catalog).len(), 4);
}

#[test]
fn a_result_at_second_hand_is_still_measured() {
    let catalog = catalog();
    let record = "echo check=pass | $0 record good new cpu --status 0";
    let dry_run = || run_campaign(&catalog, &["--dry-run", "--issue", "good"]).stdout;
    catalog
        .shell(&format!("{record} --source https://example.org/1"))
        .exits(0);
    assert_eq!(dry_run(), "good: missing\n");
    catalog.shell(record).exits(0);
    assert_eq!(dry_run(), "");
}

#[test]
fn withdrawn_issues_run_only_by_name_and_those_without_a_recipe_never() {
    let catalog = catalog();
    catalog
        .issue("good", &format!("{WRONG}withdrawn = 'a mistake'"))
        .issue("acc", &format!("{WRONG}model = 'acc'"));
    let listed = run_campaign(&catalog, &["--dry-run", "--all"]).exits(0);
    assert_eq!(
        listed.stdout,
        "bad: missing\nbad, control `mended`: missing\n"
    );
    let named = run_campaign(&catalog, &["--dry-run", "--issue", "good"]).exits(0);
    assert_eq!(named.stdout, "good: missing\n");
}

#[test]
fn repeats_and_environments_are_filled_up() {
    let catalog = catalog();
    run_campaign(&catalog, &["--issue", "good"]).exits(0);
    for _ in 0..2 {
        run_campaign(
            &catalog,
            &["--issue", "good", "--env", "a,b", "--repeat", "3"],
        )
        .exits(0);
        assert_eq!(
            runs_made(&catalog),
            ["good/repro/a", "good/repro/b", "good/repro/d"]
        );
    }
    for total in [4, 5] {
        run_campaign(&catalog, &["--issue", "good", "--all"]).exits(0);
        assert_eq!(runs_made(&catalog).len(), total);
    }
}

#[test]
fn a_failed_probe_skips_only_the_programs_that_need_it() {
    let catalog = catalog();
    catalog
        .write(
            "issues/fortran/issue.md",
            "+++\noutcome = 'rejected'\n+++\n",
        )
        .write("issues/fortran/repro.f90", "program p\nend program\n");
    let ran = run_campaign(&catalog, &[]).exits(1);
    assert_eq!(runs_made(&catalog), EACH_ONCE);
    ran.stderr
        .holds("no result from 1 run")
        .holds("no-such-fortran")
        .holds("\n  fortran\n");
    let compiles = catalog.read("compiles");
    assert_eq!(compiles.matches("probe.c").count(), 1, "{compiles}");
}

#[test]
fn without_a_device_only_what_needs_none_gets_a_row() {
    let catalog = catalog();
    // With this flag and no offload target, `cc` runs a `target` region on the host.
    catalog.edit(
        "catalog.toml",
        "noting-cc",
        "noting-cc -fopenmp -foffload=disable",
    );
    catalog
        .issue("offloads", WRONG)
        .issue("refused", "outcome = 'rejected'")
        .append("issues/refused/repro.c", "#error refused\n");
    let ran = run_campaign(&catalog, &[]).exits(1);
    ran.stderr
        .holds("no GPU is in reach")
        .holds("\n  offloads\n");
    assert_eq!(
        runs_made(&catalog),
        [&EACH_ONCE[..], &["refused/repro/a"]].concat()
    );
}

#[test]
fn a_failure_of_the_machine_leaves_no_row_and_is_tried_again() {
    let catalog = catalog();
    let refuse =
        "case $* in *repro.c*) echo 'cc: fatal error: No space left on device'; exit 1; esac\n";
    let working = catalog.read("noting-cc");
    catalog.write("noting-cc", format!("{refuse}{working}"));
    let ran = run_campaign(&catalog, &[]).exits(1);
    ran.stderr.holds("No space left on device");
    assert!(!catalog.path(ROWS).exists());

    catalog.write("noting-cc", working);
    run_campaign(&catalog, &[]).exits(0);
    assert_eq!(runs_made(&catalog), EACH_ONCE);
}

#[test]
fn runs_are_made_several_at_a_time() {
    let catalog = catalog();
    // Each program ends only once the other has started.
    for (own, other) in [("bad", "good"), ("good", "bad")] {
        let meet = format!(
            "system(\"cd $CATALOG; touch {own}; until [ -e {other} ]; do sleep 0.05; done\");"
        );
        catalog.write(&format!("issues/{own}/repro.c"), program(&meet, "pass"));
    }
    run_campaign(&catalog, &["-j", "2", "--timeout", "60"]).exits(0);
    catalog.read(ROWS).lacks("TIMEOUT");
}

#[test]
fn wrong_names_are_wrong_usage() {
    let catalog = catalog();
    for (command, message) in [
        ("run nwe cpu", "did you mean `new`"),
        ("run new unused", "`new` has no target `unused`"),
        ("run new cpu --issue bda", "did you mean `bad`"),
        ("run new cpu --env e", "there is no environment `e`"),
        ("run new cpu --repeat 0", "--repeat"),
    ] {
        catalog.run(command).exits(2).stderr.holds(message);
    }
    assert!(!catalog.path("rows").exists());
}

#[test]
fn a_checkout_and_a_broken_catalog_get_no_rows() {
    let checkout = Catalog::copy_of("tests/fixtures/checkout");
    checkout
        .run("run a b")
        .exits(2)
        .stderr
        .holds("offtarget-site import");
    let catalog = catalog();
    catalog.issue("good", "outcome = 'nonsense'");
    let ran = run_campaign(&catalog, &[]).exits(1);
    ran.stderr.holds("issues/good/issue.md:2");
    assert!(!catalog.path("rows").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_gets_huge_pages_if_it_would_by_hand() {
    let catalog = catalog();
    let note_setting = r#"system("grep THP_enabled /proc/self/status >$CATALOG/setting");"#;
    catalog.write("issues/good/repro.c", program(note_setting, "pass"));
    run_campaign(&catalog, &["--issue", "good"]).exits(0);
    let by_hand = catalog.shell("grep THP_enabled /proc/self/status");
    assert_eq!(catalog.read("setting"), by_hand.stdout);
}
