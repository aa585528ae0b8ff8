//! The directives, clauses and tested features of a catalog, each with its name and its issues.

use super::{Link, Site, paths};
use crate::model::{FeatureTest, Model};
use crate::syntax::{Construct, ConstructKind};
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
    pub model: Model,
    pub kind: ConstructKind,
    /// Heads, in the order of the issue list.
    pub defects: Vec<usize>,
    pub tests: Vec<&'a FeatureTest>,
}

impl Topic<'_> {
    fn add(&mut self, defect: usize) {
        if self.defects.last() != Some(&defect) {
            self.defects.push(defect);
        }
    }
}

pub fn all<'a>(site: &'a Site) -> Vec<Topic<'a>> {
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
