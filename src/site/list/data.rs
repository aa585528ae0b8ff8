//! The data that `static/filters.js` filters the list by. `types/site.d.ts` mirrors it.
//!
//! A row keeps its programs apart, because the filters must all hold for one and the same.

use super::page::program_facts;
use super::versions::VersionNames;
use crate::catalog::{CellId, Config, FamilyId, Lang, Legality, Model, ReleaseId};
use crate::keyword::Keyword;
use crate::paths;
use crate::verdict::{FamilyVerdict, Group, Status, Step};
use crate::view::{IssueView, SiteView};
use crate::wording::history;
use crate::wording::labels::{self, Kind};
use indexmap::IndexSet;
use serde::Serialize;

/// What the list shows until a status is chosen: all that is not known to be over.
const DEFAULT_STATUSES: [Status; 4] =
    [Status::Open, Status::Changed, Status::Mixed, Status::NotRun];

/// Stands for the family of a program that is listed under none.
const NO_FAMILY: &str = "";

#[derive(Serialize)]
pub(super) struct ListData<'a> {
    toolchains: Vec<ToolchainData<'a>>,
    targets: Vec<&'a str>,
    /// The names that `con` takes.
    constructs: IndexSet<String>,
    default_statuses: &'static [Status],
    /// One for each defect, in the order of the page.
    pub rows: Vec<RowData<'a>>,
    orders: Orders,
}

#[derive(Serialize)]
struct ToolchainData<'a> {
    family: &'a str,
    value: &'a str,
    names: &'a IndexSet<String>,
}

/// For each sort that no filter affects, the indexes of the rows.
#[derive(Serialize)]
struct Orders {
    construct: Vec<usize>,
    title: Vec<usize>,
}

#[derive(Serialize)]
pub(super) struct RowData<'a> {
    /// Its status in each family, the most open first. If one of its programs has a result in no
    /// family, a last entry without a family stands for that.
    pub statuses: Vec<FamilyStatus<'a>>,
    programs: Vec<ProgramData<'a>>,
}

/// How a defect stands in one family.
#[derive(Serialize)]
pub(super) struct FamilyStatus<'a> {
    /// Empty for programs that fail in no family. They have the status of their whole group.
    family: &'a str,
    pub status: Status,
    /// The release that fixed or changed it.
    #[serde(skip)]
    pub release: Option<ReleaseId>,
    /// The family has the issue, and no member of the group has a ticket with it.
    unreported: bool,
    /// How many releases of the family came after the fix. The list sorts by this, because the
    /// versions of two families cannot be compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    fixed_ago: Option<usize>,
    /// How many came after the last release that has the issue.
    #[serde(skip_serializing_if = "Option::is_none")]
    failed_ago: Option<usize>,
}

#[derive(Serialize)]
struct ProgramData<'a> {
    kind: Kind,
    stage: Step,
    legality: Legality,
    lang: Lang,
    model: Option<Model>,
    /// Indexes in [`ListData::constructs`].
    constructs: Vec<usize>,
    /// Never empty.
    results: Vec<FamilyResult<'a>>,
    /// `None` for the head, which the row itself describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<MemberLink<'a>>,
}

/// What one program does in one family. Its cells are given by their [`cell_number`].
#[derive(Default, Serialize)]
struct FamilyResult<'a> {
    /// The id of the family, which has an entry in [`RowData::statuses`]. It may be [`NO_FAMILY`].
    family: &'a str,
    fails: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    regressed: Vec<usize>,
}

#[derive(Serialize)]
struct MemberLink<'a> {
    title: &'a str,
    href: &'a str,
    facts: String,
}

impl<'a> ListData<'a> {
    pub fn new(site: &'a SiteView, versions: &'a VersionNames) -> Self {
        let config = site.config;
        let mut constructs = IndexSet::new();
        let mut rows = Vec::new();
        for head in site.defects() {
            rows.push(row(site, head, &mut constructs));
        }
        let mut toolchains = Vec::new();
        for (id, toolchain) in config.toolchains.iter_enumerated() {
            toolchains.push(ToolchainData {
                family: &config.families[toolchain.family].id,
                value: versions.value(id),
                names: versions.all(id),
            });
        }
        let mut statuses = rows.iter().flat_map(|row| &row.statuses);
        let default_shows_any = statuses.any(|each| DEFAULT_STATUSES.contains(&each.status));
        Self {
            toolchains,
            targets: config.target_ids().collect(),
            constructs,
            default_statuses: if default_shows_any {
                &DEFAULT_STATUSES
            } else {
                Status::ALL
            },
            rows,
            orders: Orders::new(site),
        }
    }
}

/// The row of one defect. The names of its programs' constructs are added to `constructs`.
fn row<'a>(
    site: &'a SiteView,
    head: IssueView<'a>,
    constructs: &mut IndexSet<String>,
) -> RowData<'a> {
    let mut programs = Vec::new();
    for member in site.members(head) {
        let results = results(site.config, member, head.group);
        programs.push(program(site, member, results, constructs));
    }

    let mut statuses = Vec::new();
    for verdict in &head.group.families {
        statuses.push(family_status(site, head, verdict));
    }
    statuses.sort_by_key(|in_family| in_family.status);
    let mut all_results = programs.iter().flat_map(|program| &program.results);
    if all_results.any(|result| result.family == NO_FAMILY) {
        statuses.push(status_without_family(head.group));
    }
    RowData { statuses, programs }
}

/// A program's result in each family that it is listed under, or else one with [`NO_FAMILY`].
fn results<'a>(config: &'a Config, member: IssueView, group: &Group) -> Vec<FamilyResult<'a>> {
    let mut results = Vec::new();
    for verdict in listed_verdicts(member, group) {
        results.push(family_result(config, member, verdict));
    }
    if results.is_empty() {
        results.push(FamilyResult {
            family: NO_FAMILY,
            ..FamilyResult::default()
        });
    }
    results
}

/// A program's verdicts in the families that a filter finds it under. It is not listed under a
/// family in which only other members of its group fail.
fn listed_verdicts<'a>(member: IssueView<'a>, group: &Group) -> Vec<&'a FamilyVerdict> {
    let mut listed = Vec::new();
    for verdict in &member.verdict.families {
        let group_fails = group
            .family(verdict.family)
            .is_some_and(FamilyVerdict::has_issue);
        let only_others_fail = group_fails && !verdict.has_issue();
        if !only_others_fail {
            listed.push(verdict);
        }
    }
    listed
}

fn status_without_family(group: &Group) -> FamilyStatus<'static> {
    FamilyStatus {
        family: NO_FAMILY,
        status: group.status,
        release: group.status_release,
        unreported: false,
        fixed_ago: None,
        failed_ago: None,
    }
}

/// One program of a row. The names of its constructs are added to `constructs`.
fn program<'a>(
    site: &'a SiteView,
    member: IssueView<'a>,
    results: Vec<FamilyResult<'a>>,
    constructs: &mut IndexSet<String>,
) -> ProgramData<'a> {
    let issue = member.issue;
    let mut construct_indexes = Vec::new();
    for construct in &issue.constructs {
        let (index, _) = constructs.insert_full(paths::construct_name(issue.model(), construct));
        construct_indexes.push(index);
    }
    ProgramData {
        kind: labels::kind(issue.outcome),
        stage: member.verdict.step,
        legality: issue.legality,
        lang: issue.program.source.lang(),
        model: issue.program.stated_model,
        constructs: construct_indexes,
        results,
        link: (!member.is_head()).then(|| MemberLink {
            title: member.title,
            href: site.href(member.id),
            facts: program_facts(member),
        }),
    }
}

/// The cells in which a program fails, in the family of its `verdict`.
fn family_result<'a>(
    config: &'a Config,
    member: IssueView,
    verdict: &FamilyVerdict,
) -> FamilyResult<'a> {
    let mut result = FamilyResult {
        family: &config.families[verdict.family].id,
        ..FamilyResult::default()
    };
    for cell in config.cells_of(config.toolchains_of(verdict.family)) {
        if member.verdict.program[cell].has_issue() {
            let number = cell_number(config, cell);
            result.fails.push(number);
            if verdict.regressed(config.toolchains[cell.toolchain].release, cell.target) {
                result.regressed.push(number);
            }
        }
    }
    result
}

/// A cell's place in the matrix, counted toolchain by toolchain.
fn cell_number(config: &Config, cell: CellId) -> usize {
    cell.toolchain.index() * config.targets.len() + cell.target.index()
}

fn family_status<'a>(
    site: &'a SiteView,
    head: IssueView,
    verdict: &FamilyVerdict,
) -> FamilyStatus<'a> {
    let config = site.config;
    let mut tickets = site.members(head).flat_map(|member| &member.issue.tickets);
    let is_reported = tickets.any(|ticket| ticket.family == verdict.family);
    let fixed_in = verdict.fixed_in();
    let last_failing = verdict.toolchains.last();
    let last_failing = last_failing.map(|&toolchain| config.toolchains[toolchain].release);
    FamilyStatus {
        family: &config.families[verdict.family].id,
        status: verdict.status,
        release: verdict.release,
        unreported: verdict.has_issue() && !is_reported,
        fixed_ago: fixed_in.map(|release| releases_since(config, verdict.family, release)),
        failed_ago: last_failing.map(|release| releases_since(config, verdict.family, release)),
    }
}

/// How many releases of a family are newer than this one.
fn releases_since(config: &Config, family: FamilyId, release: ReleaseId) -> usize {
    let newest_first = config.families[family].releases.iter().rev();
    newest_first.take_while(|&&other| other > release).count()
}

impl Orders {
    fn new(site: &SiteView) -> Self {
        let heads: Vec<IssueView> = site.defects().collect();
        let mut construct: Vec<usize> = (0..heads.len()).collect();
        let mut title = construct.clone();
        construct.sort_by_cached_key(|&row| {
            let constructs = heads[row].issue.constructs.iter();
            let names: Vec<&str> = constructs.map(|each| each.name.as_str()).collect();
            // An issue with none comes last.
            (names.is_empty(), names)
        });
        title.sort_by_cached_key(|&row| history::without_ticks(heads[row].title).to_lowercase());
        Self { construct, title }
    }
}
