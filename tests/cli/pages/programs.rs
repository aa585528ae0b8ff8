//! Programs as they really come: the page, the downloads and the report, with a real compiler.

use super::{between, report};
use crate::support::*;

const MAIN: &str = "#include <stdio.h>\n#include \"sub/width.h\"\nint twice(int);\n\
    int main(int argc, char **argv) { printf(\"%s %d\\n\", argv[argc - 1], twice(WIDTH)); }\n";
const TWICE: &str = "int twice(int n) { return 2 * n; }\n";
const HEADER: &str = "enum { WIDTH = 36 };\n";

/// An issue of two sources and a header, whose family `a` compiles with the machine's `cc`.
fn catalog(keys: &str) -> Catalog {
    let catalog = Catalog::new();
    catalog
        .edit(
            "catalog.toml",
            "module load acc/{{ version }} rocm/{{ rocm }}",
            "true",
        )
        .edit("catalog.toml", "acc -fopenmp --arch={{ isa }}", "cc")
        .issue(
            "x",
            &format!("outcome = 'rejected'\nsources = ['twice.c', 'repro.c']\n{keys}"),
        )
        .write("issues/x/repro.c", MAIN)
        .write("issues/x/twice.c", TWICE)
        .write("issues/x/sub/width.h", HEADER)
        .rows(grid("x", "a1:O"));
    catalog
}

/// Saves each file of a report under its name in a new folder, and runs its commands there.
fn follow(report: &str) -> (Catalog, Run) {
    let folder = Catalog::empty();
    for step in report.split("Save this as `").skip(1) {
        folder.write(between(step, "", "`"), between(step, "```c\n", "```"));
    }
    let run = folder.shell(&format!("set -e\n{}", between(report, "```sh\n", "```")));
    (folder, run)
}

#[test]
fn a_report_has_every_file_and_its_commands_build_them() {
    let (_, run) = follow(&report(&catalog("args = ['two words']")));
    assert_eq!(run.exits(0).stdout, "two words 72\n");
}

#[test]
fn the_downloads_build_by_the_commands_of_the_page() {
    let catalog = catalog("filename = 'stress.c'\nargs = ['n']");
    let page = catalog.build().page("x");
    let commands = visible(between(
        &page,
        "</summary><pre class=\"command\" tabindex=\"0\">",
        "</pre>",
    ));
    let run = catalog.shell(&format!(
        "set -e; cd site/files/x\n{}",
        commands.holds("stress.c")
    ));
    assert_eq!(run.exits(0).stdout, "n 72\n");

    assert_eq!(catalog.read("site/files/x/repro.c"), MAIN);
    visible(&page)
        .holds("Or save twice.c, stress.c and sub/width.h,")
        .holds(HEADER);
    between(&page, "id=\"L2\"", "\n").holds("sub/width.h");
    assert_eq!(catalog.data("x")["files"][2]["path"], "files/x/sub/width.h");
}

#[test]
fn a_build_directory_is_used_exactly() {
    let (folder, run) = follow(&report(&catalog("build_dir = 'deep/er'")));
    run.exits(0).stdout.holds(" 72");
    assert!(folder.path("deep/er/repro").exists());
}

#[test]
fn a_compile_only_issue_is_not_linked_or_run() {
    let catalog = catalog("compile_only = true");
    let (folder, run) = follow(&report(&catalog).holds("Then compile it."));
    assert_eq!(run.exits(0).stdout, "");
    assert!(folder.path("twice.o").exists() && !folder.path("repro").exists());
    visible(&catalog.build().page("x")).holds("compiling without an error is the pass");
}

#[test]
fn a_control_of_another_file_is_compared_with_that_file() {
    let catalog = catalog(
        "[[controls]]\nid = 'add'\nfile = 'controls/twice.c'\nchange = 'by adding'\nargs = ['a b']",
    );
    let changed = TWICE.replace("2 * n", "n + n");
    catalog.write("issues/x/controls/twice.c", &changed).build();
    assert_eq!(catalog.read("site/files/x/twice.c"), TWICE);
    assert_eq!(catalog.read("site/files/x/add.c"), changed);
    report(&catalog)
        .holds("Change in `twice.c`: by adding; arguments: 'a b'.")
        .holds(&format!("```diff\n-{TWICE}+{changed}```"));
}

#[test]
fn a_program_without_a_directive_is_not_called_openmp() {
    let catalog = catalog("");
    report(&catalog)
        .holds("The C program below")
        .lacks("OpenMP");
    catalog.build().page("x").lacks("OpenMP");
    assert!(catalog.data("x")["model"].is_null());
    report(&Catalog::with("a1:S")).holds("Title: [OpenMP] ");
}
