//! The end of a report: the rule that is broken, the group's other programs, and the tickets.

use super::draft::{Draft, cut};
use crate::catalog::{Config, Ticket};
use crate::markup::document::{Block, Item};
use crate::paths;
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
    let verdict = labels::legality(draft.issue.legality).0;
    let why = draft
        .issue
        .notes
        .legality_why
        .as_deref()
        .unwrap_or_default();
    blocks.push(draft.paragraph(&format!("Legality of the program: {verdict}. {why}")));
    blocks
}

/// The other programs of its group that still fail with this family: those with no fix, and those
/// that fail in the release that fixed this one, or later.
pub fn other_reproducers<'a>(draft: &Draft<'a>) -> Vec<Block<'a>> {
    let own = draft.family_verdict;
    let site = draft.details.site;
    let fixed_in = own.fixed_in();
    let still_fails = |member: &FailingMember| {
        let release = draft.config.toolchains[member.newest].release;
        !member.is_fixed || fixed_in.is_some_and(|fixed_in| release >= fixed_in)
    };
    let failing = site.group_facts(draft.issue).failing(own.family);
    // Those that still fail are sorted first.
    let failing = &failing[..failing.partition_point(still_fails)];

    let others = failing
        .iter()
        .filter(|member| member.issue != draft.details.view.id);
    let mut items: Vec<Item> = others
        .take(MOST_OF_A_GROUP)
        .map(|member| reproducer(draft, member))
        .collect();
    if items.is_empty() {
        return Vec::new();
    }
    let counts_itself = own.status != Status::Fixed;
    let left_out = failing.len() - usize::from(counts_itself) - items.len();
    if left_out > 0 {
        let head = site.issue(draft.issue.head).issue;
        items.push(Item {
            text: format!("and {left_out} more, listed with {}", as_code(&head.id)),
            url: site.url(&paths::issue(&head.page)),
            under: Vec::new(),
        });
    }
    vec![
        Block::Heading("Other reproducers that still fail"),
        Block::Items(items),
    ]
}

fn reproducer(draft: &Draft, member: &FailingMember) -> Item {
    let site = draft.details.site;
    let view = site.issue(member.issue);
    let matrix = &view.verdict.program;
    let newest = draft.config.cells_of_toolchain(member.newest);
    let places =
        Places::new(draft.config, matrix).describe(newest.filter(|&cell| matrix[cell].has_issue()));
    Item {
        text: format!("{}, with {places}", as_code(&view.issue.id)),
        url: site.url(&paths::issue(&view.issue.page)),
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
    let url = site.url(&paths::issue(&draft.issue.page));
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

/// An id between back-ticks. One of its own would end them early.
pub fn as_code(id: &str) -> String {
    format!("`{}`", id.replace('`', "'"))
}
