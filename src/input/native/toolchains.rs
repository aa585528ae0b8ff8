//! Reads the families and toolchains of `catalog.toml`, and groups the toolchains into releases.

use super::recipes::{self, WrittenRecipe};
use crate::catalog::{
    Config, Expression, Family, FamilyId, FirstRuns, Release, ReleaseId, Toolchain, Tracker,
    TrackerStyle, VersionOrder, is_commit, is_prerelease,
};
use crate::diagnostic::{Checked, Diagnostics};
use crate::input::{Fields, names};
use index_vec::IndexVec;

/// `all` is a key of `flags`, and `index` is a page beside the toolchains' own.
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
        // Without any family it has had its error, and belongs nowhere.
        if !config.families.is_empty() {
            check_names(&fields, config, &toolchain);
            config.toolchains.push(toolchain);
        }
    }
    sort_toolchains(config, first_runs);
    group_releases(config);
    name_toolchains(config);
}

/// By family and version. Builds that differ only by a hash go by their first runs; those that
/// have not run come last, as the file has them.
fn sort_toolchains(config: &mut Config, first_runs: &FirstRuns) {
    let release_of = |toolchain: &Toolchain| (toolchain.family, toolchain.release_version());
    let in_file: Vec<_> = config.toolchains.iter().map(release_of).collect();
    config.toolchains.raw.sort_by_cached_key(|toolchain| {
        let release = release_of(toolchain);
        let first_run = first_runs.get(&release).copied();
        let position = in_file.iter().position(|other| *other == release);
        let version = VersionOrder::of(&release.1);
        (
            toolchain.family,
            version,
            first_run.is_none(),
            first_run,
            position,
        )
    });
}

/// A new toolchain's id and aliases must be free.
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
        // After an error it stays under the first family, so that its rows raise no more.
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

/// Makes a release of the toolchains that share a family and a version. They must be sorted.
fn group_releases(config: &mut Config) {
    let Config {
        families,
        releases,
        toolchains,
        ..
    } = config;
    for (id, toolchain) in toolchains.iter_mut_enumerated() {
        let family = &mut families[toolchain.family];
        let version = toolchain.release_version();
        let newest = family.releases.last().copied();
        toolchain.release = match newest {
            Some(newest) if releases[newest].version == version => newest,
            _ => {
                let release = releases.push(Release {
                    family: toolchain.family,
                    label: format!("{} {version}", family.name),
                    version,
                    // Until one of its toolchains is not.
                    prerelease: true,
                    toolchains: Vec::new(),
                });
                family.releases.push(release);
                release
            }
        };
        releases[toolchain.release].toolchains.push(id);
        releases[toolchain.release].prerelease &= toolchain.prerelease;
        family.toolchains.push(id);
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
