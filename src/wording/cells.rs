//! Says in few words, and exactly, which compilers and GPUs a set of cells covers.

use crate::catalog::{CellId, Config, FamilyId, Matrix, Release, ReleaseId, TargetId, ToolchainId};
use crate::prose;
use crate::verdict::history::Caveats;
use crate::verdict::{Cell, Staleness};
use index_vec::{IndexVec, index_vec};
use itertools::Itertools;
use std::collections::BTreeMap;

/// For each target, whether it is meant.
type Chosen = IndexVec<TargetId, bool>;

/// `MI300A and MI250X`. A GPU is named alone when all its modes are meant.
pub fn targets(config: &Config, targets: impl IntoIterator<Item = TargetId>) -> String {
    let mut chosen = index_vec![false; config.targets.len()];
    for target in targets {
        chosen[target] = true;
    }
    chosen_targets(config, &chosen)
}

/// ` on MI300A`, to end a phrase with. Nothing, in a catalog that has only one target.
pub fn on_targets(config: &Config, chosen: impl IntoIterator<Item = TargetId>) -> String {
    if config.targets.len() == 1 {
        return String::new();
    }
    format!(" on {}", targets(config, chosen))
}

/// As [`targets`], for a set that has been gathered already.
fn chosen_targets(config: &Config, chosen: &Chosen) -> String {
    let mut names: Vec<&str> = Vec::new();
    for (id, target) in config.targets.iter_enumerated() {
        let modes = &target.siblings;
        let is_whole_gpu = modes.len() > 1 && modes.iter().all(|&mode| chosen[mode]);
        let name = if is_whole_gpu {
            &target.gpu
        } else {
            &target.short
        };
        if chosen[id] && !names.contains(&name.as_str()) {
            names.push(name);
        }
    }
    prose::and(names)
}

/// `CCE 19.0.0 and 20.0.2`, or `CCE 19.0.0 and AFAR 24.3.0`.
pub fn releases(config: &Config, releases: &[ReleaseId]) -> String {
    let mut names = Vec::new();
    let mut family_before = None;
    for &release in releases {
        let release = &config.releases[release];
        if family_before == Some(release.family) {
            names.push(release.version.as_str());
        } else {
            names.push(release.label.as_str());
        }
        family_before = Some(release.family);
    }
    prose::and(names)
}

/// Whether two builds of a release run on one target, so that its version alone would not say
/// which is meant.
pub fn has_rival_builds(config: &Config, release: &Release) -> bool {
    let has_several_builds = |target: TargetId| {
        let builds = release.toolchains.iter().map(|&id| &config.toolchains[id]);
        builds
            .filter(|build| build.installs[target].is_some())
            .count()
            > 1
    };
    release.toolchains.len() > 1 && config.targets.indices().any(has_several_builds)
}

/// Compilers of one family, which are all meant on the same targets.
struct Phrase<'a> {
    family: FamilyId,
    names: Vec<&'a str>,
    targets: Chosen,
}

impl Phrase<'_> {
    fn into_words(self, config: &Config) -> String {
        let names = prose::and(self.names);
        if config.targets.len() == 1 {
            return names;
        }
        names + " on " + &chosen_targets(config, &self.targets)
    }
}

/// A release as a whole, or one build where [its version is not enough](has_rival_builds).
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Compiler<'a> {
    /// The build; for a whole release, its first build. It puts the compilers in order.
    toolchain: ToolchainId,
    name: &'a str,
}

impl<'a> Compiler<'a> {
    fn of(config: &'a Config, toolchain: ToolchainId) -> Self {
        let release = &config.releases[config.toolchains[toolchain].release];
        if has_rival_builds(config, release) {
            let name = &config.toolchains[toolchain].name;
            return Self { toolchain, name };
        }
        Self {
            toolchain: release.toolchains[0],
            name: &release.label,
        }
    }
}

/// Phrases such as `CCE 19.0.0 and 20.0.2 on MI300A`: one for the releases of a family that share
/// their targets. A build is named where [its version is not enough](has_rival_builds).
pub fn phrases(config: &Config, cells: impl IntoIterator<Item = CellId>) -> Vec<String> {
    let mut phrases: Vec<Phrase> = Vec::new();
    for (compiler, targets) in targets_by_compiler(config, cells) {
        let family = config.toolchains[compiler.toolchain].family;
        let is_alike = |phrase: &&mut Phrase| phrase.family == family && phrase.targets == targets;
        match phrases.iter_mut().find(is_alike) {
            Some(phrase) => {
                // The phrase's first name has said the family.
                let version = compiler.name.strip_prefix(&config.families[family].name);
                phrase
                    .names
                    .push(version.unwrap_or(compiler.name).trim_start());
            }
            None => phrases.push(Phrase {
                family,
                names: vec![compiler.name],
                targets,
            }),
        }
    }
    phrases
        .into_iter()
        .map(|phrase| phrase.into_words(config))
        .collect()
}

/// The compilers of some cells, the oldest first, each with the targets of its cells.
fn targets_by_compiler(
    config: &Config,
    cells: impl IntoIterator<Item = CellId>,
) -> BTreeMap<Compiler<'_>, Chosen> {
    let mut by_compiler = BTreeMap::new();
    for cell in cells {
        let targets = by_compiler
            .entry(Compiler::of(config, cell.toolchain))
            .or_insert_with(|| index_vec![false; config.targets.len()]);
        targets[cell.target] = true;
    }
    by_compiler
}

/// The [`phrases`] as one text.
pub fn describe(config: &Config, cells: impl IntoIterator<Item = CellId>) -> String {
    phrases(config, cells).join("; ")
}

/// `intermittent`, `stale` and `reported`, as far as each holds.
pub fn caveat_words(caveats: Caveats) -> impl Iterator<Item = &'static str> {
    let words = [
        caveats.intermittent.then_some("intermittent"),
        caveats.stale.then_some("stale"),
        caveats.reported.then_some("reported"),
    ];
    words.into_iter().flatten()
}

/// ` (intermittent, stale)`, to end a phrase with. Nothing, when no caveat holds.
pub fn in_brackets(caveats: Caveats) -> String {
    if caveats == Caveats::default() {
        return String::new();
    }
    format!(" ({})", caveat_words(caveats).join(", "))
}

/// The caveats that are left to say once a text has said "intermittent" in its own words.
pub fn besides_intermittent(caveats: Caveats) -> Caveats {
    Caveats {
        intermittent: false,
        ..caveats
    }
}

/// Names cells of one matrix, each with its [`Caveats`].
#[derive(Clone, Copy)]
pub struct Places<'a> {
    config: &'a Config,
    matrix: &'a Matrix<Cell>,
    marks_stale: bool,
}

impl<'a> Places<'a> {
    /// Names the cells of `matrix`, and marks each with all of its caveats.
    pub fn new(config: &'a Config, matrix: &'a Matrix<Cell>) -> Self {
        Self {
            config,
            matrix,
            marks_stale: true,
        }
    }

    /// Stops marking cells as stale if `staleness` says that all are. The caller must then say so
    /// itself, once for the whole text.
    pub fn unless_all_stale(mut self, staleness: Staleness) -> Self {
        self.marks_stale = staleness != Staleness::All;
        self
    }

    /// What to say beside one cell.
    pub fn caveats(self, cell: CellId) -> Caveats {
        let mut caveats = Caveats::of([&self.matrix[cell]]);
        caveats.stale &= self.marks_stale;
        caveats
    }

    /// As [`phrases`]. Cells with caveats get phrases of their own, after the others.
    pub fn phrases(self, cells: impl IntoIterator<Item = CellId>) -> Vec<String> {
        let mut by_caveats = BTreeMap::<Caveats, Vec<CellId>>::new();
        for cell in cells {
            by_caveats.entry(self.caveats(cell)).or_default().push(cell);
        }
        let mut all = Vec::new();
        for (caveats, cells) in by_caveats {
            let brackets = in_brackets(caveats);
            for phrase in phrases(self.config, cells) {
                all.push(phrase + &brackets);
            }
        }
        all
    }

    /// The [`phrases`](Self::phrases) as one text.
    pub fn describe(self, cells: impl IntoIterator<Item = CellId>) -> String {
        self.phrases(cells).join("; ")
    }
}
