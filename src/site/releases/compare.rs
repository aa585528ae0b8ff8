//! The comparison of two releases: a table of neighbours in the page, and data for any pair.

use crate::catalog::{Config, Install, ReleaseId, TargetId};
use crate::keyword::Keyword;
use crate::paths;
use crate::verdict::Conclusion;
use crate::verdict::history::Upgrade;
use crate::view::{IssueView, Link, SiteView};
use crate::wording::labels;
use indexmap::IndexSet;
use serde::Serialize;

/// The groups, in the order of the page.
const GROUPS: [Upgrade; 4] = [
    Upgrade::NewlyFailing,
    Upgrade::NowCorrect,
    Upgrade::StillFailing,
    Upgrade::CannotTell,
];

fn first_id(config: &Config, release: ReleaseId) -> &str {
    &config.toolchains[config.releases[release].toolchains[0]].id
}

pub fn link(config: &Config, from: ReleaseId, to: ReleaseId) -> Link {
    Link {
        text: format!(
            "{} to {}",
            config.releases[from].label, config.releases[to].version
        ),
        href: paths::with_query(
            paths::COMPARE,
            &[
                ("from", first_id(config, from)),
                ("to", first_id(config, to)),
            ],
        ),
    }
}

fn install(config: &Config, release: ReleaseId, target: TargetId) -> Option<&Install> {
    config.releases[release]
        .toolchains
        .iter()
        .find_map(|&toolchain| config.toolchains[toolchain].installs[target].as_ref())
}

/// What differs between the recipes of two releases of one family, their own versions aside.
pub fn recipe_changes(config: &Config, from: ReleaseId, to: ReleaseId) -> Vec<String> {
    let mut changes = IndexSet::new();
    for (old, new) in config
        .targets
        .indices()
        .filter_map(|target| install(config, from, target).zip(install(config, to, target)))
    {
        for (name, after) in new.vars.iter().filter(|(name, _)| *name != "version") {
            let before = old.vars.get(name).filter(|before| *before != after);
            changes.extend(before.map(|before| {
                format!(
                    "{} {} → {}",
                    labels::variable(name),
                    before.trim(),
                    after.trim()
                )
            }));
        }
        for (ours, theirs, verb) in [(old, new, "drops"), (new, old, "adds")] {
            let templates = ours.setup_template.lines().zip(ours.setup.lines());
            let lines = templates.filter(|(template, _)| {
                !theirs
                    .setup_template
                    .lines()
                    .any(|other| other == *template)
            });
            changes.extend(lines.map(|(_, line)| format!("the setup {verb} {line}")));
        }
    }
    let compile =
        |release: ReleaseId| &config.toolchains[config.releases[release].toolchains[0]].compile;
    changes.extend((compile(from) != compile(to)).then(|| "the compile line differs".to_owned()));
    changes.into_iter().collect()
}

#[derive(Serialize)]
pub struct ComparePage<'a> {
    releases: Vec<Named<'a>>,
    targets: Vec<Named<'a>>,
    groups: [Named<'a>; 4],
    steps: Vec<Neighbours>,
}

#[derive(Serialize)]
struct Named<'a> {
    id: &'a str,
    name: &'a str,
}

#[derive(Serialize)]
struct Neighbours {
    link: Link,
    release_page: String,
    /// Defects in each group, on any target.
    counts: [usize; 4],
    changes: Vec<String>,
}

impl<'a> ComparePage<'a> {
    pub fn new(site: &'a SiteView) -> Self {
        let config = site.config;
        let neighbours = |to| {
            let from = config.previous_release(to)?;
            let mut counts = [0; 4];
            for view in site.defects() {
                let on = |target| {
                    Upgrade::of_group(view.group, &site.published.verdicts, [from, to], target)
                };
                let groups: Vec<Upgrade> = config.targets.indices().filter_map(on).collect();
                counts
                    .iter_mut()
                    .zip(GROUPS)
                    .for_each(|(count, group)| *count += usize::from(groups.contains(&group)));
            }
            let release_page = paths::href(&paths::compiler(first_id(config, to)));
            Some(Neighbours {
                link: link(config, from, to),
                release_page,
                counts,
                changes: recipe_changes(config, from, to),
            })
        };
        Self {
            releases: config
                .releases
                .iter_enumerated()
                .map(|(index, release)| Named {
                    id: first_id(config, index),
                    name: &release.label,
                })
                .collect(),
            targets: config
                .targets
                .iter()
                .map(|target| Named {
                    id: &target.id,
                    name: &target.short,
                })
                .collect(),
            groups: GROUPS.map(|group| Named {
                id: group.as_str(),
                name: upgrade_name(group),
            }),
            steps: config.releases.indices().filter_map(neighbours).collect(),
        }
    }
}

#[derive(Serialize)]
pub struct CompareData<'a> {
    releases: Vec<ReleaseData<'a>>,
    /// The words for each conclusion; its index is its digit in `programs`.
    findings: Vec<&'static str>,
    /// The group for each pair of findings, so that the script holds no rule.
    outcomes: Vec<Vec<Option<Upgrade>>>,
    /// Most cautious first.
    precedence: &'static [Upgrade],
    defects: Vec<DefectData<'a>>,
}

#[derive(Serialize)]
struct ReleaseData<'a> {
    ids: Vec<&'a str>,
    family: usize,
    targets: Vec<usize>,
    /// What else changes on the way to each release; `None` for another family's.
    changes: Vec<Option<Vec<String>>>,
}

#[derive(Serialize)]
struct DefectData<'a> {
    title: &'a str,
    href: &'a str,
    failure: &'static str,
    /// For each member, a digit for each release and target.
    programs: Vec<String>,
}

impl<'a> CompareData<'a> {
    pub fn new(site: &'a SiteView) -> Self {
        let config = site.config;
        let release = |(from, release): (ReleaseId, &'a crate::catalog::Release)| ReleaseData {
            ids: release
                .toolchains
                .iter()
                .map(|&toolchain| config.toolchains[toolchain].id.as_str())
                .collect(),
            family: release.family.index(),
            targets: config
                .targets
                .indices()
                .filter(|&target| install(config, from, target).is_some())
                .map(TargetId::index)
                .collect(),
            changes: config
                .releases
                .iter_enumerated()
                .map(|(to, other)| {
                    (other.family == release.family).then(|| recipe_changes(config, from, to))
                })
                .collect(),
        };
        let digits = |member: IssueView| {
            let findings = config
                .releases
                .indices()
                .flat_map(|release| member.verdict.conclusions(release));
            findings
                .map(|&conclusion| char::from(b'0' + conclusion as u8))
                .collect()
        };
        let defect = |view: IssueView<'a>| DefectData {
            title: view.title,
            href: site.href(view.id),
            failure: labels::failure(view.issue.outcome, view.verdict.step),
            programs: site.members(view).map(digits).collect(),
        };
        Self {
            releases: config.releases.iter_enumerated().map(release).collect(),
            findings: Conclusion::ALL
                .iter()
                .map(|&conclusion| labels::conclusion(conclusion))
                .collect(),
            outcomes: Conclusion::ALL
                .iter()
                .map(|&from| {
                    Conclusion::ALL
                        .iter()
                        .map(|&to| Upgrade::between(from, to))
                        .collect()
                })
                .collect(),
            precedence: Upgrade::ALL,
            defects: site.defects().map(defect).collect(),
        }
    }
}

fn upgrade_name(upgrade: Upgrade) -> &'static str {
    match upgrade {
        Upgrade::NewlyFailing => "Newly failing",
        Upgrade::NowCorrect => "Now correct",
        Upgrade::StillFailing => "Still failing",
        Upgrade::CannotTell => "Cannot tell",
    }
}
