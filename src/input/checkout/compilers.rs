//! A checkout's machines, families and toolchains, as its YAML states them.
//!
//! A checkout lists a compiler once for each machine. The first is the *base*, and becomes a
//! toolchain of the catalog. The others are its *twins*, and become aliases:
//!
//! ```yaml
//! toolchains:
//!   b1: {family: b, version: 7.1.0, machine: granite}    # a base
//!   b1_two: {twin_of: b1, machine: basalt}               # its twin
//! ```

use super::files::{Checkout, MACHINES, TOOLCHAINS, yaml};
use super::labels::{self, CompilerLabels, MachineLabels, TargetLabel};
use crate::catalog::Pairs;
use crate::diagnostic::{Checked, Place, suggest};
use crate::input::names::unknown;
use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use serde_saphyr::Spanned;

#[derive(Deserialize)]
struct MachinesFile {
    machines: IndexMap<String, Machine>,
}

#[derive(Deserialize)]
struct Machine {
    arch: Option<String>,
    #[serde(default)]
    modes: IndexMap<String, Spanned<Mode>>,
}

/// A memory mode of a machine.
#[derive(Deserialize)]
pub struct Mode {
    /// The target's id. A mode without one is not on the site.
    target: Option<String>,
    /// The `mode` of its rows.
    pub row_key: Option<String>,
    pub env: Option<Pairs>,
    pub flags: Option<String>,
    /// By a family's id: the flags that it takes in place of `flags`.
    pub vendor_flags: Option<Pairs>,
}

#[derive(Deserialize)]
struct ToolchainsFile {
    #[serde(default)]
    arches: IndexMap<String, Arch>,
    families: IndexMap<String, Spanned<CompilerKeys>>,
    toolchains: IndexMap<String, Spanned<CompilerKeys>>,
}

#[derive(Deserialize)]
struct Arch {
    /// The maker: `amd` or `nvidia`.
    gpu: Option<String>,
}

/// Where a compiler is installed.
#[derive(Deserialize)]
pub struct InstallFolder {
    pub default: Option<String>,
}

/// The keys of a family or a toolchain. Any key of a recipe may stand in either.
#[derive(Deserialize)]
pub struct CompilerKeys {
    pub vendor: Option<String>,
    pub family: Option<String>,
    pub version: Option<String>,
    pub machine: Option<String>,
    pub arch: Option<String>,
    /// For a twin, the id of its base.
    pub twin_of: Option<String>,
    /// An earlier toolchain. Each issue that affects it is taken to affect this one too.
    pub regression_of: Option<String>,
    /// The start of its columns' names in the feature-support records.
    pub merged_key: Option<String>,
    /// The ids of the targets that it runs on.
    pub site_targets: Option<Vec<String>>,
    /// The shell variable that stands for its install root on the site.
    pub site_root_var: Option<String>,
    /// Whether recipes export its `LD_LIBRARY_PATH`.
    pub site_runtime_env: Option<bool>,
    /// Private paths, and their public forms, in which `${var}` stands for `site_root_var`.
    pub site_public: Option<Pairs>,
    /// The shell lines that set it up.
    pub prelude: Option<String>,
    /// The command of the C compiler. `cxx` and `fc` are those for C++ and Fortran.
    pub cc: Option<String>,
    pub cxx: Option<String>,
    pub fc: Option<String>,
    /// By model, then by language.
    pub flags: Option<IndexMap<String, Pairs>>,
    /// The version of each module that the prelude loads.
    pub modules: Option<Pairs>,
    /// GCC's name for a kind of device, by the start of its arch: `{gfx: amdgcn, sm_: nvptx}`.
    pub offload_targets: Option<Pairs>,
    /// What `{latomic}` stands for in the flags, by GCC's name for the kind of device.
    pub latomic: Option<Pairs>,
    pub install: Option<InstallFolder>,
    pub env: Option<Pairs>,
}

/// A machine in one memory mode: a target of the catalog.
pub struct MachineMode {
    pub id: String,
    pub machine: String,
    pub arch: String,
    pub mode: Mode,
    pub label: TargetLabel,
    pub place: Place,
}

/// An item of `families` or of `toolchains`.
pub struct Compiler {
    pub id: String,
    pub keys: CompilerKeys,
    pub place: Place,
}

/// All that `machines.yaml` and `toolchains.yaml` say.
pub struct Compilers {
    pub targets: Vec<MachineMode>,
    pub families: Vec<Compiler>,
    /// Bases and twins.
    pub toolchains: Vec<Compiler>,
    pub labels: CompilerLabels,
    arches: IndexMap<String, Arch>,
}

/// One item of `affected`: a base toolchain, and perhaps the one target where it has the issue.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sighting<'a> {
    base: &'a str,
    target: Option<&'a str>,
}

impl Sighting<'_> {
    /// As a catalog writes it: `afar`, or `afar@mi300a`.
    fn spelling(self) -> String {
        match self.target {
            Some(target) => format!("{}@{target}", self.base),
            None => self.base.to_owned(),
        }
    }
}

fn read_targets(checkout: Checkout) -> Option<Vec<MachineMode>> {
    let document = checkout.document(MACHINES)?;
    let file: MachinesFile = checkout.diagnostics.ok(yaml(&document))?;
    let labels: MachineLabels = labels::read(checkout, &document);
    let mut targets = Vec::new();
    for (machine_name, machine) in file.machines {
        for (mode_name, mode) in machine.modes {
            let Some(id) = mode.value.target.clone() else {
                continue;
            };
            targets.push(MachineMode {
                label: labels.of(&machine_name, &mode_name, &id),
                id,
                machine: machine_name.clone(),
                arch: machine.arch.clone().unwrap_or_default(),
                place: document.line(mode.defined.line() as usize),
                mode: mode.value,
            });
        }
    }
    Some(targets)
}

/// The families or the toolchains as a list, in the order of the file.
fn in_order(items: IndexMap<String, Spanned<CompilerKeys>>) -> Vec<Compiler> {
    let mut compilers = Vec::new();
    for (id, keys) in items {
        let place = Place::file(TOOLCHAINS).at_line(keys.defined.line() as usize);
        compilers.push(Compiler {
            id,
            keys: keys.value,
            place,
        });
    }
    compilers
}

impl Compilers {
    /// Reads both files, and reports the mistakes of both. `None` when either cannot be read.
    pub fn read(checkout: Checkout) -> Option<Self> {
        let targets = read_targets(checkout);
        let document = checkout.document(TOOLCHAINS)?;
        let file: ToolchainsFile = checkout.diagnostics.ok(yaml(&document))?;
        let compilers = Self {
            targets: targets?,
            families: in_order(file.families),
            toolchains: in_order(file.toolchains),
            labels: labels::read(checkout, &document),
            arches: file.arches,
        };
        compilers.check_twins(checkout);
        Some(compilers)
    }

    /// Reports each `twin_of` that names no base.
    fn check_twins(&self, checkout: Checkout) {
        let bases = self.base_ids();
        for twin in &self.toolchains {
            if let Some(base) = twin.keys.twin_of.as_deref()
                && !bases.contains(&base)
            {
                let id = &twin.id;
                let cause = format!("`{id}` is the twin of `{base}`, which is no base toolchain");
                let fix = suggest(base, bases.iter().copied());
                checkout.diagnostics.push(twin.place.error(cause, fix));
            }
        }
    }

    /// The ids of the families.
    pub fn family_ids(&self) -> Vec<&str> {
        let families = self.families.iter();
        families.map(|family| family.id.as_str()).collect()
    }

    /// The ids of the base toolchains.
    pub fn base_ids(&self) -> Vec<&str> {
        self.bases().map(|base| base.id.as_str()).collect()
    }

    /// The toolchains that are no twins.
    pub fn bases(&self) -> impl Iterator<Item = &Compiler> {
        self.toolchains
            .iter()
            .filter(|toolchain| toolchain.keys.twin_of.is_none())
    }

    /// The twins of a base: the same compiler on other machines.
    pub fn twins<'a>(&'a self, base: &'a Compiler) -> impl Iterator<Item = &'a Compiler> {
        self.toolchains
            .iter()
            .filter(|toolchain| toolchain.keys.twin_of.as_ref() == Some(&base.id))
    }

    /// A base or a twin, by its id.
    pub fn toolchain(&self, id: &str) -> Option<&Compiler> {
        self.toolchains.iter().find(|toolchain| toolchain.id == id)
    }

    /// A base or a twin, by an id that someone wrote. If there is none, the problem suggests one.
    pub fn named(&self, id: &str) -> Checked<&Compiler> {
        let known = self
            .toolchains
            .iter()
            .map(|toolchain| toolchain.id.as_str());
        self.toolchain(id)
            .ok_or_else(|| unknown("toolchain", id, known))
    }

    /// A twin's base. A base is its own.
    pub fn base_of<'a>(&'a self, toolchain: &'a Compiler) -> &'a Compiler {
        let base = toolchain
            .keys
            .twin_of
            .as_ref()
            .and_then(|id| self.toolchain(id));
        base.unwrap_or(toolchain)
    }

    /// The family of a base or a twin.
    pub fn family_of(&self, toolchain: &Compiler) -> Option<&Compiler> {
        let id = self.base_of(toolchain).keys.family.as_ref()?;
        self.families.iter().find(|family| family.id == *id)
    }

    /// A key of a toolchain, else of its base, else of its family.
    pub fn inherited<'a, T>(
        &'a self,
        toolchain: &'a Compiler,
        get: impl Fn(&'a CompilerKeys) -> Option<T>,
    ) -> Option<T> {
        get(&toolchain.keys)
            .or_else(|| get(&self.base_of(toolchain).keys))
            .or_else(|| get(&self.family_of(toolchain)?.keys))
    }

    /// The targets that a base runs on: those that it lists, else all whose GPU is of the same
    /// maker as its own.
    pub fn targets_of(&self, base: &Compiler) -> Vec<&MachineMode> {
        let targets = self.targets.iter();
        targets
            .filter(|target| self.runs_on(base, target))
            .collect()
    }

    fn runs_on(&self, base: &Compiler, target: &MachineMode) -> bool {
        if let Some(listed) = &base.keys.site_targets {
            return listed.contains(&target.id);
        }
        let Some(arch) = &base.keys.arch else {
            return false;
        };
        let maker = self.maker_of(arch);
        let has_same_maker = maker.is_some() && maker == self.maker_of(&target.arch);
        *arch == target.arch || has_same_maker
    }

    fn maker_of(&self, arch: &str) -> Option<&str> {
        self.arches.get(arch)?.gpu.as_deref()
    }

    /// The targets on the machine of a base or a twin.
    pub fn own_targets<'a>(
        &'a self,
        toolchain: &'a Compiler,
    ) -> impl Iterator<Item = &'a MachineMode> {
        self.targets
            .iter()
            .filter(|target| toolchain.keys.machine.as_ref() == Some(&target.machine))
    }

    /// Converts a checkout's `affected` to a catalog's.
    ///
    /// - A twin becomes its base.
    /// - `afar@1`, which names a mode of that toolchain's machine, gets the id of that target.
    /// - A toolchain is added if its `regression_of` is affected.
    pub fn affected(&self, names: &[String]) -> Checked<Vec<String>> {
        let mut sightings = IndexSet::new();
        for name in names {
            sightings.insert(self.sighting(name)?);
        }
        // The set grows while it is walked, so that a chain of regressions is followed to its end.
        let mut next = 0;
        while let Some(&sighting) = sightings.get_index(next) {
            for base in self.regressions_of(sighting.base) {
                sightings.insert(Sighting { base, ..sighting });
            }
            next += 1;
        }
        Ok(sightings.into_iter().map(Sighting::spelling).collect())
    }

    /// Reads `toolchain` or `toolchain@mode`.
    fn sighting(&self, name: &str) -> Checked<Sighting<'_>> {
        let (id, mode) = name.split_once('@').unwrap_or((name, ""));
        let toolchain = self.named(id)?;
        let target = self
            .own_targets(toolchain)
            .find(|target| target.mode.row_key.as_deref() == Some(mode));
        Ok(Sighting {
            base: &self.base_of(toolchain).id,
            target: target.map(|target| target.id.as_str()),
        })
    }

    /// The bases whose `regression_of` is `base`. On both sides, a twin counts as its base.
    fn regressions_of(&self, base: &str) -> Vec<&str> {
        let mut later_bases = Vec::new();
        for toolchain in &self.toolchains {
            if let Some(earlier_id) = &toolchain.keys.regression_of
                && let Some(earlier) = self.toolchain(earlier_id)
                && self.base_of(earlier).id == base
            {
                later_bases.push(self.base_of(toolchain).id.as_str());
            }
        }
        later_bases
    }

    /// Whether a word is the command of a C or Fortran compiler, without its folder.
    pub fn is_driver(&self, word: &str) -> bool {
        for compiler in self.families.iter().chain(&self.toolchains) {
            for command in [&compiler.keys.cc, &compiler.keys.fc].into_iter().flatten() {
                if command.rsplit('/').next() == Some(word) {
                    return true;
                }
            }
        }
        ["flang", "clang"].contains(&word)
    }
}
