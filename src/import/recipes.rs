//! Turns a checkout's recipes into a catalog's: install roots get their public names, and the
//! other placeholders become variables.

use super::compilers::{Compilers, Entry, Target};
use crate::diagnostic::Place;
use crate::model::Pairs;
use indexmap::IndexMap;
use regex::{Captures, Regex};
use std::sync::LazyLock;

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\$?)\{([a-z_]+)\}").expect("a valid expression"));

/// Each private path of any compiler, the longest first, with its public name and where that is set.
pub type InstallRoots<'a> = IndexMap<String, (String, &'a Place)>;

pub fn install_roots(compilers: &Compilers) -> InstallRoots<'_> {
    let mut roots = IndexMap::new();
    for entry in &compilers.entries {
        for (private, public) in (Recipes { compilers, entry }).public_names() {
            roots.entry(private).or_insert((public, &entry.place));
        }
    }
    roots.sort_by(|a, _, b, _| b.len().cmp(&a.len()));
    roots
}

/// One entry's view of its recipe.
#[derive(Clone, Copy)]
pub struct Recipes<'a> {
    pub compilers: &'a Compilers,
    pub entry: &'a Entry,
}

impl<'a> Recipes<'a> {
    /// The twin that stands for a base on a target's machine, else the base.
    pub fn on(self, target: &Target) -> Self {
        let twin =
            self.compilers.twins(self.entry).find(|twin| twin.settings.machine.as_ref() == Some(&target.machine));
        Self { entry: twin.unwrap_or(self.entry), ..self }
    }

    fn with_roots(self, text: &str) -> String {
        let root = self.compilers.setting(self.entry, |s| s.install.as_ref()?.default.as_deref());
        let Some(root) = root.map(|root| root.trim_end_matches('/')) else { return text.to_owned() };
        let parent = |path: &'a str| path.rsplit_once('/').map_or("", |(parent, _)| parent);
        text.replace("{root}", root)
            .replace("{root_dir}", parent(root))
            .replace("{root_grandparent}", parent(parent(root)))
    }

    /// Each private path and its public name, the longest first.
    pub fn public_names(self) -> Vec<(String, String)> {
        let default = || {
            self.compilers
                .base_of(self.entry)
                .id
                .to_ascii_uppercase()
                .replace(|c: char| !c.is_ascii_alphanumeric(), "_")
        };
        let variable =
            format!("${}", self.compilers.setting(self.entry, |s| s.site_root_var.clone()).unwrap_or_else(default));
        let mut names = Vec::new();
        for (private, public) in self.compilers.setting(self.entry, |s| s.site_public.as_ref()).into_iter().flatten() {
            names.push((self.with_roots(private), public.replace("${var}", &variable)));
            // `{root}/bin/` as `${var}/bin/` says that the variable is the root, for `{root}/lib` too.
            let stem = public.strip_prefix("${var}").and_then(|tail| private.strip_suffix(tail));
            names.extend(stem.map(|stem| (self.with_roots(stem), variable.clone())));
        }
        names.retain(|(private, _)| private.len() > 1 && !private.contains('{'));
        names.sort_by_key(|(private, _)| std::cmp::Reverse(private.len()));
        names
    }

    /// A line of the checkout as a line of a catalog.
    pub fn template(self, text: &str) -> String {
        let public = self
            .public_names()
            .iter()
            .fold(self.with_roots(text), |text, (private, public)| text.replace(private, public));
        let version = &self.compilers.base_of(self.entry).settings.version;
        let rename = |found: &Captures| match &found[2] {
            _ if !found[1].is_empty() => found[0].to_owned(),
            "arch" => "{{ isa }}".to_owned(),
            "cc" => "{{ sm }}".to_owned(),
            module if version.is_some() && self.modules().and_then(|all| all.get(module)) == version.as_ref() => {
                "{{ version }}".to_owned()
            }
            other => format!("{{{{ {other} }}}}"),
        };
        PLACEHOLDER.replace_all(&public, rename).into_owned()
    }

    fn modules(self) -> Option<&'a Pairs> {
        self.compilers.setting(self.entry, |s| s.modules.as_ref())
    }

    pub fn setup(self) -> Vec<String> {
        let prelude = self.compilers.setting(self.entry, |s| s.prelude.as_deref()).unwrap_or_default();
        let lines =
            prelude.lines().filter(|line| !line.contains("/etc/profile") && !line.trim().is_empty()).map(str::to_owned);
        let mut exported = Pairs::new();
        if self.compilers.setting(self.entry, |s| s.site_runtime_env) == Some(true) {
            let path = self.compilers.setting(self.entry, |s| s.env.as_ref()?.get_key_value("LD_LIBRARY_PATH"));
            exported.extend(path.map(|(name, value)| (name.clone(), value.clone())));
        }
        exported.extend(
            self.entry.settings.env.clone().filter(|_| self.entry.settings.twin_of.is_some()).unwrap_or_default(),
        );
        let export = |(name, value): (&String, &String)| match value.contains(' ') {
            true => format!("export {name}=\"{value}\""),
            false => format!("export {name}={value}"),
        };
        lines.chain(exported.iter().map(export)).map(|line| self.template(&line)).collect()
    }

    /// The compile lines, by `model.lang`.
    pub fn compile(self, with_mode_flags: bool) -> Pairs {
        let mut lines = Pairs::new();
        for (model, lang, driver) in
            ["omp", "acc"].into_iter().flat_map(|model| DRIVERS.map(|(lang, driver)| (model, lang, driver)))
        {
            let flags = self.compilers.setting(self.entry, |s| s.flags.as_ref()?.get(model)?.get(lang));
            if let Some(flags) = flags.filter(|_| self.driver(driver).is_some()) {
                let kept: Vec<&str> =
                    flags.split_whitespace().filter(|flag| !flag.starts_with("-L/usr/lib/gcc/")).collect();
                let mode = if with_mode_flags { " {{ mode_flags }}" } else { "" };
                lines.insert(
                    format!("{model}.{lang}"),
                    format!("{{{{ {driver} }}}} {}{mode}", self.template(&kept.join(" "))),
                );
            }
        }
        lines
    }

    fn driver(self, key: &str) -> Option<&'a String> {
        self.compilers.setting(self.entry, |s| match key {
            "cc" => s.cc.as_ref(),
            "cxx" => s.cxx.as_ref(),
            _ => s.fc.as_ref(),
        })
    }

    pub fn mode_flags(self, target: &'a Target) -> &'a str {
        let family = self.compilers.family_of(self.entry).map(|family| &family.id);
        let own = target.mode.vendor_flags.as_ref().zip(family).and_then(|(flags, family)| flags.get(family));
        own.or(target.mode.flags.as_ref()).map_or("", String::as_str)
    }

    /// The value on a target of each variable that the `templates` use.
    pub fn vars(self, target: &'a Target, templates: &str) -> Pairs {
        let devices = self.compilers.setting(self.entry, |s| s.offload_targets.as_ref());
        let device = devices
            .into_iter()
            .flatten()
            .find(|(prefix, _)| target.arch.starts_with(*prefix))
            .map(|(_, device)| device);
        let latomic = device.and_then(|device| self.compilers.setting(self.entry, |s| s.latomic.as_ref()?.get(device)));
        let mut vars = self.modules().cloned().unwrap_or_default();
        vars.extend(target.arch.strip_prefix("sm_").map(|sm| ("sm".to_owned(), sm.to_owned())));
        vars.extend(device.map(|device| ("target".to_owned(), device.clone())));
        vars.insert("latomic".to_owned(), latomic.cloned().unwrap_or_default());
        // A catalog's variables cannot use each other, so these are filled in here.
        let mut known = vars.clone();
        known.extend([("isa".to_owned(), target.arch.clone())]);
        known.extend(
            self.compilers.base_of(self.entry).settings.version.clone().map(|version| ("version".to_owned(), version)),
        );
        let filled =
            |text: &str| crate::model::expand(&self.template(text), &known).unwrap_or_else(|_| self.template(text));
        vars.extend(DRIVERS.iter().filter_map(|(_, key)| Some(((*key).to_owned(), filled(self.driver(key)?)))));
        vars.insert("mode_flags".to_owned(), filled(self.mode_flags(target)));
        vars.retain(|name, _| templates.contains(&format!("{{{{ {name} }}}}")));
        vars
    }
}

/// Each language, and the key of its driver.
const DRIVERS: [(&str, &str); 3] = [("c", "cc"), ("cpp", "cxx"), ("f90", "fc")];
