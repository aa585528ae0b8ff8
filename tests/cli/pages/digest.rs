//! `report --toolchain`: what a release fixed, broke and changed.

use super::between;
use crate::support::*;

fn catalog() -> Catalog {
    let catalog = Catalog::new();
    let issues = [
        ("broken", "a1:P a2:S"),
        ("mended", "a1:S a2:P"),
        ("changed", "a1:S a2:O"),
        ("lasting", "a1:S a2:S"),
        ("racy", "a1:I a2:P"),
        ("forgotten", "a1:S"),
        ("elsewhere", "a1:P a2:P b1:S"),
    ];
    for (id, results) in issues {
        let tickets = format!(
            "[[reports]]\nfamily = 'a'\nid = 'A-{id}'\n[[reports]]\nfamily = 'b'\nid = 'B-{id}'"
        );
        catalog
            .issue(id, &format!("{WRONG}{tickets}"))
            .rows(grid(id, results));
    }
    catalog
}

#[test]
fn each_issue_is_in_one_section_with_its_link_and_ticket() {
    let text = catalog().run("report --toolchain a2").exits(0).stdout + "###";
    let sections = [
        ("What it broke", "broken"),
        ("What it fixed", "mended"),
        ("What it changed", "changed"),
        ("What is still open", "lasting"),
        ("Passing, but not yet counted as fixed", "racy"),
        ("with no verdict for this one", "forgotten"),
    ];
    for (heading, id) in sections {
        let section = between(&text, heading, "###");
        section
            .holds(&format!("<https://example.org/catalog/issues/{id}.html>"))
            .holds(&format!("A-{id}"));
        assert_eq!(section.matches("\n- ").count(), 1, "{section}");
    }
    text.holds("was tested for 6 of the 7 issues")
        .lacks("elsewhere")
        .lacks("B-");
}

#[test]
fn a_digest_is_plain_text_for_a_tracker_that_is() {
    let text = catalog().run("report --toolchain b1").exits(0).stdout;
    text.holds("What it fixed\n-------------\n\nNone known.")
        .holds("B-elsewhere")
        .lacks("###");
}

#[test]
fn a_digest_takes_a_known_toolchain_and_no_issue() {
    let catalog = catalog();
    catalog
        .run("report --toolchain a22")
        .exits(2)
        .stderr
        .holds("a22");
    for mixed in [
        "report broken --toolchain a2",
        "report broken",
        "report --family a",
        "report",
    ] {
        catalog.run(mixed).exits(2);
    }
}

#[test]
fn a_digest_carries_the_doubts_of_its_issues() {
    let catalog = Catalog::with("a2:P a3:S");
    let digest = || catalog.run("report --toolchain a3").exits(0).stdout;
    digest()
        .holds("our commands changed too: ROCm 6.4 → 7.2.")
        .lacks("legality")
        .lacks("stale");

    let stale = with(
        row("y", "a3", "t1", SYMPTOM),
        serde_json::json!({ "sha": "0123456789ab" }),
    );
    catalog
        .issue("y", &format!("{WRONG}legality = {{ verdict = 'refuted' }}"))
        .rows([stale]);
    digest()
        .holds("The program's legality is refuted")
        .holds("A stale result comes from");
}
