//! Reads the recipes of `catalog.toml`, and fills in their variables for each target.
//!
//! A family gives `setup` and `compile`. A toolchain may replace either, and its `on.<target>`
//! may replace the setup again.

use crate::catalog::{
    CompileTable, Config, Install, Lang, Model, Pairs, Target, TargetId, Toolchain, expand,
};
use crate::diagnostic::{Diagnostics, Place, nearest};
use crate::input::{Fields, names};
use crate::keyword::Keyword;
use index_vec::IndexVec;
use indexmap::IndexMap;

/// Text with `{{ name }}` in it, and where it is written.
#[derive(Clone)]
struct Template {
    text: String,
    place: Place,
}

/// The recipe that a family's or a toolchain's table gives.
#[derive(Clone, Default)]
pub struct WrittenRecipe {
    setup: Option<Template>,
    compile: IndexMap<(Model, Lang), Template>,
}

impl WrittenRecipe {
    /// Reads `setup` and `compile`.
    pub fn read(fields: &mut Fields) -> Self {
        Self {
            setup: setup(fields),
            compile: compile_lines(fields),
        }
    }

    /// This recipe, with its gaps filled from a family's.
    pub fn over(self, family: &Self) -> Self {
        let mut compile = family.compile.clone();
        compile.extend(self.compile);
        Self {
            setup: self.setup.or_else(|| family.setup.clone()),
            compile,
        }
    }

    /// The compile lines as they are written.
    pub fn compile_table(&self) -> CompileTable {
        self.compile
            .iter()
            .map(|(&kind, line)| (kind, line.text.clone()))
            .collect()
    }
}

fn setup(fields: &mut Fields) -> Option<Template> {
    let lines = fields.list("setup")?;
    Some(Template {
        text: lines.join("\n"),
        place: fields.place("setup"),
    })
}

fn compile_lines(fields: &mut Fields) -> IndexMap<(Model, Lang), Template> {
    let mut lines = IndexMap::new();
    let Some(mut models) = fields.table("compile") else {
        return lines;
    };
    for &model in Model::ALL {
        let Some(mut langs) = models.table(model.as_str()) else {
            continue;
        };
        for &lang in Lang::ALL {
            if let Some(text) = langs.filled(lang.as_str()) {
                let place = langs.place(lang.as_str());
                lines.insert((model, lang), Template { text, place });
            }
        }
    }
    lines
}

/// What `on.<target>` gives.
#[derive(Default)]
struct OnTarget {
    setup: Option<Template>,
    vars: Pairs,
}

/// Reads a toolchain's `targets` and `on`, and makes its recipe for each target that it lists.
pub fn installs(
    fields: &mut Fields,
    config: &Config,
    toolchain: &Toolchain,
    recipe: &WrittenRecipe,
    diagnostics: &Diagnostics,
) -> IndexVec<TargetId, Option<Install>> {
    let listed = fields
        .require("targets")
        .list_of("targets", |id| names::target(config, id));
    let listed = listed.unwrap_or_default();
    let mut on_targets = on_targets(fields, config, &listed, diagnostics);
    let mut installs = IndexVec::new();
    for (id, target) in config.targets.iter_enumerated() {
        let here = on_targets.swap_remove(&id).unwrap_or_default();
        if listed.contains(&id) {
            installs.push(Some(install(toolchain, target, recipe, here, diagnostics)));
        } else {
            installs.push(None);
        }
    }
    installs
}

/// Reads the `on.<target>` tables of a toolchain. Each must be for one of its `listed` targets.
fn on_targets(
    fields: &mut Fields,
    config: &Config,
    listed: &[TargetId],
    diagnostics: &Diagnostics,
) -> IndexMap<TargetId, OnTarget> {
    let mut on_targets = IndexMap::new();
    let Some(mut on) = fields.table("on") else {
        return on_targets;
    };
    for name in on.keys() {
        let target = match names::target(config, name) {
            Ok(target) => target,
            Err(problem) => {
                // Skipping it keeps it from being reported again, as an unknown key.
                on.skip(name);
                on.report(name, problem);
                continue;
            }
        };
        let Some(mut here) = on.table(name) else {
            continue;
        };
        if !listed.contains(&target) {
            let cause = format!("`{name}` is not among its `targets`");
            let fix = "add it there, or drop this table";
            diagnostics.push(here.start().error(cause, fix));
        }
        let vars = here.pairs("vars", names::variable).unwrap_or_default();
        let setup = setup(&mut here);
        on_targets.insert(target, OnTarget { setup, vars });
    }
    on_targets
}

/// A toolchain's recipe on one target, with its variables filled in.
fn install(
    toolchain: &Toolchain,
    target: &Target,
    recipe: &WrittenRecipe,
    here: OnTarget,
    diagnostics: &Diagnostics,
) -> Install {
    // Of two values for one name, the later wins.
    let mut vars = Pairs::new();
    vars.insert("version".to_owned(), toolchain.version.clone());
    vars.insert("isa".to_owned(), target.isa.clone());
    vars.extend(target.vars.clone());
    vars.extend(toolchain.vars.clone());
    vars.extend(here.vars);

    let fill = |template: &Template| match expand(&template.text, &vars) {
        Ok(filled) => filled.trim().to_owned(),
        Err(name) => {
            let id = &toolchain.id;
            let cause = format!("`{{{{ {name} }}}}` has no value for the toolchain `{id}`");
            let fix = missing_variable_fix(&name, &vars);
            diagnostics.push(template.place.error(cause, fix));
            String::new()
        }
    };
    let setup = here.setup.as_ref().or(recipe.setup.as_ref());
    Install {
        setup: setup.map(fill).unwrap_or_default(),
        setup_template: setup.map(|setup| setup.text.clone()).unwrap_or_default(),
        compile: recipe
            .compile
            .iter()
            .map(|(&kind, line)| (kind, fill(line)))
            .collect(),
        vars,
    }
}

fn missing_variable_fix(name: &str, vars: &Pairs) -> String {
    let add = format!("add `{name}` to the `vars` of the toolchain or the target");
    match nearest(name, vars.keys().map(String::as_str)) {
        Some(meant) => format!("did you mean `{meant}`? If not, {add}"),
        None => add,
    }
}
