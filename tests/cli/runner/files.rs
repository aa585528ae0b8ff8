//! Programs as they really come: several files, arguments, no run, and an exact name or directory.

use super::{catalog, issue, run};
use crate::support::*;
use serde_json::json;

#[test]
fn sources_are_compiled_apart_and_in_order_with_their_headers() {
    let catalog = catalog();
    let front_matter = "outcome = 'wrong_answer'\nexpected = 'width=36'\n\
                        sources = ['width.c', 'repro.c']\n\
                        [[controls]]\nid = 'right'\nfile = 'controls/width.h'\nchange = 'wider'";
    issue(
        &catalog,
        "x",
        front_matter,
        "int width(void); printf(\"width=%d\\n\", width());",
    )
    .write(
        "issues/x/width.c",
        "#include \"width.h\"\nint width(void) { return WIDTH; }\n",
    )
    .write("issues/x/width.h", "enum { WIDTH = 35 };\n")
    .write("issues/x/controls/width.h", "enum { WIDTH = 36 };\n");
    let said = run(catalog.build(), "x", "").exits(1).stdout;
    assert!(said.find("-c width.c").unwrap() < said.find("-c repro.c").unwrap());
    run(&catalog, "x", "--control right").exits(0);
    let data = catalog.build().data("x");
    assert_has(
        &data["cells"][0],
        json!({ "state": "fails-like", "stale": false }),
    );
    assert_has(
        &data["controls"][0]["cells"][0],
        json!({ "state": "correct", "stale": false }),
    );

    catalog.write("issues/x/width.h", "enum { WIDTH = 34 };\n");
    assert_eq!(catalog.build().cell("x", "cc", "cpu")["stale"], true);
}

#[test]
fn for_a_compile_only_issue_compiling_is_the_pass() {
    let catalog = catalog();
    let front_matter = "outcome = 'rejected'\ncompile_only = true\n\
                        [[controls]]\nid = 'right'\nchange = 'defined'\nflags.all = '-DRIGHT'";
    let source = "#ifndef RIGHT\n#error no\n#endif\nint no_main;\n";
    catalog
        .issue("x", front_matter)
        .write("issues/x/repro.c", source)
        .build();
    run(&catalog, "x", "").exits(1);
    run(&catalog, "x", "--control right")
        .exits(0)
        .stdout
        .lacks("./repro");
    assert_eq!(
        catalog.build().data("x")["controls"][0]["cells"][0]["state"],
        "correct"
    );
}

#[test]
fn arguments_reach_the_program_as_they_are_written() {
    let catalog = catalog();
    let front_matter = "outcome = 'crash'\nargs = ['a b', '$(x)']\n\
                        [[controls]]\nid = 'one'\nchange = 'fewer'\nargs = ['*']";
    let body = "printf(\"[%s]\\n\", argv[argc - 1]); fflush(0); if (argc == 3) abort();";
    issue(&catalog, "x", front_matter, body).build();
    run(&catalog, "x", "").exits(1).stdout.holds("[$(x)]");
    run(&catalog, "x", "--control one")
        .exits(0)
        .stdout
        .holds("[*]");
}

/// An issue that crashes only as `stress.c` in `deep/aaa`. Its program fails if it finds another
/// run's file there, and leaves that file for a moment.
fn bound_to_its_place() -> Catalog {
    let catalog = catalog();
    let front_matter = "outcome = 'crash'\nsymptom = 'crash:stress.c in aaa'\n\
                        filename = 'stress.c'\n\
                        build_dir = { a = 'deep/aaa', b = 'deep/bbb' }\n\
                        [[controls]]\nid = 'short'\nchange = 'shorter'\nbuild_dir = 'deep/c'";
    let body = "char *strrchr(const char *, int), path[999];\n\
                const char *name = strrchr(getcwd(path, 999), '/') + 1;\n\
                if (!fopen(\"stress.busy\", \"wx\")) return 0;\nusleep(200000);\n\
                printf(\"%s in %s\\n\", __FILE__, name); return *name == 'a';";
    issue(&catalog, "x", front_matter, body).build();
    catalog
}

#[test]
fn the_file_name_and_the_directory_are_exact_and_what_was_made_is_removed() {
    let catalog = bound_to_its_place();
    run(&catalog, "x", "").exits(1);
    run(&catalog, "x", "--env b")
        .exits(0)
        .stdout
        .holds("stress.c in bbb");
    run(&catalog, "x", "--control short")
        .exits(0)
        .stdout
        .holds("stress.c in c");
    assert!(!catalog.path("deep").exists());
}

#[test]
fn a_file_in_that_directory_is_neither_overwritten_nor_removed() {
    let catalog = bound_to_its_place();
    run(catalog.write("deep/aaa/notes.txt", "mine"), "x", "").exits(1);
    let before = files(&catalog.path("deep"));
    assert_eq!(before.keys().collect::<Vec<_>>(), ["aaa/notes.txt"]);
    for name in ["stress.c", "stress.o", "repro"] {
        let path = format!("deep/aaa/{name}");
        let said = run(catalog.write(&path, "mine"), "x", "").exits(125).stderr;
        said.holds(&format!("{name} is there already"));
        assert_eq!(catalog.read(&path), "mine");
        assert_same(&files(&catalog.remove(&path).path("deep")), &before);
    }
}

#[test]
fn runs_that_share_a_directory_take_turns() {
    let catalog = bound_to_its_place();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| run(&catalog, "x", "").exits(1));
        }
    });
    assert_eq!(catalog.build().cell("x", "cc", "cpu")["issue_runs"], 3);
    assert!(!catalog.path("deep/aaa/stress.c").exists());
}

#[test]
fn the_files_that_the_user_asked_for_stay_in_that_directory() {
    let catalog = catalog();
    issue(
        &catalog,
        "x",
        "outcome = 'crash'\nbuild_dir = '.'",
        "abort();",
    )
    .build();
    for rows in [1, 2] {
        run(&catalog, "x", "--row repro.jsonl --preprocessed repro.i").exits(1);
        assert_eq!(catalog.read("repro.jsonl").lines().count(), rows);
        catalog.read("repro.i").holds("abort();");
        assert!(!catalog.path("repro.c").exists());
    }
}
