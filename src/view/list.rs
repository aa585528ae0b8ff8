//! The issue list: its rows in the page, and the data that `static/list.js` filters them by.

use super::entry::worst_finding;
use super::words::{self, Kind, Standing, Tag};
use super::{Mention, Site, Subject, constructs, story};
use crate::judge::{Finding, Status, Step};
use crate::model::{Config, Keyword, Lang, Legality, Model, Toolchain};
use crate::prose;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeSet;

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
fn names(config: &Config, toolchain: &Toolchain) -> IndexSet<String> {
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
            families: config.families.iter().enumerate().map(heading).collect(),
            facets: facets(site),
            rows: site.defects.par_iter().map(|&index| row(site, site.subject(index))).collect(),
        }
    }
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
            config.families.iter().map(|family| (family.id.clone(), family.name.clone())).collect(),
        ),
        facet(
            "vers",
            "Release",
            config.toolchains.iter().map(|tc| (version_parameter(config, tc), tc.name.clone())).collect(),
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
            let mut tag = words::status_in(
                verdict.status,
                verdict.release.map(|release| config.releases[release].version.as_str()),
            );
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
        strips: config.families.iter().enumerate().map(strip).collect(),
    }
}

#[derive(Serialize)]
pub struct ListData<'a> {
    toolchains: Vec<ToolchainData<'a>>,
    targets: Vec<&'a str>,
    /// The names that `con` takes.
    constructs: IndexSet<String>,
    rows: Vec<RowData<'a>>,
    /// For each value of `sort`, the indexes of the rows.
    orders: IndexMap<&'static str, Vec<usize>>,
}

#[derive(Serialize)]
struct ToolchainData<'a> {
    family: &'a str,
    value: String,
    names: IndexSet<String>,
}

#[derive(Serialize)]
struct RowData<'a> {
    kinds: BTreeSet<Kind>,
    stages: BTreeSet<Step>,
    legal: [Legality; 1],
    langs: BTreeSet<Lang>,
    models: BTreeSet<Model>,
    con: BTreeSet<usize>,
    fams: Vec<FamilyData<'a>>,
}

/// A defect in one family; in none, when it has no family to go by.
#[derive(Serialize)]
struct FamilyData<'a> {
    id: &'a str,
    st: Status,
    reg: bool,
    unreported: bool,
    /// The cells that have the issue.
    cells: Vec<usize>,
}

impl<'a> ListData<'a> {
    pub fn new(site: &'a Site) -> Self {
        let config = site.config;
        let mut known = IndexSet::new();
        let row = |subject: Subject<'a>| {
            let members = site.members(subject);
            let names =
                members.clone().flat_map(|m| m.issue.constructs.iter().map(|c| constructs::name(m.issue.model(), c)));
            RowData {
                kinds: members.clone().map(|member| words::kind(member.issue.outcome)).collect(),
                stages: members.clone().map(|member| member.verdict.step).collect(),
                legal: [subject.issue.legality],
                langs: members.clone().map(|member| member.issue.program.lang()).collect(),
                models: members.map(|member| member.issue.model()).collect(),
                con: names.map(|name| known.insert_full(name).0).collect(),
                fams: families(site, subject),
            }
        };
        let rows = site.defects().map(row).collect();
        let toolchain = |tc: &'a Toolchain| ToolchainData {
            family: &config.families[tc.family].id,
            value: version_parameter(config, tc),
            names: names(config, tc),
        };
        Self {
            toolchains: config.toolchains.iter().map(toolchain).collect(),
            targets: config.target_ids().collect(),
            constructs: known,
            rows,
            orders: orders(site),
        }
    }
}

fn families<'a>(site: &'a Site, subject: Subject<'a>) -> Vec<FamilyData<'a>> {
    let (config, group) = (site.config, subject.group);
    if group.families.is_empty() {
        return vec![FamilyData { id: "", st: group.status, reg: false, unreported: false, cells: Vec::new() }];
    }
    let has_issue = |&cell: &usize| group.findings[cell] == Finding::HasIssue;
    let is_reported =
        |family| site.members(subject).flat_map(|member| &member.issue.tickets).any(|ticket| ticket.family == family);
    let describe = |family: &crate::judge::FamilyVerdict| FamilyData {
        id: &config.families[family.family].id,
        st: family.status,
        reg: !family.regressions.is_empty(),
        unreported: family.has_issue() && !is_reported(family.family),
        cells: config.cells_of(config.toolchains_of(family.family)).filter(has_issue).collect(),
    };
    group.families.iter().map(describe).collect()
}

fn orders(site: &Site) -> IndexMap<&'static str, Vec<usize>> {
    fn by<'s, K: Ord>(site: &'s Site, key: impl Fn(Subject<'s>) -> K) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..site.defects.len()).collect();
        rows.sort_by_cached_key(|&row| key(site.subject(site.defects[row])));
        rows
    }
    let config = site.config;
    // Versions of two families do not compare; how many releases ago does.
    let age = |release: usize| config.families[config.releases[release].family].releases.end - release;
    let newest = |ages: &mut dyn Iterator<Item = usize>| ages.min().unwrap_or(usize::MAX);
    let fixed = |s: Subject| {
        newest(&mut s.group.families.iter().filter(|f| f.status == Status::Fixed).filter_map(|f| f.release).map(age))
    };
    let failing = |s: Subject| {
        newest(&mut s.group.families.iter().flat_map(|f| &f.toolchains).map(|&tc| age(config.toolchains[tc].release)))
    };
    IndexMap::from([
        ("fixed", by(site, fixed)),
        ("version", by(site, failing)),
        (
            "construct",
            by(site, |s| {
                (s.issue.constructs.is_empty(), s.issue.constructs.iter().map(|c| &c.name).collect::<Vec<_>>())
            }),
        ),
        ("title", by(site, |s| s.title.to_lowercase())),
    ])
}
