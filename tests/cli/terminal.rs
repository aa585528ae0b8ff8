//! Help, exit statuses, colour and pipes.

use crate::support::*;

#[test]
fn each_command_has_help_with_an_example() {
    for command in [
        "build",
        "check",
        "serve",
        "diff",
        "explain",
        "run",
        "record",
        "report",
        "import",
        "init",
        "new",
        "completions",
    ] {
        Catalog::empty()
            .run(&format!("{command} --help"))
            .exits(0)
            .stdout
            .holds("Example");
    }
    Catalog::empty()
        .run("completions bash")
        .exits(0)
        .stdout
        .holds("--fail-on");
}

#[test]
fn wrong_usage_is_2_and_a_missing_catalog_is_1() {
    let folder = Catalog::empty();
    ["biuld", "build -j 0", "build --base-url nowhere"]
        .iter()
        .for_each(|arguments| _ = folder.run(arguments).exits(2));
    folder
        .errors()
        .holds("there is no catalog.toml here")
        .holds("offtarget-site init");
}

#[test]
fn a_pipe_gets_no_colour_and_input_cannot_drive_a_terminal() {
    let catalog = Catalog::with("");
    let run = catalog
        .issue("x", "outcome = \"\\u001b[31mred\"")
        .run("build")
        .exits(1);
    assert_eq!(run.stdout, "");
    run.stderr.lacks("\x1b");
    catalog
        .shell("CLICOLOR_FORCE=1 \"$0\" build")
        .stderr
        .holds("\x1b[31merror");
    catalog
        .shell("NO_COLOR=1 CLICOLOR_FORCE=1 \"$0\" build")
        .stderr
        .lacks("\x1b");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let catalog = Catalog::with("a1:S");
    for arguments in [
        "build",
        "explain x",
        "report x --family a",
        "completions zsh",
        "check --format json",
        "diff . .",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = catalog
            .command(arguments)
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .status()
            .unwrap();
        assert!(status.success(), "{arguments}");
    }
}
