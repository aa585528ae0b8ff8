//! What `templates/index.html` gets: every row, so that the list reads whole without scripts.

use super::facets::{Facet, facets};
use super::versions::VersionNames;
use crate::catalog::{Config, FamilyId, ToolchainId};
use crate::keyword::Keyword;
use crate::prose;
use crate::verdict::history::Caveats;
use crate::verdict::{Cell, Conclusion, FamilyVerdict, Status};
use crate::view::{IssueView, Mention, SiteView};
use crate::wording::cells::caveat_words;
use crate::wording::history;
use crate::wording::labels::{self, Standing, Tag};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

/// A row names this many constructs, and then has an ellipsis.
const MOST_CONSTRUCTS: usize = 5;

#[derive(Serialize)]
pub(super) struct ListPage<'a> {
    defects: usize,
    /// The programs: every member of a group counts.
    findings: usize,
    families: Vec<Heading<'a>>,
    facets: Vec<Facet>,
    legend: Vec<Sign>,
    rows: Vec<ListRow<'a>>,
}

/// The top of one family's column.
#[derive(Serialize)]
struct Heading<'a> {
    name: &'a str,
    versions: String,
}

#[derive(Serialize)]
struct ListRow<'a> {
    issue: Mention<'a>,
    kind: Tag,
    legality: &'static str,
    standing: Standing,
    constructs: String,
    strips: Vec<Strip<'a>>,
}

/// One row's results with one family.
#[derive(Serialize)]
struct Strip<'a> {
    family: &'a str,
    /// The key of a sign for each toolchain.
    releases: Vec<&'static str>,
    /// The same in words.
    words: String,
    status: Option<Tag>,
}

/// A toolchain's worst result on any target.
#[derive(Clone, Copy, Serialize)]
struct Sign {
    key: &'static str,
    words: &'static str,
}

impl Sign {
    const INTERMITTENT: Self = Self {
        key: "intermittent",
        words: "intermittent",
    };

    fn of(conclusion: Conclusion) -> Self {
        Self {
            key: conclusion.as_str(),
            words: labels::conclusion(conclusion),
        }
    }
}

impl<'a> ListPage<'a> {
    pub fn new(site: &'a SiteView, versions: &VersionNames) -> Self {
        let config = site.config;
        let mut legend: Vec<Sign> = Conclusion::ALL.iter().copied().map(Sign::of).collect();
        legend.insert(1, Sign::INTERMITTENT);
        let families = config.list_order.iter();
        let rows = site.defects.par_iter();
        Self {
            defects: site.defects.len(),
            findings: site.listed_issues().count(),
            families: families.map(|&family| heading(config, family)).collect(),
            facets: facets(config, versions),
            legend,
            rows: rows.map(|&id| row(site, site.issue(id))).collect(),
        }
    }
}

fn heading(config: &Config, family: FamilyId) -> Heading<'_> {
    let family = &config.families[family];
    let without_family = |&id: &ToolchainId| {
        let name = &config.toolchains[id].name;
        name.trim_start_matches(&family.name).trim()
    };
    Heading {
        name: &family.name,
        versions: family.toolchains.iter().map(without_family).join(", "),
    }
}

/// `Wrong answer · C · OpenMP`
pub(super) fn program_facts(view: IssueView) -> String {
    let issue = view.issue;
    let mut facts = prose::capitalise(labels::failure(issue.outcome, view.verdict.step));
    facts.extend([" · ", labels::lang(issue.program.source.lang())]);
    if let Some(model) = issue.program.stated_model {
        facts.extend([" · ", labels::model(model)]);
    }
    facts
}

fn row<'a>(site: &'a SiteView, head: IssueView<'a>) -> ListRow<'a> {
    let names = head.issue.constructs.iter().map(|each| each.name.as_str());
    let mut constructs = names.take(MOST_CONSTRUCTS).join(" · ");
    if head.issue.constructs.len() > MOST_CONSTRUCTS {
        constructs += "\u{a0}…";
    }
    let legality = labels::legality(head.issue.legality);
    let families = site.config.list_order.iter();
    ListRow {
        issue: site.mention(head.id, defect_facts(site, head)),
        kind: labels::kind_tag(head.issue),
        legality: legality.words,
        standing: legality.standing,
        constructs,
        strips: families.map(|&family| strip(site, head, family)).collect(),
    }
}

/// The small type under a row's title: `Wrong answer · C · OpenMP · 2 reproducers · stale`.
fn defect_facts(site: &SiteView, head: IssueView) -> String {
    let mut facts = vec![program_facts(head)];
    if head.group.issues.len() > 1 {
        facts.push(prose::count(head.group.issues.len(), "reproducer"));
    }
    if head.group.is_regression() {
        facts.push("regression".to_owned());
    }
    let cells = site
        .members(head)
        .flat_map(|member| member.verdict.program.values());
    // With no family to stand under, its status is said here.
    if head.group.families.is_empty() {
        let status = match head.group.status {
            Status::NotRun => undecided(cells.clone()),
            status => labels::status_name(status),
        };
        facts.push(status.to_lowercase());
    }
    let caveats = Caveats {
        // The other caveats must hold for all cells. For this one, a single cell is enough.
        intermittent: cells.clone().any(Cell::is_intermittent),
        ..Caveats::of(cells)
    };
    facts.extend(caveat_words(caveats).map(str::to_owned));
    facts.join(" · ")
}

fn strip<'a>(site: &'a SiteView, head: IssueView, family: FamilyId) -> Strip<'a> {
    let config = site.config;
    let mut releases = Vec::new();
    let mut words = String::new();
    for &toolchain in config.toolchains_of(family) {
        let sign = sign(site, head, toolchain);
        releases.push(sign.key);
        let gap = if words.is_empty() { "" } else { "; " };
        words.extend([gap, &config.toolchains[toolchain].name, ": ", sign.words]);
    }
    let verdict = head.group.family(family);
    Strip {
        family: &config.families[family].name,
        releases,
        words,
        status: verdict.map(|verdict| status_tag(site, head, verdict)),
    }
}

/// A defect's status in one family, with its caveats.
fn status_tag(site: &SiteView, head: IssueView, verdict: &FamilyVerdict) -> Tag {
    let mut tag = labels::status_in_family(site.config, verdict.status, verdict.release);
    if verdict.status == Status::NotRun {
        let toolchains = site.config.toolchains_of(verdict.family);
        let members = site.members(head);
        let cells = members.flat_map(|member| member.verdict.program.rows(toolchains));
        tag.words = undecided(cells).to_owned();
    }
    tag.words += &history::status_note(site.history(), head.id, verdict);
    tag
}

/// The words for the status "not run" beside these cells. "Not yet run" would be untrue if any of
/// them has rows.
fn undecided<'a>(mut cells: impl Iterator<Item = &'a Cell>) -> &'static str {
    if cells.any(|cell| cell.evidence.is_some()) {
        "No verdict yet"
    } else {
        labels::status_name(Status::NotRun)
    }
}

/// The worst result of any program of a defect with one toolchain, on any target.
fn sign(site: &SiteView, head: IssueView, toolchain: ToolchainId) -> Sign {
    let mut cells = site
        .members(head)
        .flat_map(|member| member.verdict.program.row(toolchain));
    let conclusion = head.group.worst_conclusion(toolchain);
    if conclusion == Conclusion::HasIssue {
        let mut failing = cells.filter(|cell| cell.has_issue());
        if failing.all(Cell::is_intermittent) {
            return Sign::INTERMITTENT;
        }
    } else if cells.any(Cell::fails_otherwise) {
        // Even in some runs only, that is worse than "correct" on another target.
        return Sign::of(Conclusion::FailsOtherwise);
    }
    Sign::of(conclusion)
}
