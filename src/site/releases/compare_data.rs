//! The data from which `static/compare.js` compares any two releases. `types/site.d.ts` mirrors it.
//!
//! Nothing here is listed for each pair of releases, so it grows in step with their number.

use crate::catalog::{Config, ReleaseId, TargetId};
use crate::verdict::Conclusion;
use crate::verdict::history::{Upgrade, UpgradeTable, recipe_changes, release_targets};
use crate::view::{IssueView, SiteView};
use crate::wording::{history, labels};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Serialize)]
pub(super) struct CompareData<'a> {
    releases: Vec<ReleaseData<'a>>,
    /// Everything that an upgrade can do to a cell, the most cautious outcome first.
    outcomes: Vec<OutcomeData>,
    /// See [`UpgradeTable::table`].
    table: &'a [Vec<Option<usize>>],
    defects: Vec<DefectData<'a>>,
}

#[derive(Serialize)]
struct ReleaseData<'a> {
    /// Every name that an address may give it.
    ids: Vec<&'a str>,
    family: usize,
    targets: Vec<usize>,
    /// How the recipe changes on the way up to it from the release before.
    up: Vec<ChangeData>,
    /// How the recipe changes on the way back down.
    down: Vec<ChangeData>,
}

#[derive(Serialize)]
struct ChangeData {
    words: String,
    targets: Vec<usize>,
}

#[derive(Serialize)]
struct OutcomeData {
    group: Upgrade,
    words: String,
    had_issue: bool,
}

#[derive(Serialize)]
struct DefectData<'a> {
    /// The head first.
    programs: Vec<ProgramData<'a>>,
    /// By family: the targets that had the issue, and on which its fix is not confirmed.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    not_confirmed: BTreeMap<usize, Vec<usize>>,
}

#[derive(Serialize)]
struct ProgramData<'a> {
    title: &'a str,
    href: &'a str,
    failure: &'static str,
    /// See [`UpgradeTable::results`].
    results: &'a [usize],
}

impl<'a> CompareData<'a> {
    pub fn new(site: &'a SiteView, upgrades: &'a UpgradeTable) -> Self {
        let config = site.config;
        let outcomes = upgrades.outcomes.iter().map(|outcome| OutcomeData {
            group: outcome.upgrade,
            words: history::outcome(outcome),
            had_issue: outcome.before.conclusion == Conclusion::HasIssue,
        });
        let releases = config.releases.indices().map(|id| release(config, id));
        let defects = site.defects().map(|head| defect(site, upgrades, head));
        Self {
            releases: releases.collect(),
            outcomes: outcomes.collect(),
            table: &upgrades.table,
            defects: defects.collect(),
        }
    }
}

fn release(config: &Config, id: ReleaseId) -> ReleaseData<'_> {
    let mut data = ReleaseData {
        ids: Vec::new(),
        family: config.releases[id].family.index(),
        targets: indexes(&release_targets(config, id)),
        up: Vec::new(),
        down: Vec::new(),
    };
    for &build in &config.releases[id].toolchains {
        let toolchain = &config.toolchains[build];
        data.ids.push(&toolchain.id);
        data.ids
            .extend(toolchain.aliases.iter().map(String::as_str));
    }
    if let Some(previous) = config.previous_release(id) {
        data.up = changes(config, previous, id);
        data.down = changes(config, id, previous);
    }
    data
}

fn changes(config: &Config, from: ReleaseId, to: ReleaseId) -> Vec<ChangeData> {
    let mut changes = Vec::new();
    for (change, targets) in &recipe_changes(config, from, to) {
        changes.push(ChangeData {
            words: history::recipe_change(change),
            targets: indexes(targets),
        });
    }
    changes
}

fn defect<'a>(
    site: &'a SiteView,
    upgrades: &'a UpgradeTable,
    head: IssueView<'a>,
) -> DefectData<'a> {
    let programs = site.members(head).map(|member| ProgramData {
        title: member.title,
        href: site.href(member.id),
        failure: labels::failure(member.issue.outcome, member.verdict.step),
        results: &upgrades.results[member.id],
    });
    let mut not_confirmed = BTreeMap::new();
    for family in &head.group.families {
        if !family.not_rerun.is_empty() {
            not_confirmed.insert(family.family.index(), indexes(&family.not_rerun));
        }
    }
    DefectData {
        programs: programs.collect(),
        not_confirmed,
    }
}

fn indexes(targets: &BTreeSet<TargetId>) -> Vec<usize> {
    targets.iter().map(|target| target.index()).collect()
}
