//! The dates of events, on the Changes page and in the feeds.

use crate::support::*;
use regex::Regex;
use serde_json::{Value, json};

/// Rows of the issue `x`, as [`grid`] has them, on one day.
fn on(date: &str, results: &str) -> Vec<Value> {
    let rows = grid("x", results).into_iter();
    rows.map(|row| with(row, json!({ "date": date }))).collect()
}

/// Each entry of the feed as its day and its title, up to the title of the issue.
fn events(catalog: &Catalog) -> Vec<String> {
    let entry = Regex::new(r"(?s)<entry>.*?<title>(.*?): .*?<updated>(.{10})").unwrap();
    let feed = catalog.build().read("site/atom.xml");
    let entries = entry.captures_iter(&feed);
    entries.map(|at| format!("{} {}", &at[2], &at[1])).collect()
}

#[test]
fn running_an_edited_program_again_moves_no_event() {
    let of_older_text = |rows: Vec<Value>| {
        let sha = json!({ "sha": sha("an earlier text") });
        rows.into_iter().map(move |row| with(row, sha.clone()))
    };
    let catalog = Catalog::with("");
    catalog.rows(of_older_text(on("2026-03-01", "a1:P a2:S")));
    catalog.rows(of_older_text(on("2026-03-09", "a3:P")));
    catalog.rows(on("2026-12-01", "a1:P a2:S a3:P"));
    let wanted = [
        "2026-03-09 Fixed in Acc 2.0",
        "2026-03-01 Regressed in Acc 1.11, correct in 1.9 on One unified",
        "2026-03-01 First seen with Acc",
    ];
    assert_eq!(events(&catalog), wanted);
}

#[test]
fn a_fix_or_a_regression_is_known_only_once_both_its_sides_have_run() {
    let catalog = Catalog::with("");
    catalog.rows(on("2026-01-01", "a3:P"));
    catalog.rows(on("2026-02-02", "a2:S"));
    catalog.rows(on("2026-03-03", "a1:P"));
    let wanted = [
        "2026-03-03 Regressed in Acc 1.11, correct in 1.9 on One unified",
        "2026-02-02 Fixed in Acc 2.0",
        "2026-02-02 First seen with Acc",
    ];
    assert_eq!(events(&catalog), wanted);
}

#[test]
fn filling_in_a_release_between_moves_no_event() {
    let catalog = Catalog::with("");
    catalog.rows(on("2026-07-01", "a1:P a3:S"));
    catalog.rows(on("2026-09-01", "a2:P"));
    let wanted = "2026-07-01 Regressed in Acc 2.0, correct in 1.11 on One unified";
    assert_eq!(events(&catalog)[0], wanted);
}

#[test]
fn a_race_is_fixed_on_the_day_of_the_pass_that_was_enough() {
    let catalog = Catalog::with("");
    catalog.rows(on("2026-01-01", "a1:I"));
    for day in 1..=6 {
        catalog.rows(on(&format!("2026-02-0{day}"), "a2:P"));
    }
    let wanted = [
        "2026-02-04 Fixed in Acc 1.11",
        "2026-01-01 First seen with Acc (intermittent)",
    ];
    assert_eq!(events(&catalog), wanted);
}

#[test]
fn a_regression_names_the_last_good_release_of_each_target() {
    let catalog = Catalog::with("");
    catalog.rows(on("2026-01-01", "a1:PP a2:.P a3:SS"));
    let wanted = "2026-01-01 Regressed in Acc 2.0, \
        correct in 1.9 on One unified; correct in 1.11 on One copy";
    assert_eq!(events(&catalog)[0], wanted);
}

#[test]
fn a_feed_says_why_it_lacks_undated_and_far_dated_events() {
    let catalog = Catalog::with("");
    for day in 1..=9 {
        catalog.rows(on(&format!("2026-01-0{day}"), "a1:S"));
    }
    assert_eq!(events(&catalog), ["2026-01-01 First seen with Acc"]);
    catalog.read("site/atom.xml").lacks("<subtitle>");

    catalog
        .rows(on("2062-01-01", "a2:P"))
        .rows(grid("x", "b1:S"));
    assert_eq!(events(&catalog), ["2026-01-01 First seen with Acc"]);
    let feed = catalog.read("site/atom.xml");
    feed.holds("2 events are not in this feed").lacks("2062");
    let feed = catalog.read("site/feeds/b.xml");
    feed.holds("1 event is not in this feed");
    let page = catalog.read("site/changes.html");
    page.holds("Undated").holds("in Acc 1.11").lacks("2062");
}

#[test]
fn a_groups_fix_has_the_date_and_the_link_of_the_member_that_was_fixed_last() {
    let catalog = Catalog::with("");
    catalog.rows(on("2026-01-01", "a1:S a2:P"));
    catalog.issue("y", &format!("{WRONG}same_as = 'x'"));
    catalog.rows(grid("y", "a2:S a3:P"));
    assert_eq!(events(&catalog), ["2026-01-01 First seen with Acc"]);

    let pass = row("y", "a3", "t1", PASS);
    catalog.rows([with(pass, json!({ "date": "2026-02-02" }))]);
    assert_eq!(events(&catalog)[0], "2026-02-02 Fixed in Acc 2.0");
    let feed = catalog.read("site/atom.xml");
    feed.holds("x.html?event=fixed-a-2.0</id>")
        .holds("<link href=\"https://example.org/catalog/issues/y.html\"/>");
}

#[test]
fn a_failure_in_one_environment_is_fixed_on_the_day_of_the_pass_in_that_one() {
    let in_env = |env: &str, rows: Vec<Value>| -> Vec<Value> {
        let rows = rows.into_iter();
        rows.map(|row| with(row, json!({ "env": env }))).collect()
    };
    let catalog = Catalog::with("");
    catalog.rows(in_env("a", on("2026-01-01", "a1:P")));
    catalog.rows(in_env("b", on("2026-01-01", "a1:S")));
    catalog.rows(in_env("a", on("2026-02-01", "a2:P")));
    catalog.rows(in_env("b", on("2026-03-01", "a2:P")));
    catalog.rows(in_env("c", on("2026-04-01", "a2:P")));
    assert_eq!(events(&catalog)[0], "2026-03-01 Fixed in Acc 1.11");
}

#[test]
fn a_fix_is_undated_while_its_passes_on_one_target_are() {
    let catalog = Catalog::with("a2:.P");
    catalog.rows(on("2026-01-01", "a1:SS"));
    catalog.rows(on("2026-02-02", "a2:P"));
    assert_eq!(events(&catalog), ["2026-01-01 First seen with Acc"]);
    catalog.rows(on("2026-03-03", "a2:.P"));
    assert_eq!(events(&catalog)[0], "2026-03-03 Fixed in Acc 1.11");
}
