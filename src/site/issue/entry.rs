//! An issue's entry in `data/issues.json`, and its line in `data/issues.csv`.
//!
//! The names of the fields are the keys that `docs/site.md` documents.

use crate::catalog::{
    CellId, Config, Lang, Legality, Model, Outcome, ReleaseId, TargetId, ToolchainId,
};
use crate::keyword::Keyword;
use crate::verdict::{Conclusion, FamilyVerdict, Group, Status, Step};
use crate::view::{IssueView, SiteView};
use crate::wording::issue::cited_section;
use crate::wording::labels::{self, Kind};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use serde::Serialize;
use std::collections::BTreeSet;

/// The first line of the CSV.
pub const CSV_HEADER: &str = "id,title,kind,phase,stage,symptom,legality,lang,model,\
    versions_failing,targets_failing,status,status_version,regression,reproducers,specs\n";

/// An issue without its evidence. A head's entry covers its whole group.
#[derive(Serialize)]
pub struct IssueEntry<'a> {
    id: &'a str,
    page: &'a str,
    title: &'a str,
    kind: Kind,
    kinds: BTreeSet<Kind>,
    phase: &'static str,
    stage: Step,
    symptom: Outcome,
    failure: &'static str,
    lang: Lang,
    /// `None` for a program that uses neither.
    model: Option<Model>,
    constructs: IndexSet<&'a str>,
    legality: Legality,
    legality_words: &'static str,
    legality_why: Option<&'a str>,
    defect: &'a str,
    reproducers: usize,
    versions_failing: Vec<&'a str>,
    targets_failing: Vec<&'a str>,
    status: Status,
    status_version: Option<&'a str>,
    regression: bool,
    specs: IndexSet<String>,
    search: String,
    mixed_reason: Option<&'a str>,
    fams: IndexMap<&'a str, FamilyEntry<'a>>,
}

#[derive(Serialize)]
struct FamilyEntry<'a> {
    versions: Vec<&'a str>,
    targets: Vec<&'a str>,
    status: Status,
    status_version: Option<&'a str>,
    regression: bool,
    states: IndexMap<&'a str, Conclusion>,
}

impl<'a> IssueEntry<'a> {
    /// `search` is the text that the issue is found by. The CSV does not use it.
    pub fn new(site: &'a SiteView, view: IssueView<'a>, search: String) -> Self {
        let config = site.config;
        let issue = view.issue;
        let group = view.group;

        let mut fams = IndexMap::new();
        let mut versions_failing = Vec::new();
        let mut targets_failing = BTreeSet::new();
        for family in &group.families {
            let entry = FamilyEntry::new(config, group, family);
            versions_failing.extend(&entry.versions);
            targets_failing.extend(&family.targets);
            fams.insert(config.families[family.family].id.as_str(), entry);
        }
        let kinds = site
            .members(view)
            .map(|member| labels::kind(member.issue.outcome));
        let constructs = issue.constructs.iter().map(|each| each.name.as_str());
        let citations = site.citations(view).list.iter();
        let with_section = citations.filter(|citation| !citation.section.is_empty());
        let fails_to_compile = matches!(issue.outcome, Outcome::Rejected | Outcome::Ice);
        let reproducers = if view.is_head() {
            group.issues.len()
        } else {
            0
        };

        Self {
            id: &issue.id,
            page: &issue.page,
            title: view.title,
            kind: labels::kind(issue.outcome),
            kinds: kinds.collect(),
            phase: if fails_to_compile {
                "compile"
            } else {
                "offload"
            },
            stage: view.verdict.step,
            symptom: issue.outcome,
            failure: labels::failure(issue.outcome, view.verdict.step),
            lang: issue.program.source.lang(),
            model: issue.program.stated_model,
            constructs: constructs.collect(),
            legality: issue.legality,
            legality_words: labels::legality(issue.legality).words,
            legality_why: issue.notes.legality_why.as_deref(),
            defect: &site.issue(issue.head).issue.id,
            reproducers,
            versions_failing,
            targets_failing: target_ids(config, &targets_failing),
            status: view.verdict.status,
            status_version: version(config, view.verdict.status_release),
            regression: group.is_regression(),
            specs: with_section.map(cited_section).collect(),
            search,
            mixed_reason: issue.notes.mixed_reason.as_deref(),
            fams,
        }
    }

    /// Its line of the CSV, with the line end.
    pub fn csv_line(&self) -> String {
        self.csv_line_as(self.status, self.status_version)
    }

    /// Its line of the CSV with another status than its own, such as that of its group in one
    /// family. `version` is that of the release that fixed or changed it.
    pub fn csv_line_as(&self, status: Status, version: Option<&str>) -> String {
        let fields = [
            self.id,
            self.title,
            self.kind.as_str(),
            self.phase,
            self.stage.as_str(),
            self.symptom.as_str(),
            self.legality.as_str(),
            self.lang.as_str(),
            self.model.map_or("", Model::as_str),
            &self.versions_failing.join(" "),
            &self.targets_failing.join(" "),
            status.as_str(),
            version.unwrap_or_default(),
            &self.regression.to_string(),
            &self.reproducers.to_string(),
            &self.specs.iter().join(" "),
        ];
        let mut writer = csv::WriterBuilder::new()
            .buffer_capacity(512)
            .from_writer(Vec::new());
        // Writing to memory cannot fail.
        let _ = writer.write_record(fields.map(never_a_formula));
        String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
    }
}

/// A field that a spreadsheet would take for a formula gets an apostrophe in front.
fn never_a_formula(field: &str) -> String {
    if field.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{field}")
    } else {
        field.to_owned()
    }
}

impl<'a> FamilyEntry<'a> {
    fn new(config: &'a Config, group: &Group, family: &FamilyVerdict) -> Self {
        let id_of = |&toolchain: &ToolchainId| config.toolchains[toolchain].id.as_str();
        let mut states = IndexMap::new();
        for toolchain in config.toolchains_of(family.family) {
            states.insert(id_of(toolchain), group.worst_conclusion(*toolchain));
        }
        Self {
            versions: family.toolchains.iter().map(id_of).collect(),
            targets: target_ids(config, &family.targets),
            status: family.status,
            status_version: version(config, family.release),
            regression: !family.regressions.is_empty(),
            states,
        }
    }
}

fn version(config: &Config, release: Option<ReleaseId>) -> Option<&str> {
    Some(&config.releases[release?].version)
}

/// The `id` that `catalog.toml` gives each of these targets.
pub fn target_ids<'a>(config: &'a Config, targets: &BTreeSet<TargetId>) -> Vec<&'a str> {
    let id_of = |&target: &TargetId| config.targets[target].id.as_str();
    targets.iter().map(id_of).collect()
}

/// `data/issues.json`
#[derive(Serialize)]
pub struct AllEntries<'a> {
    issues: Vec<&'a IssueEntry<'a>>,
    counts: Counts,
    /// For each family, the targets on which it has a verdict.
    ran: IndexMap<&'a str, Vec<&'a str>>,
    /// For each toolchain, the targets on which it has a verdict.
    ran_tc: IndexMap<&'a str, Vec<&'a str>>,
}

#[derive(Serialize)]
struct Counts {
    /// A group counts once.
    defects: usize,
    /// Each member of a group counts.
    findings: usize,
}

impl<'a> AllEntries<'a> {
    /// `issues` are the entries of all issues that are not withdrawn.
    pub fn new(site: &'a SiteView, issues: Vec<&'a IssueEntry<'a>>) -> Self {
        let config = site.config;
        let has_verdict = |&cell: &CellId| {
            let mut issues = site.listed_issues();
            issues.any(|view| view.verdict.program[cell].conclusion().is_verdict())
        };
        let mut ran = IndexMap::new();
        let mut ran_tc = IndexMap::new();
        for family in &config.families {
            let mut of_family = BTreeSet::new();
            for &toolchain in &family.toolchains {
                let cells = config.cells_of_toolchain(toolchain).filter(has_verdict);
                let targets: BTreeSet<TargetId> = cells.map(|cell| cell.target).collect();
                let id = config.toolchains[toolchain].id.as_str();
                ran_tc.insert(id, target_ids(config, &targets));
                of_family.extend(targets);
            }
            ran.insert(family.id.as_str(), target_ids(config, &of_family));
        }
        Self {
            counts: Counts {
                defects: site.defects.len(),
                findings: issues.len(),
            },
            issues,
            ran,
            ran_tc,
        }
    }
}
