//! An issue's program and its controls: what is compiled, how, and what counts as a pass.

use super::{Env, Model, Pairs, Pattern, Sha, Source, VariantId};
use crate::diagnostic::KeyPlaces;
use std::collections::BTreeMap;

/// The program that shows an issue.
#[derive(Debug)]
pub struct Program {
    pub source: Source,
    pub rules: Rules,
}

impl Program {
    /// Its name in a row's `variant`, and the stem of its download.
    pub const NAME: &str = "repro";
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
    /// The text that it was made from, when that is not the program.
    pub made_from: Option<Source>,
    /// Further rows that it takes, besides those of its issue's case and its own name.
    pub rows: Option<RowName>,
    pub rules: Rules,
    /// Where the keys of its table stand.
    pub keys: KeyPlaces,
}

/// The `case` and `variant` fields of some rows.
#[derive(Debug)]
pub struct RowName {
    pub case: String,
    pub variant: String,
}

/// The program or a control, for code that treats them alike.
#[derive(Clone, Copy, Debug)]
pub struct Variant<'a> {
    pub id: VariantId,
    pub name: &'a str,
    pub source: &'a Source,
    pub rules: &'a Rules,
    /// Set for a control.
    pub control: Option<&'a Control>,
}

impl Variant<'_> {
    /// Whether a row with this `sha` ran the present text.
    pub fn is_current(&self, sha: Option<Sha>) -> bool {
        let Some(sha) = sha else { return true };
        sha == self.source.sha
            || self.source.other_shas.contains(&sha)
            || self.rules.any_sha
            || self.rules.also_sha.contains(&sha)
    }
}

/// How a program is built and run, and what counts as a pass. A control takes its issue's rules,
/// but for those that it gives itself.
#[derive(Clone, Debug)]
pub struct Rules {
    pub model: Model,
    pub also_sha: Vec<Sha>,
    pub any_sha: bool,
    pub expect: Pattern,
    pub symptoms: Vec<Pattern>,
    pub flags: Pairs,
    pub opt: String,
    pub run_env: Pairs,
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
