//! The issue list: its order, its filters and its rows.

use super::entry::worst_finding;
use super::words::{self, Standing, Tag};
use super::{Mention, Site, Subject, story};
use crate::judge::{Finding, Step};
use crate::model::{Config, Keyword, Legality, Toolchain};
use crate::prose;
use indexmap::IndexSet;
use rayon::prelude::*;
use serde::Serialize;
use std::cmp::Reverse;

const MOST_CONSTRUCTS: usize = 5;

/// Run-time failures first, then settled legality, regressions, reach and title.
pub fn default_order(Subject { issue, verdict, group, title, .. }: Subject) -> impl Ord + use<> {
    let reach: usize = group.families.iter().map(|family| family.toolchains.len() * family.targets.len()).sum();
    (
        verdict.step != Step::Run,
        words::legality(issue.legality).1,
        !group.is_regression(),
        Reverse(reach),
        title.to_lowercase(),
    )
}

#[derive(Serialize)]
pub struct ListPage<'a> {
    defects: usize,
    findings: usize,
    families: Vec<Heading<'a>>,
    facets: Vec<Facet>,
    rows: Vec<ListRow<'a>>,
}

#[derive(Serialize)]
struct Heading<'a> {
    name: &'a str,
    versions: String,
}

#[derive(Serialize)]
struct Facet {
    parameter: &'static str,
    title: &'static str,
    /// A value and its words.
    choices: Vec<(String, String)>,
}

#[derive(Serialize)]
struct ListRow<'a> {
    issue: Mention<'a>,
    kind: Tag,
    legality: &'static str,
    standing: Standing,
    constructs: String,
    strips: Vec<Strip<'a>>,
}

/// One family's releases.
#[derive(Serialize)]
struct Strip<'a> {
    family: &'a str,
    releases: Vec<Finding>,
    /// The same in words.
    words: String,
    status: Option<Tag>,
}

/// A toolchain's names in the `vers` parameter. The first is its own; an old link may use any.
pub(super) fn names(config: &Config, toolchain: &Toolchain) -> IndexSet<String> {
    let short = toolchain.version.strip_suffix(".0").filter(|short| short.contains('.')).unwrap_or(&toolchain.version);
    let with_build = toolchain
        .build
        .iter()
        .flat_map(|build| [short, &toolchain.version].map(|version| format!("{version} {build}")));
    let general = [toolchain.version.clone(), config.label(toolchain).to_owned(), toolchain.id.clone()];
    toolchain.pill.iter().cloned().chain(with_build).chain(general).collect()
}

/// The first of a toolchain's names that no other has.
pub fn version_parameter(config: &Config, toolchain: &Toolchain) -> String {
    let is_own = |name: &String| {
        !name.contains(',') && config.toolchains.iter().filter(|tc| names(config, tc).contains(name)).count() == 1
    };
    names(config, toolchain).into_iter().find(is_own).unwrap_or_else(|| toolchain.id.clone())
}

impl<'a> ListPage<'a> {
    pub fn new(site: &'a Site) -> Self {
        let config = site.config;
        let heading = |(index, family): (usize, &'a crate::model::Family)| {
            let versions = config.toolchains[config.toolchains_of(index)]
                .iter()
                .map(|tc| tc.name.trim_start_matches(&family.name).trim());
            Heading { name: &family.name, versions: versions.collect::<Vec<_>>().join(", ") }
        };
        Self {
            defects: site.defects.len(),
            findings: site.findings().count(),
            families: in_list_order(config).map(heading).collect(),
            facets: facets(site),
            rows: site.defects.par_iter().map(|&index| row(site, site.subject(index))).collect(),
        }
    }
}

fn in_list_order(config: &Config) -> impl Iterator<Item = (usize, &crate::model::Family)> {
    config.list_order.iter().map(|&family| (family, &config.families[family]))
}

fn facets(site: &Site) -> Vec<Facet> {
    fn of<K: Keyword>(parameter: &'static str, title: &'static str, words: impl Fn(K) -> &'static str) -> Facet {
        let choices = K::ALL.iter().map(|&key| (key.as_str().to_owned(), prose::capitalise(words(key))));
        Facet { parameter, title, choices: choices.collect() }
    }
    let config = site.config;
    let facet = |parameter, title, choices| Facet { parameter, title, choices };
    let only = |words: &str| vec![("1".to_owned(), words.to_owned())];
    vec![
        facet(
            "fam",
            "Compiler",
            in_list_order(config).map(|(_, family)| (family.id.clone(), family.name.clone())).collect(),
        ),
        facet(
            "vers",
            "Release",
            in_list_order(config)
                .flat_map(|(family, _)| &config.toolchains[config.toolchains_of(family)])
                .map(|tc| (version_parameter(config, tc), tc.name.clone()))
                .collect(),
        ),
        facet(
            "tg",
            "GPU and memory mode",
            config.targets.iter().map(|target| (target.id.clone(), target.short.clone())).collect(),
        ),
        of("st", "Status", words::status_name),
        facet("reg", "History", only("Regressions only")),
        facet("unreported", "Vendor tickets", only("Not yet reported")),
        of("kinds", "Kind", words::kind_words),
        of("stages", "Stage", words::step),
        of::<Legality>("legal", "Legality", Keyword::as_str),
        of("langs", "Language", words::lang),
        of("models", "Model", words::model),
    ]
}

fn row<'a>(site: &'a Site, subject @ Subject { index, issue, verdict, group, .. }: Subject<'a>) -> ListRow<'a> {
    let config = site.config;
    let strip = |(family, details): (usize, &'a crate::model::Family)| {
        let releases: Vec<Finding> =
            config.toolchains_of(family).map(|toolchain| worst_finding(site, subject, toolchain)).collect();
        let named = config.toolchains[config.toolchains_of(family)].iter().zip(&releases);
        let words: Vec<String> =
            named.map(|(toolchain, &finding)| [&toolchain.name, ": ", words::finding(finding)].concat()).collect();
        let status = group.family(family).map(|verdict| {
            let mut tag = words::status_in_family(config, verdict.status, verdict.release);
            tag.words.extend(story::not_rerun(config, verdict).map(|note| format!(", {note}")));
            tag
        });
        Strip { family: &details.name, releases, words: words.join("; "), status }
    };
    let mut facts = vec![prose::capitalise(words::failure(issue.outcome, verdict.step))];
    facts.extend([words::lang(issue.program.lang()), words::model(issue.model())].map(str::to_owned));
    facts.extend((group.issues.len() > 1).then(|| prose::count(group.issues.len(), "reproducer")));
    facts.extend(group.is_regression().then(|| "regression".to_owned()));
    facts.extend(
        site.members(subject)
            .flat_map(|m| m.verdict.cells())
            .any(|c| c.is_intermittent())
            .then(|| "intermittent".to_owned()),
    );
    let (legality, standing) = words::legality(issue.legality);
    let mut constructs: Vec<&str> =
        issue.constructs.iter().take(MOST_CONSTRUCTS).map(|construct| construct.name.as_str()).collect();
    constructs.extend((issue.constructs.len() > MOST_CONSTRUCTS).then_some("…"));
    ListRow {
        issue: site.mention(index, facts.join(" · ")),
        kind: words::kind_tag(issue),
        legality,
        standing,
        constructs: constructs.join(" · "),
        strips: in_list_order(config).map(strip).collect(),
    }
}
