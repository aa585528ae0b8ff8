//! The rows that every table of compilers by GPUs has.

use super::SiteView;
use crate::catalog::{CellId, Config, Release, TargetId, ToolchainId};
use crate::paths;
use crate::wording::cells;
use serde::Serialize;

/// A row of any matrix: one release, or one install where two of a release share a target.
pub struct Line<'a> {
    pub label: &'a str,
    pub href: String,
    /// A cell for each target.
    pub cells: Vec<CellId>,
}

/// The lines of a catalog, family by family and the oldest first.
pub fn lines(config: &Config) -> Vec<Line<'_>> {
    let page_of =
        |toolchain: ToolchainId| paths::href(&paths::compiler(&config.toolchains[toolchain].id));
    let mut lines = Vec::new();
    for release in &config.releases {
        if cells::has_rival_builds(config, release) {
            lines.extend(release.toolchains.iter().map(|&toolchain| Line {
                label: &config.toolchains[toolchain].name,
                href: page_of(toolchain),
                cells: config.cells_of_toolchain(toolchain).collect(),
            }));
        } else {
            let cell_on = |target| release_cell(config, release, target);
            lines.push(Line {
                label: &release.label,
                href: page_of(release.toolchains[0]),
                cells: config.targets.indices().map(cell_on).collect(),
            });
        }
    }
    lines
}

/// The cell of the release's build that has this target, or else that of its first build.
fn release_cell(config: &Config, release: &Release, target: TargetId) -> CellId {
    for &toolchain in &release.toolchains {
        let cell = CellId::new(toolchain, target);
        if config.install(cell).is_some() {
            return cell;
        }
    }
    CellId::new(release.toolchains[0], target)
}

/// A [`Line`] as a template gets it.
#[derive(Serialize)]
pub struct Row<'a, C> {
    label: &'a str,
    href: &'a str,
    cells: Vec<C>,
}

/// The rows of a matrix for a template. `describe` makes what each cell shows.
pub fn rows<'a, C>(site: &'a SiteView, mut describe: impl FnMut(CellId) -> C) -> Vec<Row<'a, C>> {
    let row = |line: &'a Line| Row {
        label: line.label,
        href: &line.href,
        cells: line.cells.iter().map(|&cell| describe(cell)).collect(),
    };
    site.lines.iter().map(row).collect()
}
