//! The pages and the data that look across issues.

use crate::support::*;
use serde_json::json;

fn dated(results: &str, date: &str) -> Vec<serde_json::Value> {
    grid("x", results)
        .into_iter()
        .map(|row| with(row, json!({ "date": date })))
        .collect()
}

#[test]
fn a_release_lists_what_it_has_what_it_broke_and_what_it_fixed() {
    let catalog = Catalog::with("a1:P a2:S");
    catalog
        .issue("y", WRONG)
        .rows(grid("y", "a1:S a2:P"))
        .build();
    let wanted = json!({ "label": "Acc 1.11", "fails": ["x"], "regressions": ["x"], "fixed_or_changed": ["y"] });
    assert_has(&catalog.json("site/data/compilers/a2.json"), wanted);
    catalog
        .read("site/compilers/a2.html")
        .holds("issues/x.html")
        .holds("issues/y.html");
    let ran = json!({ "ran": { "a": ["t1"], "b": [] } });
    assert_has(&catalog.json("site/data/issues.json"), ran);
}

#[test]
fn feeds_are_dated_from_the_rows() {
    let catalog = Catalog::with("");
    catalog
        .rows(dated("a1:P", "2026-07-01"))
        .rows(dated("a2:S", "2026-08-02"))
        .rows(dated("a3:P", "2026-09-03"));
    catalog
        .issue("undated", WRONG)
        .rows(grid("undated", "a1:S"))
        .build();
    for feed in ["site/atom.xml", "site/feeds/a.xml"] {
        catalog
            .read(feed)
            .holds("<updated>2026-09-03T")
            .holds("<updated>2026-08-02T")
            .lacks("undated");
    }
    catalog.read("site/feeds/b.xml").lacks("<entry>");
    catalog
        .read("site/sitemap.xml")
        .holds("<loc>https://example.org/catalog/issues/x.html</loc>");
}

#[test]
fn without_a_base_url_there_is_no_sitemap_or_feed() {
    let catalog = Catalog::with("a1:S");
    catalog
        .build()
        .edit("catalog.toml", "base_url", "# base_url")
        .run("build")
        .exits(0)
        .stderr
        .holds("no base_url");
    assert!(!catalog.site().keys().any(|path| path.ends_with(".xml")));
    catalog
        .run("build --base-url https://example.org/other")
        .exits(0);
    catalog
        .read("site/robots.txt")
        .holds("https://example.org/other/sitemap.xml");
}

#[test]
fn a_construct_is_never_called_supported() {
    let catalog = Catalog::with("a1:S b1:P");
    visible(&catalog.build().read("site/constructs/clause.map.html"))
        .holds("none known")
        .holds("1 issue")
        .lacks("supported");
}

#[test]
fn prose_pages_are_published_and_method_is_added_to() {
    let catalog = Catalog::with("a1:S");
    catalog
        .write("pages/about.md", "# About us\n\n*Hello*")
        .write("pages/method.md", "## Our harness\n")
        .build();
    catalog.read("site/about.html").holds("<em>Hello</em>");
    catalog
        .read("site/method.html")
        .holds("id=\"legality\"")
        .holds("Our harness")
        .holds("about.html");
    catalog
        .write("pages/index.md", "# Home")
        .errors()
        .holds("pages/index.md:1: two files of the site");
}

#[test]
fn a_catalog_with_no_issues_builds() {
    assert_eq!(
        Catalog::new().build().json("site/data/issues.json")["issues"],
        json!([])
    );
}

#[test]
fn a_status_in_the_list_says_no_more_than_its_cells() {
    let list = |catalog: &Catalog| visible(&catalog.build().read("site/index.html"));
    let catalog = Catalog::with("a1:S");
    let older = json!({ "sha": sha("an earlier text") });
    catalog.rows([with(row("x", "a2", "t1", PASS), older)]);
    list(&catalog).holds("Fixed in 1.11 (stale)");

    let catalog = Catalog::with("");
    list(&catalog).holds("· not yet run");
    catalog.issue("x", &format!("{WRONG}affected = ['a1']"));
    list(catalog.rows(grid("x", "a2:P"))).holds("No verdict yet");
}
