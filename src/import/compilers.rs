//! A checkout's machines and toolchains, as its YAML states them.

use super::Checkout;
use crate::diagnostic::{Place, suggest};
use crate::load::names::{Checked, unknown};
use crate::model::Pairs;
use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use serde_saphyr::Spanned;

pub const TOOLCHAINS: &str = "catalog/toolchains.yaml";
const MACHINES: &str = "catalog/machines.yaml";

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

#[derive(Deserialize)]
pub struct Mode {
    pub target: Option<String>,
    pub target_short: Option<String>,
    pub target_name: Option<String>,
    pub row_key: Option<String>,
    pub env: Option<Pairs>,
    pub flags: Option<String>,
    pub vendor_flags: Option<Pairs>,
}

#[derive(Deserialize)]
struct ToolchainsFile {
    #[serde(default)]
    arches: IndexMap<String, Arch>,
    families: IndexMap<String, Spanned<Settings>>,
    toolchains: IndexMap<String, Spanned<Settings>>,
}

#[derive(Deserialize)]
struct Arch {
    gpu: Option<String>,
}

#[derive(Deserialize)]
pub struct Install {
    pub default: Option<String>,
}

/// A family or a toolchain: any key of a recipe may stand in either.
#[derive(Deserialize)]
pub struct Settings {
    pub name: Option<String>,
    pub long_name: Option<String>,
    pub vendor: Option<String>,
    pub family: Option<String>,
    pub version: Option<String>,
    pub machine: Option<String>,
    pub arch: Option<String>,
    pub twin_of: Option<String>,
    pub regression_of: Option<String>,
    pub merged_key: Option<String>,
    pub site_pill: Option<String>,
    pub site_version: Option<String>,
    pub site_targets: Option<Vec<String>>,
    pub site_root_var: Option<String>,
    pub site_runtime_env: Option<bool>,
    pub site_public: Option<Pairs>,
    pub prelude: Option<String>,
    pub cc: Option<String>,
    pub cxx: Option<String>,
    pub fc: Option<String>,
    pub flags: Option<IndexMap<String, Pairs>>,
    pub modules: Option<Pairs>,
    pub offload_targets: Option<Pairs>,
    pub latomic: Option<Pairs>,
    pub install: Option<Install>,
    pub env: Option<Pairs>,
}

pub struct Target {
    pub id: String,
    pub machine: String,
    pub arch: String,
    pub mode: Mode,
    pub place: Place,
}

/// An entry of `families` or `toolchains`.
pub struct Entry {
    pub id: String,
    pub settings: Settings,
    pub place: Place,
}

pub struct Compilers {
    pub targets: Vec<Target>,
    pub families: Vec<Entry>,
    /// Twins too.
    pub entries: Vec<Entry>,
    arches: IndexMap<String, Arch>,
}

impl Compilers {
    pub fn read(checkout: Checkout) -> Option<Self> {
        let (machines, file) = (checkout.yaml::<MachinesFile>(MACHINES), checkout.yaml::<ToolchainsFile>(TOOLCHAINS));
        let (machines, file, mut targets) = (machines?.machines, file?, Vec::new());
        for (machine, Machine { arch, modes }) in machines {
            for mode in modes.into_values() {
                let (place, machine) = (Place::file(MACHINES).at_line(mode.defined.line() as usize), machine.clone());
                let id = mode.value.target.clone();
                targets.extend(id.map(|id| Target {
                    id,
                    machine,
                    arch: arch.clone().unwrap_or_default(),
                    mode: mode.value,
                    place,
                }));
            }
        }
        let entries = |entries: IndexMap<String, Spanned<Settings>>| {
            let entry = |(id, entry): (_, Spanned<_>)| Entry {
                id,
                place: Place::file(TOOLCHAINS).at_line(entry.defined.line() as usize),
                settings: entry.value,
            };
            entries.into_iter().map(entry).collect()
        };
        let compilers =
            Self { targets, families: entries(file.families), entries: entries(file.toolchains), arches: file.arches };
        for entry in &compilers.entries {
            let lacks = |base: &&String| !compilers.bases().any(|known| known.id == **base);
            if let Some(base) = entry.settings.twin_of.as_ref().filter(lacks) {
                let fix = suggest(base, compilers.bases().map(|known| known.id.as_str()));
                checkout.diagnostics.push(
                    entry
                        .place
                        .error(format!("`{}` is the twin of `{base}`, which is no base toolchain", entry.id), fix),
                );
            }
        }
        Some(compilers)
    }

    /// The entries that are toolchains in their own right.
    pub fn bases(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.settings.twin_of.is_none())
    }

    pub fn twins<'a>(&'a self, base: &'a Entry) -> impl Iterator<Item = &'a Entry> {
        self.entries.iter().filter(|entry| entry.settings.twin_of.as_ref() == Some(&base.id))
    }

    pub fn entry(&self, id: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    pub fn base_of<'a>(&'a self, entry: &'a Entry) -> &'a Entry {
        entry.settings.twin_of.as_ref().and_then(|base| self.entry(base)).unwrap_or(entry)
    }

    pub fn family_of(&self, entry: &Entry) -> Option<&Entry> {
        self.families.iter().find(|family| Some(&family.id) == self.base_of(entry).settings.family.as_ref())
    }

    /// A setting of an entry, else of its base, else of its family.
    pub fn setting<'a, T>(&'a self, entry: &'a Entry, get: impl Fn(&'a Settings) -> Option<T>) -> Option<T> {
        [Some(entry), Some(self.base_of(entry)), self.family_of(entry)]
            .into_iter()
            .flatten()
            .find_map(|layer| get(&layer.settings))
    }

    pub fn targets_of(&self, base: &Entry) -> Vec<&Target> {
        let gpu = |arch: &String| self.arches.get(arch).and_then(|arch| arch.gpu.as_ref());
        let runs_on = |target: &&Target| match (&base.settings.site_targets, &base.settings.arch) {
            (Some(listed), _) => listed.contains(&target.id),
            (None, Some(arch)) => *arch == target.arch || gpu(arch).is_some() && gpu(arch) == gpu(&target.arch),
            (None, None) => false,
        };
        self.targets.iter().filter(runs_on).collect()
    }

    /// The targets on an entry's own machine, or those of them in one mode.
    pub fn own_targets<'a>(&'a self, entry: &'a Entry, mode: Option<&'a str>) -> impl Iterator<Item = &'a Target> {
        let on_machine = self.targets.iter().filter(|target| Some(&target.machine) == entry.settings.machine.as_ref());
        on_machine.filter(move |target| mode.is_none_or(|mode| target.mode.row_key.as_deref() == Some(mode)))
    }

    /// A checkout's `affected` as a catalog's: twins become their bases, `@1` targets, and `regression_of` adds more.
    pub fn affected(&self, names: &[String]) -> Checked<IndexSet<String>> {
        let mut found = IndexSet::<(&str, Option<&str>)>::new();
        for name in names {
            let (id, mode) = name.split_once('@').map_or((name.as_str(), None), |(id, mode)| (id, Some(mode)));
            let entry = self
                .entry(id)
                .ok_or_else(|| unknown("toolchain", id, self.entries.iter().map(|entry| entry.id.as_str())))?;
            let base = self.base_of(entry).id.as_str();
            let seen_on: Vec<_> = self
                .own_targets(entry, mode)
                .filter(|_| mode.is_some())
                .map(|target| (base, Some(target.id.as_str())))
                .collect();
            found.extend(if seen_on.is_empty() { vec![(base, None)] } else { seen_on });
        }
        let mut next = 0;
        while let Some(&(id, target)) = found.get_index(next) {
            let follows = |entry: &&Entry| {
                entry
                    .settings
                    .regression_of
                    .as_ref()
                    .and_then(|of| self.entry(of))
                    .is_some_and(|of| self.base_of(of).id == id)
            };
            found.extend(self.entries.iter().filter(follows).map(|entry| (self.base_of(entry).id.as_str(), target)));
            next += 1;
        }
        Ok(found
            .into_iter()
            .map(|(id, target)| target.map_or_else(|| id.to_owned(), |target| format!("{id}@{target}")))
            .collect())
    }

    /// Whether a word is the name of a compiler's driver.
    pub fn is_driver(&self, word: &str) -> bool {
        let drivers = self
            .families
            .iter()
            .chain(&self.entries)
            .flat_map(|entry| [&entry.settings.cc, &entry.settings.fc])
            .flatten();
        drivers.filter_map(|path| path.rsplit('/').next()).chain(["flang", "clang"]).any(|driver| driver == word)
    }
}
