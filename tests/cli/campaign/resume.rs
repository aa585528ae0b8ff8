//! A campaign that is stopped goes on where it was.

use super::{EACH_ONCE, ROWS, campaign, catalog, program, run_campaign, runs_made};
use crate::support::{Catalog, Run, Text};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

/// While the file `hold` exists, the last program to run makes the file `held` and waits.
fn holding_catalog() -> Catalog {
    let catalog = catalog();
    let wait = "system(\"cd $CATALOG; while [ -e hold ]; do touch held; sleep 0.05; done\");";
    catalog.write("issues/good/repro.c", program(wait, "pass"));
    catalog
}

/// Starts a campaign in a process group of its own, and waits until it is at its last program.
fn start_and_hold(catalog: &Catalog, options: &[&str]) -> Child {
    catalog.write("hold", "");
    let mut command = campaign(catalog, options);
    command.args(["-j", "1"]).env("TMPDIR", catalog.path(""));
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = command.process_group(0).spawn().unwrap();
    let deadline = Instant::now() + Duration::from_secs(120);
    while !catalog.path("held").exists() {
        assert!(Instant::now() < deadline, "the last program never started");
        std::thread::sleep(Duration::from_millis(20));
    }
    child
}

fn end_of(child: Child) -> Run {
    child.wait_with_output().unwrap().into()
}

#[test]
fn no_signal_loses_or_repeats_a_run() {
    type Send = fn(Pid, Signal) -> rustix::io::Result<()>;
    // To whom which signal is sent, and the exit status that the campaign then has.
    let ways: [(Send, Signal, Option<i32>); 4] = [
        (kill_process_group, Signal::INT, Some(1)),
        (kill_process, Signal::TERM, Some(1)),
        (kill_process_group, Signal::KILL, None),
        (kill_process, Signal::KILL, None),
    ];
    for (send, signal, status) in ways {
        let catalog = holding_catalog();
        let child = start_and_hold(&catalog, &[]);
        send(Pid::from_child(&child), signal).unwrap();
        assert_eq!(end_of(child).status, status);
        assert_eq!(runs_made(&catalog), EACH_ONCE[..2]);

        catalog.remove("hold");
        run_campaign(&catalog, &[]).exits(0);
        assert_eq!(runs_made(&catalog), EACH_ONCE);
    }
}

#[test]
fn a_killed_campaign_of_all_cells_goes_on_too() {
    let catalog = holding_catalog();
    run_campaign(&catalog, &[]).exits(0);
    catalog.append(ROWS, r#"{"case": "a row that an earlier crash cut sh"#);
    let child = start_and_hold(&catalog, &["--all"]);
    kill_process_group(Pid::from_child(&child), Signal::KILL).unwrap();
    end_of(child);
    catalog
        .remove("hold")
        .run("check")
        .exits(0)
        .stderr
        .lacks(".campaign");

    let dry_run = || run_campaign(&catalog, &["--all", "--dry-run"]).stdout;
    assert_eq!(dry_run(), "good: one more run\n");
    let resumed = run_campaign(&catalog, &["--all"]).exits(0);
    resumed.stderr.holds("Going on with an earlier --all");
    let twice: Vec<&str> = EACH_ONCE.iter().flat_map(|&run| [run, run]).collect();
    assert_eq!(runs_made(&catalog), twice);
    assert_eq!(dry_run().lines().count(), 3);
}

#[test]
fn a_campaign_of_one_issue_keeps_the_progress_of_an_interrupted_one_of_all() {
    let catalog = holding_catalog();
    let child = start_and_hold(&catalog, &["--all"]);
    kill_process_group(Pid::from_child(&child), Signal::INT).unwrap();
    end_of(child).exits(1);
    catalog.remove("hold");

    let one_issue = run_campaign(&catalog, &["--all", "--issue", "bad"]).exits(0);
    one_issue.stderr.holds("Added 2 rows").lacks("Going on");

    let resumed = run_campaign(&catalog, &["--all"]).exits(0);
    resumed
        .stderr
        .holds("Going on with an earlier --all")
        .holds("[1/1] good: passes");
    assert!(!catalog.path("rows/.new-cpu.campaign").exists());
}

#[test]
fn a_second_campaign_on_the_column_is_refused() {
    let catalog = holding_catalog();
    let first = start_and_hold(&catalog, &[]);
    let second = run_campaign(&catalog, &[]);
    catalog.remove("hold");
    second.exits(1).stderr.holds("another campaign");
    end_of(first).exits(0);
    assert_eq!(runs_made(&catalog), EACH_ONCE);
}

#[test]
fn a_row_that_a_crash_cut_short_is_made_again() {
    let catalog = catalog();
    run_campaign(&catalog, &[]).exits(0);
    let rows = catalog.read(ROWS);
    catalog.write(ROWS, &rows[..rows.len() - 30]);
    run_campaign(&catalog, &[]).exits(0);
    assert_eq!(runs_made(&catalog), EACH_ONCE);
}
