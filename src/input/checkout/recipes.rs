//! Turns a checkout's recipes into a catalog's: install roots get their public names, and the
//! other placeholders become variables.
//!
//! | In the checkout | In the catalog |
//! |---|---|
//! | `{root}/bin/amdclang` | `$AFAR/bin/amdclang` |
//! | `--offload-arch={arch}` | `--offload-arch={{ isa }}` |
//! | `module load cce/{cce} rocm/{rocm}` | `module load cce/{{ version }} rocm/{{ rocm }}` |

use super::compilers::{Compiler, CompilerKeys, Compilers, MachineMode};
use crate::catalog::{Pairs, expand};
use crate::diagnostic::Place;
use itertools::Itertools;
use regex::{Captures, Regex};
use std::cmp::Reverse;
use std::sync::LazyLock;

/// `{arch}`, and the shell's `${name}`, which is matched only to be left alone.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$?\{(?<name>[a-z_]+)\}").expect("a valid expression"));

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

impl InstallRoot {
    /// Whether replacing a shorter root already gives this one its public name, as `/opt/afar` to
    /// `$AFAR` does for `/opt/afar/bin` to `$AFAR/bin`.
    pub fn follows_from(&self, shorter: &Self) -> bool {
        let Some(tail) = self.private.strip_prefix(&shorter.private) else {
            return false;
        };
        !tail.is_empty() && self.public == format!("{}{tail}", shorter.public)
    }
}

/// The install roots of all compilers. The longest is first, so that it is replaced before any
/// root that it starts with.
pub fn install_roots(compilers: &Compilers) -> Vec<InstallRoot> {
    let mut roots: Vec<InstallRoot> = Vec::new();
    for toolchain in &compilers.toolchains {
        for root in Recipes::of(compilers, toolchain).install_roots() {
            if !roots.iter().any(|known| known.private == root.private) {
                roots.push(root);
            }
        }
    }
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
    /// The recipes of a toolchain, which is one of the `compilers`.
    pub fn of(compilers: &'a Compilers, toolchain: &'a Compiler) -> Self {
        Self {
            compilers,
            toolchain,
        }
    }

    /// The recipes of the twin that stands for this base on a target's machine, else its own.
    pub fn on(self, target: &MachineMode) -> Self {
        let mut twins = self.compilers.twins(self.toolchain);
        let twin = twins.find(|twin| twin.keys.machine.as_ref() == Some(&target.machine));
        Self {
            toolchain: twin.unwrap_or(self.toolchain),
            ..self
        }
    }

    /// The setup lines: those of the prelude, less any that loads the machine's `/etc/profile`, and
    /// then the exports.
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

    /// The compile lines, by `model.lang`. That for `omp.c` may be `{{ cc }} -fopenmp`.
    pub fn compile(self) -> Pairs {
        let mut lines = Pairs::new();
        for model in ["omp", "acc"] {
            for driver in &DRIVERS {
                if let Some(line) = self.compile_line(model, driver) {
                    lines.insert(format!("{model}.{}", driver.lang), line);
                }
            }
        }
        lines
    }

    /// `None` if the toolchain has no such driver, or no flags for it in this model.
    fn compile_line(self, model: &str, driver: &Driver) -> Option<String> {
        self.key(driver.command)?;
        let flags = self.key(|keys| keys.flags.as_ref()?.get(model)?.get(driver.lang))?;
        // Only one machine needs to be told where GCC's libraries are, so readers are not.
        let flags = flags
            .split_whitespace()
            .filter(|flag| !flag.starts_with("-L/usr/lib/gcc/"))
            .join(" ");
        let mut line = format!("{} {}", variable(driver.key), self.template(&flags));
        let targets = self.compilers.targets_of(self.toolchain);
        if targets
            .iter()
            .any(|target| !self.mode_flags(target).is_empty())
        {
            line += " {{ mode_flags }}";
        }
        Some(line)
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

    /// A pattern for what the compiler prints as its version, if its install folder is named after
    /// that version. AFAR 24.3.0 calls itself `24.0.0git`, and only its `InstalledDir` tells.
    pub fn version_match(self) -> Option<String> {
        let version = self.version()?;
        let folder = self.root()?.rsplit('/').next()?;
        if !folder.contains(version) {
            return None;
        }
        let in_folder_or_after_blank_or_hash = r"(?:InstalledDir: .*|[ #])";
        // `4.3` must not be found in `24.3` or in `4.30`.
        let whole_version = format!(r"(?<![\d.]){}(?!\d)", regex::escape(version));
        Some(format!("{in_folder_or_after_blank_or_hash}{whole_version}"))
    }

    /// A key of this toolchain, else of its base, else of its family.
    fn key<T>(self, get: impl Fn(&'a CompilerKeys) -> Option<T>) -> Option<T> {
        self.compilers.inherited(self.toolchain, get)
    }

    fn version(self) -> Option<&'a String> {
        self.compilers.base_of(self.toolchain).keys.version.as_ref()
    }

    /// The folder that the compiler is installed in.
    fn root(self) -> Option<&'a str> {
        let folder = self.key(|keys| keys.install.as_ref()?.default.as_deref())?;
        Some(folder.trim_end_matches('/'))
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

    /// The shell variable that stands for its install root, such as `$AFAR`. Without a
    /// `site_root_var`, it is made from the base's id.
    fn root_variable(self) -> String {
        if let Some(name) = self.key(|keys| keys.site_root_var.as_ref()) {
            return format!("${name}");
        }
        let id = &self.compilers.base_of(self.toolchain).id;
        let name = id.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        format!("${}", name.to_ascii_uppercase())
    }

    /// The install roots that its `site_public` gives, the longest first.
    fn install_roots(self) -> Vec<InstallRoot> {
        let Some(public_forms) = self.key(|keys| keys.site_public.as_ref()) else {
            return Vec::new();
        };
        let variable = self.root_variable();
        let mut roots = Vec::new();
        for (private, public) in public_forms {
            roots.extend(self.install_root(private, public.replace("${var}", &variable)));
            // If `{root}/bin/` is shown as `${var}/bin/`, then `{root}` is `${var}` in any path.
            if let Some(common_end) = public.strip_prefix("${var}")
                && let Some(folder) = private.strip_suffix(common_end)
            {
                roots.extend(self.install_root(folder, variable.clone()));
            }
        }
        roots.sort_by_key(|root| Reverse(root.private.len()));
        roots
    }

    /// `None` for a private path that is no more than `/`, or has a placeholder with no value.
    fn install_root(self, private: &str, public: String) -> Option<InstallRoot> {
        let private = self.with_real_root(private);
        if private.len() <= 1 || private.contains('{') {
            return None;
        }
        Some(InstallRoot {
            private,
            public,
            place: self.toolchain.place.clone(),
        })
    }

    /// Converts a line of the checkout to a line of a catalog, as the module's table shows.
    fn template(self, text: &str) -> String {
        let public = with_public_roots(&self.with_real_root(text), &self.install_roots());
        let convert = |placeholder: &Captures| {
            let whole = &placeholder[0];
            if whole.starts_with('$') {
                whole.to_owned()
            } else {
                variable(self.variable_name(&placeholder["name"]))
            }
        };
        PLACEHOLDER.replace_all(&public, convert).into_owned()
    }

    /// The catalog's name for a placeholder of the checkout.
    fn variable_name(self, placeholder: &str) -> &str {
        match placeholder {
            "arch" => "isa",
            COMPUTE_CAPABILITY => "sm",
            module if self.is_loaded_in_own_version(module) => "version",
            other => other,
        }
    }

    /// Whether a module is loaded in the toolchain's own version, as the compiler's module is.
    fn is_loaded_in_own_version(self, module: &str) -> bool {
        let Some(modules) = self.key(|keys| keys.modules.as_ref()) else {
            return false;
        };
        modules
            .get(module)
            .is_some_and(|loaded| Some(loaded) == self.version())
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

    /// The flags for a target's memory mode: those for this family, else those for any.
    fn mode_flags(self, target: &'a MachineMode) -> &'a str {
        if let Some(family) = self.compilers.family_of(self.toolchain)
            && let Some(by_family) = &target.mode.vendor_flags
            && let Some(flags) = by_family.get(&family.id)
        {
            return flags;
        }
        target.mode.flags.as_deref().unwrap_or_default()
    }

    /// The variables whose values hold no placeholders: the versions of modules, and what depends
    /// on the target's GPU.
    fn plain_vars(self, target: &MachineMode) -> Pairs {
        let mut vars = self.key(|keys| keys.modules.clone()).unwrap_or_default();
        if let Some(capability) = target.arch.strip_prefix("sm_") {
            vars.insert("sm".to_owned(), capability.to_owned());
        }
        let mut latomic = None;
        if let Some(device) = self.offload_target(&target.arch) {
            vars.insert("target".to_owned(), device.clone());
            latomic = self.key(|keys| keys.latomic.as_ref()?.get(device));
        }
        vars.insert("latomic".to_owned(), latomic.cloned().unwrap_or_default());
        vars
    }

    /// GCC's name for the kind of device that has this arch: `nvptx` for `sm_80`.
    fn offload_target(self, arch: &str) -> Option<&'a String> {
        let by_prefix = self.key(|keys| keys.offload_targets.as_ref())?;
        let (_, device) = by_prefix
            .iter()
            .find(|(prefix, _)| arch.starts_with(*prefix))?;
        Some(device)
    }
}

/// A variable as a catalog's recipe writes it: `{{ name }}`.
fn variable(name: &str) -> String {
    format!("{{{{ {name} }}}}")
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}
