//! Gathers every listed issue into one index, with each line and each cause stored once.

use super::Searchable;
use super::cause::KnownCause;
use crate::catalog::{Issue, IssueId, Model};
use crate::logs::Tables;
use crate::markup::{self, Html};
use crate::syntax::ConstructKind;
use crate::view::{IssueView, SiteView};
use crate::wording::issue::ticket_label;
use index_vec::IndexVec;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use std::hash::Hash;

/// What `data/search.js` holds.
#[derive(Serialize)]
pub struct SearchIndex<'a> {
    /// The rules that a pasted log is read by.
    logs: Tables,
    lines: Distinct<'a, String>,
    causes: Distinct<'a, KnownCause>,
    /// In the order of the issue list, each head before its members.
    programs: Vec<Program<'a>>,
}

type Distinct<'a, T> = IndexSet<&'a T, FxBuildHasher>;

/// One issue, which may be a head or a member of a group.
#[derive(Serialize)]
struct Program<'a> {
    /// Its defect's place in the list.
    row: usize,
    /// Its place in its group.
    member: usize,
    #[serde(flatten)]
    facts: Facts<'a>,
    #[serde(flatten)]
    about: About<'a>,
    /// These four hold indexes in [`SearchIndex::lines`] and [`SearchIndex::causes`]. `own` is from
    /// the runs that show the issue, and `other` from those that fail another way.
    own_lines: Vec<usize>,
    other_lines: Vec<usize>,
    own_causes: Vec<usize>,
    other_causes: Vec<usize>,
}

/// What `issue.md` says.
#[derive(Serialize)]
struct Facts<'a> {
    id: &'a str,
    /// A member's page. The row itself links to the head's.
    #[serde(skip_serializing_if = "Option::is_none")]
    href: Option<&'a str>,
    /// The title and the former ids.
    names: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    workaround: Option<Html>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tickets: Vec<TicketData<'a>>,
    model: Model,
    is_fortran: bool,
}

#[derive(Serialize)]
struct TicketData<'a> {
    label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<&'a str>,
}

/// The constructs that an issue is about.
#[derive(Default, Serialize)]
struct About<'a> {
    directives: Vec<&'a str>,
    /// Each clause, with those of `directives` that the program has it on.
    clauses: IndexMap<&'a str, Vec<&'a str>, FxBuildHasher>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    features: Vec<&'a str>,
}

impl<'a> SearchIndex<'a> {
    pub fn new(site: &'a SiteView, issues: &IndexVec<IssueId, &'a Searchable>) -> Self {
        let mut lines = Distinct::default();
        let mut causes = Distinct::default();
        let mut programs = Vec::new();
        for (row, head) in site.defects().enumerate() {
            for (member, view) in site.members(head).enumerate() {
                let Searchable { own, other, .. } = issues[view.id];
                programs.push(Program {
                    row,
                    member,
                    facts: Facts::new(site, view),
                    about: About::new(view.issue),
                    own_lines: indexes(&mut lines, &own.lines),
                    other_lines: indexes(&mut lines, &other.lines),
                    own_causes: indexes(&mut causes, &own.causes),
                    other_causes: indexes(&mut causes, &other.causes),
                });
            }
        }
        Self {
            logs: site.config.log_reader.tables(),
            lines,
            causes,
            programs,
        }
    }
}

/// The places of some items in a table, to which the new ones are added.
fn indexes<'a, T: Eq + Hash>(table: &mut Distinct<'a, T>, items: &'a [T]) -> Vec<usize> {
    items.iter().map(|item| table.insert_full(item).0).collect()
}

impl<'a> Facts<'a> {
    fn new(site: &'a SiteView, view: IssueView<'a>) -> Self {
        let issue = view.issue;
        let head = site.issue(issue.head).issue;
        // A group is one defect, so its head's workaround holds for a member that has none.
        let workaround = issue
            .notes
            .workaround
            .as_ref()
            .or(head.notes.workaround.as_ref());
        let aliases = issue.aliases.iter().map(String::as_str);
        let tickets = issue.tickets.iter().map(|ticket| TicketData {
            label: ticket_label(ticket),
            url: ticket.url.as_deref(),
        });
        Self {
            id: &issue.id,
            href: (!view.is_head()).then(|| site.href(view.id)),
            names: std::iter::once(view.title).chain(aliases).join(" "),
            summary: issue.notes.summary.as_deref(),
            workaround: workaround.map(|text| markup::inline(text)),
            tickets: tickets.collect(),
            model: issue.model(),
            is_fortran: issue.program.source.dialect.is_fortran(),
        }
    }
}

impl<'a> About<'a> {
    fn new(issue: &'a Issue) -> Self {
        let mut about = Self::default();
        for construct in &issue.constructs {
            match construct.kind {
                ConstructKind::Directive => about.directives.push(&construct.name),
                ConstructKind::Feature => about.features.push(&construct.name),
                ConstructKind::Clause => {
                    about.clauses.insert(&construct.name, Vec::new());
                }
            }
        }
        for (clause, its_directives) in &mut about.clauses {
            for source in issue.program.sources() {
                for directive in source.lexed.directives_with(clause) {
                    if about.directives.contains(&directive) {
                        its_directives.push(directive);
                    }
                }
            }
        }
        about
    }
}
