//! The overview of compilers, and the page and JSON of one release.

use super::compare;
use crate::catalog::{CellId, Config, TargetId, ToolchainId};
use crate::keyword::Keyword;
use crate::site::list;
use crate::verdict::{Conclusion, Status, Step};
use crate::view::{IssueView, Link, Mention, SiteView};
use crate::wording::{cells, labels, summary};
use crate::{paths, prose};
use index_vec::IndexVec;
use serde::Serialize;
use std::collections::BTreeMap;

/// What the defects say about one toolchain. Each entry has the targets that it concerns.
pub struct Record<'a> {
    site: &'a SiteView<'a>,
    toolchain: ToolchainId,
    fails: Vec<(IssueView<'a>, Vec<TargetId>)>,
    regressions: Vec<(IssueView<'a>, String)>,
    fixed: Vec<(IssueView<'a>, String)>,
    changed: Vec<(IssueView<'a>, String)>,
    /// Defects with a verdict on any target.
    tested: usize,
}

impl<'a> Record<'a> {
    pub fn new(site: &'a SiteView<'a>, toolchain: ToolchainId) -> Self {
        let (config, details) = (site.config, &site.config.toolchains[toolchain]);
        let mut record = Self {
            site,
            toolchain,
            fails: vec![],
            regressions: vec![],
            fixed: vec![],
            changed: vec![],
            tested: 0,
        };
        for view in site.defects() {
            let conclusion = |target| view.group.conclusions[CellId::new(toolchain, target)];
            let failing: Vec<TargetId> = config
                .targets
                .indices()
                .filter(|&target| conclusion(target) == Conclusion::HasIssue)
                .collect();
            record.tested += usize::from(
                config
                    .targets
                    .indices()
                    .any(|target| conclusion(target).is_verdict()),
            );
            let Some(family) = view.group.family(details.family) else {
                continue;
            };
            let broke = family.regressions_by_release().into_iter().filter_map(
                |((release, good), mut targets)| {
                    targets.retain(|target| release == details.release && failing.contains(target));
                    (!targets.is_empty()).then(|| {
                        format!(
                            "correct in {} on {}",
                            config.releases[good].version,
                            cells::targets(config, targets)
                        )
                    })
                },
            );
            let broke: Vec<String> = broke.collect();
            if !broke.is_empty() {
                record.regressions.push((view, broke.join("; ")));
            }
            if family.release == Some(details.release)
                && family
                    .targets
                    .iter()
                    .any(|&target| conclusion(target).is_verdict())
            {
                let list = if family.status == Status::Fixed {
                    &mut record.fixed
                } else {
                    &mut record.changed
                };
                list.push((view, summary::not_rerun(config, family).unwrap_or_default()));
            }
            if !failing.is_empty() {
                record.fails.push((view, failing));
            }
        }
        record
    }

    pub fn json(&self) -> CompilerJson<'a> {
        fn ids<'a, T>(list: &[(IssueView<'a>, T)]) -> impl Iterator<Item = &'a str> {
            list.iter().map(|(view, _)| view.issue.id.as_str())
        }
        let (config, toolchain) = (
            self.site.config,
            &self.site.config.toolchains[self.toolchain],
        );
        CompilerJson {
            tc: &toolchain.id,
            label: config.build_label(toolchain),
            family: &config.families[toolchain.family].id,
            version: &toolchain.version,
            fails: ids(&self.fails).collect(),
            regressions: ids(&self.regressions).collect(),
            fixed_or_changed: ids(&self.fixed).chain(ids(&self.changed)).collect(),
        }
    }

    pub fn page(&self) -> ReleasePage<'a> {
        let (site, config, toolchain) = (
            self.site,
            self.site.config,
            &self.site.config.toolchains[self.toolchain],
        );
        let mut by_failure = BTreeMap::<_, Vec<Mention>>::new();
        for (view, targets) in &self.fails {
            let family = view.group.family(toolchain.family);
            let status = family
                .map(|family| labels::status(config, family.status, family.release).words)
                .unwrap_or_default();
            let note = format!(
                "{} · {status}",
                cells::targets(config, targets.iter().copied())
            );
            by_failure
                .entry((view.issue.outcome, view.verdict.step))
                .or_default()
                .push(site.mention(view.id, note));
        }
        let mentions = |list: &[(IssueView, String)]| {
            list.iter()
                .map(|(view, note)| site.mention(view.id, note.clone()))
                .collect()
        };
        let previous = config.previous_release(toolchain.release);
        let link = |tc: &crate::catalog::Toolchain| Link {
            text: tc.name.clone(),
            href: paths::href(&paths::compiler(&tc.id)),
        };
        ReleasePage {
            name: &toolchain.name,
            family: &config.families[toolchain.family].long_name,
            targets: cells::targets(
                config,
                config
                    .targets
                    .indices()
                    .filter(|&target| toolchain.installs[target].is_some()),
            ),
            siblings: config
                .toolchains_of(toolchain.family)
                .iter()
                .map(|&id| &config.toolchains[id])
                .map(link)
                .collect(),
            tested: self.tested,
            defects: site.defects.len(),
            failing: self.fails.len(),
            compare: previous.map(|previous| compare::link(config, previous, toolchain.release)),
            recipe_changes: previous
                .map(|previous| compare::recipe_changes(config, previous, toolchain.release))
                .unwrap_or_default(),
            list: paths::with_query(
                paths::INDEX,
                &[
                    ("vers", &list::version_parameter(config, toolchain)),
                    ("st", "all"),
                ],
            ),
            broke: mentions(&self.regressions),
            fixed: mentions(&self.fixed),
            changed: mentions(&self.changed),
            failures: by_failure
                .into_iter()
                .map(|((outcome, step), issues)| Failure {
                    name: prose::capitalise(labels::failure(outcome, step)),
                    issues,
                })
                .collect(),
            json: paths::href(&paths::compiler_json(&toolchain.id)),
        }
    }
}

#[derive(Serialize)]
pub struct CompilerJson<'a> {
    tc: &'a str,
    label: String,
    family: &'a str,
    version: &'a str,
    fails: Vec<&'a str>,
    regressions: Vec<&'a str>,
    fixed_or_changed: Vec<&'a str>,
}

#[derive(Serialize)]
pub struct ReleasePage<'a> {
    pub name: &'a str,
    family: &'a str,
    targets: String,
    siblings: Vec<Link>,
    tested: usize,
    defects: usize,
    pub failing: usize,
    compare: Option<Link>,
    recipe_changes: Vec<String>,
    list: String,
    broke: Vec<Mention<'a>>,
    fixed: Vec<Mention<'a>>,
    changed: Vec<Mention<'a>>,
    /// Silent wrong answers first.
    failures: Vec<Failure<'a>>,
    json: String,
}

#[derive(Serialize)]
struct Failure<'a> {
    name: String,
    issues: Vec<Mention<'a>>,
}

#[derive(Serialize)]
struct FamilyBars<'a> {
    name: &'a str,
    bars: Vec<Bar<'a>>,
}

#[derive(Serialize)]
pub struct CompilersPage<'a> {
    families: Vec<FamilyBars<'a>>,
    steps: Vec<labels::Tag>,
}

#[derive(Serialize)]
struct Bar<'a> {
    name: &'a str,
    href: String,
    total: usize,
    tested: usize,
    segments: Vec<Segment>,
    regressions: usize,
    fixes: usize,
    compare: Option<Link>,
}

#[derive(Serialize)]
struct Segment {
    step: Step,
    words: &'static str,
    count: usize,
    /// Of the family's longest bar: families are not to be ranked against each other.
    percent: usize,
}

impl<'a> CompilersPage<'a> {
    pub fn new(config: &'a Config, records: &IndexVec<ToolchainId, Record>) -> Self {
        let bars = |toolchains: &[ToolchainId]| {
            let records = || toolchains.iter().map(|&id| &records[id]);
            let longest = records()
                .map(|record| record.fails.len())
                .max()
                .unwrap_or(0)
                .max(1);
            let bar = |record: &Record| {
                let toolchain = &config.toolchains[record.toolchain];
                let segment = |&step| {
                    let count = record
                        .fails
                        .iter()
                        .filter(|(view, _)| view.verdict.step == step)
                        .count();
                    (count > 0).then(|| Segment {
                        step,
                        words: labels::step(step),
                        count,
                        percent: count * 100 / longest,
                    })
                };
                Bar {
                    name: &toolchain.name,
                    href: paths::href(&paths::compiler(&toolchain.id)),
                    total: record.fails.len(),
                    tested: record.tested,
                    segments: Step::ALL.iter().filter_map(segment).collect(),
                    regressions: record.regressions.len(),
                    fixes: record.fixed.len(),
                    compare: config
                        .previous_release(toolchain.release)
                        .map(|previous| compare::link(config, previous, toolchain.release)),
                }
            };
            records().map(bar).collect()
        };
        let families = config.families.iter().map(|family| FamilyBars {
            name: &family.long_name,
            bars: bars(&family.toolchains),
        });
        Self {
            families: families.collect(),
            steps: Step::ALL
                .iter()
                .map(|&step| labels::Tag {
                    key: step.as_str(),
                    words: labels::step(step).to_owned(),
                })
                .collect(),
        }
    }
}
