//! A build owns only what it wrote, and never leaves a site half done.

use crate::support::*;
use std::os::unix::fs::MetadataExt;
use std::process::Stdio;
use std::time::Instant;

/// A catalog that is about to replace a site, and both sites. A foreign file stands in each.
fn old_and_new() -> (Catalog, Files, Files) {
    let catalog = Catalog::with("a1:S");
    let old = catalog
        .issue("gone", WRONG)
        .write("site/CNAME", "example.org")
        .build()
        .site();
    catalog
        .remove("issues/gone")
        .edit("catalog.toml", "Test catalog", "Another title");
    (0..12).for_each(|n| {
        _ = catalog
            .issue(&format!("new{n}"), WRONG)
            .rows(grid(&format!("new{n}"), "a1:SS a2:P"))
    });
    let new = catalog.build().site();
    restore(&catalog, &old);
    (catalog, old, new)
}

fn restore(catalog: &Catalog, site: &Files) {
    catalog.remove("site");
    site.iter()
        .for_each(|(path, bytes)| _ = catalog.write(&format!("site/{path}"), bytes));
}

#[test]
fn stale_files_go_and_foreign_ones_stay() {
    let catalog = Catalog::with("a1:S");
    let foreign = [
        "site/.git/HEAD",
        "site/.gitignore",
        "site/CNAME",
        "site/issues/mine.html",
        "site/files/old/notes",
    ];
    catalog.issue("old", WRONG).issue("older", WRONG).build();
    foreign
        .iter()
        .for_each(|path| _ = catalog.write(path, "mine"));
    catalog.remove("issues/old").remove("issues/older").build();
    foreign
        .iter()
        .for_each(|path| assert_eq!(catalog.read(path), "mine"));
    for path in [
        "site/issues/old.html",
        "site/files/old/repro.c",
        "site/files/older",
    ] {
        assert!(!catalog.path(path).exists(), "{path}");
    }
}

#[test]
fn a_foreign_file_is_overwritten_only_with_force() {
    let catalog = Catalog::with("a1:S");
    let before = catalog.write("site/index.html", "mine").site();
    catalog
        .errors()
        .holds("index.html: no earlier build wrote this file")
        .holds("--force");
    assert_same(&before, &catalog.site());
    catalog.run("build --force").exits(0);
    catalog.read("site/index.html").holds("Observed issues");
}

#[test]
fn an_unchanged_file_is_not_rewritten_and_a_damaged_one_is() {
    let catalog = Catalog::with("a1:S");
    let site = catalog.build().site();
    let stamp = |path: &String| {
        catalog
            .path(&format!("site/{path}"))
            .metadata()
            .map(|m| (m.ino(), m.mtime_nsec()))
            .unwrap()
    };
    let before: Vec<_> = site.keys().map(stamp).collect();
    catalog
        .run("build")
        .exits(0)
        .stderr
        .holds(" 0 files written")
        .holds("No verdict changed");
    assert_eq!(before, site.keys().map(stamp).collect::<Vec<_>>());
    catalog
        .edit("site/index.html", "Observed", "Obscured")
        .run("build")
        .exits(0)
        .stderr
        .holds(" 1 file written");
    assert_same(&site, &catalog.site());
}

#[test]
fn the_catalogs_own_folders_are_refused_as_output() {
    let catalog = Catalog::with("a1:S");
    let outside = Catalog::empty();
    let before = files(
        &catalog
            .link("elsewhere", "rows")
            .link("rows/far", outside.path(""))
            .path(""),
    );
    for folder in [
        ".",
        "issues",
        "issues/new/deep",
        "rows/../rows",
        "elsewhere",
        "elsewhere/in",
        "rows/far",
        "templates",
    ] {
        catalog
            .run(&format!("build --force -o {folder}"))
            .exits(1)
            .stderr
            .holds("the catalog's own files");
    }
    catalog
        .link("site/files", "../issues")
        .run("build --force")
        .exits(1)
        .stderr
        .holds("a file or a link");
    assert_same(&before, &files(&catalog.path("")));
}

#[test]
fn a_manifest_cannot_name_files_outside_the_site() {
    let catalog = Catalog::with("a1:S");
    let named = format!(
        "../catalog.toml\n{}\nlink/all.jsonl\n",
        catalog.path("issues/x/repro.c").display()
    );
    catalog
        .build()
        .link("site/link", "../rows")
        .append("site/.offtarget-manifest", &named)
        .build();
    ["catalog.toml", "issues/x/repro.c", "rows/all.jsonl"]
        .iter()
        .for_each(|path| assert!(catalog.path(path).exists()));
}

#[test]
fn a_build_killed_at_any_moment_leaves_whole_files_and_the_next_one_mends_the_site() {
    let (catalog, old, new) = old_and_new();
    let (start, mut random) = (Instant::now(), fastrand::Rng::with_seed(50));
    let whole_build = catalog
        .run("build")
        .exits(0)
        .status
        .map(|_| start.elapsed())
        .unwrap();
    for _ in 0..50 {
        restore(&catalog, &old);
        let mut build = catalog
            .command("build")
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(whole_build.mul_f64(random.f64() * 1.1));
        build.kill().and_then(|()| build.wait()).unwrap();
        for (path, bytes) in catalog
            .site()
            .iter()
            .filter(|(path, _)| !path.starts_with(".offtarget-"))
        {
            assert!(
                old.get(path) == Some(bytes) || new.get(path) == Some(bytes),
                "{path} is half written"
            );
        }
        assert_same(&new, &catalog.build().site());
    }
}

#[test]
fn a_write_that_fails_leaves_the_old_site() {
    let (catalog, old, new) = old_and_new();
    // A cap on file size makes a write fail part-way, as a full disk does, and needs no privilege.
    catalog
        .shell("trap '' XFSZ; ulimit -f 8; \"$0\" build")
        .exits(1)
        .stderr
        .holds("cannot be written")
        .holds("make room");
    assert_same(&old, &catalog.site());
    assert_same(&new, &catalog.build().site());
}

#[test]
fn builds_at_once_into_one_folder_take_turns() {
    let (catalog, _, new) = old_and_new();
    let other = Catalog::with("a1:P");
    let others = other.write("site/CNAME", "example.org").build().site();
    let into_the_first = format!("build -o {}", catalog.path("site").display());
    for _ in 0..5 {
        let builds = [&catalog, &other, &catalog]
            .map(|from| from.command(&into_the_first).stderr(Stdio::null()).spawn());
        builds
            .into_iter()
            .for_each(|build| assert!(build.unwrap().wait().unwrap().success()));
        assert!([&new, &others].contains(&&catalog.site()));
    }
}

#[test]
fn a_file_of_the_site_may_become_a_folder_and_back() {
    let catalog = Catalog::with("a1:S");
    catalog
        .write("static/img", "file")
        .build()
        .remove("static")
        .write("static/img/a/b.txt", "inner")
        .build();
    assert_eq!(catalog.read("site/static/img/a/b.txt"), "inner");
    catalog
        .remove("static")
        .write("static/img", "file")
        .write("site/static/img/mine", "")
        .errors()
        .holds("this is a folder");
    assert_eq!(
        catalog
            .remove("site/static/img/mine")
            .build()
            .read("site/static/img"),
        "file"
    );
}
