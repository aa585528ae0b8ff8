//! The links that lead from one page about releases to another.

use crate::catalog::{Config, ReleaseId, Toolchain};
use crate::paths;
use crate::view::Link;

/// An address names a release by any of its builds. The site's own links use the first.
pub(super) fn first_build(config: &Config, release: ReleaseId) -> &Toolchain {
    &config.toolchains[config.releases[release].toolchains[0]]
}

/// A toolchain's own page.
pub(super) fn release(toolchain: &Toolchain) -> Link {
    Link {
        text: toolchain.name.clone(),
        href: paths::href(&paths::compiler(&toolchain.id)),
    }
}

/// The comparison of a release with the one before it; `None` for a family's first.
pub(super) fn upgrade_to(config: &Config, to: ReleaseId) -> Option<Link> {
    let from = config.previous_release(to)?;
    let query = [
        ("from", first_build(config, from).id.as_str()),
        ("to", first_build(config, to).id.as_str()),
    ];
    let before = &config.releases[from].label;
    let after = &config.releases[to].version;
    Some(Link {
        text: format!("{before} to {after}"),
        href: paths::with_query(paths::COMPARE, &query),
    })
}
