//! The can-I-use index: a row for each construct, and a column for each family of compilers.

use super::counts::Counts;
use super::usage::{Defect, Usage};
use crate::catalog::{CellId, Config, FamilyId, Matrix, Model, SupportState};
use crate::paths;
use crate::syntax::ConstructKind;
use crate::verdict::{Cell, Conclusion, FamilyVerdict, Status};
use crate::view::SiteView;
use crate::wording::labels;
use itertools::Itertools;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// What `canuse.html` gets.
#[derive(Serialize)]
pub struct CanUsePage<'a> {
    families: Vec<&'a str>,
    has_tests: bool,
    sections: Vec<Section<'a>>,
}

/// The constructs of one model and kind.
#[derive(Serialize)]
struct Section<'a> {
    title: String,
    rows: Vec<ConstructRow<'a>>,
}

/// One construct in the index.
#[derive(Serialize)]
pub struct ConstructRow<'a> {
    #[serde(skip)]
    section: (Model, ConstructKind),
    name: &'a str,
    title: &'a str,
    href: String,
    /// How many defects use it without being about it.
    using: usize,
    families: Vec<InFamily>,
    tests: usize,
}

/// What is known of a construct in one family. Each text names releases, and is empty for none.
#[derive(Default, Serialize)]
struct InFamily {
    /// The defects that any release has.
    issues: usize,
    /// Of `issues`, those that are fixed.
    fixed: usize,
    /// Of `fixed`, those that were not run again on every GPU that had them.
    unconfirmed: usize,
    fails_otherwise_in: String,
    unsupported_in: String,
    incorrect_in: String,
    /// Whether any issue's program or any test has a result.
    is_tested: bool,
    /// Whether programs only use the construct, and every result of theirs is a failure.
    only_fails: bool,
}

impl<'a> CanUsePage<'a> {
    /// `rows` keep their order within each section.
    pub fn new(site: &'a SiteView, rows: Vec<ConstructRow<'a>>) -> Self {
        let mut by_section = BTreeMap::<_, Vec<_>>::new();
        for row in rows {
            by_section.entry(row.section).or_default().push(row);
        }
        let sections = by_section.into_iter().map(|((model, kind), rows)| Section {
            title: format!("{} {}s", labels::model(model), labels::construct_kind(kind)),
            rows,
        });
        let families = site.config.families.iter();
        Self {
            families: families.map(|family| family.name.as_str()).collect(),
            has_tests: !site.published.catalog.support.is_empty(),
            sections: sections.collect(),
        }
    }
}

impl<'a> ConstructRow<'a> {
    /// `counts` are those of the construct's own page.
    pub fn new(site: &SiteView, usage: &'a Usage, counts: &Matrix<Counts>) -> Self {
        let families = site.config.families.indices();
        Self {
            section: (usage.model, usage.kind),
            name: &usage.name,
            title: &usage.title,
            href: paths::construct(&usage.name),
            using: usage.using.len(),
            families: families
                .map(|family| InFamily::new(site, usage, counts, family))
                .collect(),
            tests: usage.tests.len(),
        }
    }
}

impl InFamily {
    fn new(site: &SiteView, usage: &Usage, counts: &Matrix<Counts>, family: FamilyId) -> Self {
        let config = site.config;
        let cells = || config.cells_of(config.toolchains_of(family));
        let tested_as = |state| cells_tested_as(config, usage, family, state);
        let failing_otherwise = cells().filter(|&cell| counts[cell].otherwise > 0);
        let mut known = Self {
            fails_otherwise_in: versions(config, failing_otherwise),
            unsupported_in: versions(config, tested_as(SupportState::Unsupported)),
            incorrect_in: versions(config, tested_as(SupportState::Incorrect)),
            is_tested: cells().any(|cell| counts[cell].tested > 0)
                || tested_as(SupportState::Correct).next().is_some(),
            ..Self::default()
        };
        if usage.about.is_empty() && usage.tests.is_empty() {
            known.add_using_programs(site, usage, family);
        }
        for defect in &usage.about {
            known.add_defect(site, defect, family);
        }
        known
    }

    /// For a construct that no issue is about and no test checks. Only the programs that use it can
    /// then tell whether it has run, and whether it has ever run correctly.
    fn add_using_programs(&mut self, site: &SiteView, usage: &Usage, family: FamilyId) {
        let toolchains = site.config.toolchains_of(family);
        let conclusions = || {
            let verdicts = usage
                .using_programs
                .iter()
                .map(|&id| &site.published.verdicts[id]);
            let cells = verdicts.flat_map(|verdict| verdict.program.rows(toolchains));
            cells.map(Cell::conclusion)
        };
        self.is_tested = conclusions().any(Conclusion::is_verdict);
        self.only_fails = self.is_tested && !conclusions().contains(&Conclusion::Correct);
    }

    /// Counts a defect, if any of its programs has had the issue with this family. It is fixed only
    /// if all of those are.
    fn add_defect(&mut self, site: &SiteView, defect: &Defect, family: FamilyId) {
        let programs = defect.programs.iter();
        let failing: Vec<&FamilyVerdict> = programs
            .flat_map(|&program| &site.published.verdicts[program].families)
            .filter(|verdict| verdict.family == family && verdict.has_issue())
            .collect();
        if failing.is_empty() {
            return;
        }
        self.issues += 1;
        let is_fixed = failing.iter().all(|each| each.status == Status::Fixed);
        if is_fixed {
            self.fixed += 1;
            let is_confirmed = failing.iter().all(|each| each.not_rerun.is_empty());
            self.unconfirmed += usize::from(!is_confirmed);
        }
    }
}

/// The cells of a family in which one of the construct's support tests has this result.
fn cells_tested_as(
    config: &Config,
    usage: &Usage,
    family: FamilyId,
    state: SupportState,
) -> impl Iterator<Item = CellId> {
    let results = usage.tests.iter().flat_map(|test| &test.results);
    results
        .filter(move |result| result.state == state)
        .map(|result| result.cell)
        .filter(move |cell| config.toolchains[cell.toolchain].family == family)
}

/// The versions of some cells' releases, oldest first: `19.1.7, 22.1.8`.
fn versions(config: &Config, cells: impl Iterator<Item = CellId>) -> String {
    let toolchains: BTreeSet<_> = cells.map(|cell| cell.toolchain).collect();
    let versions = toolchains
        .iter()
        .map(|&toolchain| &config.toolchains[toolchain].version);
    versions.dedup().join(", ")
}
