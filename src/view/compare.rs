//! The comparison of two releases: a table of neighbours in the page, and data for any pair.

use super::compilers::previous_release;
use super::{Link, Site, paths, words};
use crate::judge::{Finding, Upgrade};
use crate::model::{Config, Install, Keyword};
use indexmap::IndexSet;
use serde::Serialize;

/// The groups, in the order of the page.
const GROUPS: [Upgrade; 4] = [Upgrade::NewlyFailing, Upgrade::NowCorrect, Upgrade::StillFailing, Upgrade::CannotTell];

fn first_id(config: &Config, release: usize) -> &str {
    &config.toolchains[config.releases[release].toolchains.start].id
}

pub fn link(config: &Config, from: usize, to: usize) -> Link {
    Link {
        text: format!("{} to {}", config.releases[from].label, config.releases[to].version),
        href: paths::with_query(paths::COMPARE, &[("from", first_id(config, from)), ("to", first_id(config, to))]),
    }
}

fn install(config: &Config, release: usize, target: usize) -> Option<&Install> {
    config.releases[release]
        .toolchains
        .clone()
        .find_map(|toolchain| config.toolchains[toolchain].installs[target].as_ref())
}

/// What differs between the recipes of two releases of one family, their own versions aside.
pub fn recipe_changes(config: &Config, from: usize, to: usize) -> Vec<String> {
    let mut changes = IndexSet::new();
    for (old, new) in
        (0..config.targets.len()).filter_map(|target| install(config, from, target).zip(install(config, to, target)))
    {
        for (name, after) in new.vars.iter().filter(|(name, _)| *name != "version") {
            let before = old.vars.get(name).filter(|before| *before != after);
            changes
                .extend(before.map(|before| format!("{} {} → {}", words::variable(name), before.trim(), after.trim())));
        }
        for (ours, theirs, verb) in [(old, new, "drops"), (new, old, "adds")] {
            let templates = ours.setup_template.lines().zip(ours.setup.lines());
            let lines =
                templates.filter(|(template, _)| !theirs.setup_template.lines().any(|other| other == *template));
            changes.extend(lines.map(|(_, line)| format!("the setup {verb} {line}")));
        }
    }
    let compile = |release: usize| &config.toolchains[config.releases[release].toolchains.start].compile;
    changes.extend((compile(from) != compile(to)).then(|| "the compile line differs".to_owned()));
    changes.into_iter().collect()
}

#[derive(Serialize)]
pub struct ComparePage<'a> {
    /// An id and a label.
    releases: Vec<(&'a str, &'a str)>,
    targets: Vec<(&'a str, &'a str)>,
    groups: [(Upgrade, &'static str); 4],
    steps: Vec<Neighbours>,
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
    pub fn new(site: &'a Site) -> Self {
        let config = site.config;
        let neighbours = |to| {
            let from = previous_release(config, to)?;
            let mut counts = [0; 4];
            for subject in site.defects() {
                let on = |target| Upgrade::of_group(subject.group, &site.published.verdicts, [from, to], target);
                let groups: Vec<Upgrade> = (0..config.targets.len()).filter_map(on).collect();
                counts.iter_mut().zip(GROUPS).for_each(|(count, group)| *count += usize::from(groups.contains(&group)));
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
                .iter()
                .enumerate()
                .map(|(index, release)| (first_id(config, index), release.label.as_str()))
                .collect(),
            targets: config.targets.iter().map(|target| (target.id.as_str(), target.short.as_str())).collect(),
            groups: GROUPS.map(|group| (group, words::upgrade(group))),
            steps: (0..config.releases.len()).filter_map(neighbours).collect(),
        }
    }
}

#[derive(Serialize)]
pub struct CompareData<'a> {
    releases: Vec<ReleaseData<'a>>,
    /// The words for each finding; its index is its digit in `programs`.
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
    pub fn new(site: &'a Site) -> Self {
        let config = site.config;
        let release = |(from, release): (usize, &'a crate::model::Release)| ReleaseData {
            ids: config.toolchains[release.toolchains.clone()].iter().map(|toolchain| toolchain.id.as_str()).collect(),
            family: release.family,
            targets: (0..config.targets.len()).filter(|&target| install(config, from, target).is_some()).collect(),
            changes: config
                .releases
                .iter()
                .enumerate()
                .map(|(to, other)| (other.family == release.family).then(|| recipe_changes(config, from, to)))
                .collect(),
        };
        let digits = |member: super::Subject| {
            let findings = (0..config.releases.len()).flat_map(|release| member.verdict.findings(release));
            findings.map(|&finding| char::from(b'0' + finding as u8)).collect()
        };
        let defect = |subject: super::Subject<'a>| DefectData {
            title: subject.title,
            href: &site.titles[subject.index].href,
            failure: words::failure(subject.issue.outcome, subject.verdict.step),
            programs: site.members(subject).map(digits).collect(),
        };
        Self {
            releases: config.releases.iter().enumerate().map(release).collect(),
            findings: Finding::ALL.iter().map(|&finding| words::finding(finding)).collect(),
            outcomes: Finding::ALL
                .iter()
                .map(|&from| Finding::ALL.iter().map(|&to| Upgrade::between(from, to)).collect())
                .collect(),
            precedence: Upgrade::ALL,
            defects: site.defects().map(defect).collect(),
        }
    }
}
