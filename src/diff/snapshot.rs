//! All verdicts of a site in one small file, `data/verdicts.json`: what `diff` compares.

use crate::catalog::{Date, Issue, ReleaseId, Sha};
use crate::keyword::Keyword;
use crate::verdict::{Cell, Reason, State, Status};
use crate::view::{IssueView, SiteView};
use crate::wording::labels;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    toolchains: Vec<Toolchain>,
    targets: Vec<Target>,
    /// The distinct states of cells: most cells share a few.
    states: Vec<CellState>,
    pub(super) issues: Vec<IssueState>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Toolchain {
    pub id: String,
    pub name: String,
    pub family: String,
    pub family_name: String,
    pub version: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Target {
    pub id: String,
    pub name: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct IssueState {
    pub id: String,
    pub title: String,
    pub aliases: Vec<String>,
    pub status: Standing,
    pub families: BTreeMap<String, Standing>,
    pub regressions: Vec<Regression>,
    /// For each toolchain and target, an index in `states`.
    cells: Vec<usize>,
    /// For each of them, the time of its newest run in seconds; 0 when it has no date.
    newest: Vec<i64>,
    /// A hash of what classes its runs.
    pub rules: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Standing {
    pub status: Status,
    pub words: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Regression {
    pub family: String,
    pub version: String,
    pub last_good: String,
    pub target: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct CellState {
    pub state: State,
    pub reason: Reason,
    pub runs: u32,
    pub issue_runs: u32,
    pub passes: u32,
    pub stale: bool,
}

/// A toolchain and a target of either snapshot, with its index in each.
pub(super) struct Column<'a> {
    pub toolchain: &'a Toolchain,
    pub target: &'a Target,
    pub old: Option<usize>,
    pub new: Option<usize>,
}

fn rules_hash(issue: &Issue) -> String {
    let rules = &issue.program.rules;
    let patterns = rules
        .symptoms
        .iter()
        .chain([&rules.expect])
        .map(|pattern| pattern.text.as_str());
    Sha::of(
        patterns
            .chain([issue.outcome.as_str()])
            .collect::<Vec<_>>()
            .join("\0")
            .as_bytes(),
    )
    .to_string()
}

impl IssueState {
    pub(super) fn newest(&self, cell: Option<usize>) -> i64 {
        cell.and_then(|cell| self.newest.get(cell))
            .copied()
            .unwrap_or(0)
    }
}

impl Snapshot {
    pub fn of(site: &SiteView) -> Self {
        let config = site.config;
        let mut states = indexmap::IndexSet::<CellState, rustc_hash::FxBuildHasher>::default();
        let version = |release: ReleaseId| config.releases[release].version.clone();
        let standing = |status, release: Option<ReleaseId>| Standing {
            status,
            words: labels::status_in_family(config, status, release).words,
        };
        let newest = |cell: &Cell| cell.evidence.as_ref()?.runs.last;
        let issue = |IssueView {
                         issue,
                         verdict,
                         title,
                         ..
                     }: IssueView| {
            let regressions = verdict
                .families
                .iter()
                .flat_map(|family| &family.regressions)
                .map(|regression| Regression {
                    family: config.families[config.releases[regression.release].family]
                        .id
                        .clone(),
                    version: version(regression.release),
                    last_good: version(regression.last_good),
                    target: config.targets[regression.target].id.clone(),
                });
            let cells = verdict.program.values().map(|cell| CellState {
                state: cell.state,
                reason: cell.reason,
                runs: cell.runs(),
                issue_runs: cell.issue_runs(),
                passes: cell
                    .evidence
                    .as_ref()
                    .map_or(0, |evidence| evidence.pass.count),
                stale: cell.is_stale(),
            });
            IssueState {
                id: issue.id.clone(),
                title: title.to_owned(),
                aliases: issue.aliases.clone(),
                status: standing(verdict.status, verdict.status_release),
                families: verdict
                    .families
                    .iter()
                    .map(|f| {
                        (
                            config.families[f.family].id.clone(),
                            standing(f.status, f.release),
                        )
                    })
                    .collect(),
                regressions: regressions.collect(),
                cells: cells.map(|cell| states.insert_full(cell).0).collect(),
                newest: verdict
                    .program
                    .values()
                    .map(|cell| newest(cell).map_or(0, Date::seconds))
                    .collect(),
                rules: rules_hash(issue),
            }
        };
        let toolchain = |toolchain: &crate::catalog::Toolchain| {
            let family = &config.families[toolchain.family];
            let [id, name, family, family_name, version] = [
                &toolchain.id,
                &toolchain.name,
                &family.id,
                &family.name,
                &toolchain.version,
            ]
            .map(String::clone);
            Toolchain {
                id,
                name,
                family,
                family_name,
                version,
            }
        };
        Self {
            issues: site.listed_issues().map(issue).collect(),
            toolchains: config.toolchains.iter().map(toolchain).collect(),
            targets: config
                .targets
                .iter()
                .map(|target| Target {
                    id: target.id.clone(),
                    name: target.short.clone(),
                })
                .collect(),
            states: states.into_iter().collect(),
        }
    }

    /// A cell that the matrix lacks was not run.
    pub(super) fn cell(&self, issue: &IssueState, index: Option<usize>) -> CellState {
        let known = index.and_then(|index| self.states.get(*issue.cells.get(index)?));
        known.copied().unwrap_or(CellState {
            state: State::Unknown,
            reason: Reason::NotRun,
            runs: 0,
            issue_runs: 0,
            passes: 0,
            stale: false,
        })
    }

    /// The cells of both matrices, matched by their ids.
    pub(super) fn align<'a>(&'a self, new: &'a Self) -> Vec<Column<'a>> {
        let mut columns = IndexMap::new();
        for (snapshot, is_new) in [(new, true), (self, false)] {
            let cells = snapshot.toolchains.iter().flat_map(|toolchain| {
                snapshot
                    .targets
                    .iter()
                    .map(move |target| (toolchain, target))
            });
            for (index, (toolchain, target)) in cells.enumerate() {
                let column = columns
                    .entry((&toolchain.id, &target.id))
                    .or_insert(Column {
                        toolchain,
                        target,
                        old: None,
                        new: None,
                    });
                *if is_new {
                    &mut column.new
                } else {
                    &mut column.old
                } = Some(index);
            }
        }
        columns.into_values().collect()
    }
}
