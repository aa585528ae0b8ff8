//! What a checkout calls its compilers and GPUs on the site.
//!
//! These keys share two files with the recipes, but they are read apart, so that a mistake in a
//! label is only a warning.

use super::files::{Checkout, non_blank, yaml};
use crate::diagnostic::Document;
use indexmap::IndexMap;
use serde::Deserialize;

/// The labels of `toolchains.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CompilerLabels {
    pub families: IndexMap<String, FamilyLabel>,
    pub toolchains: IndexMap<String, ToolchainLabel>,
    pub site: ListLabels,
}

/// The names of a family.
#[derive(Deserialize)]
pub struct FamilyLabel {
    pub name: Option<String>,
    pub long_name: Option<String>,
}

/// The names of a toolchain in the issue list's filter.
#[derive(Deserialize)]
pub struct ToolchainLabel {
    /// `16.2 AMD`, whose last word tells two builds apart.
    pub site_pill: Option<String>,
    pub site_version: Option<String>,
}

impl ToolchainLabel {
    /// The words on its button in the filter.
    pub fn pill(&self) -> Option<&str> {
        self.site_pill.as_deref().or(self.site_version.as_deref())
    }

    /// What tells it from other builds of its version: the `AMD` of `16.2 AMD`.
    pub fn build(&self) -> Option<&str> {
        let (_version, build) = self.site_pill.as_deref()?.rsplit_once(' ')?;
        Some(build)
    }
}

/// How the issue list is laid out.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ListLabels {
    pub family_order: Vec<String>,
}

/// The labels of `machines.yaml`.
#[derive(Default, Deserialize)]
pub struct MachineLabels {
    machines: IndexMap<String, ModeLabels>,
}

#[derive(Deserialize)]
struct ModeLabels {
    #[serde(default)]
    modes: IndexMap<String, ModeLabel>,
}

#[derive(Deserialize)]
struct ModeLabel {
    /// `MI300A (gfx942), unified memory (XNACK 1)`
    target_name: Option<String>,
    target_short: Option<String>,
}

/// The words for one target.
pub struct TargetLabel {
    pub gpu: String,
    pub memory: String,
    pub short: String,
}

/// Reads the labels of a YAML file. After a mistake, which is a warning, there are none at all.
pub fn read<T: Default + serde::de::DeserializeOwned>(
    checkout: Checkout,
    document: &Document,
) -> T {
    checkout.ok_or_warn(yaml(document)).unwrap_or_default()
}

impl MachineLabels {
    /// The words for a machine's mode. Where they are missing, the target's `id` stands in.
    pub fn of(&self, machine: &str, mode: &str, id: &str) -> TargetLabel {
        let machine = self.machines.get(machine);
        let label = machine.and_then(|machine| machine.modes.get(mode));
        let name = label.and_then(|label| label.target_name.as_deref());
        let short = label.and_then(|label| label.target_short.as_deref());

        // The name is `GPU (arch), memory mode`.
        let name = name.unwrap_or_default();
        let (gpu_and_arch, memory) = name.split_once(", ").unwrap_or((name, ""));
        let gpu = non_blank(gpu_and_arch.split(" (").next()).unwrap_or(id);
        let memory = non_blank(Some(memory)).unwrap_or("default memory mode");
        TargetLabel {
            gpu: gpu.to_owned(),
            memory: memory.to_owned(),
            short: non_blank(short).unwrap_or(gpu).to_owned(),
        }
    }
}

impl CompilerLabels {
    /// The short name of a family, else its id.
    pub fn family_name<'a>(&'a self, id: &'a str) -> &'a str {
        let name = self
            .families
            .get(id)
            .and_then(|label| label.name.as_deref());
        non_blank(name).unwrap_or(id)
    }
}
