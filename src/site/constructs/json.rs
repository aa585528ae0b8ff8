//! The support tests as JSON, in `data/canuse/`.

use super::usage::Usage;
use crate::catalog::{FeatureTest, Lang, Model, SupportState};
use crate::paths;
use crate::site::SiteWriter;
use crate::view::SiteView;
use indexmap::IndexMap;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// One test in `data/canuse/<letter>.json`.
#[derive(Serialize)]
struct TestJson<'a> {
    id: &'a str,
    version: &'a str,
    lang: Option<Lang>,
    citation: &'a str,
    model: Model,
    /// By `toolchain|target`.
    cells: IndexMap<String, ResultJson<'a>>,
    issues: Vec<IssueJson<'a>>,
}

#[derive(Serialize)]
struct ResultJson<'a> {
    state: SupportState,
    #[serde(skip_serializing_if = "str::is_empty")]
    reason: &'a str,
}

#[derive(Serialize)]
struct IssueJson<'a> {
    page: &'a str,
    title: &'a str,
}

/// Writes a file of tests for each first letter of a feature, and the index of the features.
pub fn write(out: &SiteWriter, usages: &[Usage]) {
    let mut names = BTreeSet::new();
    let mut by_letter = BTreeMap::<char, BTreeMap<&str, Vec<TestJson>>>::new();
    for usage in usages {
        for test in &usage.tests {
            let first = test.feature.chars().next();
            let letter = first.filter(char::is_ascii_alphanumeric).unwrap_or('_');
            let features = by_letter.entry(letter.to_ascii_lowercase()).or_default();
            let tests = features.entry(&test.feature).or_default();
            tests.push(TestJson::new(out.site, usage, test));
            names.insert(&test.feature);
        }
    }
    for (letter, features) in &by_letter {
        out.json(&paths::can_use_json(&letter.to_string()), features);
    }
    out.json(&paths::can_use_json("index"), &names);
}

impl<'a> TestJson<'a> {
    fn new(site: &'a SiteView, usage: &Usage, test: &'a FeatureTest) -> Self {
        let mut cells = IndexMap::new();
        for result in &test.results {
            let (toolchain, target) = site.config.at(result.cell);
            let json = ResultJson {
                state: result.state,
                reason: &result.reason,
            };
            cells.insert(format!("{}|{}", toolchain.id, target.id), json);
        }
        let heads = usage.about.iter().map(|defect| site.issue(defect.head));
        let issues = heads.map(|head| IssueJson {
            page: &head.issue.page,
            title: head.title,
        });
        Self {
            id: &test.id,
            version: &test.version,
            lang: test.lang,
            citation: &test.citation,
            model: test.model,
            cells,
            issues: issues.collect(),
        }
    }
}
