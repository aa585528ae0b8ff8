//! `init` and `new`.

use crate::support::*;

#[test]
fn a_new_catalog_is_sound_and_takes_a_new_issue() {
    let folder = Catalog::empty();
    folder.run("init .").exits(0);
    folder.run("check --strict").exits(0);
    folder
        .read(".github/workflows/pages.yml")
        .holds("offtarget-site build");
    folder
        .write("mine.c", PROGRAM)
        .run("new maps/mine mine.c")
        .exits(0);
    assert_eq!(folder.build().data("maps--mine")["symptom"], "wrong_answer");
    assert_eq!(folder.data("target-thread-limit")["status"], "fixed");
    assert_eq!(folder.read("site/files/maps--mine/repro.c"), PROGRAM);
}

#[test]
fn neither_overwrites_anything_or_leaves_the_catalog() {
    let catalog = Catalog::with("");
    catalog.write("p.c", "int main;").write("p.txt", "");
    let before = files(&catalog.path(""));
    catalog
        .run("init .")
        .exits(1)
        .stderr
        .holds("is there already");
    catalog
        .run("new X p.c")
        .exits(1)
        .stderr
        .holds("has this name already");
    catalog
        .run("new y p.txt")
        .exits(1)
        .stderr
        .holds("names no language");
    catalog
        .run("new ../y p.c")
        .exits(2)
        .stderr
        .holds("cannot be an id");
    assert_same(&before, &files(&catalog.path("")));
}

#[test]
fn new_says_when_it_guesses_the_outcome() {
    let catalog = Catalog::new();
    catalog.write("p.c", "int main(void) { return 0; }\n");
    let guessed = catalog.run("new guessed p.c").exits(0);
    guessed
        .stderr
        .holds("warning: outcome = \"crash\" is only a guess");
    catalog.read("issues/guessed/issue.md").holds("# A guess");

    let told = catalog.run("new told p.c --outcome ice --compile-only");
    told.exits(0).stderr.lacks("guess");
    catalog
        .read("issues/told/issue.md")
        .holds("outcome = \"ice\"\ncompile_only = true\n");
    catalog.run("check").exits(0);
}

#[test]
fn new_takes_several_sources_and_copies_what_they_include() {
    let catalog = Catalog::new();
    catalog
        .write("work/main.c", format!("#include \"inc/n.h\"\n{PROGRAM}"))
        .write("work/helper.c", "int helper;\n")
        .write("work/inc/n.h", "#define N 4\n")
        .write("work/unrelated.h", "int unrelated;\n");
    catalog.run("new x work/main.c work/helper.c").exits(0);
    let copied: Vec<String> = files(&catalog.path("issues/x")).into_keys().collect();
    assert_eq!(copied, ["helper.c", "inc/n.h", "issue.md", "repro.c"]);
    catalog
        .read("issues/x/issue.md")
        .holds("sources = [\"repro.c\", \"helper.c\"]");
    catalog.run("check").exits(0);
}
