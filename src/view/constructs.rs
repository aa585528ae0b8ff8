//! A page for each directive, clause and tested feature, and the can-I-use index of them.

use super::matrix::{self, Row};
use super::{Link, Mention, Site, Subject, list, paths, words};
use crate::judge::{Finding, State};
use crate::markup::Prepared;
use crate::model::{Config, FeatureTest, Keyword, Lang, Model, SupportState};
use crate::syntax::{Construct, ConstructKind};
use indexmap::IndexMap;
use serde::Serialize;
use std::collections::BTreeMap;

/// `directive.target_update`, `clause.map`, `acc.clause.copy`: its name in addresses and in support data.
pub fn name(model: Model, construct: &Construct) -> String {
    let model = if model == Model::Acc { "acc." } else { "" };
    match construct.kind {
        ConstructKind::Directive => slug(&[model, "directive.", &construct.name].concat()),
        ConstructKind::Clause => slug(&[model, "clause.", &construct.name].concat()),
        ConstructKind::Feature => slug(&construct.name),
    }
}

fn slug(name: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || c == '.' || c == '-' { c.to_ascii_lowercase() } else { '_' };
    let mut slug = String::with_capacity(name.len());
    slug.extend(name.trim_start_matches('.').chars().take(crate::limits::NAME).map(safe));
    slug
}

pub fn link(model: Model, construct: &Construct) -> Link {
    Link { text: construct.name.clone(), href: paths::construct(&name(model, construct)) }
}

/// One thing that a reader may want to use.
pub struct Topic<'a> {
    pub name: String,
    pub title: String,
    model: Model,
    kind: ConstructKind,
    /// Heads, in the order of the issue list.
    defects: Vec<usize>,
    tests: Vec<&'a FeatureTest>,
}

impl Topic<'_> {
    fn add(&mut self, defect: usize) {
        if self.defects.last() != Some(&defect) {
            self.defects.push(defect);
        }
    }
}

pub fn topics<'a>(site: &'a Site) -> Vec<Topic<'a>> {
    let mut topics = BTreeMap::<String, Topic>::new();
    let new = |name: &String, title: &str, model, kind| Topic {
        name: name.clone(),
        title: title.to_owned(),
        model,
        kind,
        defects: Vec::new(),
        tests: Vec::new(),
    };
    for test in &site.published.catalog.support {
        let prefix = if test.model == Model::Acc && !test.feature.starts_with("acc.") { "acc." } else { "" };
        let (kind, title) = match test.feature.trim_start_matches("acc.").split_once('.') {
            Some(("directive", name)) if !name.contains('.') => (ConstructKind::Directive, name.replace('_', " ")),
            Some(("clause", name)) => (
                ConstructKind::Clause,
                name.split_once('.').map_or(name.to_owned(), |(clause, word)| format!("{clause}({word})")),
            ),
            _ => (ConstructKind::Feature, test.feature.clone()),
        };
        topics
            .entry(slug(&[prefix, &test.feature].concat()))
            .or_insert_with_key(|name| new(name, &title, test.model, kind))
            .tests
            .push(test);
    }
    for head in site.defects() {
        for issue in site.members(head).map(|member| member.issue) {
            for construct in &issue.constructs {
                let entry = topics.entry(name(issue.model(), construct));
                entry
                    .or_insert_with_key(|name| new(name, &construct.name, issue.model(), construct.kind))
                    .add(head.index);
            }
            // A tested `clause.map.delete` concerns an issue about either word whose program has both.
            for modifier in &issue.program.lexed.modifiers {
                let is_about =
                    issue.constructs.iter().any(|construct| modifier.split('.').any(|word| word == construct.name));
                let clause = || name(issue.model(), &Construct { kind: ConstructKind::Clause, name: modifier.clone() });
                let tested = (is_about && !site.published.catalog.support.is_empty())
                    .then(clause)
                    .and_then(|name| topics.get_mut(&name));
                tested.into_iter().for_each(|topic| topic.add(head.index));
            }
        }
    }
    topics.into_values().collect()
}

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
        let version = family.release.map(|release| config.releases[release].version.as_str());
        format!(
            "{}: {}",
            config.families[family.family].name,
            words::status_in(family.status, version).words.to_lowercase()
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
            what: format!("{} {}", words::model(topic.model), kind_word(topic.kind)),
            matrix: matrix::rows(site, count),
            issues: topic.defects.iter().filter_map(|&index| shared.mentions[index].as_ref()).collect(),
            tests: topic.tests.iter().map(|test| test_table(site, test)).collect(),
        }
    }
}

fn kind_word(kind: ConstructKind) -> &'static str {
    match kind {
        ConstructKind::Directive => "directive",
        ConstructKind::Clause => "clause",
        ConstructKind::Feature => "feature",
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

#[derive(Serialize)]
pub struct CanUsePage<'a> {
    families: Vec<&'a str>,
    has_tests: bool,
    sections: Vec<(String, Vec<TopicRow<'a>>)>,
}

#[derive(Serialize)]
struct TopicRow<'a> {
    name: &'a str,
    title: &'a str,
    href: String,
    /// For each family, the defects that it has in any release, and those that are not fixed.
    counts: Vec<(usize, usize)>,
    tests: usize,
}

impl<'a> CanUsePage<'a> {
    pub fn new(site: &'a Site, topics: &'a [Topic]) -> Self {
        let mut sections = BTreeMap::<_, Vec<TopicRow>>::new();
        for topic in topics {
            let count = |family| {
                let failing = || {
                    topic
                        .defects
                        .iter()
                        .filter_map(|&index| site.published.groups[index].family(family))
                        .filter(|f| f.has_issue())
                };
                (failing().count(), failing().filter(|verdict| verdict.status != crate::judge::Status::Fixed).count())
            };
            let counts = (0..site.config.families.len()).map(count).collect();
            let row = TopicRow {
                name: &topic.name,
                title: &topic.title,
                href: paths::construct(&topic.name),
                counts,
                tests: topic.tests.len(),
            };
            sections.entry((topic.model, topic.kind)).or_default().push(row);
        }
        Self {
            families: site.config.families.iter().map(|family| family.name.as_str()).collect(),
            has_tests: !site.published.catalog.support.is_empty(),
            sections: sections
                .into_iter()
                .map(|((model, kind), rows)| (format!("{} {}s", words::model(model), kind_word(kind)), rows))
                .collect(),
        }
    }
}

/// One test in `data/canuse/<letter>.json`.
#[derive(Serialize)]
pub struct TestJson<'a> {
    id: &'a str,
    version: &'a str,
    lang: Option<Lang>,
    citation: &'a str,
    model: &'static str,
    cells: IndexMap<String, SupportJson<'a>>,
    issues: Vec<IssueRef<'a>>,
}

#[derive(Serialize)]
struct SupportJson<'a> {
    state: SupportState,
    #[serde(skip_serializing_if = "str::is_empty")]
    reason: &'a str,
}

#[derive(Serialize)]
struct IssueRef<'a> {
    page: &'a str,
    title: &'a str,
}

/// The tests by first letter, then by feature.
pub fn support_json<'a>(site: &'a Site, topics: &'a [Topic]) -> BTreeMap<String, BTreeMap<&'a str, Vec<TestJson<'a>>>> {
    let key = |config: &Config, cell| format!("{}|{}", config.at(cell).0.id, config.at(cell).1.id);
    let mut letters = BTreeMap::<String, BTreeMap<_, Vec<_>>>::new();
    for (topic, test) in topics.iter().flat_map(|topic| topic.tests.iter().map(move |test| (topic, *test))) {
        let letter =
            test.feature.chars().next().filter(char::is_ascii_alphanumeric).unwrap_or('_').to_ascii_lowercase();
        letters.entry(letter.to_string()).or_default().entry(test.feature.as_str()).or_default().push(TestJson {
            id: &test.id,
            version: &test.version,
            lang: test.lang,
            citation: &test.citation,
            model: test.model.as_str(),
            cells: test
                .cells
                .iter()
                .map(|(cell, state, reason)| (key(site.config, *cell), SupportJson { state: *state, reason }))
                .collect(),
            issues: topic
                .defects
                .iter()
                .map(|&index| site.subject(index))
                .map(|s| IssueRef { page: &s.issue.page, title: s.title })
                .collect(),
        });
    }
    letters
}
