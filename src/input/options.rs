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

/// For account names that should not stand in a repository.
pub fn private_names_from_environment() -> impl Iterator<Item = String> {
    let names = std::env::var("OFFLOAD_PRIVATE_NAMES").unwrap_or_default();
    names
        .split(',')
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect::<Vec<_>>()
        .into_iter()
}
