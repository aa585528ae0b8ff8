//! What `catalog.toml` says: the site, and the matrix of compilers by GPUs.

use super::{Date, Expression, Lang, Model, TrackerStyle};
use crate::diagnostic::{Document, Place};
use indexmap::IndexMap;
use std::ops::Range;

/// Names and values, in the order of the file.
pub type Pairs = IndexMap<String, String>;
/// Compile lines by model and language.
pub type CompileTable = IndexMap<(Model, Lang), String>;

#[derive(Debug, Default)]
pub struct Config {
    pub site: SiteSettings,
    pub targets: Vec<Target>,
    pub families: Vec<Family>,
    /// Every family, in the order of the issue list's columns.
    pub list_order: Vec<usize>,
    /// Ordered by family, then version.
    pub releases: Vec<Release>,
    /// Ordered by release, then as in the file.
    pub toolchains: Vec<Toolchain>,
    pub privacy: Privacy,
    /// Cases, or `case:variant`, whose rows are skipped without a warning.
    pub ignored_rows: Vec<String>,
    pub specs: Vec<Spec>,
    pub document: Document,
}

#[derive(Debug, Default)]
pub struct SiteSettings {
    pub title: String,
    /// Ends with a slash.
    pub base_url: Option<String>,
    /// Ends without a slash.
    pub repo_url: Option<String>,
    pub source_branch: String,
    pub notice: Option<String>,
    pub credit: Option<String>,
}

/// One column of the matrix: a GPU in a memory mode.
#[derive(Debug)]
pub struct Target {
    pub id: String,
    pub gpu: String,
    /// The targets that have this GPU, this one among them.
    pub siblings: Vec<usize>,
    pub isa: String,
    pub memory: String,
    pub short: String,
    pub machine: String,
    pub mode: String,
    pub run_env: Pairs,
    pub vars: Pairs,
}

#[derive(Debug)]
pub struct Family {
    pub id: String,
    pub name: String,
    pub long_name: String,
    pub tracker: Option<Tracker>,
    pub version_command: Option<String>,
    pub releases: Range<usize>,
}

#[derive(Debug)]
pub struct Tracker {
    pub name: String,
    pub style: TrackerStyle,
    pub url: Option<String>,
}

/// The toolchains of one family with one version.
#[derive(Debug)]
pub struct Release {
    pub family: usize,
    pub version: String,
    /// `CCE 19.0.0`
    pub label: String,
    pub toolchains: Range<usize>,
}

#[derive(Debug)]
pub struct Toolchain {
    pub id: String,
    pub family: usize,
    pub release: usize,
    pub version: String,
    pub build: Option<String>,
    /// The label, and the build where that tells two installs apart.
    pub name: String,
    /// Its name in the `vers` parameter of the issue list.
    pub pill: Option<String>,
    pub aliases: Vec<String>,
    pub vars: Pairs,
    /// Empty when the catalog has no recipe for it.
    pub compile: CompileTable,
    /// For each target, `None` where it does not run.
    pub installs: Vec<Option<Install>>,
    pub version_match: Option<String>,
    pub since: Option<Date>,
    pub place: Place,
}

/// A toolchain on one target.
#[derive(Debug, Default)]
pub struct Install {
    /// The setup lines, with `{{ name }}` still in them.
    pub setup_template: String,
    /// Everything that `{{ name }}` can stand for.
    pub vars: Pairs,
    pub setup: String,
    pub compile: CompileTable,
}

#[derive(Debug, Default)]
pub struct Privacy {
    pub redact: Vec<Rule>,
    pub forbid: Vec<Rule>,
    /// Account names that the rows do not reveal.
    pub private_names: Vec<String>,
    /// Words that look like a host or an account, and are not.
    pub public_names: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub pattern: Expression,
    pub replace: String,
    pub place: Place,
}

/// How a quoted specification is credited.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Spec {
    pub name: String,
    pub title: String,
    pub copyright: String,
}

impl Config {
    /// The index of a toolchain and a target in the matrix.
    pub fn cell(&self, toolchain: usize, target: usize) -> usize {
        toolchain * self.targets.len() + target
    }

    pub fn cell_count(&self) -> usize {
        self.toolchains.len() * self.targets.len()
    }

    /// The inverse of [`Self::cell`].
    pub fn split(&self, cell: usize) -> (usize, usize) {
        (cell / self.targets.len(), cell % self.targets.len())
    }

    pub fn at(&self, cell: usize) -> (&Toolchain, &Target) {
        let (toolchain, target) = self.split(cell);
        (&self.toolchains[toolchain], &self.targets[target])
    }

    pub fn install(&self, cell: usize) -> Option<&Install> {
        let (toolchain, target) = self.split(cell);
        self.toolchains[toolchain].installs[target].as_ref()
    }

    pub fn cells_of(&self, toolchains: Range<usize>) -> Range<usize> {
        self.cell(toolchains.start, 0)..self.cell(toolchains.end, 0)
    }

    pub fn toolchains_of(&self, family: usize) -> Range<usize> {
        let before = |family| self.toolchains.partition_point(|toolchain| toolchain.family < family);
        before(family)..before(family + 1)
    }

    pub fn label(&self, toolchain: &Toolchain) -> &str {
        &self.releases[toolchain.release].label
    }

    /// The release's label, and the build where a release has several: `GCC 16.2.0 A100`.
    pub fn build_label(&self, toolchain: &Toolchain) -> String {
        let release = &self.releases[toolchain.release];
        match &toolchain.build {
            Some(build) if release.toolchains.len() > 1 => format!("{} {build}", release.label),
            _ => release.label.clone(),
        }
    }

    /// By id or alias.
    pub fn toolchain(&self, name: &str) -> Option<usize> {
        self.toolchains.iter().position(|tc| tc.id == name || tc.aliases.iter().any(|alias| alias == name))
    }

    pub fn target(&self, id: &str) -> Option<usize> {
        self.targets.iter().position(|target| target.id == id)
    }

    pub fn family(&self, id: &str) -> Option<usize> {
        self.families.iter().position(|family| family.id == id)
    }

    pub fn toolchain_ids(&self) -> impl Iterator<Item = &str> {
        self.toolchains.iter().map(|toolchain| toolchain.id.as_str())
    }

    pub fn target_ids(&self) -> impl Iterator<Item = &str> {
        self.targets.iter().map(|target| target.id.as_str())
    }

    pub fn family_ids(&self) -> impl Iterator<Item = &str> {
        self.families.iter().map(|family| family.id.as_str())
    }
}
