//! However the script ends, the program is killed and nothing is left behind.

use super::{catalog, issue};
use crate::support::*;
use std::io::Read;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::Duration;

/// Sends a signal while the program of [`sleeper`] runs, and gives the script's exit status. `kill`
/// is what stands before the process id in a `kill` command: `-HUP -- -` signals the whole group.
///
/// All that the script starts inherits a pipe as descriptor 7, so this returns only when all of it
/// has ended.
fn stop(catalog: &Catalog, script: &str, kill: &str) -> Option<i32> {
    let line = format!("TMPDIR=scratch exec bash {script} cc cpu --row rows/new.jsonl 7>&1 >log");
    let mut bash = catalog.program("bash");
    bash.args(["-c", &line])
        .process_group(0)
        .stdout(Stdio::piped());
    let mut script = bash.spawn().unwrap();
    let mut pipe = script.stdout.take().unwrap();
    pipe.read_exact(&mut [0]).expect("the program starts");
    catalog
        .shell(&format!("kill {kill}{}", script.id()))
        .exits(0);
    let status = exit_status(&mut script);
    assert_eq!(std::io::read_to_string(pipe).unwrap(), "");
    assert!(!catalog.path("rows/new.jsonl").exists());
    assert!(!catalog.path("exact").exists());
    status
}

/// Fails, and does not hang, if the script does.
fn exit_status(script: &mut Child) -> Option<i32> {
    for _ in 0..1200 {
        if let Some(status) = script.try_wait().unwrap() {
            return status.code();
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    script.kill().unwrap();
    panic!("the script did not end");
}

/// Its program forks, writes a byte to descriptor 7, and sleeps. What is not killed writes more.
fn sleeper() -> Catalog {
    let catalog = catalog();
    let body = "signal(SIGHUP, SIG_IGN); if (fork()) write(7, \"!\", 1);\n\
                sleep(30); write(7, \"survived\", 8);";
    let front_matter = "outcome = 'crash'\naffected = ['cc']\nbuild_dir = 'exact'";
    issue(&catalog, "x", front_matter, body)
        .build()
        .shell("mkdir scratch")
        .exits(0);
    catalog
}

#[test]
fn a_hang_up_or_a_termination_kills_the_program_and_cleans_up() {
    let catalog = sleeper();
    for script in ["site/files/x/run.sh", "site/suites/sys.sh"] {
        for kill in ["-HUP ", "-TERM ", "-HUP -- -"] {
            assert_eq!(stop(&catalog, script, kill), Some(125), "{script} {kill}");
            assert_eq!(catalog.shell("ls -A scratch").stdout, "", "{script} {kill}");
        }
    }
}

#[test]
fn a_kill_leaves_no_program_running_and_no_directory_blocked() {
    let catalog = sleeper();
    for kill in ["-KILL ", "-KILL -- -"] {
        assert_eq!(stop(&catalog, "site/files/x/run.sh", kill), None);
    }
}

#[test]
fn a_relative_tmpdir_with_a_blank_works() {
    let catalog = catalog();
    issue(&catalog, "x", "outcome = 'crash'", "abort();").build();
    catalog
        .shell("mkdir 'my tmp'; TMPDIR='my tmp' bash site/files/x/run.sh cc cpu")
        .exits(1);
    assert_eq!(catalog.shell("ls -A 'my tmp'").stdout, "");
}

#[test]
fn the_script_runs_from_standard_input_and_passes_on_the_callers_variables() {
    let catalog = catalog();
    issue(
        &catalog,
        "x",
        "outcome = 'crash'",
        "puts(getenv(\"target\"));",
    )
    .build();
    let line = "target=theirs bash -s cc cpu <site/files/x/run.sh";
    catalog.shell(line).exits(0).stdout.holds("\ntheirs\n");
}
