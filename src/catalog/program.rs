//! An issue's program and its controls: what is compiled, how, and what counts as a pass.

use super::{Env, Model, Pairs, Pattern, Sha, Source};
use crate::diagnostic::KeyPlaces;
use std::collections::BTreeMap;

/// The program that shows an issue.
#[derive(Debug)]
pub struct Program {
    /// The main source, which is saved as `repro.c` or under the `filename` of its rules.
    pub source: Source,
    /// The other sources in the order that they are compiled, and then the headers by name.
    pub other_files: Vec<OtherFile>,
    /// How many of the other sources are compiled before the main one.
    pub main_position: usize,
    /// The model to label it with. It is `None` for a program with no directive, which the `omp`
    /// recipe builds all the same.
    pub stated_model: Option<Model>,
    pub rules: Rules,
    /// For several files, the hash of them all in each form that they have had. The last is the
    /// present one. It is empty for one file.
    pub joint_shas: Vec<Sha>,
}

impl Program {
    /// Its name in a row's `variant`, and the stem of its download.
    pub const NAME: &str = "repro";

    /// The main source, and then its other files.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let others = self.other_files.iter().map(|file| &file.source);
        [&self.source].into_iter().chain(others)
    }

    /// The main source, and then its other files, to change them.
    pub(super) fn sources_mut(&mut self) -> impl Iterator<Item = &mut Source> {
        let others = self.other_files.iter_mut().map(|file| &mut file.source);
        [&mut self.source].into_iter().chain(others)
    }

    /// The one of its other files that has this name. For `None`, or a name that none of them has,
    /// it is the main source.
    pub fn file_named(&self, name: Option<&str>) -> &Source {
        for file in &self.other_files {
            if name == Some(&file.name) {
                return &file.source;
            }
        }
        &self.source
    }
}

/// A further source of a program, or a header.
#[derive(Debug)]
pub struct OtherFile {
    /// Its path in the directory where the program is built. Only a header has a folder in it.
    pub name: String,
    pub source: Source,
    /// Whether it is a source, and not a header.
    pub is_compiled: bool,
}

/// The program with one change, which shows what the failure depends on.
#[derive(Debug)]
pub struct Control {
    /// The `id` key: its name in a row's `variant`.
    pub name: String,
    /// The change, in words.
    pub change: String,
    /// `None` when it is the program, built or run another way.
    pub own_source: Option<Source>,
    /// The name of the other file that its own stands in for. `None` is the main source.
    pub replaces: Option<String>,
    /// The text that it was made from, when that is not the file that it replaces.
    pub made_from: Option<Source>,
    /// Further rows that it takes, besides those of its issue's case and its own name.
    pub rows: Option<RowName>,
    pub rules: Rules,
    /// The hashes of all its files together, as in [`Program::joint_shas`].
    pub joint_shas: Vec<Sha>,
    /// Where the keys of its table stand.
    pub keys: KeyPlaces,
}

impl Control {
    /// Its own source and the text that it was made from, where it has them.
    pub(super) fn sources(&self) -> impl Iterator<Item = &Source> {
        self.own_source.iter().chain(&self.made_from)
    }

    /// Its own source and the text that it was made from, to change them.
    pub(super) fn sources_mut(&mut self) -> impl Iterator<Item = &mut Source> {
        self.own_source.iter_mut().chain(&mut self.made_from)
    }
}

/// The `case` and `variant` fields of some rows.
#[derive(Clone, Debug)]
pub struct RowName {
    pub case: String,
    pub variant: String,
}

/// How a program is built and run, and what counts as a pass. A control takes its issue's rules,
/// except those that it gives itself.
#[derive(Clone, Debug)]
pub struct Rules {
    /// The model whose recipe builds it.
    pub model: Model,
    /// Further hashes that count as its own.
    pub also_sha: Vec<Sha>,
    /// Whether every hash counts as its own.
    pub any_sha: bool,
    /// The pattern of a pass.
    pub expect: Pattern,
    /// The patterns of the failure, of which one must match.
    pub symptoms: Vec<Pattern>,
    /// Further compiler flags. A key is `all`, or the id of a family or of a toolchain.
    pub flags: Pairs,
    /// The optimisation level: `-O2`.
    pub opt: String,
    pub run_env: Pairs,
    /// The program's arguments, each as it is to arrive.
    pub args: Vec<String>,
    /// It is neither linked nor run, and compiling is its pass.
    pub compile_only: bool,
    /// The file name that the failure depends on.
    pub filename: Option<String>,
    /// The directory that the failure depends on, by environment. Empty when any will do.
    pub build_dirs: BTreeMap<Env, String>,
    pub compile_seconds: u32,
    pub run_seconds: u32,
    /// A control with no offload directive: it runs on the host on purpose.
    pub is_host_only: bool,
    /// A wrong answer would pass too, so a pass says nothing.
    pub cannot_fail: bool,
    /// Only `check=pass` shows that the answer was looked at, so a pass must print it.
    pub needs_check: bool,
}

impl Rules {
    /// Whether a pass counts though it says that it ran on the host.
    pub fn may_run_on_host(&self) -> bool {
        self.is_host_only || self.expect.names_host()
    }

    /// The directory to build in. An environment without one of its own takes the first.
    pub fn build_dir(&self, env: Env) -> Option<&str> {
        self.build_dirs
            .get(&env)
            .or_else(|| self.build_dirs.values().next())
            .map(String::as_str)
    }
}
