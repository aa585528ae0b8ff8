//! The issue list: its order, its filters and its rows.

use crate::catalog::{Config, FamilyId, Legality, Toolchain};
use crate::keyword::Keyword;
use crate::prose;
use crate::verdict::Conclusion;
use crate::view::{IssueView, Mention, SiteView};
use crate::wording::labels::{self, Standing, Tag};
use crate::wording::summary;
use indexmap::IndexSet;
use rayon::prelude::*;
use serde::Serialize;

const MOST_CONSTRUCTS: usize = 5;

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
    choices: Vec<Choice>,
}

#[derive(Serialize)]
struct Choice {
    value: String,
    words: String,
}

fn choice(value: impl Into<String>, words: impl Into<String>) -> Choice {
    Choice {
        value: value.into(),
        words: words.into(),
    }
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
    releases: Vec<Conclusion>,
    /// The same in words.
    words: String,
    status: Option<Tag>,
}

/// A toolchain's names in the `vers` parameter. The first is its own; an old link may use any.
pub(super) fn names(config: &Config, toolchain: &Toolchain) -> IndexSet<String> {
    let short = toolchain
        .version
        .strip_suffix(".0")
        .filter(|short| short.contains('.'))
        .unwrap_or(&toolchain.version);
    let with_build = toolchain
        .build
        .iter()
        .flat_map(|build| [short, &toolchain.version].map(|version| format!("{version} {build}")));
    let general = [
        toolchain.version.clone(),
        config.label(toolchain).to_owned(),
        toolchain.id.clone(),
    ];
    toolchain
        .pill
        .iter()
        .cloned()
        .chain(with_build)
        .chain(general)
        .collect()
}

/// The first of a toolchain's names that no other has.
pub fn version_parameter(config: &Config, toolchain: &Toolchain) -> String {
    let is_own = |name: &String| {
        !name.contains(',')
            && config
                .toolchains
                .iter()
                .filter(|tc| names(config, tc).contains(name))
                .count()
                == 1
    };
    names(config, toolchain)
        .into_iter()
        .find(is_own)
        .unwrap_or_else(|| toolchain.id.clone())
}

impl<'a> ListPage<'a> {
    pub fn new(site: &'a SiteView) -> Self {
        let config = site.config;
        let heading = |(index, family): (FamilyId, &'a crate::catalog::Family)| {
            let versions = config
                .toolchains_of(index)
                .iter()
                .map(|&id| &config.toolchains[id])
                .map(|tc| tc.name.trim_start_matches(&family.name).trim());
            Heading {
                name: &family.name,
                versions: versions.collect::<Vec<_>>().join(", "),
            }
        };
        Self {
            defects: site.defects.len(),
            findings: site.listed_issues().count(),
            families: in_list_order(config).map(heading).collect(),
            facets: facets(site),
            rows: site
                .defects
                .par_iter()
                .map(|&index| row(site, site.issue(index)))
                .collect(),
        }
    }
}

fn in_list_order(config: &Config) -> impl Iterator<Item = (FamilyId, &crate::catalog::Family)> {
    config
        .list_order
        .iter()
        .map(|&family| (family, &config.families[family]))
}

fn facets(site: &SiteView) -> Vec<Facet> {
    fn of<K: Keyword>(
        parameter: &'static str,
        title: &'static str,
        words: impl Fn(K) -> &'static str,
    ) -> Facet {
        let choices = K::ALL
            .iter()
            .map(|&key| choice(key.as_str(), prose::capitalise(words(key))));
        Facet {
            parameter,
            title,
            choices: choices.collect(),
        }
    }
    let config = site.config;
    let facet = |parameter, title, choices| Facet {
        parameter,
        title,
        choices,
    };
    let only = |words: &str| vec![choice("1", words)];
    vec![
        facet(
            "fam",
            "Compiler",
            in_list_order(config)
                .map(|(_, family)| choice(&family.id, &family.name))
                .collect(),
        ),
        facet(
            "vers",
            "Release",
            in_list_order(config)
                .flat_map(|(family, _)| config.toolchains_of(family))
                .map(|&id| &config.toolchains[id])
                .map(|tc| choice(version_parameter(config, tc), &tc.name))
                .collect(),
        ),
        facet(
            "tg",
            "GPU and memory mode",
            config
                .targets
                .iter()
                .map(|target| choice(&target.id, &target.short))
                .collect(),
        ),
        of("st", "Status", labels::status_name),
        facet("reg", "History", only("Regressions only")),
        facet("unreported", "Vendor tickets", only("Not yet reported")),
        of("kinds", "Kind", labels::kind_words),
        of("stages", "Stage", labels::step),
        of::<Legality>("legal", "Legality", Keyword::as_str),
        of("langs", "Language", labels::lang),
        of("models", "Model", labels::model),
    ]
}

fn row<'a>(
    site: &'a SiteView,
    view @ IssueView {
        id,
        issue,
        verdict,
        group,
        ..
    }: IssueView<'a>,
) -> ListRow<'a> {
    let config = site.config;
    let strip = |(family, details): (FamilyId, &'a crate::catalog::Family)| {
        let releases: Vec<Conclusion> = config
            .toolchains_of(family)
            .iter()
            .map(|&toolchain| group.worst_conclusion(toolchain))
            .collect();
        let named = config
            .toolchains_of(family)
            .iter()
            .map(|&id| &config.toolchains[id])
            .zip(&releases);
        let words: Vec<String> = named
            .map(|(toolchain, &conclusion)| {
                [&toolchain.name, ": ", labels::conclusion(conclusion)].concat()
            })
            .collect();
        let status = group.family(family).map(|verdict| {
            let mut tag = labels::status_in_family(config, verdict.status, verdict.release);
            tag.words
                .extend(summary::not_rerun(config, verdict).map(|note| format!(", {note}")));
            tag
        });
        Strip {
            family: &details.name,
            releases,
            words: words.join("; "),
            status,
        }
    };
    let mut facts = vec![prose::capitalise(labels::failure(
        issue.outcome,
        verdict.step,
    ))];
    facts.extend(
        [
            labels::lang(issue.program.source.lang()),
            labels::model(issue.model()),
        ]
        .map(str::to_owned),
    );
    facts.extend((group.issues.len() > 1).then(|| prose::count(group.issues.len(), "reproducer")));
    facts.extend(group.is_regression().then(|| "regression".to_owned()));
    facts.extend(
        site.members(view)
            .flat_map(|m| m.verdict.program.values())
            .any(|c| c.is_intermittent())
            .then(|| "intermittent".to_owned()),
    );
    let (legality, standing) = labels::legality(issue.legality);
    let mut constructs: Vec<&str> = issue
        .constructs
        .iter()
        .take(MOST_CONSTRUCTS)
        .map(|construct| construct.name.as_str())
        .collect();
    constructs.extend((issue.constructs.len() > MOST_CONSTRUCTS).then_some("…"));
    ListRow {
        issue: site.mention(id, facts.join(" · ")),
        kind: labels::kind_tag(issue),
        legality,
        standing,
        constructs: constructs.join(" · "),
        strips: in_list_order(config).map(strip).collect(),
    }
}
