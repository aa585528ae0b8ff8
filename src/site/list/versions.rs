//! What a toolchain is called in the list's `vers` parameter.

use crate::catalog::{Config, Toolchain, ToolchainId};
use index_vec::IndexVec;
use indexmap::IndexSet;
use itertools::Itertools;

/// The names of every toolchain. A link that the site makes uses one, and an old link may use any.
pub struct VersionNames {
    names: IndexVec<ToolchainId, IndexSet<String>>,
    values: IndexVec<ToolchainId, String>,
}

impl VersionNames {
    /// Names all toolchains at once, since a name is of use only if no other has it.
    pub fn new(config: &Config) -> Self {
        let toolchains = config.toolchains.iter();
        let names: IndexVec<ToolchainId, _> = toolchains.map(|each| names(config, each)).collect();
        let uses = names.iter().flatten().counts();
        let mut values = IndexVec::new();
        for (toolchain, own) in config.toolchains.iter().zip(&names) {
            // A comma separates the parameter's values.
            let unique = own
                .iter()
                .find(|name| uses[name] == 1 && !name.contains(','));
            values.push(unique.unwrap_or(&toolchain.id).clone());
        }
        Self { names, values }
    }

    /// The name for a link: the first that no other toolchain has.
    pub fn value(&self, toolchain: ToolchainId) -> &str {
        &self.values[toolchain]
    }

    /// Every name that an address may give it.
    pub(super) fn all(&self, toolchain: ToolchainId) -> &IndexSet<String> {
        &self.names[toolchain]
    }
}

/// Every name of a toolchain, the best for a link first: `16.2 AMD`, `16.2.0 AMD`, `16.2.0`,
/// `GCC 16.2.0`, `gcc`.
fn names(config: &Config, toolchain: &Toolchain) -> IndexSet<String> {
    let version = &toolchain.version;
    let mut names = IndexSet::new();
    names.extend(toolchain.pill.clone());
    if let Some(build) = &toolchain.build {
        // `16.2.0` is also `16.2`, but `16.0` is not also `16`.
        if let Some(short) = version.strip_suffix(".0")
            && short.contains('.')
        {
            names.insert(format!("{short} {build}"));
        }
        names.insert(format!("{version} {build}"));
    }
    names.insert(version.clone());
    names.insert(config.label(toolchain).to_owned());
    names.insert(toolchain.id.clone());
    names
}
