//! The can-I-use index, and its JSON.

use super::topics::Topic;
use super::{Site, paths, words};
use crate::model::{Config, Keyword, Lang, SupportState};
use indexmap::IndexMap;
use serde::Serialize;
use std::collections::BTreeMap;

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
                .map(|((model, kind), rows)| {
                    (format!("{} {}s", words::model(model), words::construct_kind(kind)), rows)
                })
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
