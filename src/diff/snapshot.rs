//! All verdicts of a site in one small file, `data/verdicts.json`: what `diff` compares.
//!
//! `diff` also reads the file of a site that an older version built. So a key is never renamed,
//! and a new one has a default.

use crate::catalog::{self, Config, Date, Issue, ReleaseId, Sha};
use crate::keyword::Keyword;
use crate::verdict::{self, Cell, Conclusion, Reason, State, Status};
use crate::view::{IssueView, SiteView};
use crate::wording::{history, labels};
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One state of a catalog. Things are named by their ids, since two states can differ in their
/// toolchains, targets and issues.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// Where the site is, for links.
    #[serde(default)]
    pub(super) base_url: Option<String>,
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
    pub status: NamedStatus,
    /// By the family's id.
    pub families: BTreeMap<String, NamedStatus>,
    pub regressions: Vec<Regression>,
    /// For each cell, in the order of [`Snapshot::cells`], an index in the snapshot's `states`.
    cells: Vec<usize>,
    /// For each cell, the time of its newest result in seconds; 0 when it has no date.
    newest: Vec<i64>,
    /// A hash of its `symptom`, `expect` and outcome. When it changes, the same rows may give other
    /// verdicts.
    pub rules: String,
}

/// A status, and its words: `Fixed in 21.0.3`.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct NamedStatus {
    pub status: Status,
    pub words: String,
    /// What must follow the words: `, not confirmed on MI250X`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub caveat: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Regression {
    pub family: String,
    pub version: String,
    pub last_good: String,
    pub target: String,
}

/// One cell's verdict. Its counts are of the runs that the verdict rests on: those of the present
/// text of the program, or those of earlier texts if it is `stale`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct CellState {
    pub state: State,
    pub reason: Reason,
    pub runs: u32,
    pub issue_runs: u32,
    pub passes: u32,
    pub stale: bool,
    /// `None` in the snapshot of version 0.1.
    #[serde(default, rename = "rows")]
    pub totals: Option<Totals>,
}

/// A cell's rows, counted over all texts of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Totals {
    /// Those with no result too.
    #[serde(default)]
    pub rows: u32,
    #[serde(rename = "runs")]
    pub results: u32,
    pub passes: u32,
}

impl Snapshot {
    /// The state of a judged catalog, without its withdrawn issues.
    pub fn of(site: &SiteView) -> Self {
        let config = site.config;
        let mut states = IndexSet::default();
        let mut issues = Vec::new();
        for view in site.listed_issues() {
            issues.push(IssueState::of(config, view, &mut states));
        }
        let toolchains = config.toolchains.iter();
        Self {
            base_url: config.site.base_url.clone(),
            toolchains: toolchains.map(|each| Toolchain::of(config, each)).collect(),
            targets: config.targets.iter().map(Target::of).collect(),
            states: states.into_iter().collect(),
            issues,
        }
    }

    /// The toolchain and the target at each position of an issue's cells.
    pub(super) fn cells(&self) -> impl Iterator<Item = (&Toolchain, &Target)> {
        self.toolchains.iter().cartesian_product(&self.targets)
    }

    /// An issue's cell at a position of [`Self::cells`]. The position is `None` for a toolchain or
    /// a target that only the other snapshot has; such a cell counts as not run.
    pub(super) fn cell(&self, issue: &IssueState, position: Option<usize>) -> CellState {
        let index = position.and_then(|position| issue.cells.get(position));
        let state = index.and_then(|&index| self.states.get(index));
        state.copied().unwrap_or(CellState::NOT_RUN)
    }
}

impl Toolchain {
    fn of(config: &Config, toolchain: &catalog::Toolchain) -> Self {
        let family = &config.families[toolchain.family];
        Self {
            id: toolchain.id.clone(),
            name: toolchain.name.clone(),
            family: family.id.clone(),
            family_name: family.name.clone(),
            version: toolchain.release_version(),
        }
    }
}

impl Target {
    fn of(target: &catalog::Target) -> Self {
        Self {
            id: target.id.clone(),
            name: target.short.clone(),
        }
    }
}

impl IssueState {
    /// The state of one issue. Its cells are stored as indexes in `states`, to which each state
    /// that is not there yet is added.
    fn of(
        config: &Config,
        view: IssueView,
        states: &mut IndexSet<CellState, FxBuildHasher>,
    ) -> Self {
        let verdict = view.verdict;
        let mut families = BTreeMap::new();
        let mut regressions = Vec::new();
        for family in &verdict.families {
            let status = NamedStatus {
                caveat: history::status_caveat(config, family),
                ..NamedStatus::of(config, family.status, family.release)
            };
            families.insert(config.families[family.family].id.clone(), status);
            for regression in &family.regressions {
                regressions.push(Regression::of(config, regression));
            }
        }
        let mut cells = Vec::new();
        let mut newest = Vec::new();
        for cell in verdict.program.values() {
            let (index, _) = states.insert_full(CellState::of(cell));
            cells.push(index);
            newest.push(cell.recorded().newest_result.map_or(0, Date::seconds));
        }
        Self {
            id: view.issue.id.clone(),
            title: view.title.to_owned(),
            aliases: view.issue.aliases.clone(),
            status: NamedStatus::of(config, verdict.status, verdict.status_release),
            families,
            regressions,
            cells,
            newest,
            rules: rules_hash(view.issue),
        }
    }

    /// The time of the newest result in the cell at a position, or 0.
    pub fn newest(&self, position: Option<usize>) -> i64 {
        let time = position.and_then(|position| self.newest.get(position));
        time.copied().unwrap_or(0)
    }
}

/// The value of [`IssueState::rules`].
fn rules_hash(issue: &Issue) -> String {
    let rules = &issue.program.rules;
    let mut parts: Vec<&str> = Vec::new();
    for pattern in rules.symptoms.iter().chain([&rules.expect]) {
        parts.push(&pattern.text);
    }
    parts.push(issue.outcome.as_str());
    Sha::of(parts.join("\0").as_bytes()).to_string()
}

impl NamedStatus {
    fn of(config: &Config, status: Status, release: Option<ReleaseId>) -> Self {
        let words = labels::status_in_family(config, status, release).words;
        Self {
            status,
            words,
            caveat: String::new(),
        }
    }
}

impl Regression {
    fn of(config: &Config, regression: &verdict::Regression) -> Self {
        let release = &config.releases[regression.release];
        Self {
            family: config.families[release.family].id.clone(),
            version: release.version.clone(),
            last_good: config.releases[regression.last_good].version.clone(),
            target: config.targets[regression.target].id.clone(),
        }
    }
}

impl CellState {
    const NOT_RUN: Self = Self {
        state: State::Unknown,
        reason: Reason::NotRun,
        runs: 0,
        issue_runs: 0,
        passes: 0,
        stale: false,
        totals: None,
    };

    fn of(cell: &Cell) -> Self {
        let recorded = cell.recorded();
        Self {
            state: cell.state,
            reason: cell.reason,
            runs: cell.runs(),
            issue_runs: cell.issue_runs(),
            passes: cell.passes(),
            stale: cell.is_stale(),
            totals: Some(Totals {
                rows: recorded.rows,
                results: recorded.results,
                passes: recorded.passes,
            }),
        }
    }

    pub fn conclusion(self) -> Conclusion {
        Conclusion::of(self.state, self.issue_runs)
    }

    /// How many of its runs fail, with the issue or in another way.
    pub fn failures(self) -> u32 {
        self.runs.saturating_sub(self.passes)
    }

    pub fn has_result(self) -> bool {
        self.runs > 0
    }

    pub fn is_intermittent(self) -> bool {
        self.state == State::Unknown && self.issue_runs > 0
    }
}
