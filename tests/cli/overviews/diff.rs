//! What a campaign changed.

use crate::support::*;
use serde_json::{Value, json};

/// A built site, and new rows with one fix, one regression and one flaky cell.
fn campaign() -> Catalog {
    let catalog = Catalog::new();
    for (id, results) in [
        ("mended", "a1:S"),
        ("broken", "a1:P"),
        ("flaky", "a1:S"),
        ("quiet", "a1:SS a2:P"),
    ] {
        catalog
            .issue(id, &format!("{WRONG}title = 'The {id} one'"))
            .rows(grid(id, results));
    }
    let new = [
        grid("mended", "a2:P"),
        grid("broken", "a2:S"),
        grid("flaky", "a1:P"),
        grid("quiet", "a1:S"),
    ];
    catalog
        .build()
        .write("rows/campaign.jsonl", lines(new.concat()));
    catalog
}

/// The kinds of change between two sets of results.
fn kinds(old: &str, new: &str) -> Vec<Value> {
    let catalog = Catalog::with(old);
    let diff = catalog
        .build()
        .remove("rows")
        .rows(grid("x", new))
        .run("diff site . --format json")
        .exits(0)
        .json();
    diff["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|change| change["kind"].clone())
        .collect()
}

#[test]
fn a_campaign_is_named_in_each_format_and_nothing_else_is() {
    let catalog = campaign();
    let diff = catalog.run("diff site . --format json").exits(0).json();
    let brief = |change: &Value| {
        json!([
            change["issue"],
            change["kind"],
            change["tc"],
            change["from"],
            change["to"]
        ])
    };
    let wanted = json!([
        ["broken", "regression", "a2", null, null],
        ["mended", "fixed", null, "open", "fixed"],
        ["broken", "cell", "a2", "unknown", "fails-like"],
        ["flaky", "cell", "a1", "fails-like", "unknown"],
        ["mended", "cell", "a2", "unknown", "correct"],
    ]);
    assert_eq!(
        diff["changes"]
            .as_array()
            .unwrap()
            .iter()
            .map(brief)
            .collect::<Value>(),
        wanted
    );
    let text = "\
Regressions
  broken
    Acc 1.11 has the issue on One unified

Fixes
  mended
    Acc: Open → Fixed in 1.11

Cells that changed
  broken
    Acc 1.11 on One unified: not run → has the issue
  flaky
    Acc 1.9 on One unified: has the issue → intermittent (1 of 2 runs)
  mended
    Acc 1.11 on One unified: not run → correct

1 regression, 1 fix, 3 changed cells.
";
    assert_eq!(catalog.run("diff site .").exits(0).stdout, text);
    let markdown = "\
1 regression, 1 fix, 3 changed cells.

### Regressions

- [`broken`](SITE/broken.html): Acc 1.11 has the issue on One unified (The broken one)

### Fixes

- [`mended`](SITE/mended.html): Acc: Open → Fixed in 1.11 (The mended one)

### Cells that changed

- [`flaky`](SITE/flaky.html): Acc 1.9 on One unified: has the issue → intermittent (1 of 2 runs)

<details><summary>2 cells gained a result</summary>

- [`broken`](SITE/broken.html): Acc 1.11 on One unified: not run → has the issue
- [`mended`](SITE/mended.html): Acc 1.11 on One unified: not run → correct

</details>
"
    .replace("SITE", "https://example.org/catalog/issues");
    assert_eq!(
        catalog.run("diff site . --format markdown").exits(0).stdout,
        markdown
    );
}

#[test]
fn a_build_ends_with_the_same_summary_and_two_sites_compare_alike() {
    let catalog = campaign();
    let against_the_catalog = catalog.run("diff site .").stdout;
    catalog.run("build -o new").exits(0);
    assert_eq!(catalog.run("diff site new").stdout, against_the_catalog);
    let said = catalog.run("build").exits(0).stderr;
    said.holds("10 rows read from 2 files, 0 skipped")
        .holds("1 regression, 1 fix, 3 changed cells");
}

#[test]
fn fail_on_sets_the_exit_status() {
    let catalog = campaign();
    catalog.run("diff site . --fail-on regression").exits(1);
    catalog.write("rows/campaign.jsonl", lines(grid("mended", "a2:P")));
    catalog.run("diff site . --fail-on regression").exits(0);
    catalog.run("diff site . --fail-on change").exits(1);
    catalog
        .run("diff . . --fail-on change")
        .exits(0)
        .stdout
        .holds("No verdict changed");
}

#[test]
fn a_cell_that_was_not_run_again_is_no_fix_and_no_regression() {
    assert_eq!(kinds("a1:S a2:P a3:S", "a1:S a2:P"), ["status", "cell"]);
    assert_eq!(kinds("a1:P a2:O a3:S", "a1:P a3:S"), ["cell"]);
    assert_eq!(kinds("a1:SS a2:P.", "a1:S. a2:P."), ["status", "cell"]);
    assert_eq!(kinds("a1:S a2:I", "a1:S a2:P"), ["status", "cell"]);
    assert_eq!(kinds("a1:S a2:S", "a1:S a2:P"), ["fixed", "cell"]);
    // A new pass on another target does not excuse a deleted failure, of either kind.
    for before in ["a1:S a2:I", "a1:S a2:P a3:O"] {
        assert_eq!(kinds(before, "a1:S a2:PP"), ["status", "cell", "cell"]);
    }
    assert_eq!(kinds("a1:P", "a1:I"), ["regression", "cell"]);
    let catalog = Catalog::with("a1:SS");
    catalog
        .build()
        .remove("rows")
        .run("diff site .")
        .stdout
        .holds("Coverage lost")
        .holds("2 lost cells");
}

#[test]
fn new_removed_and_renamed_issues_are_told_apart() {
    let catalog = Catalog::with("a1:S");
    catalog
        .issue("gone", WRONG)
        .build()
        .remove("issues")
        .issue("fresh", WRONG);
    catalog.issue("renamed", &format!("{WRONG}aliases = ['x']\ncase = 'x'"));
    let text = catalog.run("diff site .").exits(0).stdout;
    text.holds("New issues\n  fresh")
        .holds("Removed issues\n  gone")
        .lacks("renamed");
}

#[test]
fn old_runs_under_new_rules_are_no_regression_and_later_ones_are() {
    let dated = |date| [with(row("x", "a1", "t1", PASS), json!({ "date": date }))];
    let catalog = Catalog::with("");
    catalog
        .rows(dated("2026-10-01"))
        .build()
        .issue("x", &format!("{WRONG}expected = 'bad= 7'"));
    catalog
        .run("diff site . --fail-on regression")
        .exits(0)
        .stdout
        .holds("correct → has the issue");
    catalog
        .remove("rows")
        .rows(dated("2026-10-02"))
        .run("diff site . --fail-on regression")
        .exits(1);
}

#[test]
fn an_edit_that_gives_an_old_run_a_result_is_no_regression() {
    let killed = "RUN_FAIL rc=1\nslurmstepd: error: Detected 1 oom_kill event\n";
    for date in [json!({}), json!({ "date": "2026-10-01" })] {
        let catalog = Catalog::with("a1:P");
        catalog.rows([with(row("x", "a2", "t1", killed), date)]);
        catalog.build();
        catalog.issue("x", &format!("{WRONG}symptom = 'crash:oom_kill'"));
        let diff = catalog.run("diff site . --fail-on regression").exits(0);
        diff.stdout.holds("→ has the issue");
    }
}

#[test]
fn a_later_row_with_no_result_does_not_turn_an_edit_into_a_regression() {
    let dated = |obs, date| [with(row("x", "a1", "t1", obs), json!({ "date": date }))];
    let catalog = Catalog::with("");
    catalog.rows(dated(PASS, "2026-10-01")).build();
    catalog.issue("x", &format!("{WRONG}expected = 'bad= 7'"));
    catalog.rows(dated("HARNESS_ERROR\n", "2026-10-02"));
    let diff = catalog.run("diff site . --fail-on regression").exits(0);
    diff.stdout.holds("correct → has the issue");
}

#[test]
fn markdown_has_no_link_to_a_removed_issue_or_without_a_base_url() {
    let catalog = Catalog::with("a1:S");
    catalog.issue("gone", WRONG).build().remove("issues/gone");
    let markdown = catalog.run("diff site . --format markdown").stdout;
    markdown.holds("- `gone`: removed");

    let catalog = Catalog::with("a1:S");
    catalog.edit("catalog.toml", "base_url", "# base_url");
    catalog.build().rows(grid("x", "a2:P"));
    let markdown = catalog.run("diff site . --format markdown").stdout;
    markdown.holds("- `x`: Acc: Open → Fixed").lacks("](");
}

#[test]
fn editing_also_sha_alone_is_no_regression_and_no_fix() {
    let older = sha("an earlier text");
    let of_older = |results| {
        let rows = grid("x", results).into_iter();
        rows.map(|row| with(row, json!({ "sha": older, "date": "2026-12-01" })))
    };
    let also_sha = format!("{WRONG}also_sha = ['{older}']");
    let kinds = |catalog: &Catalog| {
        let diff = catalog.run("diff site . --format json").exits(0).json();
        let changes = diff["changes"].as_array().unwrap().iter();
        changes.map(|each| each["kind"].clone()).collect::<Vec<_>>()
    };

    let catalog = Catalog::with("a1:P a2:P");
    catalog.rows(of_older("a2:S")).build().issue("x", &also_sha);
    assert_eq!(kinds(&catalog), ["status", "cell"]);
    catalog.rows(grid("x", "a2:S"));
    assert_eq!(kinds(&catalog), ["regression", "cell"]);

    let catalog = Catalog::with("a1:S a2:P");
    catalog.rows(of_older("a2:O")).issue("x", &also_sha);
    catalog.build().issue("x", WRONG);
    assert_eq!(kinds(&catalog), ["status", "cell"]);
}

#[test]
fn the_passes_that_rule_out_a_race_are_a_fix_with_its_caveat() {
    let catalog = Catalog::with("a1:.S a2:I a3:P");
    catalog.build().rows(grid("x", "a3:P a3:P a3:P"));
    let text = catalog.run("diff site .").exits(0).stdout;
    text.holds("Fixes\n  x\n    Acc: Open → Fixed in 2.0, not confirmed on One copy");
}

#[test]
fn the_site_of_version_0_1_is_still_read() {
    let catalog = Catalog::with("a1:PS a2:SO");
    catalog.write("old/data/verdicts.json", include_str!("verdicts-0.1.json"));
    let unchanged = catalog.run("diff old . --fail-on change").exits(0);
    unchanged.stdout.holds("No verdict changed");
    catalog.rows(grid("x", "a3:P"));
    let text = catalog.run("diff old .").exits(0).stdout;
    text.holds("Fixes\n  x\n    Acc: Open → Fixed in 2.0");
}
