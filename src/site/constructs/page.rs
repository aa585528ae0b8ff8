//! The page of a directive, a clause or a tested feature.

use super::usage::Usage;
use crate::catalog::{CellId, FeatureTest, IssueId, SupportState, ToolchainId};
use crate::markup::Prepared;
use crate::paths;
use crate::site::list;
use crate::syntax::ConstructKind;
use crate::verdict::{Conclusion, State};
use crate::view::grid::{self, Row};
use crate::view::{IssueView, Mention, SiteView};
use crate::wording::labels;
use index_vec::{IndexVec, index_vec};
use serde::Serialize;

#[derive(Serialize)]
pub struct ConstructPage<'a> {
    title: &'a str,
    pub what: String,
    matrix: Vec<Row<'a, Option<Count>>>,
    issues: Vec<&'a Prepared>,
    tests: Vec<TestTable<'a>>,
}

/// The issues of one construct in one cell.
#[derive(Serialize)]
struct Count {
    issues: usize,
    /// How many of them have a verdict there.
    tested: usize,
    href: Option<String>,
}

#[derive(Serialize)]
struct TestTable<'a> {
    id: &'a str,
    facts: String,
    matrix: Vec<Row<'a, Option<Support<'a>>>>,
}

#[derive(Serialize)]
struct Support<'a> {
    class: State,
    words: SupportState,
    note: &'a str,
}

/// A defect as construct pages list it: with each family's status.
pub fn mention<'a>(site: &'a SiteView, view: IssueView) -> Mention<'a> {
    let config = site.config;
    let status = |family: &crate::verdict::FamilyVerdict| {
        format!(
            "{}: {}",
            config.families[family.family].name,
            labels::status_in_family(config, family.status, family.release)
                .words
                .to_lowercase()
        )
    };
    let failure = crate::prose::capitalise(labels::failure(view.issue.outcome, view.verdict.step));
    let parts: Vec<String> = std::iter::once(failure)
        .chain(view.group.families.iter().map(status))
        .collect();
    site.mention(view.id, parts.join(" · "))
}

/// What all construct pages share.
pub struct Shared {
    /// By issue; `None` for those that stand in no list.
    mentions: IndexVec<IssueId, Option<Prepared>>,
    /// Each toolchain's value of `vers`.
    versions: IndexVec<ToolchainId, String>,
}

impl Shared {
    pub fn new(site: &SiteView) -> Self {
        let mut mentions = index_vec![None; site.published.catalog.issues.len()];
        site.defects()
            .for_each(|view| mentions[view.id] = Some(Prepared::new(&mention(site, view))));
        Self {
            mentions,
            versions: site
                .config
                .toolchains
                .iter()
                .map(|tc| list::version_parameter(site.config, tc))
                .collect(),
        }
    }
}

impl<'a> ConstructPage<'a> {
    pub fn new(site: &'a SiteView, shared: &'a Shared, usage: &'a Usage) -> Self {
        let config = site.config;
        let count = |cell| {
            config.install(cell)?;
            let findings = || {
                usage
                    .defects
                    .iter()
                    .map(|&index| site.published.groups[index].conclusions[cell])
            };
            let (issues, CellId { toolchain, target }) = (
                findings()
                    .filter(|&conclusion| conclusion == Conclusion::HasIssue)
                    .count(),
                cell,
            );
            // The list filters by what issues name. A feature that matches through a modifier is not among that.
            let query = [
                ("con", usage.name.as_str()),
                ("vers", &shared.versions[toolchain]),
                ("tg", &config.targets[target].id),
                ("st", "all"),
            ];
            let listed =
                issues > 0 && !(usage.kind == ConstructKind::Clause && usage.title.contains('('));
            Some(Count {
                issues,
                tested: findings()
                    .filter(|conclusion| conclusion.is_verdict())
                    .count(),
                href: listed.then(|| paths::with_query(paths::INDEX, &query)),
            })
        };
        Self {
            title: &usage.title,
            what: format!(
                "{} {}",
                labels::model(usage.model),
                labels::construct_kind(usage.kind)
            ),
            matrix: grid::rows(site, count),
            issues: usage
                .defects
                .iter()
                .filter_map(|&index| shared.mentions[index].as_ref())
                .collect(),
            tests: usage
                .tests
                .iter()
                .map(|test| test_table(site, test))
                .collect(),
        }
    }
}

fn test_table<'a>(site: &'a SiteView, test: &'a FeatureTest) -> TestTable<'a> {
    let support = |cell| {
        let result = test
            .results
            .iter()
            .find(|result| result.cell == cell)
            .map(|result| (result.state, result.reason.as_str()));
        let (words, note) = result.or_else(|| {
            site.config
                .install(cell)
                .map(|_| (SupportState::Unknown, "not run"))
        })?;
        Some(Support {
            class: labels::support_style(words),
            words,
            note,
        })
    };
    let version = format!("{} {}", labels::model(test.model), test.version);
    let facts = [
        Some(version.trim()),
        test.lang.map(labels::lang),
        Some(test.citation.as_str()).filter(|text| !text.is_empty()),
    ];
    TestTable {
        id: &test.id,
        facts: facts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        matrix: grid::rows(site, support),
    }
}
