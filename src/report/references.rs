//! The end of a report: the rule that is broken, the group's other programs, and the tickets.

use super::draft::{Draft, cut};
use crate::catalog::{Config, Ticket};
use crate::markup::document::{Block, Item};
use crate::verdict::{Status, Verdict};
use crate::view::{FailingMember, MOST_OF_A_GROUP};
use crate::wording::cells::Places;
use crate::wording::issue::{citation_label, fix_caveat, is_web_address, ticket_note};
use crate::wording::labels;

/// The passages that the issue cites, and the verdict on its legality.
pub fn specification<'a>(draft: &Draft<'a>) -> Vec<Block<'a>> {
    let mut blocks = vec![Block::Heading("Specification")];
    for citation in draft.details.site.citations(draft.details.view).list {
        let mut label = citation_label(citation);
        if let Some(note) = &citation.note {
            label.extend([": ", note]);
        }
        blocks.push(draft.paragraph(&label));
        if let Some(quote) = &citation.quote {
            blocks.push(Block::Quote(cut(quote, draft.budget.other_part)));
        }
    }
    let verdict = labels::legality(draft.issue.legality).words;
    let why = draft
        .issue
        .notes
        .legality_why
        .as_deref()
        .unwrap_or_default();
    blocks.push(draft.paragraph(&format!("Legality of the program: {verdict}. {why}")));
    blocks
}

/// A list of the other programs of the issue's group that still fail with this family.
pub fn other_reproducers<'a>(draft: &Draft<'a>) -> Vec<Block<'a>> {
    let site = draft.details.site;
    let failing = members_that_still_fail(draft);
    let others = failing
        .iter()
        .filter(|member| member.issue != draft.details.view.id);
    let mut items = Vec::new();
    for member in others.take(MOST_OF_A_GROUP) {
        items.push(reproducer(draft, member));
    }
    if items.is_empty() {
        return Vec::new();
    }

    let is_itself_failing = draft.family_verdict.status != Status::Fixed;
    let other_count = failing.len() - usize::from(is_itself_failing);
    let left_out = other_count - items.len();
    if left_out > 0 {
        let head = site.issue(draft.issue.head).issue;
        items.push(Item {
            text: format!("and {left_out} more, listed with {}", as_code(&head.id)),
            url: site.issue_url(head),
            under: Vec::new(),
        });
    }
    vec![
        Block::Heading("Other reproducers that still fail"),
        Block::Items(items),
    ]
}

/// The members of the group that have no fix in this family. If the report's own program is fixed,
/// those are added that fail in the release that fixed it, or later.
fn members_that_still_fail<'a>(draft: &Draft<'a>) -> &'a [FailingMember] {
    let own_fix = draft.family_verdict.fixed_in();
    let still_fails = |member: &FailingMember| {
        let last_failing = draft.config.toolchains[member.newest].release;
        let outlasts_own_fix = own_fix.is_some_and(|own_fix| last_failing >= own_fix);
        !member.is_fixed || outlasts_own_fix
    };
    let group = draft.details.site.group_facts(draft.issue);
    let members = group.failing(draft.family_verdict.family);
    // They are sorted so that all the wanted ones come first.
    &members[..members.partition_point(still_fails)]
}

/// A member of the group, with the cells in which its newest failing toolchain has the issue.
fn reproducer(draft: &Draft, member: &FailingMember) -> Item {
    let site = draft.details.site;
    let view = site.issue(member.issue);
    let matrix = &view.verdict.program;
    let newest = draft.config.cells_of_toolchain(member.newest);
    let failing = newest.filter(|&cell| matrix[cell].has_issue());
    let places = Places::new(draft.config, matrix).describe(failing);
    Item {
        text: format!("{}, with {places}", as_code(&view.issue.id)),
        url: site.issue_url(view.issue),
        under: Vec::new(),
    }
}

/// The tickets that exist already, and the issue's own address.
pub fn references<'a>(draft: &Draft<'a>) -> Vec<Block<'a>> {
    let site = draft.details.site;
    let tickets = draft.details.tickets().into_iter();
    let mut items: Vec<Item> = tickets
        .map(|each| ticket(draft.config, draft.verdict, each))
        .collect();
    let url = site.issue_url(draft.issue);
    let mut text = format!(
        "Catalogued in {} as {}",
        draft.config.site.title,
        as_code(&draft.issue.id)
    );
    if url.is_some() {
        text += ", with every result:";
    }
    items.push(Item {
        text,
        url,
        under: Vec::new(),
    });
    vec![Block::Heading("References"), Block::Items(items)]
}

/// A ticket with its address and its fix. `verdict` tells whether runs confirm that fix.
pub fn ticket(config: &Config, verdict: &Verdict, ticket: &Ticket) -> Item {
    let mut text = format!("{} ticket", config.families[ticket.family].name);
    if let Some(id) = &ticket.id {
        text.extend([" ", id]);
    }
    let note = ticket_note(ticket);
    if !note.is_empty() {
        text += &format!(" ({note})");
    }
    let mut under = Vec::new();
    if let Some(fix) = &ticket.fix {
        let lead = match fix_caveat(ticket, verdict) {
            Some(caveat) => format!("Its fix, {caveat}:"),
            None => "Its fix:".to_owned(),
        };
        under.push(if is_web_address(fix) {
            Item {
                text: lead,
                url: Some(fix.clone()),
                ..Item::default()
            }
        } else {
            Item::plain(&format!("{lead} {fix}"))
        });
    }
    Item {
        text,
        url: ticket.url.clone(),
        under,
    }
}

/// An id between back-ticks. A back-tick in the id would end them early, so it becomes an
/// apostrophe.
pub fn as_code(id: &str) -> String {
    format!("`{}`", id.replace('`', "'"))
}
