//! Turns a checkout's recipes into a catalog's: install roots get their public names, and the
//! other placeholders become variables.

use super::compilers::{Compiler, CompilerKeys, Compilers, MachineMode};
use crate::catalog::{Pairs, expand};
use crate::diagnostic::Place;
use itertools::Itertools;
use regex::{Captures, Regex};
use std::cmp::Reverse;
use std::sync::LazyLock;

/// `{arch}`, and the shell's `${name}`, which is matched only to be left alone.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\$?)\{([a-z_]+)\}").expect("a valid expression"));

/// The placeholder for the `90` of `sm_90`. It has nothing to do with the key `cc`, which holds the
/// C compiler.
const COMPUTE_CAPABILITY: &str = "cc";

/// A language, and the key that holds its compiler's command.
struct Driver {
    lang: &'static str,
    key: &'static str,
    command: fn(&CompilerKeys) -> Option<&str>,
}

const DRIVERS: [Driver; 3] = [
    Driver {
        lang: "c",
        key: "cc",
        command: |keys| keys.cc.as_deref(),
    },
    Driver {
        lang: "cpp",
        key: "cxx",
        command: |keys| keys.cxx.as_deref(),
    },
    Driver {
        lang: "f90",
        key: "fc",
        command: |keys| keys.fc.as_deref(),
    },
];

/// A private path of a compiler, and what the site shows in its place.
pub struct InstallRoot {
    pub private: String,
    pub public: String,
    /// The toolchain that it belongs to.
    pub place: Place,
}

/// The install roots of all compilers, the longest first.
pub fn install_roots(compilers: &Compilers) -> Vec<InstallRoot> {
    let all = compilers.toolchains.iter().flat_map(|toolchain| {
        Recipes {
            compilers,
            toolchain,
        }
        .install_roots()
    });
    let mut roots: Vec<InstallRoot> = all.unique_by(|root| root.private.clone()).collect();
    roots.sort_by_key(|root| Reverse(root.private.len()));
    roots
}

/// The text with each of the `roots` in its public form.
pub fn with_public_roots(text: &str, roots: &[InstallRoot]) -> String {
    let mut text = text.to_owned();
    for root in roots {
        text = text.replace(&root.private, &root.public);
    }
    text
}

/// The recipes of one base or twin.
#[derive(Clone, Copy)]
pub struct Recipes<'a> {
    pub compilers: &'a Compilers,
    pub toolchain: &'a Compiler,
}

impl<'a> Recipes<'a> {
    /// The recipes of the twin that stands for this base on a target's machine, else its own.
    pub fn on(self, target: &MachineMode) -> Self {
        let mut twins = self.compilers.twins(self.toolchain);
        let twin = twins.find(|twin| twin.keys.machine.as_ref() == Some(&target.machine));
        Self {
            toolchain: twin.unwrap_or(self.toolchain),
            ..self
        }
    }

    /// The setup lines.
    pub fn setup(self) -> Vec<String> {
        let prelude = self.key(|keys| keys.prelude.as_deref()).unwrap_or_default();
        let mut lines = Vec::new();
        for line in prelude.lines() {
            if !line.contains("/etc/profile") && !line.trim().is_empty() {
                lines.push(self.template(line));
            }
        }
        for (name, value) in self.exports() {
            let quote = if value.contains(' ') { "\"" } else { "" };
            lines.push(self.template(&format!("export {name}={quote}{value}{quote}")));
        }
        lines
    }

    /// The compile lines, by `model.lang`.
    pub fn compile(self) -> Pairs {
        let targets = self.compilers.targets_of(self.toolchain);
        let has_mode_flags = targets
            .iter()
            .any(|target| !self.mode_flags(target).is_empty());
        let mode_flags = if has_mode_flags {
            " {{ mode_flags }}"
        } else {
            ""
        };
        let mut lines = Pairs::new();
        for model in ["omp", "acc"] {
            for driver in DRIVERS
                .iter()
                .filter(|driver| self.key(driver.command).is_some())
            {
                let Some(flags) =
                    self.key(|keys| keys.flags.as_ref()?.get(model)?.get(driver.lang))
                else {
                    continue;
                };
                // That folder is a quirk of one machine.
                let flags = flags
                    .split_whitespace()
                    .filter(|flag| !flag.starts_with("-L/usr/lib/gcc/"))
                    .join(" ");
                let line = format!(
                    "{} {}{mode_flags}",
                    variable(driver.key),
                    self.template(&flags)
                );
                lines.insert(format!("{model}.{}", driver.lang), line);
            }
        }
        lines
    }

    /// The value on a target of each variable that the `templates` use.
    pub fn vars(self, target: &'a MachineMode, templates: &str) -> Pairs {
        let mut vars = self.plain_vars(target);
        // A catalog's variables cannot use each other, so those that do are filled in here.
        let mut known = vars.clone();
        known.insert("isa".to_owned(), target.arch.clone());
        if let Some(version) = self.version() {
            known.insert("version".to_owned(), version.clone());
        }
        let filled = |text: &str| {
            let template = self.template(text);
            expand(&template, &known).unwrap_or(template)
        };
        for driver in &DRIVERS {
            if let Some(command) = self.key(driver.command) {
                vars.insert(driver.key.to_owned(), filled(command));
            }
        }
        vars.insert("mode_flags".to_owned(), filled(self.mode_flags(target)));
        vars.retain(|name, _| templates.contains(&variable(name)));
        vars
    }

    /// A pattern for what the compiler says of itself, where its install folder is named after its
    /// version. AFAR 24.3.0 calls itself `24.0.0git`, and only its `InstalledDir` is sure to tell.
    pub fn version_match(self) -> Option<String> {
        let version = self.version()?;
        let folder = self.root()?.rsplit('/').next()?;
        let pattern = format!(
            r"(?:InstalledDir: .*|[ #])(?<![\d.]){}(?!\d)",
            regex::escape(version)
        );
        folder.contains(version).then_some(pattern)
    }

    fn key<T>(self, get: impl Fn(&'a CompilerKeys) -> Option<T>) -> Option<T> {
        self.compilers.inherited(self.toolchain, get)
    }

    fn version(self) -> Option<&'a String> {
        self.compilers.base_of(self.toolchain).keys.version.as_ref()
    }

    fn root(self) -> Option<&'a str> {
        Some(
            self.key(|keys| keys.install.as_ref()?.default.as_deref())?
                .trim_end_matches('/'),
        )
    }

    /// Fills in `{root}` and the folders above it.
    fn with_real_root(self, text: &str) -> String {
        let Some(root) = self.root() else {
            return text.to_owned();
        };
        text.replace("{root}", root)
            .replace("{root_dir}", parent(root))
            .replace("{root_grandparent}", parent(parent(root)))
    }

    /// The shell variable that stands for its install root: `$AFAR`.
    fn root_variable(self) -> String {
        let id = &self.compilers.base_of(self.toolchain).id;
        let from_id = id
            .to_ascii_uppercase()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        format!(
            "${}",
            self.key(|keys| keys.site_root_var.as_ref())
                .unwrap_or(&from_id)
        )
    }

    /// Its own install roots, the longest first.
    fn install_roots(self) -> Vec<InstallRoot> {
        let variable = self.root_variable();
        let root = |private: &str, public: String| InstallRoot {
            private: self.with_real_root(private),
            public,
            place: self.toolchain.place.clone(),
        };
        let mut roots = Vec::new();
        for (private, public) in self
            .key(|keys| keys.site_public.as_ref())
            .into_iter()
            .flatten()
        {
            roots.push(root(private, public.replace("${var}", &variable)));
            // `{root}/bin/` as `${var}/bin/` says that the variable is the root, in any path.
            if let Some(tail) = public.strip_prefix("${var}")
                && let Some(stem) = private.strip_suffix(tail)
            {
                roots.push(root(stem, variable.clone()));
            }
        }
        roots.retain(|root| root.private.len() > 1 && !root.private.contains('{'));
        roots.sort_by_key(|root| Reverse(root.private.len()));
        roots
    }

    /// A line of the checkout as a line of a catalog.
    fn template(self, text: &str) -> String {
        let public = with_public_roots(&self.with_real_root(text), &self.install_roots());
        let is_own_version = |module: &str| {
            let loaded = self
                .key(|keys| keys.modules.as_ref())
                .and_then(|modules| modules.get(module));
            loaded.is_some() && loaded == self.version()
        };
        let rename = |found: &Captures| match &found[2] {
            _ if &found[1] == "$" => found[0].to_owned(),
            "arch" => variable("isa"),
            COMPUTE_CAPABILITY => variable("sm"),
            module if is_own_version(module) => variable("version"),
            other => variable(other),
        };
        PLACEHOLDER.replace_all(&public, rename).into_owned()
    }

    /// The variables that the setup exports: the library path, and all that a twin sets itself.
    fn exports(self) -> Pairs {
        const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";
        let mut exports = Pairs::new();
        if self.key(|keys| keys.site_runtime_env) == Some(true)
            && let Some(path) = self.key(|keys| keys.env.as_ref()?.get(LIBRARY_PATH))
        {
            exports.insert(LIBRARY_PATH.to_owned(), path.clone());
        }
        if self.toolchain.keys.twin_of.is_some() {
            exports.extend(self.toolchain.keys.env.clone().unwrap_or_default());
        }
        exports
    }

    fn mode_flags(self, target: &'a MachineMode) -> &'a str {
        let of_family = || {
            target
                .mode
                .vendor_flags
                .as_ref()?
                .get(&self.compilers.family_of(self.toolchain)?.id)
        };
        of_family()
            .or(target.mode.flags.as_ref())
            .map_or("", String::as_str)
    }

    /// The variables whose values hold no placeholders.
    fn plain_vars(self, target: &MachineMode) -> Pairs {
        let mut vars = self.key(|keys| keys.modules.clone()).unwrap_or_default();
        if let Some(capability) = target.arch.strip_prefix("sm_") {
            vars.insert("sm".to_owned(), capability.to_owned());
        }
        let mut devices = self
            .key(|keys| keys.offload_targets.as_ref())
            .into_iter()
            .flatten();
        let mut latomic = None;
        if let Some((_, device)) = devices.find(|(prefix, _)| target.arch.starts_with(*prefix)) {
            vars.insert("target".to_owned(), device.clone());
            latomic = self.key(|keys| keys.latomic.as_ref()?.get(device));
        }
        vars.insert("latomic".to_owned(), latomic.cloned().unwrap_or_default());
        vars
    }
}

/// `{{ name }}`
fn variable(name: &str) -> String {
    format!("{{{{ {name} }}}}")
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}
