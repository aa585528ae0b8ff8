//! The can-I-use index, and its JSON.

use super::usage::Usage;
use crate::catalog::{Config, Lang, SupportState};
use crate::keyword::Keyword;
use crate::paths;
use crate::view::SiteView;
use crate::wording::labels;
use indexmap::IndexMap;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct CanUsePage<'a> {
    families: Vec<&'a str>,
    has_tests: bool,
    sections: Vec<(String, Vec<UsageRow<'a>>)>,
}

#[derive(Serialize)]
struct UsageRow<'a> {
    name: &'a str,
    title: &'a str,
    href: String,
    /// For each family, the defects that it has in any release, and those that are not fixed.
    counts: Vec<(usize, usize)>,
    tests: usize,
}

impl<'a> CanUsePage<'a> {
    pub fn new(site: &'a SiteView, usages: &'a [Usage]) -> Self {
        let mut sections = BTreeMap::<_, Vec<UsageRow>>::new();
        for usage in usages {
            let count = |family| {
                let failing = || {
                    usage
                        .defects
                        .iter()
                        .filter_map(|&index| site.published.groups[index].family(family))
                        .filter(|f| f.has_issue())
                };
                (
                    failing().count(),
                    failing()
                        .filter(|verdict| verdict.status != crate::verdict::Status::Fixed)
                        .count(),
                )
            };
            let counts = site.config.families.indices().map(count).collect();
            let row = UsageRow {
                name: &usage.name,
                title: &usage.title,
                href: paths::construct(&usage.name),
                counts,
                tests: usage.tests.len(),
            };
            sections
                .entry((usage.model, usage.kind))
                .or_default()
                .push(row);
        }
        Self {
            families: site
                .config
                .families
                .iter()
                .map(|family| family.name.as_str())
                .collect(),
            has_tests: !site.published.catalog.support.is_empty(),
            sections: sections
                .into_iter()
                .map(|((model, kind), rows)| {
                    (
                        format!("{} {}s", labels::model(model), labels::construct_kind(kind)),
                        rows,
                    )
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
pub fn support_json<'a>(
    site: &'a SiteView,
    usages: &'a [Usage],
) -> BTreeMap<String, BTreeMap<&'a str, Vec<TestJson<'a>>>> {
    let key = |config: &Config, cell| format!("{}|{}", config.at(cell).0.id, config.at(cell).1.id);
    let mut letters = BTreeMap::<String, BTreeMap<_, Vec<_>>>::new();
    for (usage, test) in usages
        .iter()
        .flat_map(|usage| usage.tests.iter().map(move |test| (usage, *test)))
    {
        let letter = test
            .feature
            .chars()
            .next()
            .filter(char::is_ascii_alphanumeric)
            .unwrap_or('_')
            .to_ascii_lowercase();
        letters
            .entry(letter.to_string())
            .or_default()
            .entry(test.feature.as_str())
            .or_default()
            .push(TestJson {
                id: &test.id,
                version: &test.version,
                lang: test.lang,
                citation: &test.citation,
                model: test.model.as_str(),
                cells: test
                    .results
                    .iter()
                    .map(|result| {
                        (
                            key(site.config, result.cell),
                            SupportJson {
                                state: result.state,
                                reason: &result.reason,
                            },
                        )
                    })
                    .collect(),
                issues: usage
                    .defects
                    .iter()
                    .map(|&index| site.issue(index))
                    .map(|s| IssueRef {
                        page: &s.issue.page,
                        title: s.title,
                    })
                    .collect(),
            });
    }
    letters
}
