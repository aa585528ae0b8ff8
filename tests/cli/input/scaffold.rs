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
    let before = files(
        &catalog
            .write("p.c", "int main;")
            .write("p.txt", "")
            .path(""),
    );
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
