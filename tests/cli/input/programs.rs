//! Programs as they come: several sources, headers, arguments, no `main`, no directive.

use crate::support::*;
use serde_json::json;
use std::collections::BTreeMap;

const HELPER: &str = "int helper(void) { return 1; }\n";
const MODULE: &str = "module kernels\n!$omp declare target\nend module\n";
const FORTRAN_MAIN: &str = "program main\nuse kernels\nprint *, 'check=fail'\nend\n";

/// The issue `x`, which fails with `a1`, with more keys and more files in its folder.
fn issue(keys: &str, files: &[(&str, &str)]) -> Catalog {
    let catalog = Catalog::with("a1:S");
    catalog.issue("x", &format!("{WRONG}{keys}"));
    for (name, text) in files {
        catalog.write(&format!("issues/x/{name}"), text);
    }
    catalog
}

/// The report, which has the commands.
fn report(catalog: &Catalog) -> String {
    catalog.run("report x --family a").exits(0).stdout
}

/// Whether a row with this `sha` counts as a run of the present text.
fn is_current(catalog: &Catalog, variant: &str, sha: &str) -> bool {
    let more = json!({ "variant": variant, "sha": sha });
    let run = with(row("x", "a1", "t1", SYMPTOM), more);
    catalog.write("rows/all.jsonl", lines([run]));
    !catalog.run("explain x").exits(0).stdout.contains("stale")
}

#[test]
fn sources_are_compiled_in_order_and_then_linked() {
    let files = [("kernels.f90", MODULE), ("main.f90", FORTRAN_MAIN)];
    let catalog = issue("sources = ['kernels.f90', 'main.f90']", &files);
    report(catalog.remove("issues/x/repro.c")).holds(
        "afc -fopenmp --arch=gfx942 -O2 -c kernels.f90 -o kernels.o\n\
         afc -fopenmp --arch=gfx942 -O2 -c repro.f90 -o repro.o\n\
         afc -fopenmp --arch=gfx942 -O2 kernels.o repro.o -o repro\n",
    );
}

#[test]
fn each_language_has_its_own_compiler_and_fortran_links() {
    let files = [("util.f90", MODULE), ("util.c", HELPER)];
    let catalog = issue("sources = ['repro.c', 'util.f90', 'util.c']", &files);
    report(&catalog).holds(
        "acc -fopenmp --arch=gfx942 -O2 -c repro.c -o repro.o\n\
         afc -fopenmp --arch=gfx942 -O2 -c util.f90 -o util.f90.o\n\
         acc -fopenmp --arch=gfx942 -O2 -c util.c -o util.c.o\n\
         afc -fopenmp --arch=gfx942 -O2 repro.o util.f90.o util.c.o -o repro\n",
    );
}

#[test]
fn the_main_source_is_the_one_with_main_wherever_it_is_listed() {
    let files = [("driver.c", PROGRAM), ("helper.c", HELPER)];
    let catalog = issue("sources = ['driver.c', 'helper.c']", &files);
    catalog.remove("issues/x/repro.c").build();
    assert_eq!(catalog.read("site/files/x/repro.c"), PROGRAM);
}

#[test]
fn sources_that_are_not_listed_or_cannot_share_a_folder_are_refused() {
    let files = [("helper.c", HELPER), ("more/helper.c", HELPER)];
    let mistakes = [
        ("", "list them in order as `sources = [...]`"),
        ("sources = ['repro.c', 'lost.c']", "`lost.c`"),
        ("sources = ['repro.c', 'repro.c']", "is listed twice"),
        (
            "sources = ['repro.c', 'helper.c', 'more/helper.c']",
            "two sources would be saved as `helper.c`",
        ),
        (
            "sources = ['repro.c', 'helper.c']\nfilename = 'helper.c'",
            "another file of the program is named `helper.c`",
        ),
    ];
    for (keys, message) in mistakes {
        issue(keys, &files).errors().holds(message);
    }
}

#[test]
fn headers_are_found_without_being_listed() {
    let main = format!("#include \"inc/sizes.h\"\n#include \"body.c\"\n{PROGRAM}");
    let files = [
        ("repro.c", main.as_str()),
        ("inc/sizes.h", "#include \"deep.def\"\n"),
        ("inc/deep.def", "#define DEEP 1\n"),
        ("body.c", HELPER),
        ("beside.h", "#define BESIDE 1\n"),
        ("notes.txt", "never_included\n"),
        ("inc/unused.h", "#define UNUSED 1\n"),
    ];
    let catalog = issue("", &files);
    // The sources, and then the headers by name.
    let in_order = [
        "repro.c",
        "beside.h",
        "body.c",
        "inc/deep.def",
        "inc/sizes.h",
    ];
    let text_of = BTreeMap::from(files);
    let all = in_order.map(|name| text_of[name]).concat();
    assert!(is_current(&catalog, "repro", &sha(&all)));
    report(&catalog).holds("-O2 repro.c -o repro\n");
    let site = catalog.build().site_text();
    site.lacks("never_included").lacks("UNUSED");
}

#[test]
fn a_header_outside_the_folder_is_not_dropped_in_silence() {
    let main = format!("#include \"../common.h\"\n{PROGRAM}");
    let catalog = issue("", &[("repro.c", &main), ("../common.h", "int n;\n")]);
    let run = catalog.run("check").exits(0);
    run.stderr
        .holds("issues/x/repro.c:1: `../common.h` is outside the program's folder");
}

#[test]
fn a_private_name_in_a_header_is_refused_as_in_a_source() {
    let catalog = issue("", &[("paths.h", "#define DIR \"/home/wkovacs/run\"\n")]);
    catalog.errors().holds("issues/x/paths.h:1");
}

#[test]
fn a_hash_is_of_all_files_or_of_the_main_source_alone() {
    let catalog = issue("sources = ['helper.c', 'repro.c']", &[("helper.c", HELPER)]);
    let joint = sha(&format!("{HELPER}{PROGRAM}"));
    for current in [&joint, &joint[..8], &sha(PROGRAM)] {
        assert!(is_current(&catalog, "repro", current), "{current}");
    }
    assert!(!is_current(&catalog, "repro", &sha(HELPER)));

    catalog.append("issues/x/helper.c", "int more;\n");
    assert!(!is_current(&catalog, "repro", &joint));
    assert!(is_current(&catalog, "repro", &sha(PROGRAM)));
}

#[test]
fn a_control_stands_in_for_the_file_of_its_name_or_the_one_that_it_names() {
    let changed = "int helper(void) { return 2; }\n";
    let joint = sha(&format!("{changed}{PROGRAM}"));
    for control in [
        "file = 'controls/helper.c'\nid = 'two'",
        "file = 'controls/two.c'\nreplaces = 'helper.c'",
    ] {
        let keys =
            format!("sources = ['helper.c', 'repro.c']\n[[controls]]\nchange = '2'\n{control}");
        let files = [
            ("helper.c", HELPER),
            ("controls/helper.c", changed),
            ("controls/two.c", changed),
        ];
        let catalog = issue(&keys, &files);
        assert!(is_current(&catalog, "two", &joint));
        assert!(!is_current(&catalog, "two", &sha(HELPER)));
    }
}

#[test]
fn arguments_are_quoted_for_the_shell() {
    report(&issue("args = '10 -v'", &[])).holds("./repro 10 -v\n");
    report(&issue("args = ['two words', '$N']", &[])).holds("./repro 'two words' '$N'\n");
    let quoted = issue("args = '\"two words\"'", &[]);
    quoted.errors().holds("write them as a list");
}

#[test]
fn compiling_is_the_pass_of_a_program_that_is_only_compiled() {
    let crash = "COMPILE_FAIL rc=1\nrepro.c:1:5: internal compiler error: in fold, at fold.cc:12\n";
    let catalog = Catalog::new();
    catalog
        .issue("x", "outcome = 'ice'\ncompile_only = true")
        .write("issues/x/repro.c", HELPER)
        .rows([row("x", "a1", "t1", crash)])
        .rows([row("x", "a2", "t1", "COMPILE_OK rc=0\n")]);
    assert_eq!(catalog.build().data("x")["status"], "fixed");
    report(&catalog)
        .holds("-O2 -c repro.c -o repro.o\n")
        .lacks("./repro");

    let never_runs = issue("compile_only = true", &[]);
    never_runs.errors().holds("cannot fail at run time");
}

#[test]
fn a_program_with_no_directive_keeps_the_openmp_recipe() {
    let serial = PROGRAM.replace("#pragma omp target map(tofrom: bad)\n", "");
    report(&issue("", &[("repro.c", &serial)])).holds("acc -fopenmp --arch=gfx942 -O2 repro.c");
}

#[test]
fn the_commands_use_the_exact_name_and_directory() {
    let catalog = issue("filename = 'stress.c'\nbuild_dir = '/tmp/cif/aaaa-1'", &[]);
    report(&catalog)
        .holds("dir=/tmp/cif/aaaa-1\n")
        .holds("cp -i stress.c \"$dir\"")
        .holds("-O2 stress.c -o repro\n");
    for name in ["../stress.c", "-stress.c", "a/stress.c"] {
        let keys = format!("filename = '{name}'");
        issue(&keys, &[]).errors().holds("issues/x/issue.md:3");
    }
}

#[test]
fn a_private_directory_keeps_its_length() {
    let private = "/home/wkovacs/cif/aaaa-1";
    let catalog = issue(&format!("build_dir = '{private}'"), &[]);
    let report = report(&catalog).lacks("wkovacs");
    let public = report.lines().find_map(|line| line.strip_prefix("dir="));
    assert_eq!(public.unwrap().holds("/tmp/").len(), private.len());
    catalog.build().site_text().lacks("wkovacs");
}
