//! Reads the families and toolchains of `catalog.toml`, and groups the toolchains into releases.

use super::recipes::{self, WrittenRecipe};
use crate::catalog::{
    Config, Date, Expression, Family, FamilyId, FirstRuns, Release, ReleaseId, Toolchain, Tracker,
    TrackerStyle, VersionOrder, is_commit, is_prerelease,
};
use crate::diagnostic::{Checked, Diagnostics};
use crate::input::{Fields, names};
use index_vec::IndexVec;

/// Ids that no toolchain may have. In an issue's `flags`, `all` means every toolchain, and the
/// page of a toolchain `index` would take the place of the list of toolchains.
const RESERVED_IDS: [&str; 2] = ["all", "index"];

/// Adds the families, releases and toolchains to a `config` that has its targets.
pub fn read(
    top: &mut Fields,
    config: &mut Config,
    first_runs: &FirstRuns,
    diagnostics: &Diagnostics,
) {
    let mut family_recipes = IndexVec::new();
    for mut fields in top.tables("families") {
        let family = family(&mut fields);
        if config.family(&family.id).is_some() {
            let cause = format!("two families have the id `{}`", family.id);
            fields.error("id", cause, "rename one");
        }
        config.families.push(family);
        family_recipes.push(WrittenRecipe::read(&mut fields));
    }
    for mut fields in top.tables("toolchains") {
        let toolchain = toolchain(&mut fields, config, &family_recipes, diagnostics);
        // A toolchain needs a family to point to. If there is none, that has been reported.
        if !config.families.is_empty() {
            check_names(&fields, config, &toolchain);
            config.toolchains.push(toolchain);
        }
    }
    sort_toolchains(config, first_runs);
    group_releases(config);
    name_toolchains(config);
}

/// What toolchains are sorted by, the weightiest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    family: FamilyId,
    version: VersionOrder,
    /// This and `first_run` order builds that differ only by a hash, whose versions are equal.
    has_not_run: bool,
    first_run: Option<Date>,
    /// Where the file first has a toolchain of its release, which keeps those together.
    position_of_release: Option<usize>,
}

/// Sorts the toolchains by family, and then from the oldest release to the newest.
fn sort_toolchains(config: &mut Config, first_runs: &FirstRuns) {
    let release_of = |toolchain: &Toolchain| (toolchain.family, toolchain.release_version());
    let releases_in_file: Vec<_> = config.toolchains.iter().map(release_of).collect();
    config.toolchains.raw.sort_by_cached_key(|toolchain| {
        let release = release_of(toolchain);
        let first_run = first_runs.get(&release).copied();
        SortKey {
            family: toolchain.family,
            version: VersionOrder::of(&toolchain.release_version()),
            has_not_run: first_run.is_none(),
            first_run,
            position_of_release: releases_in_file.iter().position(|other| *other == release),
        }
    });
}

/// Reports a new toolchain whose id is reserved, or whose id or alias another one has.
fn check_names(fields: &Fields, config: &Config, toolchain: &Toolchain) {
    let is_taken = |name: &str| {
        let mut ids = config.toolchain_ids();
        config.toolchain(name).is_some() || ids.any(|id| id.eq_ignore_ascii_case(name))
    };
    let id = &toolchain.id;
    let mut own_names = [id].into_iter().chain(&toolchain.aliases);
    if let Some(name) = own_names.find(|name| is_taken(name)) {
        let cause = format!("two toolchains answer to `{name}`");
        fields.error("id", cause, "rename one, or drop the alias");
    } else if RESERVED_IDS.contains(&id.as_str()) {
        fields.error("id", format!("`{id}` is reserved"), "choose another id");
    }
}

fn family(fields: &mut Fields) -> Family {
    let name = fields.required("name");
    let tracker = fields.table("tracker").map(|mut tracker| Tracker {
        name: tracker.required("name"),
        style: tracker
            .require("style")
            .keyword("style")
            .unwrap_or(TrackerStyle::Text),
        url: tracker.one("url", names::url),
    });
    Family {
        id: names::simple_id(fields),
        long_name: fields.filled("long_name").unwrap_or_else(|| name.clone()),
        name,
        tracker,
        version_command: fields.filled("version_command"),
        releases: Vec::new(),
        toolchains: Vec::new(),
    }
}

fn toolchain(
    fields: &mut Fields,
    config: &Config,
    family_recipes: &IndexVec<FamilyId, WrittenRecipe>,
    diagnostics: &Diagnostics,
) -> Toolchain {
    let family = fields
        .require("family")
        .one("family", |id| names::family(config, id));
    let mut recipe = WrittenRecipe::read(fields);
    if let Some(family) = family {
        recipe = recipe.over(&family_recipes[family]);
    }
    let version = fields.required("version");
    let build = fields.filled("build");
    let is_nightly = |build: &str| is_commit(build) || is_prerelease(build);
    let looks_unreleased = is_prerelease(&version) || build.as_deref().is_some_and(is_nightly);
    let mut toolchain = Toolchain {
        id: names::simple_id(fields),
        // An unknown family has been reported. The first one stands in, so that the toolchain
        // exists and its rows raise no further errors.
        family: family.unwrap_or(FamilyId::new(0)),
        prerelease: fields.flag("prerelease").unwrap_or(looks_unreleased),
        version,
        build,
        pill: fields.filled("pill"),
        aliases: fields.list("aliases").unwrap_or_default(),
        vars: fields.pairs("vars", names::variable).unwrap_or_default(),
        compile: recipe.compile_table(),
        version_match: fields.one("version_match", version_pattern),
        since: fields.one("since", names::date),
        place: fields.place("id"),
        installs: IndexVec::new(),
        // These two are set once all toolchains are known.
        release: ReleaseId::new(0),
        name: String::new(),
    };
    toolchain.installs = recipes::installs(fields, config, &toolchain, &recipe, diagnostics);
    toolchain
}

fn version_pattern(source: &str) -> Checked<String> {
    Expression::new(source).map(|_| source.to_owned())
}

/// Makes a release of the toolchains that share a family and a version. They must be sorted, so
/// that those of one release follow each other.
fn group_releases(config: &mut Config) {
    for (id, toolchain) in config.toolchains.iter_mut_enumerated() {
        let family = &mut config.families[toolchain.family];
        let version = toolchain.release_version();
        let newest = family.releases.last().map(|&id| &config.releases[id]);
        let starts_a_release = newest.is_none_or(|newest| newest.version != version);
        if starts_a_release {
            let release = config.releases.push(Release {
                family: toolchain.family,
                label: format!("{} {version}", family.name),
                version,
                prerelease: true,
                toolchains: Vec::new(),
            });
            family.releases.push(release);
        }
        family.toolchains.push(id);
        toolchain.release = config.releases.last_idx();

        let release = &mut config.releases[toolchain.release];
        release.toolchains.push(id);
        // It is a pre-release only if all its toolchains are.
        release.prerelease &= toolchain.prerelease;
    }
}

/// A toolchain has the name of its release, and its build too where the release has several.
fn name_toolchains(config: &mut Config) {
    for toolchain in &mut config.toolchains {
        let release = &config.releases[toolchain.release];
        toolchain.name = release.label.clone();
        if release.toolchains.len() > 1 {
            let build = toolchain.build.as_ref().unwrap_or(&toolchain.id);
            toolchain.name += &format!(" ({build})");
        }
    }
}
