//! Reads `catalog.toml`. Its families and toolchains are left to [`super::toolchains`].

use super::{logs, toolchains};
use crate::catalog::{
    Config, Expression, FamilyId, FirstRuns, Privacy, PrivateParts, Rule, SiteSettings, Spec,
    Target, TargetId,
};
use crate::diagnostic::{Checked, Diagnostics, Document, Problem};
use crate::input::{Fields, UrlOverrides, names, private_names_from_environment};
use index_vec::IndexVec;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The settings, or `None` when the file is not TOML. The parts of the file that must not be
/// published, such as its private names and its own text, go into `private` instead.
pub fn read(
    document: Document,
    overrides: &UrlOverrides,
    first_runs: &FirstRuns,
    private: &mut PrivateParts,
    diagnostics: &Diagnostics,
) -> Option<Config> {
    let config = Fields::parse(&document, 0..document.text.len(), diagnostics, |mut top| {
        check_format(&mut top);
        private.privacy = privacy(&mut top);
        if let Some(mut rows) = top.table("rows") {
            private.silent_cases = rows.list("ignore").unwrap_or_default();
        }
        public_settings(&mut top, overrides, first_runs, diagnostics)
    })?;
    check_anchors(&config, diagnostics);
    private.config_file = document;
    Some(config)
}

fn check_format(top: &mut Fields) {
    if let Some(format) = top.require("format").text("format")
        && format != "1"
    {
        let cause = format!("this release reads format 1, not {format}");
        top.error("format", cause, "update offtarget-site");
    }
}

fn public_settings(
    top: &mut Fields,
    overrides: &UrlOverrides,
    first_runs: &FirstRuns,
    diagnostics: &Diagnostics,
) -> Config {
    let mut config = Config {
        targets: targets(top),
        specs: top.tables("specs").into_iter().map(spec).collect(),
        log_reader: logs::reader(top),
        ..Config::default()
    };
    toolchains::read(top, &mut config, first_runs, diagnostics);
    let mut named_order = Vec::new();
    if let Some(mut fields) = top.require("site").table("site") {
        config.site = site(&mut fields, overrides);
        named_order = family_order(&mut fields, &config);
    }
    // The families that are not named follow, as the file has them.
    config.list_order = named_order
        .into_iter()
        .chain(config.families.indices())
        .unique()
        .collect();
    config
}

fn family_order(site: &mut Fields, config: &Config) -> Vec<FamilyId> {
    site.list_of("family_order", |id| names::family(config, id))
        .unwrap_or_default()
}

fn site(fields: &mut Fields, overrides: &UrlOverrides) -> SiteSettings {
    // A key is read even if the command line overrides it, or it would be reported as unknown.
    let given = overrides.clone();
    let base_url = given.base_url.or(fields.one("base_url", names::url));
    let repo_url = given.repo_url.or(fields.one("repo_url", names::url));
    let source_branch = given.source_branch.or(fields.filled("source_branch"));
    let without_git_ending = |url: String| {
        url.trim_end_matches('/')
            .trim_end_matches(".git")
            .to_owned()
    };
    SiteSettings {
        title: fields.required("title"),
        base_url: base_url.map(|url| format!("{}/", url.trim_end_matches('/'))),
        repo_url: repo_url.map(without_git_ending),
        source_branch: source_branch.unwrap_or_else(|| "main".to_owned()),
        notice: fields.filled("notice"),
        credit: fields.filled("credit"),
        keys: fields.key_places(),
    }
}

fn targets(top: &mut Fields) -> IndexVec<TargetId, Target> {
    let mut targets: IndexVec<TargetId, Target> = IndexVec::new();
    for mut fields in top.tables("targets") {
        let target = target(&mut fields);
        let takes_same_rows =
            |other: &&Target| other.machine == target.machine && other.mode == target.mode;
        if targets.iter().any(|other| other.id == target.id) {
            let cause = format!("two targets have the id `{}`", target.id);
            fields.error("id", cause, "rename one");
        } else if let Some(Target { id, .. }) = targets.iter().find(takes_same_rows) {
            fields.error(
                "mode",
                format!("`{id}` has this machine and mode too, so rows could not tell them apart"),
                "give each target its own pair of `machine` and `mode`",
            );
        }
        targets.push(target);
    }
    for id in targets.indices() {
        let has_same_gpu = |&other: &TargetId| targets[other].gpu == targets[id].gpu;
        targets[id].siblings = targets.indices().filter(has_same_gpu).collect();
    }
    targets
}

fn target(fields: &mut Fields) -> Target {
    Target {
        id: names::simple_id(fields),
        gpu: fields.required("gpu"),
        siblings: Vec::new(),
        isa: fields.required("isa"),
        memory: fields.required("memory"),
        short: fields.required("short"),
        machine: fields.required("machine"),
        mode: fields.required("mode"),
        run_env: fields.pairs("run_env", names::variable).unwrap_or_default(),
        vars: fields.pairs("vars", names::variable).unwrap_or_default(),
    }
}

fn privacy(top: &mut Fields) -> Privacy {
    let mut privacy = Privacy::default();
    if let Some(mut lists) = top.table("privacy") {
        privacy.private_names = lists.list("private").unwrap_or_default();
        privacy.public_names = lists.list("public").unwrap_or_default();
        privacy.public_paths = lists
            .list_of("public_paths", public_path)
            .unwrap_or_default();
    }
    privacy
        .private_names
        .extend(private_names_from_environment());
    for mut fields in top.tables("redact") {
        let replace = fields.require("replace").text("replace");
        privacy
            .redact
            .extend(rule(&mut fields, replace.unwrap_or_default()));
    }
    for mut fields in top.tables("forbid") {
        privacy.forbid.extend(rule(&mut fields, String::new()));
    }
    privacy
}

fn public_path(text: &str) -> Checked<String> {
    let path = text.trim_end_matches('/');
    if path.len() < 2 || !path.starts_with(['/', '$']) {
        let fix = "name a folder such as `/sw/tools`, or a variable such as `$SITE_ROOT`";
        return Err(Problem::new(
            format!("`{text}` cannot be a public path"),
            fix,
        ));
    }
    Ok(path.to_owned())
}

/// Reads the `pattern` of a `[[redact]]` or `[[forbid]]` table.
fn rule(fields: &mut Fields, replace: String) -> Option<Rule> {
    let pattern = fields.require("pattern").one("pattern", rule_pattern)?;
    Some(Rule {
        pattern,
        replace,
        place: fields.place("pattern"),
    })
}

fn rule_pattern(source: &str) -> Checked<Expression> {
    let pattern = Expression::new(source)?;
    if pattern.is_match("") != Ok(false) {
        let cause = format!("`{source}` matches empty text");
        return Err(Problem::new(cause, "make it match one character at least"));
    }
    Ok(pattern)
}

fn spec(mut fields: Fields) -> Spec {
    Spec {
        name: fields.required("name"),
        title: fields.required("title"),
        copyright: fields.required("copyright"),
    }
}

/// Reports two cells that would have the same anchor on a page. The toolchain `a-b` on the target
/// `c`, and `a` on `b-c`, would share `#cell-a-b-c`.
fn check_anchors(config: &Config, diagnostics: &Diagnostics) {
    let mut owners = FxHashMap::<String, &str>::default();
    for cell in config.cells() {
        let (toolchain, target) = config.at(cell);
        let id = &toolchain.id;
        let anchor = format!("cell-{id}-{}", target.id);
        if let Some(other) = owners.insert(anchor.clone(), id)
            && other != id
        {
            let cause = format!("`{other}` and `{id}` would share the anchor #{anchor}");
            diagnostics.push(toolchain.place.error(cause, "rename one of them"));
        }
    }
}
