//! The page of a directive, a clause or a tested feature.

use super::matrix::{self, Row};
use super::topics::Topic;
use super::{Mention, Site, Subject, list, paths, words};
use crate::judge::{Finding, State};
use crate::markup::Prepared;
use crate::model::{FeatureTest, SupportState};
use crate::syntax::ConstructKind;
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
pub fn mention<'a>(site: &'a Site, subject: Subject) -> Mention<'a> {
    let config = site.config;
    let status = |family: &crate::judge::FamilyVerdict| {
        format!(
            "{}: {}",
            config.families[family.family].name,
            words::status_in_family(config, family.status, family.release).words.to_lowercase()
        )
    };
    let failure = crate::prose::capitalise(words::failure(subject.issue.outcome, subject.verdict.step));
    let parts: Vec<String> = std::iter::once(failure).chain(subject.group.families.iter().map(status)).collect();
    site.mention(subject.index, parts.join(" · "))
}

/// What all construct pages share.
pub struct Shared {
    /// By issue; `None` for those that stand in no list.
    mentions: Vec<Option<Prepared>>,
    /// Each toolchain's value of `vers`.
    versions: Vec<String>,
}

impl Shared {
    pub fn new(site: &Site) -> Self {
        let mut mentions = vec![None; site.titles.len()];
        site.defects().for_each(|subject| mentions[subject.index] = Some(Prepared::new(&mention(site, subject))));
        Self {
            mentions,
            versions: site.config.toolchains.iter().map(|tc| list::version_parameter(site.config, tc)).collect(),
        }
    }
}

impl<'a> ConstructPage<'a> {
    pub fn new(site: &'a Site, shared: &'a Shared, topic: &'a Topic) -> Self {
        let config = site.config;
        let count = |cell| {
            config.install(cell)?;
            let findings = || topic.defects.iter().map(|&index| site.published.groups[index].findings[cell]);
            let (issues, (toolchain, target)) =
                (findings().filter(|&finding| finding == Finding::HasIssue).count(), config.split(cell));
            // The list filters by what issues name. A feature that matches through a modifier is not among that.
            let query = [
                ("con", topic.name.as_str()),
                ("vers", &shared.versions[toolchain]),
                ("tg", &config.targets[target].id),
                ("st", "all"),
            ];
            let listed = issues > 0 && !(topic.kind == ConstructKind::Clause && topic.title.contains('('));
            Some(Count {
                issues,
                tested: findings().filter(|finding| finding.is_verdict()).count(),
                href: listed.then(|| paths::with_query(paths::INDEX, &query)),
            })
        };
        Self {
            title: &topic.title,
            what: format!("{} {}", words::model(topic.model), words::construct_kind(topic.kind)),
            matrix: matrix::rows(site, count),
            issues: topic.defects.iter().filter_map(|&index| shared.mentions[index].as_ref()).collect(),
            tests: topic.tests.iter().map(|test| test_table(site, test)).collect(),
        }
    }
}

fn test_table<'a>(site: &'a Site, test: &'a FeatureTest) -> TestTable<'a> {
    let support = |cell| {
        let result =
            test.cells.iter().find(|(tested, ..)| *tested == cell).map(|(_, state, reason)| (*state, reason.as_str()));
        let (words, note) = result.or_else(|| site.config.install(cell).map(|_| (SupportState::Unknown, "not run")))?;
        Some(Support { class: words::support_style(words), words, note })
    };
    let version = format!("{} {}", words::model(test.model), test.version);
    let facts = [
        Some(version.trim()),
        test.lang.map(words::lang),
        Some(test.citation.as_str()).filter(|text| !text.is_empty()),
    ];
    TestTable {
        id: &test.id,
        facts: facts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        matrix: matrix::rows(site, support),
    }
}
