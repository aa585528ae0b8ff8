//! What `catalog.toml` says: the site, and the matrix of compilers by GPUs.

use super::{CellId, Date, FamilyId, Lang, Model, ReleaseId, TargetId, ToolchainId, TrackerStyle};
use crate::diagnostic::{KeyPlaces, Place};
use index_vec::IndexVec;
use indexmap::IndexMap;

/// Names and values, in the order of the file.
pub type Pairs = IndexMap<String, String>;
/// Compile lines by model and language.
pub type CompileTable = IndexMap<(Model, Lang), String>;

/// All the settings that a page may show.
#[derive(Debug, Default)]
pub struct Config {
    pub site: SiteSettings,
    pub targets: IndexVec<TargetId, Target>,
    pub families: IndexVec<FamilyId, Family>,
    /// Every family, in the order of the issue list's columns.
    pub list_order: Vec<FamilyId>,
    /// Ordered by family, then version.
    pub releases: IndexVec<ReleaseId, Release>,
    /// Ordered by release, then as in the file.
    pub toolchains: IndexVec<ToolchainId, Toolchain>,
    pub specs: Vec<Spec>,
    /// Reads outputs, with the lines that `[logs]` adds.
    pub log_reader: crate::logs::Reader,
}

/// The table `[site]`.
#[derive(Debug, Default)]
pub struct SiteSettings {
    pub title: String,
    /// Ends with a slash.
    pub base_url: Option<String>,
    /// Ends without a slash.
    pub repo_url: Option<String>,
    pub source_branch: String,
    /// A banner on every page, in Markdown.
    pub notice: Option<String>,
    /// A line in every footer, in Markdown.
    pub credit: Option<String>,
    /// Where the keys of `[site]` stand.
    pub keys: KeyPlaces,
}

/// One column of the matrix: a GPU in a memory mode.
#[derive(Debug)]
pub struct Target {
    pub id: String,
    pub gpu: String,
    /// The targets that have this GPU, this one among them.
    pub siblings: Vec<TargetId>,
    /// Its architecture: `gfx90a`.
    pub isa: String,
    /// Its memory mode, in words.
    pub memory: String,
    /// A short name, for where space is tight.
    pub short: String,
    /// A row belongs to this target if it has this `machine` and this `mode`.
    pub machine: String,
    pub mode: String,
    /// The environment variables that every program is run with.
    pub run_env: Pairs,
    /// Values for the `{{ name }}` in recipes.
    pub vars: Pairs,
}

/// A line of compilers, such as CCE.
#[derive(Debug)]
pub struct Family {
    pub id: String,
    pub name: String,
    pub long_name: String,
    pub tracker: Option<Tracker>,
    pub version_command: Option<String>,
    /// The oldest first.
    pub releases: Vec<ReleaseId>,
    /// Those of all its releases, the oldest first.
    pub toolchains: Vec<ToolchainId>,
}

/// Where a family's vendor takes reports.
#[derive(Debug)]
pub struct Tracker {
    pub name: String,
    pub style: TrackerStyle,
    pub url: Option<String>,
}

/// The toolchains of one family with one version.
#[derive(Debug)]
pub struct Release {
    pub family: FamilyId,
    pub version: String,
    /// `CCE 19.0.0`
    pub label: String,
    /// All its installs are pre-releases, so a pass in it fixes nothing yet.
    pub prerelease: bool,
    pub toolchains: Vec<ToolchainId>,
}

/// One install of a compiler: a row of the matrix.
#[derive(Debug)]
pub struct Toolchain {
    pub id: String,
    pub family: FamilyId,
    pub release: ReleaseId,
    pub version: String,
    /// What tells it from other installs of its release.
    pub build: Option<String>,
    /// Whether it is a pre-release. Its version and build tell, unless the `prerelease` key is set.
    pub prerelease: bool,
    /// The label, and the build where that tells two installs apart.
    pub name: String,
    /// Its name in the `vers` parameter of the issue list.
    pub pill: Option<String>,
    /// Its other names in rows.
    pub aliases: Vec<String>,
    pub vars: Pairs,
    /// Empty when the catalog has no recipe for it.
    pub compile: CompileTable,
    /// For each target, `None` where it does not run.
    pub installs: IndexVec<TargetId, Option<Install>>,
    /// A regular expression for what it calls itself, when that is not its version.
    pub version_match: Option<String>,
    /// Rows that are dated before this do not count.
    pub since: Option<Date>,
    pub place: Place,
}

impl Toolchain {
    /// The version of its release. A nightly, whose `build` names a commit, is a release of its
    /// own: `23.0.0git+g3f9c2ab`.
    pub fn release_version(&self) -> String {
        match &self.build {
            Some(build) if super::is_commit(build) => {
                format!("{}+g{}", self.version, build.trim_start_matches('g'))
            }
            _ => self.version.clone(),
        }
    }
}

/// How a toolchain is set up and called on one target: its recipe, with the variables filled in.
#[derive(Debug, Default)]
pub struct Install {
    /// The setup lines, with `{{ name }}` still in them.
    pub setup_template: String,
    /// Everything that `{{ name }}` can stand for.
    pub vars: Pairs,
    /// The setup lines, filled in.
    pub setup: String,
    pub compile: CompileTable,
}

/// How a quoted specification is credited.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Spec {
    pub name: String,
    pub title: String,
    pub copyright: String,
}

impl Config {
    /// Every cell of the matrix, toolchain by toolchain.
    pub fn cells(&self) -> impl Iterator<Item = CellId> + Clone {
        self.toolchains
            .indices()
            .flat_map(|toolchain| self.cells_of_toolchain(toolchain))
    }

    /// The cells of some toolchains, such as those of a release or a family.
    pub fn cells_of(&self, toolchains: &[ToolchainId]) -> impl Iterator<Item = CellId> + Clone {
        toolchains
            .iter()
            .flat_map(|&toolchain| self.cells_of_toolchain(toolchain))
    }

    /// One toolchain's cell on each target.
    pub fn cells_of_toolchain(
        &self,
        toolchain: ToolchainId,
    ) -> impl Iterator<Item = CellId> + Clone {
        self.targets
            .indices()
            .map(move |target| CellId::new(toolchain, target))
    }

    /// The toolchain and the target of a cell.
    pub fn at(&self, cell: CellId) -> (&Toolchain, &Target) {
        (&self.toolchains[cell.toolchain], &self.targets[cell.target])
    }

    /// How a cell's toolchain is set up and called. It is `None` where that lacks the target.
    pub fn install(&self, cell: CellId) -> Option<&Install> {
        self.toolchains[cell.toolchain].installs[cell.target].as_ref()
    }

    /// A family's toolchains, the oldest first.
    pub fn toolchains_of(&self, family: FamilyId) -> &[ToolchainId] {
        &self.families[family].toolchains
    }

    /// The release just before this one in its family.
    pub fn previous_release(&self, release: ReleaseId) -> Option<ReleaseId> {
        let of_family = &self.families[self.releases[release].family].releases;
        of_family
            .iter()
            .copied()
            .rfind(|&earlier| earlier < release)
    }

    /// The label of a toolchain's release: `CCE 19.0.0`.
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

    /// Finds a toolchain by its `id` key or one of its aliases.
    pub fn toolchain(&self, name: &str) -> Option<ToolchainId> {
        self.toolchains
            .position(|tc| tc.id == name || tc.aliases.iter().any(|alias| alias == name))
    }

    /// Finds a target by its `id` key.
    pub fn target(&self, id: &str) -> Option<TargetId> {
        self.targets.position(|target| target.id == id)
    }

    /// Finds a family by its `id` key.
    pub fn family(&self, id: &str) -> Option<FamilyId> {
        self.families.position(|family| family.id == id)
    }

    /// The `id` key of each toolchain.
    pub fn toolchain_ids(&self) -> impl Iterator<Item = &str> {
        self.toolchains
            .iter()
            .map(|toolchain| toolchain.id.as_str())
    }

    /// The `id` key of each target.
    pub fn target_ids(&self) -> impl Iterator<Item = &str> {
        self.targets.iter().map(|target| target.id.as_str())
    }

    /// The `id` key of each family.
    pub fn family_ids(&self) -> impl Iterator<Item = &str> {
        self.families.iter().map(|family| family.id.as_str())
    }
}
