//! Writes the `catalog.toml` of a checkout, from its compilers and from the [`Overlay`], which
//! holds its own settings for this generator.

use super::compilers::{Compiler, Compilers, MachineMode};
use super::files::{Checkout, TOOLCHAINS};
use super::overlay::Overlay;
use super::recipes::{InstallRoot, Recipes};
use super::toml_text::TomlText;
use crate::catalog::Pairs;
use crate::diagnostic::{Document, Place, Problem};
use crate::input::{UrlOverrides, names};
use indexmap::IndexSet;
use itertools::Itertools;
use std::collections::BTreeSet;
use toml_writer::ToTomlKey;

/// All that goes into the file.
pub struct ConfigParts<'a> {
    pub checkout: Checkout<'a>,
    pub compilers: &'a Compilers,
    pub roots: &'a [InstallRoot],
    pub overlay: Overlay,
    pub urls: &'a UrlOverrides,
    pub private_names: BTreeSet<String>,
    /// The cases and controls whose rows no issue takes.
    pub ignored_rows: IndexSet<String>,
}

/// The part of a recipe that all toolchains of a family have in common.
#[derive(Default)]
struct SharedRecipe {
    setup: Vec<String>,
    compile: Pairs,
}

impl ConfigParts<'_> {
    /// The text of `catalog.toml`.
    pub fn write(mut self) -> Document {
        self.overlay.check_ids(self.checkout, self.compilers);
        let mut out = TomlText::new(&Place::file(TOOLCHAINS).at_line(1));
        out.raw("format", "1");
        self.write_site(&mut out);
        for target in &self.compilers.targets {
            write_target(&mut out, target);
        }
        for family in &self.compilers.families {
            self.write_family(&mut out, family);
        }
        for base in self.compilers.bases() {
            self.write_toolchain(&mut out, base);
        }
        write_install_roots(&mut out, self.roots);
        self.overlay.write_arrays(&mut out);
        self.write_privacy(&mut out);
        if !self.overlay.logs.is_empty() {
            out.header("[logs]");
            self.overlay.logs.write(&mut out);
        }
        if !self.ignored_rows.is_empty() {
            out.header("[rows]");
            out.line("# Cases and controls that no issue uses.");
            out.list("ignore", &self.ignored_rows);
        }
        out.finish()
    }

    /// Writes `[site]`. A value on the command line wins over the overlay's, and that wins over
    /// the default.
    fn write_site(&mut self, out: &mut TomlText) {
        out.header("[site]");
        if !self.overlay.site.has("title") {
            out.text("title", "OffTarget");
        }
        if !self.overlay.site.has("source_branch") && self.urls.source_branch.is_none() {
            out.text("source_branch", "master");
        }
        let from_command_line = [
            ("base_url", &self.urls.base_url),
            ("repo_url", &self.urls.repo_url),
            ("source_branch", &self.urls.source_branch),
        ];
        for (key, value) in from_command_line {
            if let Some(value) = value {
                out.text(key, value);
                self.overlay.site.remove(key);
            }
        }
        let order = self.family_order();
        if !self.overlay.site.has("family_order") && !order.is_empty() {
            out.list("family_order", order);
        }
        self.overlay.site.write(out);
    }

    /// The order of the families in the issue list, without those that do not exist.
    fn family_order(&self) -> IndexSet<&str> {
        let known = self.compilers.family_ids();
        let mut order = IndexSet::new();
        for id in &self.compilers.labels.site.family_order {
            if known.contains(&id.as_str()) {
                order.insert(id.as_str());
            } else {
                let Problem { cause, fix } = names::unknown("family", id, known.iter().copied());
                let warning =
                    Place::file(TOOLCHAINS).warning(format!("`site.family_order`: {cause}"), fix);
                self.checkout.diagnostics.push(warning);
            }
        }
        order
    }

    fn write_privacy(&self, out: &mut TomlText) {
        let private: Vec<&String> = self
            .private_names
            .iter()
            .chain(&self.overlay.private_names)
            .collect();
        if !private.is_empty() || !self.overlay.privacy.is_empty() {
            out.header("[privacy]");
            out.list("private", private);
            self.overlay.privacy.write(out);
        }
    }

    /// The setup, if all bases of a family have the same, and the compile lines that all have.
    fn shared_recipe(&self, family: &Compiler) -> SharedRecipe {
        let mut members = Vec::new();
        for base in self.compilers.bases() {
            if base.keys.family.as_ref() == Some(&family.id) {
                members.push(Recipes::of(self.compilers, base));
            }
        }
        let Some((first, others)) = members.split_first() else {
            return SharedRecipe::default();
        };
        let mut setup = first.setup();
        let mut compile = first.compile();
        for other in others {
            if other.setup() != setup {
                setup.clear();
            }
            let other_compile = other.compile();
            compile.retain(|kind, line| other_compile.get(kind) == Some(line));
        }
        SharedRecipe { setup, compile }
    }

    fn write_family(&self, out: &mut TomlText, family: &Compiler) {
        let labels = &self.compilers.labels;
        out.at(&family.place).header("[[families]]");
        out.text("id", &family.id);
        out.text("name", labels.family_name(&family.id));
        if let Some(label) = labels.families.get(&family.id) {
            out.optional("long_name", label.long_name.as_deref());
        }
        let shared = self.shared_recipe(family);
        if !shared.setup.is_empty() {
            out.list("setup", &shared.setup);
        }
        for (kind, line) in &shared.compile {
            out.text(&format!("compile.{kind}"), line);
        }
        if let Some(from_overlay) = self.overlay.families.get(&family.id) {
            from_overlay.write(out);
        }
    }

    fn write_toolchain(&self, out: &mut TomlText, base: &Compiler) {
        out.at(&base.place).header("[[toolchains]]");
        out.text("id", &base.id);
        out.optional("family", base.keys.family.as_deref());
        out.optional("version", base.keys.version.as_deref());
        if let Some(label) = self.compilers.labels.toolchains.get(&base.id) {
            out.optional("build", label.build());
            out.optional("pill", label.pill());
        }
        let twins: Vec<&String> = self.compilers.twins(base).map(|twin| &twin.id).collect();
        if !twins.is_empty() {
            out.list("aliases", twins);
        }
        if let Some(listed) = &base.keys.site_targets {
            // They are copied as they are, so that reading the catalog reports an unknown one.
            out.list("targets", listed);
        } else {
            let targets = self.compilers.targets_of(base);
            out.list("targets", targets.iter().map(|target| &target.id));
        }

        let recipes = Recipes::of(self.compilers, base);
        let from_overlay = self.overlay.toolchains.get(&base.id);
        if !from_overlay.is_some_and(|table| table.has("version_match")) {
            out.optional("version_match", recipes.version_match().as_deref());
        }
        let shared = match self.compilers.family_of(base) {
            Some(family) => self.shared_recipe(family),
            None => SharedRecipe::default(),
        };
        write_recipes(out, recipes, &shared);
        if let Some(from_overlay) = from_overlay {
            from_overlay.write(out);
        }
    }
}

fn write_target(out: &mut TomlText, target: &MachineMode) {
    out.at(&target.place).header("[[targets]]");
    out.text("id", &target.id);
    out.text("gpu", &target.label.gpu);
    out.text("isa", &target.arch);
    out.text("memory", &target.label.memory);
    out.text("short", &target.label.short);
    out.text("machine", &target.machine);
    // `1` is written as a number. `01` stays a string, since it would not come back the same.
    let is_number = |text: &str| {
        text.parse::<u32>()
            .is_ok_and(|number| number.to_string() == text)
    };
    match target.mode.row_key.as_deref() {
        Some(mode) if is_number(mode) => out.raw("mode", mode),
        mode => out.optional("mode", mode),
    }
    if let Some(env) = target.mode.env.as_ref().filter(|env| !env.is_empty()) {
        out.table("run_env", env);
    }
}

/// Writes what a base adds to its family's recipe, and then what differs on each target.
fn write_recipes(out: &mut TomlText, recipes: Recipes, shared: &SharedRecipe) {
    let setup = recipes.setup();
    if setup != shared.setup {
        out.list("setup", &setup);
    }
    let compile = recipes.compile();
    for (kind, line) in &compile {
        if !shared.compile.contains_key(kind) {
            out.text(&format!("compile.{kind}"), line);
        }
    }
    write_vars_and_target_setups(out, recipes, &setup, &compile);
}

/// Writes the variables of a base's first target as its `vars`. Under `on.<target>` go the
/// variables that have another value there, and the setup if it is not the base's.
fn write_vars_and_target_setups(
    out: &mut TomlText,
    base: Recipes,
    base_setup: &[String],
    compile: &Pairs,
) {
    let mut first_vars = Pairs::new();
    let targets = base.compilers.targets_of(base.toolchain);
    for (position, target) in targets.into_iter().enumerate() {
        let recipes = base.on(target);
        let setup = recipes.setup();
        let all_lines = setup.iter().chain(compile.values()).join("");
        let mut vars = recipes.vars(target, &all_lines);
        let on_target = format!("on.{}", target.id.to_toml_key());

        out.at(&recipes.toolchain.place);
        if position == 0 {
            write_vars(out, "vars", &vars);
            first_vars = vars;
        } else {
            vars.retain(|name, value| first_vars.get(name) != Some(value));
            write_vars(out, &format!("{on_target}.vars"), &vars);
        }
        if setup != base_setup {
            out.list(&format!("{on_target}.setup"), setup);
        }
    }
}

fn write_vars(out: &mut TomlText, key: &str, vars: &Pairs) {
    if !vars.is_empty() {
        out.table(key, vars);
    }
}

/// Writes a `[[redact]]` rule for each install root, so that it has the same public name in a
/// compiler's messages as in the recipes.
fn write_install_roots(out: &mut TomlText, roots: &[InstallRoot]) {
    for root in roots {
        if roots.iter().any(|other| root.follows_from(other)) {
            continue;
        }
        // Outside brackets a `-` needs no backslash, and people will read this pattern.
        let pattern = regex::escape(&root.private).replace(r"\-", "-");
        out.at(&root.place).header("[[redact]]");
        out.text("pattern", &pattern);
        out.text("replace", &root.public);
    }
}
