//! An issue's entry in `data/issues.json` and its line in the CSV.

use crate::catalog::{
    CellId, Config, Lang, Legality, Model, Outcome, ReleaseId, TargetId, ToolchainId,
};
use crate::keyword::Keyword;
use crate::verdict::{Conclusion, FamilyVerdict, Status, Step};
use crate::view::{IssueDetails, IssueView, SiteView};
use crate::wording::issue::cited_section;
use crate::wording::labels::{self, Kind};
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use std::collections::BTreeSet;

pub const CSV_HEADER: &str = "id,title,kind,phase,stage,symptom,legality,lang,model,versions_failing,targets_failing,status,status_version,regression,reproducers,specs\n";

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
    model: Model,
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

pub fn target_ids<'a>(config: &'a Config, targets: &BTreeSet<TargetId>) -> Vec<&'a str> {
    targets
        .iter()
        .map(|&target| config.targets[target].id.as_str())
        .collect()
}

impl<'a> IssueEntry<'a> {
    pub fn new(details: &IssueDetails<'a>, search: String) -> Self {
        let (
            site,
            view @ IssueView {
                id,
                issue,
                verdict,
                group,
                title,
            },
        ) = (details.site, details.view);
        let config = site.config;
        let toolchain_id = |toolchain: ToolchainId| config.toolchains[toolchain].id.as_str();
        let version = |release: Option<ReleaseId>| {
            release.map(|release| config.releases[release].version.as_str())
        };
        let family = |family: &FamilyVerdict| FamilyEntry {
            versions: family
                .toolchains
                .iter()
                .copied()
                .map(toolchain_id)
                .collect(),
            targets: target_ids(config, &family.targets),
            status: family.status,
            status_version: version(family.release),
            regression: !family.regressions.is_empty(),
            states: config
                .toolchains_of(family.family)
                .iter()
                .map(|&tc| (toolchain_id(tc), group.worst_conclusion(tc)))
                .collect(),
        };
        Self {
            id: &issue.id,
            page: &issue.page,
            title,
            kind: labels::kind(issue.outcome),
            kinds: site
                .members(view)
                .map(|member| labels::kind(member.issue.outcome))
                .collect(),
            phase: if matches!(issue.outcome, Outcome::Rejected | Outcome::Ice) {
                "compile"
            } else {
                "offload"
            },
            stage: verdict.step,
            symptom: issue.outcome,
            failure: details.failure(),
            lang: issue.program.source.lang(),
            model: issue.model(),
            constructs: issue
                .constructs
                .iter()
                .map(|construct| construct.name.as_str())
                .collect(),
            legality: issue.legality,
            legality_words: labels::legality(issue.legality).0,
            legality_why: issue.notes.legality_why.as_deref(),
            defect: &site.issue(issue.head).issue.id,
            reproducers: if issue.head == id {
                group.issues.len()
            } else {
                0
            },
            versions_failing: group
                .families
                .iter()
                .flat_map(|family| &family.toolchains)
                .copied()
                .map(toolchain_id)
                .collect(),
            targets_failing: target_ids(
                config,
                &group
                    .families
                    .iter()
                    .flat_map(|family| &family.targets)
                    .copied()
                    .collect(),
            ),
            status: verdict.status,
            status_version: version(verdict.status_release),
            regression: group.is_regression(),
            specs: site
                .citations(view)
                .0
                .iter()
                .filter(|citation| !citation.section.is_empty())
                .map(cited_section)
                .collect(),
            search,
            mixed_reason: issue.notes.mixed_reason.as_deref(),
            fams: group
                .families
                .iter()
                .map(|verdict| (config.families[verdict.family].id.as_str(), family(verdict)))
                .collect(),
        }
    }

    /// A field that a spreadsheet would take for a formula gets an apostrophe in front.
    pub fn csv_line(&self) -> String {
        let fields = [
            self.id,
            self.title,
            self.kind.as_str(),
            self.phase,
            self.stage.as_str(),
            self.symptom.as_str(),
            self.legality.as_str(),
            self.lang.as_str(),
            self.model.as_str(),
            &self.versions_failing.join(" "),
            &self.targets_failing.join(" "),
            self.status.as_str(),
            self.status_version.unwrap_or_default(),
            if self.regression { "true" } else { "false" },
            &self.reproducers.to_string(),
            &self
                .specs
                .iter()
                .map(String::as_str)
                .collect::<Vec<_>>()
                .join(" "),
        ];
        let inert = |field: &str| {
            if field.trim_start().starts_with(['=', '+', '-', '@']) {
                format!("'{field}")
            } else {
                field.to_owned()
            }
        };
        let mut writer = csv::WriterBuilder::new()
            .buffer_capacity(512)
            .from_writer(Vec::new());
        // Writing to memory cannot fail.
        let _ = writer.write_record(fields.map(inert));
        String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
    }
}

/// `data/issues.json`
#[derive(Serialize)]
pub struct AllEntries<'a> {
    issues: Vec<&'a IssueEntry<'a>>,
    counts: Counts,
    ran: IndexMap<&'a str, Vec<&'a str>>,
    ran_tc: IndexMap<&'a str, Vec<&'a str>>,
}

#[derive(Serialize)]
struct Counts {
    defects: usize,
    findings: usize,
}

impl<'a> AllEntries<'a> {
    pub fn new(site: &'a SiteView, issues: Vec<&'a IssueEntry<'a>>) -> Self {
        let config = site.config;
        let has_verdict = |&cell: &CellId| {
            site.listed_issues()
                .any(|view| view.verdict.program[cell].conclusion().is_verdict())
        };
        let ran = |toolchains: &[ToolchainId]| {
            target_ids(
                config,
                &config
                    .cells_of(toolchains)
                    .filter(has_verdict)
                    .map(|cell| cell.target)
                    .collect(),
            )
        };
        Self {
            counts: Counts {
                defects: site.defects.len(),
                findings: issues.len(),
            },
            issues,
            ran: config
                .families
                .iter()
                .map(|family| (family.id.as_str(), ran(&family.toolchains)))
                .collect(),
            ran_tc: config
                .toolchains
                .iter_enumerated()
                .map(|(id, toolchain)| (toolchain.id.as_str(), ran(&[id])))
                .collect(),
        }
    }
}
