//! The pages and reports of a `same_as` group.

use super::{between, report};
use crate::support::*;

/// `x`, with members `m00`, `m01` and so on, which each fail and have a ticket.
fn group(members: usize) -> Catalog {
    let catalog = Catalog::with("a1:S");
    for number in 0..members {
        let id = format!("m{number:02}");
        let keys = format!("{WRONG}same_as = 'x'\n[[reports]]\nfamily = 'a'\nid = 'T-{id}'");
        catalog.issue(&id, &keys).rows(grid(&id, "a1:S"));
    }
    catalog
}

#[test]
fn a_members_page_does_not_grow_with_its_group() {
    let sizes = [30, 60].map(|members| group(members).build().page("m20").len());
    assert_eq!(sizes[0], sizes[1]);
}

#[test]
fn the_head_lists_all_and_a_member_leads_there() {
    let catalog = group(30);
    let head = catalog.build().page("x").holds("T-m29");
    assert_eq!(
        between(&head, "id=\"reproducers\"", "</ul>")
            .matches("<li>")
            .count(),
        30
    );
    catalog
        .page("m20")
        .holds("T-m20")
        .holds("x.html#reproducers\">19 more")
        .lacks("T-m29");
    report(&catalog).holds("- and 20 more");
}

#[test]
fn a_report_names_the_other_reproducers_that_still_fail() {
    let catalog = Catalog::with("a1:S a2:P a3:P");
    let members = [
        ("still-open", "a1:S a2:S a3:S"),
        ("fixed-later", "a1:S a2:S a3:P"),
        ("fixed-alike", "a1:S a2:P"),
        ("other-family", "b1:S"),
    ];
    for (id, results) in members {
        catalog
            .issue(id, &format!("{WRONG}same_as = 'x'"))
            .rows(grid(id, results));
    }
    report(&catalog)
        .holds(
            "- `still-open`, with Acc 2.0 on One unified \
         <https://example.org/catalog/issues/still-open.html>",
        )
        .holds("- `fixed-later`, with Acc 1.11")
        .lacks("fixed-alike")
        .lacks("other-family");
    report(&Catalog::with("a1:S")).lacks("Other reproducers");
}
