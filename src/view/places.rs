//! Says in few words, and exactly, which compilers and GPUs a set of cells covers.

use crate::model::Config;
use crate::prose;
use std::collections::{BTreeMap, BTreeSet};

/// `MI300A and MI250X`. A GPU is named alone when all its modes are meant.
pub fn targets(config: &Config, targets: impl IntoIterator<Item = usize>) -> String {
    let mut chosen = vec![false; config.targets.len()];
    targets.into_iter().for_each(|target| chosen[target] = true);
    let mut names: Vec<&str> = Vec::new();
    for (target, _) in config.targets.iter().zip(&chosen).filter(|(_, chosen)| **chosen) {
        let modes = || config.targets.iter().zip(&chosen).filter(|(other, _)| other.gpu == target.gpu);
        let name = if modes().count() > 1 && modes().all(|(_, chosen)| *chosen) { &target.gpu } else { &target.short };
        if !names.contains(&name.as_str()) {
            names.push(name);
        }
    }
    prose::and(names)
}

/// `CCE 19.0.0 and 20.0.2`, for releases of one family.
pub fn releases(config: &Config, releases: &[usize]) -> String {
    let name = |(at, &release): (usize, &usize)| {
        let release = &config.releases[release];
        if at == 0 { release.label.as_str() } else { release.version.as_str() }
    };
    prose::and(releases.iter().enumerate().map(name))
}

/// Phrases such as `CCE 19.0.0 and 20.0.2 on MI300A`, one for the releases of a family that share their targets.
pub fn phrases(config: &Config, cells: impl IntoIterator<Item = usize>) -> Vec<String> {
    let mut by_release = BTreeMap::<usize, BTreeSet<usize>>::new();
    for (toolchain, target) in cells.into_iter().map(|cell| config.split(cell)) {
        by_release.entry(config.toolchains[toolchain].release).or_default().insert(target);
    }
    let mut groups: Vec<(Vec<usize>, BTreeSet<usize>)> = Vec::new();
    for (release, on) in by_release {
        let family = config.releases[release].family;
        match groups.iter_mut().find(|(others, theirs)| config.releases[others[0]].family == family && *theirs == on) {
            Some((others, _)) => others.push(release),
            None => groups.push((vec![release], on)),
        }
    }
    let phrase = |(members, on): (Vec<usize>, BTreeSet<usize>)| match config.targets.len() {
        1 => releases(config, &members),
        _ => format!("{} on {}", releases(config, &members), targets(config, on)),
    };
    groups.into_iter().map(phrase).collect()
}

pub fn cells(config: &Config, cells: impl IntoIterator<Item = usize>) -> String {
    phrases(config, cells).join("; ")
}
