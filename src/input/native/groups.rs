//! Follows `same_as`, to find the issue that heads each group.

use crate::catalog::{Issue, IssueId};
use crate::diagnostic::{Diagnostics, Problem};
use crate::input::names;
use index_vec::IndexVec;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// The ids of the issues that get no page.
#[derive(Default)]
pub struct Pageless<'a> {
    /// Hidden, or set aside by their disposition.
    pub unpublished: FxHashSet<&'a str>,
    /// Those with an error, which has been reported.
    pub broken: FxHashSet<&'a str>,
}

/// Sets each issue's `head`: the last of its `same_as` chain that is not withdrawn. A withdrawn
/// issue is in no list, so it cannot stand for others, and it is its own head.
pub fn set_heads(
    issues: &mut IndexVec<IssueId, Issue>,
    pageless: &Pageless,
    diagnostics: &Diagnostics,
) {
    let mut heads = Heads::default();
    for start in issues.indices() {
        let chain = Chain::follow(start, issues, &heads, pageless, diagnostics);
        // From the far end, the first issue that is not withdrawn heads all that lead to it.
        let mut head = chain.known_head;
        for &id in chain.issues.iter().rev() {
            if head.is_none() && !issues[id].is_withdrawn() {
                head = Some(id);
            }
            heads.insert(id, head);
        }
    }
    for (id, issue) in issues.iter_mut_enumerated() {
        issue.head = match heads[&id] {
            Some(head) if !issue.is_withdrawn() => head,
            _ => id,
        };
    }
}

/// For each issue whose chain has been followed, the last of that chain that is not withdrawn.
/// `None` if all are.
type Heads = FxHashMap<IssueId, Option<IssueId>>;

/// Issues whose heads are not known yet, of which each names the next in its `same_as`.
struct Chain {
    issues: IndexSet<IssueId>,
    /// If the last one names an issue whose head is known, that head.
    known_head: Option<IssueId>,
}

impl Chain {
    /// Follows `same_as` from `start` until it ends, goes in a cycle, or reaches an issue whose
    /// head is known. So each link is followed only once, however long the chains are.
    fn follow(
        start: IssueId,
        issues: &IndexVec<IssueId, Issue>,
        heads: &Heads,
        pageless: &Pageless,
        diagnostics: &Diagnostics,
    ) -> Self {
        let mut chain = Self {
            issues: IndexSet::new(),
            known_head: None,
        };
        let mut next = Some(start);
        while let Some(id) = next {
            if let Some(&head) = heads.get(&id) {
                chain.known_head = head;
                break;
            }
            if !chain.issues.insert(id) {
                report_cycle(issues, &chain.issues, id, diagnostics);
                break;
            }
            next = parent(issues, &issues[id], pageless, diagnostics);
        }
        chain
    }
}

/// The issue that `same_as` names, by its id or a former one.
fn parent(
    issues: &IndexVec<IssueId, Issue>,
    issue: &Issue,
    pageless: &Pageless,
    diagnostics: &Diagnostics,
) -> Option<IssueId> {
    let id = issue.same_as.as_ref()?;
    if pageless.broken.contains(id.as_str()) {
        return None;
    }
    let by_id = issues.binary_search_by(|other| other.id.cmp(id)).ok();
    let found = by_id.or_else(|| issues.position(|other| other.aliases.contains(id)));
    if found.is_none() {
        let problem = if pageless.unpublished.contains(id.as_str()) {
            let fix = "drop `same_as`, or publish that issue";
            Problem::new(format!("`{id}` is not published"), fix)
        } else {
            names::unknown("issue", id, issues.iter().map(|other| other.id.as_str()))
        };
        diagnostics.push(issue.keys.of("same_as").report(problem));
    }
    found
}

/// Reports a chain that has come back to its member `again`, as `a -> b -> a`.
fn report_cycle(
    issues: &IndexVec<IssueId, Issue>,
    chain: &IndexSet<IssueId>,
    again: IssueId,
    diagnostics: &Diagnostics,
) {
    let members = chain.iter().skip_while(|&&id| id != again).chain([&again]);
    let cycle = members.map(|&id| &issues[id].id).join(" -> ");
    diagnostics.push(issues[again].keys.of("same_as").error(
        format!("`same_as` goes in a cycle: {cycle}"),
        "drop `same_as` from the issue that heads the group",
    ));
}
