//! The page of a directive, a clause or a tested feature.

use super::counts::Counts;
use super::usage::Usage;
use crate::catalog::{CellId, FeatureTest, IssueId, Matrix, SupportState};
use crate::markup::Prepared;
use crate::site::list::VersionNames;
use crate::verdict::State;
use crate::view::grid::{self, Row};
use crate::view::{IssueView, Mention, SiteView};
use crate::wording::{labels, summary};
use crate::{paths, prose};
use index_vec::{IndexVec, index_vec};
use serde::Serialize;

/// What `construct.html` gets.
#[derive(Serialize)]
pub struct ConstructPage<'a> {
    title: &'a str,
    /// `OpenMP directive`, say.
    pub what: String,
    /// A cell is `None` where the release does not run on the GPU.
    matrix: Vec<Row<'a, Option<CountsCell>>>,
    /// The defects that are about it.
    issues: Vec<&'a Prepared>,
    /// The defects whose programs only use it.
    using: Vec<&'a Prepared>,
    tests: Vec<TestTable<'a>>,
}

#[derive(Serialize)]
struct CountsCell {
    #[serde(flatten)]
    counts: Counts,
    /// The issue list, showing the issues that are counted.
    href: Option<String>,
}

#[derive(Serialize)]
struct TestTable<'a> {
    id: &'a str,
    /// Its specification, language and citation.
    facts: String,
    matrix: Vec<Row<'a, Option<TestCell<'a>>>>,
}

#[derive(Serialize)]
struct TestCell<'a> {
    class: State,
    words: SupportState,
    note: &'a str,
}

/// What all construct pages share, made once.
pub struct Shared {
    /// By issue; `None` for those that stand in no list.
    mentions: IndexVec<IssueId, Option<Prepared>>,
    /// Each toolchain's value of the list's `vers` parameter.
    versions: VersionNames,
}

impl Shared {
    pub fn new(site: &SiteView) -> Self {
        let mut mentions = index_vec![None; site.published.catalog.issues.len()];
        for head in site.defects() {
            mentions[head.id] = Some(Prepared::new(&mention(site, head)));
        }
        Self {
            mentions,
            versions: VersionNames::new(site.config),
        }
    }

    fn mentions(&self, heads: impl Iterator<Item = IssueId>) -> Vec<&Prepared> {
        heads
            .filter_map(|head| self.mentions[head].as_ref())
            .collect()
    }
}

/// A defect as construct pages list it: with each family's status.
fn mention<'a>(site: &'a SiteView, head: IssueView) -> Mention<'a> {
    let config = site.config;
    let mut note = prose::capitalise(labels::failure(head.issue.outcome, head.verdict.step));
    for family in &head.group.families {
        let status = labels::status_in_family(config, family.status, family.release);
        let name = &config.families[family.family].name;
        note.extend([" · ", name, ": ", &status.words.to_lowercase()]);
        if let Some(caveat) = summary::not_rerun(config, family) {
            note.extend([", ", &caveat]);
        }
    }
    site.mention(head.id, note)
}

impl<'a> ConstructPage<'a> {
    pub fn new(
        site: &'a SiteView,
        shared: &'a Shared,
        usage: &'a Usage,
        counts: &Matrix<Counts>,
    ) -> Self {
        let counts_cell = |cell: CellId| {
            // A release that does not run on the GPU has no counts there.
            site.config.install(cell)?;
            // The list filters by what issues name, and none names `map(delete)`.
            let can_be_listed = counts[cell].issues > 0 && !usage.is_tested_modifier();
            Some(CountsCell {
                counts: counts[cell],
                href: can_be_listed.then(|| list_href(site, shared, usage, cell)),
            })
        };
        let model = labels::model(usage.model);
        Self {
            title: &usage.title,
            what: format!("{model} {}", labels::construct_kind(usage.kind)),
            matrix: grid::rows(site, counts_cell),
            issues: shared.mentions(usage.about.iter().map(|defect| defect.head)),
            using: shared.mentions(usage.using.iter().copied()),
            tests: usage
                .tests
                .iter()
                .map(|test| TestTable::new(site, test))
                .collect(),
        }
    }
}

/// The address of the issue list, filtered to this construct and this cell.
fn list_href(site: &SiteView, shared: &Shared, usage: &Usage, cell: CellId) -> String {
    let query = [
        ("con", usage.name.as_str()),
        ("vers", shared.versions.value(cell.toolchain)),
        ("tg", &site.config.targets[cell.target].id),
        ("st", "all"),
    ];
    paths::with_query(paths::INDEX, &query)
}

impl<'a> TestTable<'a> {
    fn new(site: &'a SiteView, test: &'a FeatureTest) -> Self {
        let test_cell = |cell| match test.results.iter().find(|result| result.cell == cell) {
            Some(result) => Some(TestCell::new(result.state, &result.reason)),
            None if site.config.install(cell).is_none() => None,
            None => Some(TestCell::new(SupportState::Unknown, "not run")),
        };
        let specification = format!("{} {}", labels::model(test.model), test.version);
        let mut facts = vec![specification.trim()];
        facts.extend(test.lang.map(labels::lang));
        if !test.citation.is_empty() {
            facts.push(&test.citation);
        }
        Self {
            id: &test.id,
            facts: facts.join(" · "),
            matrix: grid::rows(site, test_cell),
        }
    }
}

impl<'a> TestCell<'a> {
    fn new(state: SupportState, note: &'a str) -> Self {
        Self {
            class: labels::support_style(state),
            words: state,
            note,
        }
    }
}
