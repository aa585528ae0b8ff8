//! Reads `catalog.toml`.

use super::toolchains;
use crate::catalog::{
    Config, Expression, FamilyId, Privacy, PrivateParts, Rule, SiteSettings, Spec, Target, TargetId,
};
use crate::diagnostic::{Diagnostics, Document, Place, Problem};
use crate::input::{Fields, UrlOverrides, names, private_names_from_environment};
use index_vec::IndexVec;
use itertools::Itertools;

/// Adds what the file has of private text to `private`.
pub fn read(
    document: Document,
    overrides: &UrlOverrides,
    private: &mut PrivateParts,
    diagnostics: &Diagnostics,
) -> Option<Config> {
    let config = Fields::parse(&document, 0..document.text.len(), diagnostics, |mut top| {
        if let Some(format) = top
            .require("format")
            .text("format")
            .filter(|format| format != "1")
        {
            top.error(
                "format",
                format!("this release reads format 1, not {format}"),
                "update offtarget-site",
            );
        }
        let mut site_table = top.require("site").table("site");
        let mut config = Config {
            site: site_table
                .as_mut()
                .map(|fields| site(fields, overrides))
                .unwrap_or_default(),
            targets: targets(&mut top),
            specs: top.tables("specs").into_iter().map(spec).collect(),
            ..Config::default()
        };
        private.privacy = privacy(&mut top);
        private.silent_cases = top
            .table("rows")
            .and_then(|mut rows| rows.list("ignore"))
            .unwrap_or_default();
        toolchains::read(&mut top, &mut config);
        config.list_order = list_order(site_table.as_mut(), &config);
        check_anchors(&config, diagnostics);
        config
    })?;
    private.config_file = document;
    Some(config)
}

/// The families that `family_order` names, then the others as the file has them.
fn list_order(site: Option<&mut Fields>, config: &Config) -> Vec<FamilyId> {
    let named = site.and_then(|site| site.list_of("family_order", |id| names::family(config, id)));
    named
        .into_iter()
        .flatten()
        .chain(config.families.indices())
        .unique()
        .collect()
}

fn site(fields: &mut Fields, overrides: &UrlOverrides) -> SiteSettings {
    let base_url = overrides
        .base_url
        .clone()
        .or(fields.one("base_url", names::url));
    let repo_url = overrides
        .repo_url
        .clone()
        .or(fields.one("repo_url", names::url));
    SiteSettings {
        title: fields.required("title"),
        base_url: base_url.map(|url| format!("{}/", url.trim_end_matches('/'))),
        repo_url: repo_url.map(|url| {
            url.trim_end_matches('/')
                .trim_end_matches(".git")
                .to_owned()
        }),
        source_branch: overrides
            .source_branch
            .clone()
            .or(fields.filled("source_branch"))
            .unwrap_or("main".to_owned()),
        notice: fields.filled("notice"),
        keys: fields.key_places(),
        credit: fields.filled("credit"),
    }
}

fn targets(top: &mut Fields) -> IndexVec<TargetId, Target> {
    let mut targets: IndexVec<TargetId, Target> = IndexVec::new();
    for mut fields in top.tables("targets") {
        let target = Target {
            id: names::simple_id(&mut fields),
            gpu: fields.required("gpu"),
            siblings: Vec::new(),
            isa: fields.required("isa"),
            memory: fields.required("memory"),
            short: fields.required("short"),
            machine: fields.required("machine"),
            mode: fields.required("mode"),
            run_env: fields.pairs("run_env", names::variable).unwrap_or_default(),
            vars: fields.pairs("vars", names::variable).unwrap_or_default(),
        };
        if targets.iter().any(|other| other.id == target.id) {
            fields.error(
                "id",
                format!("two targets have the id `{}`", target.id),
                "rename one",
            );
        } else if let Some(other) = targets
            .iter()
            .find(|t| t.machine == target.machine && t.mode == target.mode)
        {
            let cause = format!(
                "`{}` has this machine and mode too, so rows could not tell them apart",
                other.id
            );
            fields.error(
                "mode",
                cause,
                "give each target its own pair of `machine` and `mode`",
            );
        }
        targets.push(target);
    }
    for index in targets.indices() {
        targets[index].siblings = targets
            .indices()
            .filter(|&other| targets[other].gpu == targets[index].gpu)
            .collect();
    }
    targets
}

fn privacy(top: &mut Fields) -> Privacy {
    let rule = |mut fields: Fields, replaces: bool| {
        let replace = if replaces {
            fields.require("replace").text("replace")
        } else {
            None
        };
        let pattern = fields.require("pattern").one("pattern", |source| {
            let pattern = Expression::new(source)?;
            match pattern.is_match("") {
                Ok(false) => Ok(pattern),
                _ => Err(Problem::new(
                    format!("`{source}` matches empty text"),
                    "make it match one character at least",
                )),
            }
        })?;
        Some(Rule {
            pattern,
            replace: replace.unwrap_or_default(),
            place: fields.place("pattern"),
        })
    };
    let mut lists = top.table("privacy");
    let mut list = |key| {
        lists
            .as_mut()
            .and_then(|lists| lists.list(key))
            .unwrap_or_default()
    };
    Privacy {
        private_names: list("private")
            .into_iter()
            .chain(private_names_from_environment())
            .collect(),
        public_names: list("public"),
        redact: top
            .tables("redact")
            .into_iter()
            .filter_map(|fields| rule(fields, true))
            .collect(),
        forbid: top
            .tables("forbid")
            .into_iter()
            .filter_map(|fields| rule(fields, false))
            .collect(),
    }
}

fn spec(mut fields: Fields) -> Spec {
    Spec {
        name: fields.required("name"),
        title: fields.required("title"),
        copyright: fields.required("copyright"),
    }
}

/// `a-b` on `c` and `a` on `b-c` would share `#cell-a-b-c`.
fn check_anchors(config: &Config, diagnostics: &Diagnostics) {
    let mut seen = rustc_hash::FxHashMap::<String, &str>::default();
    for (toolchain, target) in config.cells().map(|cell| config.at(cell)) {
        let anchor = format!("cell-{}-{}", toolchain.id, target.id);
        if let Some(other) = seen
            .insert(anchor.clone(), &toolchain.id)
            .filter(|other| *other != toolchain.id)
        {
            let cause = format!(
                "`{other}` and `{}` would share the anchor #{anchor}",
                toolchain.id
            );
            diagnostics.push(Place::error(&toolchain.place, cause, "rename one of them"));
        }
    }
}
