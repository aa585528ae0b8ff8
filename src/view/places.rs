//! Says in few words, and exactly, which compilers and GPUs a set of cells covers.

use crate::model::Config;
use crate::prose;

/// `MI300A and MI250X`. A GPU is named alone when all its modes are meant.
pub fn targets(config: &Config, targets: impl IntoIterator<Item = usize>) -> String {
    let mut chosen = vec![false; config.targets.len()];
    targets.into_iter().for_each(|target| chosen[target] = true);
    chosen_targets(config, &chosen)
}

fn chosen_targets(config: &Config, chosen: &[bool]) -> String {
    let mut names: Vec<&str> = Vec::with_capacity(chosen.len());
    for (target, _) in config.targets.iter().zip(chosen).filter(|(_, chosen)| **chosen) {
        let is_whole = target.siblings.len() > 1 && target.siblings.iter().all(|&sibling| chosen[sibling]);
        let name = if is_whole { &target.gpu } else { &target.short };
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
    let (mut cells, width) = (cells.into_iter().peekable(), config.targets.len());
    if cells.peek().is_none() {
        return Vec::new();
    }
    let mut chosen = vec![false; config.releases.len() * width];
    for (toolchain, target) in cells.map(|cell| config.split(cell)) {
        chosen[config.toolchains[toolchain].release * width + target] = true;
    }
    let mut groups: Vec<(Vec<usize>, &[bool])> = Vec::new();
    for (release, on) in chosen.chunks(width).enumerate().filter(|(_, on)| on.contains(&true)) {
        let family = config.releases[release].family;
        match groups.iter_mut().find(|(others, theirs)| config.releases[others[0]].family == family && *theirs == on) {
            Some((others, _)) => others.push(release),
            None => groups.push((vec![release], on)),
        }
    }
    let phrase = |(members, on): (Vec<usize>, &[bool])| match width {
        1 => releases(config, &members),
        _ => [&releases(config, &members), " on ", &chosen_targets(config, on)].concat(),
    };
    groups.into_iter().map(phrase).collect()
}

pub fn cells(config: &Config, cells: impl IntoIterator<Item = usize>) -> String {
    phrases(config, cells).join("; ")
}
