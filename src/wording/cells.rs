//! Says in few words, and exactly, which compilers and GPUs a set of cells covers.

use crate::catalog::{CellId, Config, ReleaseId, TargetId};
use crate::prose;
use index_vec::{IndexVec, index_vec};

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

fn chosen_targets(config: &Config, chosen: &Chosen) -> String {
    let mut names: Vec<&str> = Vec::new();
    for (_, target) in config
        .targets
        .iter_enumerated()
        .filter(|(id, _)| chosen[*id])
    {
        let is_whole =
            target.siblings.len() > 1 && target.siblings.iter().all(|&sibling| chosen[sibling]);
        let name = if is_whole { &target.gpu } else { &target.short };
        if !names.contains(&name.as_str()) {
            names.push(name);
        }
    }
    prose::and(names)
}

/// `CCE 19.0.0 and 20.0.2`, for releases of one family.
pub fn releases(config: &Config, releases: &[ReleaseId]) -> String {
    let name = |(position, &release): (usize, &ReleaseId)| {
        let release = &config.releases[release];
        if position == 0 {
            release.label.as_str()
        } else {
            release.version.as_str()
        }
    };
    prose::and(releases.iter().enumerate().map(name))
}

/// Releases of one family, which are all meant on the same targets.
struct Phrase {
    releases: Vec<ReleaseId>,
    targets: Chosen,
}

/// Phrases such as `CCE 19.0.0 and 20.0.2 on MI300A`: one for the releases of a family that share
/// their targets.
pub fn phrases(config: &Config, cells: impl IntoIterator<Item = CellId>) -> Vec<String> {
    let mut by_release = std::collections::BTreeMap::<ReleaseId, Chosen>::new();
    for cell in cells {
        let targets = by_release.entry(config.toolchains[cell.toolchain].release);
        targets.or_insert_with(|| index_vec![false; config.targets.len()])[cell.target] = true;
    }
    let family = |release: ReleaseId| config.releases[release].family;
    let mut phrases: Vec<Phrase> = Vec::new();
    for (release, targets) in by_release {
        let is_alike = |phrase: &&mut Phrase| {
            family(phrase.releases[0]) == family(release) && phrase.targets == targets
        };
        match phrases.iter_mut().find(is_alike) {
            Some(phrase) => phrase.releases.push(release),
            None => phrases.push(Phrase {
                releases: vec![release],
                targets,
            }),
        }
    }
    let words = |phrase: Phrase| {
        let names = releases(config, &phrase.releases);
        if config.targets.len() == 1 {
            names
        } else {
            names + " on " + &chosen_targets(config, &phrase.targets)
        }
    };
    phrases.into_iter().map(words).collect()
}

/// The [`phrases`] as one text.
pub fn describe(config: &Config, cells: impl IntoIterator<Item = CellId>) -> String {
    phrases(config, cells).join("; ")
}
