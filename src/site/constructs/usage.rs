//! The directives, clauses and tested features of a catalog, each with its issues and its tests.

use crate::catalog::{FeatureTest, Issue, IssueId, Model};
use crate::paths::{construct_name, slug};
use crate::syntax::{Construct, ConstructKind};
use crate::view::{IssueView, SiteView};
use std::collections::BTreeMap;

/// One thing that a reader may want to use, and all that the catalog knows of it.
pub struct Usage<'a> {
    /// Its name in addresses: `directive.target_update`.
    pub name: String,
    /// Its name in prose: `target update`.
    pub title: String,
    pub model: Model,
    pub kind: ConstructKind,
    /// The defects that are about it, in the order of the issue list.
    pub about: Vec<Defect>,
    /// The heads of the defects that use it without being about it, in the same order.
    pub using: Vec<IssueId>,
    /// The programs, of any defect, that use it without being about it.
    pub using_programs: Vec<IssueId>,
    pub tests: Vec<&'a FeatureTest>,
}

/// A defect that is about a construct.
pub struct Defect {
    pub head: IssueId,
    /// The issues of its group that name the construct. Only their results speak of it.
    pub programs: Vec<IssueId>,
}

type ByName<'a> = BTreeMap<String, Usage<'a>>;

/// Every construct that a program uses, an issue names or a support test tests, by name.
pub fn all<'a>(site: &'a SiteView) -> Vec<Usage<'a>> {
    let mut usages = ByName::new();
    let tests = &site.published.catalog.support;
    for test in tests {
        add_test(&mut usages, test);
    }
    for head in site.defects() {
        for member in site.members(head) {
            add_program(&mut usages, head.id, member);
            if !tests.is_empty() {
                add_to_tested_modifiers(&mut usages, head.id, member);
            }
        }
    }
    usages.into_values().collect()
}

fn add_test<'a>(usages: &mut ByName<'a>, test: &'a FeatureTest) {
    let feature = test.feature.trim_start_matches("acc.");
    let name = match test.model {
        Model::Acc => slug(&format!("acc.{feature}")),
        Model::Omp => slug(&test.feature),
    };
    let (kind, title) =
        kind_and_title(feature).unwrap_or_else(|| (ConstructKind::Feature, test.feature.clone()));
    let usage = usages
        .entry(name)
        .or_insert_with_key(|name| Usage::new(name, &title, test.model, kind));
    usage.tests.push(test);
}

/// Reads the name of a tested feature: `directive.target_update` is the directive `target update`,
/// and `clause.map.delete` is the clause `map(delete)`. `None` if it names neither kind.
fn kind_and_title(feature: &str) -> Option<(ConstructKind, String)> {
    match feature.split_once('.')? {
        ("directive", name) if !name.contains('.') => {
            Some((ConstructKind::Directive, name.replace('_', " ")))
        }
        ("clause", name) => {
            let title = match name.split_once('.') {
                Some((clause, modifier)) => format!("{clause}({modifier})"),
                None => name.to_owned(),
            };
            Some((ConstructKind::Clause, title))
        }
        _ => None,
    }
}

/// Adds a member of `head`'s group to each construct that it is about, and to each that it uses.
fn add_program(usages: &mut ByName, head: IssueId, member: IssueView) {
    let issue = member.issue;
    for construct in &issue.constructs {
        usage_of(usages, issue, construct).add_about(head, member.id);
    }
    let used = || {
        issue
            .program
            .sources()
            .flat_map(|source| &source.lexed.constructs)
    };
    // Most issues are about all that they use.
    if !used().eq(&issue.constructs) {
        for construct in used() {
            usage_of(usages, issue, construct).add_using(head, member.id);
        }
    }
}

/// The entry of a construct, which is made if this is its first use.
fn usage_of<'u, 'a>(
    usages: &'u mut ByName<'a>,
    issue: &Issue,
    construct: &Construct,
) -> &'u mut Usage<'a> {
    let model = issue.model();
    usages
        .entry(construct_name(model, construct))
        .or_insert_with_key(|name| Usage::new(name, &construct.name, model, construct.kind))
}

/// Adds a program to each clause with a modifier, such as `clause.map.delete`, that it uses and
/// that a support test checks. The issue counts as being about it if it is about either word.
fn add_to_tested_modifiers(usages: &mut ByName, head: IssueId, member: IssueView) {
    let issue = member.issue;
    let sources = issue.program.sources();
    for modifier in sources.flat_map(|source| &source.lexed.modifiers) {
        let as_clause = Construct {
            kind: ConstructKind::Clause,
            name: modifier.clone(),
        };
        let Some(usage) = usages.get_mut(&construct_name(issue.model(), &as_clause)) else {
            continue;
        };
        let is_named = |word| {
            issue
                .constructs
                .iter()
                .any(|construct| construct.name == word)
        };
        if modifier.split('.').any(is_named) {
            usage.add_about(head, member.id);
        } else {
            usage.add_using(head, member.id);
        }
    }
}

impl Usage<'_> {
    fn new(name: &str, title: &str, model: Model, kind: ConstructKind) -> Self {
        Self {
            name: name.to_owned(),
            title: title.to_owned(),
            model,
            kind,
            about: Vec::new(),
            using: Vec::new(),
            using_programs: Vec::new(),
            tests: Vec::new(),
        }
    }

    /// Whether it is a clause with a modifier, such as `map(delete)`, which only tests name.
    pub fn is_tested_modifier(&self) -> bool {
        self.kind == ConstructKind::Clause && self.title.contains('(')
    }

    /// Notes that `program`, of the group of `head`, is about this construct.
    ///
    /// All programs of one defect are added before those of the next. So if this defect is in a
    /// list already, it is the last there.
    fn add_about(&mut self, head: IssueId, program: IssueId) {
        // An earlier program of the defect may only have used it.
        self.using.pop_if(|last| *last == head);
        match self.about.last_mut() {
            Some(last) if last.head == head => last.programs.push(program),
            _ => self.about.push(Defect {
                head,
                programs: vec![program],
            }),
        }
    }

    /// Notes that `program` uses this construct. A program or a defect that is about it is not
    /// listed as using it too. As in [`Self::add_about`], only the end of each list can matter.
    fn add_using(&mut self, head: IssueId, program: IssueId) {
        let last_about = self.about.last();
        let program_is_about =
            last_about.is_some_and(|last| last.programs.last() == Some(&program));
        let defect_is_about = last_about.is_some_and(|last| last.head == head);
        if !program_is_about && self.using_programs.last() != Some(&program) {
            self.using_programs.push(program);
        }
        if !defect_is_about && self.using.last() != Some(&head) {
            self.using.push(head);
        }
    }
}
