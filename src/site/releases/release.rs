//! The page and the JSON of one release.

use super::links;
use crate::catalog::{Config, ToolchainId};
use crate::verdict::history::{RecordEntry, ReleaseRecord, recipe_changes};
use crate::view::{Link, Mention, SiteView};
use crate::wording::{cells, history, labels};
use crate::{paths, prose};
use serde::Serialize;
use std::collections::BTreeMap;

/// A page links to this many releases on either side of its own. The overview has all.
const NEIGHBOURS: usize = 4;

/// What `templates/release.html` gets.
#[derive(Serialize)]
pub(super) struct ReleasePage<'a> {
    name: &'a str,
    family: &'a str,
    targets: String,
    siblings: Vec<Link>,
    /// Numbers of defects: in the catalog, tested, with the issue, and failing another way.
    defects: usize,
    tested: usize,
    failing: usize,
    fails_otherwise: usize,
    compare: Option<Link>,
    recipe_changes: Vec<String>,
    /// Silent wrong answers first.
    failures: Vec<Failure<'a>>,
    broke: Vec<Mention<'a>>,
    fixed: Vec<Mention<'a>>,
    newly_otherwise: Vec<Mention<'a>>,
    changed: Vec<Mention<'a>>,
    otherwise: Vec<Mention<'a>>,
    /// The addresses of the list with this release chosen, of the JSON, and of the family's suite.
    list: String,
    json: String,
    suite: Option<&'a str>,
    /// Runs the suite with this toolchain, on its first target.
    suite_command: String,
}

/// The issues that fail in one way.
#[derive(Serialize)]
struct Failure<'a> {
    name: String,
    issues: Vec<Mention<'a>>,
}

impl<'a> ReleasePage<'a> {
    /// `version` is the toolchain's value of the list's `vers` parameter.
    pub fn new(
        site: &'a SiteView,
        record: &ReleaseRecord,
        version: &str,
        suite: Option<&'a str>,
    ) -> Self {
        let config = site.config;
        let toolchain = &config.toolchains[record.toolchain];
        let installs = &toolchain.installs;
        let targets = installs.indices().filter(|&each| installs[each].is_some());
        let first_target = targets.clone().next();
        let first_target = first_target.map_or("TARGET", |id| &config.targets[id].id);
        let family = &config.families[toolchain.family];
        let changes = match config.previous_release(toolchain.release) {
            Some(previous) => recipe_changes(config, previous, toolchain.release),
            None => Default::default(),
        };
        let mentions = |entries: &[RecordEntry]| {
            let mention = |entry| mention(site, record.toolchain, entry);
            entries.iter().map(mention).collect()
        };
        Self {
            name: &toolchain.name,
            family: &family.long_name,
            targets: cells::targets(config, targets),
            siblings: siblings(config, record.toolchain),
            defects: site.defects.len(),
            tested: record.tested,
            failing: record.failing.len(),
            fails_otherwise: record.fails_otherwise,
            compare: links::upgrade_to(config, toolchain.release),
            recipe_changes: changes.keys().map(history::recipe_change).collect(),
            failures: failures(site, record),
            broke: mentions(&record.regressions),
            fixed: mentions(&record.fixed),
            newly_otherwise: mentions(&record.newly_failing_otherwise),
            changed: mentions(&record.changed),
            otherwise: mentions(&record.failing_otherwise),
            list: paths::with_query(paths::INDEX, &[("vers", version)]),
            json: paths::href(&paths::compiler_json(&toolchain.id)),
            suite,
            suite_command: format!("bash {}.sh {} {first_target}", family.id, toolchain.id),
        }
    }
}

/// Links to the toolchains of the same family that are nearest to this one, itself included.
fn siblings(config: &Config, toolchain: ToolchainId) -> Vec<Link> {
    let of_family = config.toolchains_of(config.toolchains[toolchain].family);
    let is_near = |other: &&ToolchainId| other.index().abs_diff(toolchain.index()) <= NEIGHBOURS;
    let near = of_family.iter().filter(is_near);
    near.map(|&id| links::release(&config.toolchains[id]))
        .collect()
}

/// The issues that a release has, grouped by how they fail.
fn failures<'a>(site: &'a SiteView, record: &ReleaseRecord) -> Vec<Failure<'a>> {
    let mut by_way = BTreeMap::<_, Vec<Mention>>::new();
    for entry in &record.failing {
        let program = site.issue(entry.program);
        let way = (program.issue.outcome, program.verdict.step);
        let mentions = by_way.entry(way).or_default();
        mentions.push(mention(site, record.toolchain, entry));
    }
    let mut failures = Vec::new();
    for ((outcome, step), issues) in by_way {
        let name = prose::capitalise(labels::failure(outcome, step));
        failures.push(Failure { name, issues });
    }
    failures
}

fn mention<'a>(site: &'a SiteView, toolchain: ToolchainId, entry: &RecordEntry) -> Mention<'a> {
    let note = history::entry_note(site.history(), toolchain, entry);
    site.mention_for(entry.defect, entry.program, note)
}

/// `data/compilers/<toolchain>.json`. Its lists have the ids of heads.
#[derive(Serialize)]
pub(super) struct ReleaseJson<'a> {
    tc: &'a str,
    label: String,
    family: &'a str,
    version: &'a str,
    fails: Vec<&'a str>,
    regressions: Vec<&'a str>,
    fixed_or_changed: Vec<&'a str>,
    newly_failing_otherwise: Vec<&'a str>,
}

impl<'a> ReleaseJson<'a> {
    pub fn new(site: &'a SiteView, record: &ReleaseRecord) -> Self {
        let config = site.config;
        let toolchain = &config.toolchains[record.toolchain];
        let ids = |entries: &[RecordEntry]| -> Vec<&'a str> {
            let heads = entries.iter().map(|entry| site.issue(entry.defect));
            heads.map(|head| head.issue.id.as_str()).collect()
        };
        Self {
            tc: &toolchain.id,
            label: config.build_label(toolchain),
            family: &config.families[toolchain.family].id,
            version: &toolchain.version,
            fails: ids(&record.failing),
            regressions: ids(&record.regressions),
            fixed_or_changed: [ids(&record.fixed), ids(&record.changed)].concat(),
            newly_failing_otherwise: ids(&record.newly_failing_otherwise),
        }
    }
}
