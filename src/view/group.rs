//! What the members of a `same_as` group share. It is gathered once for the group, so that a
//! member's page costs the same however many others there are.

use super::{IssueView, SiteView};
use crate::catalog::{FamilyId, IssueId, Ticket, ToolchainId};
use crate::verdict::Status;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The facts of one group, or of an issue that stands alone.
#[derive(Default)]
pub struct GroupFacts {
    /// The head if it cites a specification, or else the first member that does.
    pub citing: Option<IssueId>,
    /// Each ticket once, the head's first.
    tickets: Vec<TicketId>,
    /// For each family, the members that have had the issue, in the order of [`Self::failing`].
    failing: BTreeMap<FamilyId, Vec<FailingMember>>,
}

/// Where a ticket is: in which issue, and at which index of its `tickets`.
struct TicketId {
    issue: IssueId,
    position: usize,
}

/// A member that has the issue with some family.
pub struct FailingMember {
    pub issue: IssueId,
    /// The family's newest toolchain that it fails with.
    pub newest: ToolchainId,
    /// A later release fixed it.
    pub is_fixed: bool,
}

impl GroupFacts {
    pub(super) fn new(site: &SiteView, head: IssueView) -> Self {
        let mut facts = Self::default();
        let mut seen_tickets = FxHashSet::default();
        for member in site.members(head) {
            let issue = member.id;
            if facts.citing.is_none() && !member.issue.citations.is_empty() {
                facts.citing = Some(issue);
            }
            for (position, ticket) in member.issue.tickets.iter().enumerate() {
                if seen_tickets.insert(identity(ticket)) {
                    facts.tickets.push(TicketId { issue, position });
                }
            }
            for family in &member.verdict.families {
                if let Some(&newest) = family.toolchains.last() {
                    let is_fixed = family.status == Status::Fixed;
                    let failing = facts.failing.entry(family.family).or_default();
                    failing.push(FailingMember {
                        issue,
                        newest,
                        is_fixed,
                    });
                }
            }
        }
        for members in facts.failing.values_mut() {
            members.sort_by_key(|member| (member.is_fixed, Reverse(member.newest)));
        }
        facts
    }

    /// The tickets of all members: they are about one defect.
    pub fn tickets<'a>(&'a self, site: &'a SiteView) -> impl ExactSizeIterator<Item = &'a Ticket> {
        let ticket = |id: &TicketId| &site.issue(id.issue).issue.tickets[id.position];
        self.tickets.iter().map(ticket)
    }

    /// The members that have had the issue with a family. Those that still fail come before those
    /// that are fixed. Within each kind, the newer the last failing toolchain, the earlier.
    pub fn failing(&self, family: FamilyId) -> &[FailingMember] {
        self.failing.get(&family).map_or(&[], Vec::as_slice)
    }
}

/// Two tickets with the same identity are one, whatever their notes say.
pub(super) fn identity(ticket: &Ticket) -> impl Eq + std::hash::Hash {
    (ticket.family, &ticket.url, &ticket.id)
}
