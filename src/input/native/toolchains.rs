//! Reads the families and toolchains of `catalog.toml`, and fills in their recipes.

use crate::catalog::{
    CompileTable, Config, Expression, Family, FamilyId, Install, Lang, Model, Pairs, Release,
    ReleaseId, Target, Toolchain, Tracker, TrackerStyle, compare_versions, expand,
};
use crate::diagnostic::{Checked, suggest};
use crate::input::{Fields, names};
use crate::keyword::Keyword;
use index_vec::IndexVec;

/// What a family hands down to its toolchains.
struct Inherited<'a> {
    setup: Vec<String>,
    compile: CompileTable,
    fields: Fields<'a>,
}

pub fn read(top: &mut Fields, config: &mut Config) {
    let mut inherited = IndexVec::new();
    for mut fields in top.tables("families") {
        let family = family(&mut fields);
        if config.family(&family.id).is_some() {
            fields.error(
                "id",
                format!("two families have the id `{}`", family.id),
                "rename one",
            );
        }
        config.families.push(family);
        let setup = fields.list("setup").unwrap_or_default();
        inherited.push(Inherited {
            setup,
            compile: compile_table(&mut fields),
            fields,
        });
    }
    for mut fields in top.tables("toolchains") {
        let Some(toolchain) = toolchain(&mut fields, config, &inherited) else {
            continue;
        };
        let taken = |name: &&String| {
            config.toolchain(name).is_some()
                || config
                    .toolchain_ids()
                    .any(|id| id.eq_ignore_ascii_case(name))
        };
        if let Some(name) = std::iter::once(&toolchain.id)
            .chain(&toolchain.aliases)
            .find(taken)
        {
            fields.error(
                "id",
                format!("two toolchains answer to `{name}`"),
                "rename one, or drop the alias",
            );
        } else if ["all", "index"].contains(&toolchain.id.as_str()) {
            fields.error(
                "id",
                format!("`{}` is reserved", toolchain.id),
                "choose another id",
            );
        }
        config.toolchains.push(toolchain);
    }
    config.toolchains.sort_by(|a, b| {
        a.family
            .cmp(&b.family)
            .then_with(|| compare_versions(&a.version, &b.version))
    });
    group_releases(config);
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

fn compile_table(fields: &mut Fields) -> CompileTable {
    let mut lines = CompileTable::new();
    let Some(mut models) = fields.table("compile") else {
        return lines;
    };
    for &model in Model::ALL {
        if let Some(mut langs) = models.table(model.as_str()) {
            lines.extend(
                Lang::ALL
                    .iter()
                    .filter_map(|&lang| Some(((model, lang), langs.filled(lang.as_str())?))),
            );
        }
    }
    lines
}

fn toolchain(
    fields: &mut Fields,
    config: &Config,
    inherited: &IndexVec<FamilyId, Inherited>,
) -> Option<Toolchain> {
    let family = fields
        .require("family")
        .one("family", |id| names::family(config, id));
    let targets = fields
        .require("targets")
        .list_of("targets", |id| names::target(config, id))
        .unwrap_or_default();
    let (own_setup, own_compile) = (fields.list("setup"), compile_table(fields));
    let mut toolchain = Toolchain {
        id: names::simple_id(fields),
        // After an error it stays, under the first family, so that its rows and issues raise no more.
        family: family.unwrap_or(FamilyId::new(0)),
        release: ReleaseId::new(0),
        version: fields.required("version"),
        build: fields.filled("build"),
        name: String::new(),
        pill: fields.filled("pill"),
        aliases: fields.list("aliases").unwrap_or_default(),
        vars: fields.pairs("vars", names::variable).unwrap_or_default(),
        compile: family
            .map(|family| inherited[family].compile.clone())
            .unwrap_or_default(),
        installs: IndexVec::new(),
        version_match: fields.one("version_match", version_pattern),
        since: fields.one("since", names::date),
        place: fields.place("id"),
    };
    toolchain.compile.extend(own_compile.clone());
    let mut on = fields.table("on");
    for (index, target) in config.targets.iter_enumerated() {
        let listed = targets.contains(&index);
        let key = on
            .as_ref()
            .and_then(|on| on.keys().into_iter().find(|key| *key == target.id));
        let mut here = on.as_mut().zip(key).and_then(|(on, key)| on.table(key));
        let setup_here = here.as_mut().and_then(|here| here.list("setup"));
        let vars_here = here
            .as_mut()
            .and_then(|here| here.pairs("vars", names::variable))
            .unwrap_or_default();
        if let Some(here) = here.as_ref().filter(|_| !listed) {
            here.error(
                "",
                format!("`{}` is not among its `targets`", target.id),
                "add it there, or drop this table",
            );
        }
        let parent = family.map(|family| &inherited[family]);
        let (setup, setup_fields) = match (&setup_here, &here, &own_setup, parent) {
            (Some(lines), Some(here), _, _) => (&lines[..], here),
            (_, _, None, Some(parent)) => (&parent.setup[..], &parent.fields),
            _ => (own_setup.as_deref().unwrap_or_default(), &*fields),
        };
        let compile_fields = parent
            .filter(|_| own_compile.is_empty())
            .map_or(&*fields, |parent| &parent.fields);
        let install = || {
            install(
                &toolchain,
                target,
                setup,
                vars_here,
                [setup_fields, compile_fields],
            )
        };
        toolchain.installs.push(listed.then(install));
    }
    (!config.families.is_empty()).then_some(toolchain)
}

fn version_pattern(source: &str) -> Checked<String> {
    Expression::new(source).map(|_| source.to_owned())
}

/// `written_in` are the tables that hold the setup and the compile lines.
fn install(
    toolchain: &Toolchain,
    target: &Target,
    setup: &[String],
    here: Pairs,
    written_in: [&Fields; 2],
) -> Install {
    let mut vars = Pairs::from([
        ("version".into(), toolchain.version.clone()),
        ("isa".into(), target.isa.clone()),
    ]);
    vars.extend(
        target
            .vars
            .clone()
            .into_iter()
            .chain(toolchain.vars.clone())
            .chain(here),
    );
    let fill = |template: &str, fields: &Fields, key| {
        let filled = expand(template, &vars).map_err(|name| {
            let other = suggest(
                &name,
                vars.keys()
                    .map(String::as_str)
                    .filter(|known| strsim::jaro(known, &name) > 0.8),
            );
            let add = format!("add `{name}` to the `vars` of the toolchain or the target");
            let fix = if other.starts_with("did") {
                format!("{other} If not, {add}")
            } else {
                add
            };
            fields.error(
                key,
                format!(
                    "`{{{{ {name} }}}}` has no value for the toolchain `{}`",
                    toolchain.id
                ),
                fix,
            );
        });
        filled.unwrap_or_default().trim().to_owned()
    };
    let setup_template = setup.join("\n");
    Install {
        setup: fill(&setup_template, written_in[0], "setup"),
        compile: toolchain
            .compile
            .iter()
            .map(|(key, line)| (*key, fill(line, written_in[1], "compile")))
            .collect(),
        setup_template,
        vars,
    }
}

/// Makes a release of each run of sorted toolchains with one family and version, and names them.
fn group_releases(config: &mut Config) {
    let Config {
        families,
        releases,
        toolchains,
        ..
    } = config;
    for (id, toolchain) in toolchains.iter_mut_enumerated() {
        let family = &mut families[toolchain.family];
        toolchain.release = match family.releases.last() {
            Some(&newest) if releases[newest].version == toolchain.version => newest,
            _ => {
                family.releases.push(releases.next_idx());
                releases.push(Release {
                    family: toolchain.family,
                    version: toolchain.version.clone(),
                    label: format!("{} {}", family.name, toolchain.version),
                    toolchains: Vec::new(),
                })
            }
        };
        releases[toolchain.release].toolchains.push(id);
        family.toolchains.push(id);
    }
    for toolchain in toolchains {
        let release = &releases[toolchain.release];
        toolchain.name = release.label.clone();
        if release.toolchains.len() > 1 {
            let build = toolchain.build.as_ref().unwrap_or(&toolchain.id);
            toolchain.name += &format!(" ({build})");
        }
    }
}
