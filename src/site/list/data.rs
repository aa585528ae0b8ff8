//! The data that `static/list.js` filters and sorts the issue list by.

use super::page::{names, version_parameter};
use crate::catalog::{CellId, Lang, Legality, Model, ReleaseId, Toolchain};
use crate::paths;
use crate::verdict::{Conclusion, Status, Step};
use crate::view::{IssueView, SiteView};
use crate::wording::labels::{self, Kind};
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Serialize)]
pub struct ListData<'a> {
    toolchains: Vec<ToolchainData<'a>>,
    targets: Vec<&'a str>,
    /// The names that `con` takes.
    constructs: IndexSet<String>,
    rows: Vec<RowData<'a>>,
    /// For each value of `sort`, the indexes of the rows.
    orders: IndexMap<&'static str, Vec<usize>>,
}

#[derive(Serialize)]
struct ToolchainData<'a> {
    family: &'a str,
    value: String,
    names: IndexSet<String>,
}

#[derive(Serialize)]
struct RowData<'a> {
    kinds: BTreeSet<Kind>,
    stages: BTreeSet<Step>,
    legal: [Legality; 1],
    langs: BTreeSet<Lang>,
    models: BTreeSet<Model>,
    con: BTreeSet<usize>,
    fams: Vec<FamilyData<'a>>,
}

/// A defect in one family; in none, when it has no family to go by.
#[derive(Serialize)]
struct FamilyData<'a> {
    id: &'a str,
    st: Status,
    reg: bool,
    unreported: bool,
    /// The cells that have the issue.
    cells: Vec<usize>,
}

impl<'a> ListData<'a> {
    pub fn new(site: &'a SiteView) -> Self {
        let config = site.config;
        let mut known = IndexSet::new();
        let row = |view: IssueView<'a>| {
            let members = site.members(view);
            let names = members.clone().flat_map(|m| {
                m.issue
                    .constructs
                    .iter()
                    .map(|c| paths::construct_name(m.issue.model(), c))
            });
            RowData {
                kinds: members
                    .clone()
                    .map(|member| labels::kind(member.issue.outcome))
                    .collect(),
                stages: members.clone().map(|member| member.verdict.step).collect(),
                legal: [view.issue.legality],
                langs: members
                    .clone()
                    .map(|member| member.issue.program.source.lang())
                    .collect(),
                models: members.map(|member| member.issue.model()).collect(),
                con: names.map(|name| known.insert_full(name).0).collect(),
                fams: families(site, view),
            }
        };
        let rows = site.defects().map(row).collect();
        let toolchain = |tc: &'a Toolchain| ToolchainData {
            family: &config.families[tc.family].id,
            value: version_parameter(config, tc),
            names: names(config, tc),
        };
        Self {
            toolchains: config.toolchains.iter().map(toolchain).collect(),
            targets: config.target_ids().collect(),
            constructs: known,
            rows,
            orders: orders(site),
        }
    }
}

fn families<'a>(site: &'a SiteView, view: IssueView<'a>) -> Vec<FamilyData<'a>> {
    let (config, group) = (site.config, view.group);
    if group.families.is_empty() {
        return vec![FamilyData {
            id: "",
            st: group.status,
            reg: false,
            unreported: false,
            cells: Vec::new(),
        }];
    }
    let has_issue = |&cell: &CellId| group.conclusions[cell] == Conclusion::HasIssue;
    let is_reported = |family| {
        site.members(view)
            .flat_map(|member| &member.issue.tickets)
            .any(|ticket| ticket.family == family)
    };
    let describe = |family: &crate::verdict::FamilyVerdict| FamilyData {
        id: &config.families[family.family].id,
        st: family.status,
        reg: !family.regressions.is_empty(),
        unreported: family.has_issue() && !is_reported(family.family),
        cells: config
            .cells_of(config.toolchains_of(family.family))
            .filter(has_issue)
            .map(|cell| cell.toolchain.index() * config.targets.len() + cell.target.index())
            .collect(),
    };
    group.families.iter().map(describe).collect()
}

fn orders(site: &SiteView) -> IndexMap<&'static str, Vec<usize>> {
    fn by<'s, K: Ord>(site: &'s SiteView, key: impl Fn(IssueView<'s>) -> K) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..site.defects.len()).collect();
        rows.sort_by_cached_key(|&row| key(site.issue(site.defects[row])));
        rows
    }
    let config = site.config;
    // Versions of two families do not compare; how many releases ago does.
    let age = |release: ReleaseId| {
        let of_family = &config.families[config.releases[release].family].releases;
        of_family.iter().filter(|&&other| other >= release).count()
    };
    let newest = |ages: &mut dyn Iterator<Item = usize>| ages.min().unwrap_or(usize::MAX);
    let fixed = |s: IssueView| {
        newest(
            &mut s
                .group
                .families
                .iter()
                .filter(|f| f.status == Status::Fixed)
                .filter_map(|f| f.release)
                .map(age),
        )
    };
    let failing = |s: IssueView| {
        newest(
            &mut s
                .group
                .families
                .iter()
                .flat_map(|f| &f.toolchains)
                .map(|&tc| age(config.toolchains[tc].release)),
        )
    };
    IndexMap::from([
        ("fixed", by(site, fixed)),
        ("version", by(site, failing)),
        (
            "construct",
            by(site, |s| {
                (
                    s.issue.constructs.is_empty(),
                    s.issue
                        .constructs
                        .iter()
                        .map(|c| &c.name)
                        .collect::<Vec<_>>(),
                )
            }),
        ),
        ("title", by(site, |s| s.title.to_lowercase())),
    ])
}
