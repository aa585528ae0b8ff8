//! Writes the `catalog.toml` of a checkout.

use super::compilers::{Compiler, Compilers, MachineMode};
use super::files::{Checkout, TOOLCHAINS};
use super::overlay::Overlay;
use super::recipes::{InstallRoot, Recipes};
use super::toml_text::TomlText;
use crate::catalog::Pairs;
use crate::diagnostic::{Document, Place};
use crate::input::{UrlOverrides, names};
use indexmap::IndexSet;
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

    /// The command line wins over the overlay, and that over the defaults.
    fn write_site(&mut self, out: &mut TomlText) {
        out.header("[site]");
        let given = [
            ("base_url", &self.urls.base_url),
            ("repo_url", &self.urls.repo_url),
            ("source_branch", &self.urls.source_branch),
        ];
        if !self.overlay.site.has("title") {
            out.text("title", "OffTarget");
        }
        if !self.overlay.site.has("source_branch") && self.urls.source_branch.is_none() {
            out.text("source_branch", "master");
        }
        for (key, value) in given {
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
        let known: Vec<&str> = self
            .compilers
            .families
            .iter()
            .map(|family| family.id.as_str())
            .collect();
        let mut order = IndexSet::new();
        for id in &self.compilers.labels.site.family_order {
            if known.contains(&id.as_str()) {
                order.insert(id.as_str());
            } else {
                let crate::diagnostic::Problem { cause, fix } =
                    names::unknown("family", id, known.iter().copied());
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

    fn shared_recipe(&self, family: &Compiler) -> SharedRecipe {
        let members = self
            .compilers
            .bases()
            .filter(|base| base.keys.family.as_ref() == Some(&family.id));
        let mut members = members.map(|toolchain| Recipes {
            compilers: self.compilers,
            toolchain,
        });
        let Some(first) = members.next() else {
            return SharedRecipe::default();
        };
        let mut shared = SharedRecipe {
            setup: first.setup(),
            compile: first.compile(),
        };
        for other in members {
            if other.setup() != shared.setup {
                shared.setup.clear();
            }
            let compile = other.compile();
            shared
                .compile
                .retain(|kind, line| compile.get(kind) == Some(line));
        }
        shared
    }

    fn write_family(&self, out: &mut TomlText, family: &Compiler) {
        let labels = &self.compilers.labels;
        out.at(&family.place).header("[[families]]");
        out.text("id", &family.id);
        out.text("name", labels.family_name(&family.id));
        out.optional(
            "long_name",
            labels
                .families
                .get(&family.id)
                .and_then(|label| label.long_name.as_deref()),
        );
        let shared = self.shared_recipe(family);
        if !shared.setup.is_empty() {
            out.list("setup", &shared.setup);
        }
        for (kind, line) in &shared.compile {
            out.text(&format!("compile.{kind}"), line);
        }
        if let Some(typed) = self.overlay.families.get(&family.id) {
            typed.write(out);
        }
    }

    fn write_toolchain(&self, out: &mut TomlText, base: &Compiler) {
        out.at(&base.place).header("[[toolchains]]");
        out.text("id", &base.id);
        out.optional("family", base.keys.family.as_deref());
        out.optional("version", base.keys.version.as_deref());
        if let Some(label) = self.compilers.labels.toolchains.get(&base.id) {
            let pill = label.site_pill.as_deref();
            out.optional(
                "build",
                pill.and_then(|pill| Some(pill.rsplit_once(' ')?.1)),
            );
            out.optional("pill", pill.or(label.site_version.as_deref()));
        }
        let twins: Vec<&String> = self.compilers.twins(base).map(|twin| &twin.id).collect();
        if !twins.is_empty() {
            out.list("aliases", twins);
        }
        match &base.keys.site_targets {
            Some(listed) => out.list("targets", listed),
            None => out.list(
                "targets",
                self.compilers
                    .targets_of(base)
                    .iter()
                    .map(|target| &target.id),
            ),
        }
        let recipes = Recipes {
            compilers: self.compilers,
            toolchain: base,
        };
        let typed = self.overlay.toolchains.get(&base.id);
        if !typed.is_some_and(|typed| typed.has("version_match")) {
            out.optional("version_match", recipes.version_match().as_deref());
        }
        let shared = self
            .compilers
            .family_of(base)
            .map(|family| self.shared_recipe(family));
        write_recipes(out, recipes, &shared.unwrap_or_default());
        if let Some(typed) = typed {
            typed.write(out);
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
    // The first target's variables stand for all, and each other target overrides some.
    let mut general: Option<Pairs> = None;
    for target in recipes.compilers.targets_of(recipes.toolchain) {
        let here = recipes.on(target);
        let setup_here = here.setup();
        let templates: String = setup_here
            .iter()
            .chain(compile.values())
            .map(String::as_str)
            .collect();
        let mut vars = here.vars(target, &templates);
        let on_target = format!("on.{}", target.id.to_toml_key());
        out.at(&here.toolchain.place);
        let vars_key = match &general {
            Some(general) => {
                vars.retain(|name, value| general.get(name) != Some(value));
                format!("{on_target}.vars")
            }
            None => {
                general = Some(vars.clone());
                "vars".to_owned()
            }
        };
        if !vars.is_empty() {
            out.table(&vars_key, &vars);
        }
        if setup_here != setup {
            out.list(&format!("{on_target}.setup"), setup_here);
        }
    }
}

/// Gives the install roots in messages the public names that they have in recipes.
fn write_install_roots(out: &mut TomlText, roots: &[InstallRoot]) {
    for root in roots {
        // A rule that a shorter one implies would only be clutter.
        let implies_it = |shorter: &InstallRoot| match root.private.strip_prefix(&shorter.private) {
            Some(tail) => !tail.is_empty() && format!("{}{tail}", shorter.public) == root.public,
            None => false,
        };
        if !roots.iter().any(implies_it) {
            out.at(&root.place).header("[[redact]]");
            out.text("pattern", &regex::escape(&root.private).replace(r"\-", "-"));
            out.text("replace", &root.public);
        }
    }
}
