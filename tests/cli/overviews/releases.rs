//! A release's page, its suite, what is still to run, and how all that grows with the releases.

use crate::support::*;
use serde_json::json;

#[test]
fn failing_another_way_is_told_by_what_came_before() {
    let catalog = Catalog::with("a1:P a3:O");
    for (id, results) in [("hid", "a1:S a3:O"), ("ever", "a1:P a2:O a3:O")] {
        catalog.issue(id, WRONG).rows(grid(id, results));
    }
    let wanted = json!({
        "fails": [],
        "regressions": [],
        "fixed_or_changed": ["hid"],
        "newly_failing_otherwise": ["x"],
    });
    assert_has(&catalog.build().json("site/data/compilers/a3.json"), wanted);
    visible(&catalog.read("site/compilers/a3.html"))
        .holds("0 known issues, but 3 programs fail another way")
        .holds("correct in 1.9 on One unified")
        .holds("What else fails another way 1");
    let untested = visible(&catalog.read("site/compilers/a4.html"));
    untested.holds("no result yet").lacks("0 known issues");
}

#[test]
fn an_entry_carries_the_caveats_of_its_cells() {
    let catalog = Catalog::with("a1:P a2:I");
    let older = json!({ "sha": sha("an earlier text") });
    catalog.rows([with(row("x", "a3", "t1", SYMPTOM), older)]);
    catalog.build();
    let page = |id| visible(&catalog.read(&format!("site/compilers/{id}.html")));
    page("a2")
        .holds("One unified · intermittent")
        .lacks("stale");
    page("a3")
        .holds("One unified · stale")
        .lacks("intermittent");
}

#[test]
fn a_regression_from_a_stale_pass_says_so() {
    let catalog = Catalog::with("a2:S");
    let older = json!({ "sha": sha("an earlier text"), "date": "2026-03-01" });
    catalog.rows([with(row("x", "a1", "t1", PASS), older)]);
    let page = |path| visible(&catalog.build().read(path));
    page("site/compilers/a2.html").holds("stale");
    page("site/changes.html").holds("stale");
    catalog.rows(grid("x", "a1:P"));
    page("site/compilers/a2.html").lacks("stale");
    page("site/changes.html").lacks("stale");
}

#[test]
fn a_cell_that_sometimes_fails_another_way_says_so() {
    let catalog = Catalog::with("a1:S a2:P");
    catalog.rows(grid("x", "a2:O")).build();
    catalog.page("x").holds("sometimes fails another way");
    let construct = catalog.read("site/constructs/clause.map.html");
    construct.holds("data-otherwise=1");
}

#[test]
fn the_method_page_names_the_cells_still_to_run() {
    let catalog = Catalog::with("a1:SS a2:S. a3:SS a4:SS b1:PPP b1x:..P");
    let everywhere = grid("done", "a1:SS a2:SS a3:SS a4:SS b1:PPP b1x:..P");
    catalog.issue("done", WRONG).rows(everywhere);
    catalog.edit("catalog.toml", "since =", "# since =").build();
    let page = catalog.read("site/method.html");
    visible(&page).holds("Cells still to run: 1.");
    page.holds("issues/x.html")
        .holds("<small>Acc 1.11 on One copy</small>")
        .lacks("issues/done.html");
}

#[test]
fn ten_times_the_releases_cost_at_most_ten_times_the_bytes() {
    let bytes_with = |releases: u32| {
        let catalog = Catalog::with("a1:S");
        for number in 0..releases {
            let toolchain = format!(
                "[[toolchains]]\nid = 'n{number}'\nfamily = 'a'\nversion = '9.{number}'\n\
                 targets = ['t1']\nvars = {{ rocm = '8.{number}' }}\n"
            );
            catalog.append("catalog.toml", &toolchain);
        }
        let site = catalog.build().site();
        ["data/compare.js", "data/list.js", "compilers/"].map(|start| {
            let files = site.iter().filter(|(path, _)| path.starts_with(start));
            files.map(|(_, bytes)| bytes.len()).sum::<usize>()
        })
    };
    for (few, many) in bytes_with(20).into_iter().zip(bytes_with(200)) {
        assert!(many <= 10 * few, "{few} bytes grew to {many}");
    }
}

#[test]
fn a_family_that_has_had_an_issue_has_a_suite_and_its_pages_link_it() {
    let catalog = Catalog::with("a1:S b1:P");
    catalog.build().read("site/suites/a.sh").holds("#!");
    for page in ["site/compilers/a2.html", "site/compilers/index.html"] {
        catalog.read(page).holds("../suites/a.sh");
    }
    catalog
        .read("site/compilers/a2.html")
        .holds("bash a.sh a2 t1");
    assert!(!catalog.site().contains_key("suites/b.sh"));
    catalog.read("site/compilers/b1.html").lacks("suites/");
}
