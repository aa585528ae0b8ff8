//! The directives, clauses and tested features of a catalog, each with its name and its issues.

use crate::catalog::{FeatureTest, IssueId, Model};
use crate::paths::{construct_name, slug};
use crate::syntax::{Construct, ConstructKind};
use crate::view::SiteView;
use std::collections::BTreeMap;

/// One thing that a reader may want to use.
pub struct Usage<'a> {
    pub name: String,
    pub title: String,
    pub model: Model,
    pub kind: ConstructKind,
    /// Heads, in the order of the issue list.
    pub defects: Vec<IssueId>,
    pub tests: Vec<&'a FeatureTest>,
}

impl Usage<'_> {
    fn add(&mut self, defect: IssueId) {
        if self.defects.last() != Some(&defect) {
            self.defects.push(defect);
        }
    }
}

pub fn all<'a>(site: &'a SiteView) -> Vec<Usage<'a>> {
    let mut usages = BTreeMap::<String, Usage>::new();
    let new = |name: &String, title: &str, model, kind| Usage {
        name: name.clone(),
        title: title.to_owned(),
        model,
        kind,
        defects: Vec::new(),
        tests: Vec::new(),
    };
    for test in &site.published.catalog.support {
        let prefix = if test.model == Model::Acc && !test.feature.starts_with("acc.") {
            "acc."
        } else {
            ""
        };
        let (kind, title) = match test.feature.trim_start_matches("acc.").split_once('.') {
            Some(("directive", name)) if !name.contains('.') => {
                (ConstructKind::Directive, name.replace('_', " "))
            }
            Some(("clause", name)) => (
                ConstructKind::Clause,
                name.split_once('.')
                    .map_or(name.to_owned(), |(clause, word)| {
                        format!("{clause}({word})")
                    }),
            ),
            _ => (ConstructKind::Feature, test.feature.clone()),
        };
        usages
            .entry(slug(&[prefix, &test.feature].concat()))
            .or_insert_with_key(|name| new(name, &title, test.model, kind))
            .tests
            .push(test);
    }
    for head in site.defects() {
        for issue in site.members(head).map(|member| member.issue) {
            for construct in &issue.constructs {
                let entry = usages.entry(construct_name(issue.model(), construct));
                entry
                    .or_insert_with_key(|name| {
                        new(name, &construct.name, issue.model(), construct.kind)
                    })
                    .add(head.id);
            }
            // A tested `clause.map.delete` concerns an issue about either word whose program has both.
            for modifier in &issue.program.source.lexed.modifiers {
                let is_about = issue
                    .constructs
                    .iter()
                    .any(|construct| modifier.split('.').any(|word| word == construct.name));
                let clause = || {
                    construct_name(
                        issue.model(),
                        &Construct {
                            kind: ConstructKind::Clause,
                            name: modifier.clone(),
                        },
                    )
                };
                let tested = (is_about && !site.published.catalog.support.is_empty())
                    .then(clause)
                    .and_then(|name| usages.get_mut(&name));
                tested.into_iter().for_each(|usage| usage.add(head.id));
            }
        }
    }
    usages.into_values().collect()
}
