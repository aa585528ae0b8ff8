//! What `templates/compare.html` gets: the form, the empty groups, and a table of neighbours that
//! needs no script.

use super::links;
use crate::catalog::{Config, ReleaseId};
use crate::verdict::history::{Upgrade, UpgradeTable, recipe_changes};
use crate::view::Link;
use crate::wording::history;
use serde::Serialize;

/// The groups, in the order of the page.
const GROUPS: [Upgrade; 5] = [
    Upgrade::NewlyFailing,
    Upgrade::NewlyFailingOtherwise,
    Upgrade::NowCorrect,
    Upgrade::StillFailing,
    Upgrade::CannotTell,
];

#[derive(Serialize)]
pub(super) struct ComparePage<'a> {
    releases: Vec<Choice<'a>>,
    targets: Vec<Choice<'a>>,
    groups: [Group; GROUPS.len()],
    steps: Vec<Neighbours>,
}

#[derive(Serialize)]
struct Choice<'a> {
    id: &'a str,
    name: &'a str,
}

#[derive(Serialize)]
struct Group {
    id: Upgrade,
    name: &'static str,
    meaning: &'static str,
}

/// The upgrade from one release to the next.
#[derive(Serialize)]
struct Neighbours {
    link: Link,
    release_page: String,
    /// The defects in each group.
    counts: [usize; GROUPS.len()],
    changes: Vec<String>,
}

impl<'a> ComparePage<'a> {
    pub fn new(config: &'a Config, upgrades: &UpgradeTable) -> Self {
        let mut releases = Vec::new();
        let mut steps = Vec::new();
        for (id, release) in config.releases.iter_enumerated() {
            releases.push(Choice {
                id: &links::first_build(config, id).id,
                name: &release.label,
            });
            steps.extend(Neighbours::up_to(config, upgrades, id));
        }
        let targets = config.targets.iter().map(|target| Choice {
            id: &target.id,
            name: &target.short,
        });
        Self {
            releases,
            targets: targets.collect(),
            groups: GROUPS.map(|id| Group {
                id,
                name: history::upgrade_name(id),
                meaning: history::upgrade_meaning(id),
            }),
            steps,
        }
    }
}

impl Neighbours {
    /// `None` for a family's first release.
    fn up_to(config: &Config, upgrades: &UpgradeTable, to: ReleaseId) -> Option<Self> {
        let from = config.previous_release(to)?;
        let counts = upgrades.counts(from, to);
        let changes = recipe_changes(config, from, to);
        Some(Self {
            link: links::upgrade_to(config, to)?,
            release_page: links::release(links::first_build(config, to)).href,
            counts: GROUPS.map(|group| counts.get(&group).copied().unwrap_or(0)),
            changes: changes.keys().map(history::recipe_change).collect(),
        })
    }
}
