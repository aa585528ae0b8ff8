//! Campaigns through stand-ins for a scheduler.

use super::{EACH_ONCE, ROWS, catalog, run_campaign, runs_made};
use crate::support::Text;

#[test]
fn each_job_goes_through_the_launcher_and_needs_no_folder_in_common() {
    let catalog = catalog();
    catalog.write("launch", "echo \"$1\" >>jobs; shift; cd /; exec \"$@\"\n");
    run_campaign(&catalog, &["--launcher", "sh launch 'two words'"]).exits(0);
    assert_eq!(runs_made(&catalog), EACH_ONCE);
    // The probe, and three runs that each probe their own node.
    assert_eq!(catalog.read("jobs"), "two words\n".repeat(4));
    assert_eq!(catalog.read("compiles").matches("probe.c").count(), 4);
}

#[test]
fn a_refused_job_is_no_result_and_is_run_next_time() {
    for options in [&[][..], &["--all"]] {
        let catalog = catalog();
        let refuse = "echo 'srun: error: Unable to allocate resources' >&2; exit 1";
        catalog.write(
            "launch",
            format!("case $* in *good*) {refuse}; esac; exec \"$@\"\n"),
        );
        let ran = run_campaign(&catalog, &[options, &["--launcher", "sh launch"]].concat());
        ran.exits(1)
            .stderr
            .holds("Unable to allocate resources\n  good\n");
        assert_eq!(runs_made(&catalog), EACH_ONCE[..2]);

        run_campaign(&catalog, &[options, &["--launcher", "env"]].concat()).exits(0);
        assert_eq!(runs_made(&catalog), EACH_ONCE);
    }
}

#[test]
fn a_launcher_that_cannot_work_is_explained() {
    let catalog = catalog();
    catalog.write("cut-short", "\"$@\" | head -c -20\n");
    for (launcher, message) in [
        ("no-such-launcher", "no-such-launcher: command not found"),
        ("true", "the launcher must wait for its job"),
        ("sh cut-short", "without an answer"),
    ] {
        let ran = run_campaign(&catalog, &["--launcher", launcher]).exits(1);
        ran.stderr.holds("no result from 3 runs").holds(message);
        assert!(!catalog.path(ROWS).exists());
    }
}
