//! One issue: its program, its controls and what its author says of them.

use super::{Env, Legality, Model, Outcome, Pairs, Pattern, Sha, Source};
use crate::diagnostic::Document;
use crate::syntax::Construct;
use std::collections::BTreeMap;

#[derive(Debug)]
pub struct Issue {
    pub id: String,
    /// The id with `/` turned into `--`.
    pub page: String,
    pub outcome: Outcome,
    pub notes: Notes,
    pub constructs: Vec<Construct>,
    pub cases: Vec<String>,
    pub affected: Vec<Affected>,
    pub program: Source,
    /// The program first, then its controls.
    pub variants: Vec<Variant>,
    pub same_as: Option<String>,
    /// The index of the issue at the end of its `same_as` chain: its own, when it has none.
    pub head: usize,
    pub legality: Legality,
    pub aliases: Vec<String>,
    pub tickets: Vec<Ticket>,
    pub citations: Vec<Citation>,
    /// The program's path in the repository, for the source link.
    pub source_path: String,
    /// `issue.md`
    pub document: Document,
}

/// The free text of an issue.
#[derive(Debug, Default)]
pub struct Notes {
    pub title: Option<String>,
    /// Put before the title while only one family has the issue.
    pub driver: Option<String>,
    pub summary: Option<String>,
    pub workaround: Option<String>,
    pub found_in: Option<String>,
    pub expected: Option<String>,
    pub legality_why: Option<String>,
    /// Set when the evidence is mixed.
    pub mixed_reason: Option<String>,
    pub withdrawn: Option<String>,
    /// What else the failure needs, in words.
    pub condition: Option<String>,
    /// Markdown.
    pub body: String,
}

/// A toolchain that the symptom was written for, and perhaps where it was seen.
#[derive(Clone, Copy, Debug)]
pub struct Affected {
    pub toolchain: usize,
    pub target: Option<usize>,
}

/// The program or one control: what is compiled, how, and what counts as a pass.
#[derive(Debug)]
pub struct Variant {
    pub id: String,
    pub change: String,
    /// `None` when it is the issue's program.
    pub source: Option<Source>,
    /// The text that a control was made from, when that is not the issue's program.
    pub made_from: Option<Source>,
    pub model: Model,
    /// The `case` and `variant` of its rows, when those are not the issue's case and its own id.
    pub rows: Option<(String, String)>,
    pub rules: Rules,
    /// A control with no offload directive: it runs on the host on purpose.
    pub is_host_only: bool,
    /// A wrong answer would pass too, so a pass says nothing.
    pub cannot_fail: bool,
}

/// The settings that a control takes from its issue unless it gives its own.
#[derive(Clone, Debug)]
pub struct Rules {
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
}

impl Variant {
    /// Whether a pass counts though it says that it ran on the host.
    pub fn may_run_on_host(&self) -> bool {
        self.is_host_only || self.rules.expect.names_host()
    }
}

impl Rules {
    /// The directory to build in. An environment without one of its own takes the first.
    pub fn build_dir(&self, env: Env) -> Option<&str> {
        self.build_dirs.get(&env).or_else(|| self.build_dirs.values().next()).map(String::as_str)
    }
}

/// A report in a vendor's tracker.
#[derive(Debug)]
pub struct Ticket {
    pub family: usize,
    pub url: Option<String>,
    pub id: Option<String>,
    pub date: Option<String>,
    pub state: Option<String>,
}

#[derive(Debug)]
pub struct Citation {
    pub spec: String,
    pub section: String,
    /// Page and lines.
    pub location: Option<String>,
    pub quote: Option<String>,
    pub note: Option<String>,
    pub url: Option<String>,
}

pub fn page_name(id: &str) -> String {
    id.replace('/', "--")
}

impl Issue {
    pub fn model(&self) -> Model {
        self.variants[0].model
    }

    pub fn source<'a>(&'a self, variant: &'a Variant) -> &'a Source {
        variant.source.as_ref().unwrap_or(&self.program)
    }

    /// Whether a row with this `sha` ran the present text of a variant.
    pub fn is_current(&self, variant: &Variant, sha: Option<Sha>) -> bool {
        let (source, rules) = (self.source(variant), &variant.rules);
        sha.is_none_or(|sha| {
            sha == source.sha || rules.any_sha || source.other_shas.contains(&sha) || rules.also_sha.contains(&sha)
        })
    }

    /// Whether a name typed on the command line means this issue: its id, its page name or a former id.
    pub fn answers_to(&self, name: &str) -> bool {
        let name = name.trim_end_matches('/');
        [name, name.trim_start_matches("issues/")]
            .iter()
            .any(|name| self.id == *name || self.page == *name || self.aliases.iter().any(|id| id == name))
    }

    pub fn is_affected(&self, toolchain: usize) -> bool {
        self.affected.iter().any(|affected| affected.toolchain == toolchain)
    }

    pub fn is_withdrawn(&self) -> bool {
        self.notes.withdrawn.is_some()
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        std::iter::once(&self.program).chain(self.variants.iter().flat_map(|v| v.source.iter().chain(&v.made_from)))
    }
}

/// Two ids with one such name cannot both have a page: some file systems ignore letter case.
pub fn folded_page_name(id: &str) -> String {
    page_name(id).to_lowercase()
}
