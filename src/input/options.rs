//! What the command line and the environment say about the input.

use std::path::PathBuf;

/// Where a catalog or a checkout is, and what the command line says about it.
#[derive(Clone, Debug, Default)]
pub struct Input {
    pub folder: PathBuf,
    pub urls: UrlOverrides,
    /// For a checkout: a settings file, instead of its own.
    pub settings: Option<PathBuf>,
}

/// Site settings given on the command line, which win over the catalog's.
#[derive(Clone, Debug, Default)]
pub struct UrlOverrides {
    pub base_url: Option<String>,
    pub repo_url: Option<String>,
    pub source_branch: Option<String>,
}

/// The names in `OFFLOAD_PRIVATE_NAMES`, which are separated by commas. The variable is for account
/// names that should not stand in a repository.
pub fn private_names_from_environment() -> impl Iterator<Item = String> {
    let list = std::env::var("OFFLOAD_PRIVATE_NAMES").unwrap_or_default();
    let mut names = Vec::new();
    for name in list.split(',').map(str::trim) {
        if !name.is_empty() {
            names.push(name.to_owned());
        }
    }
    names.into_iter()
}
