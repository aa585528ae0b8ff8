//! Keeps the words of compilers, of the programs and of the settings from being taken for names.
//!
//! One `/scratch/llvm/x.c` must not turn each "LLVM" of the site into `<user>`.

use super::homes::Evidence;
use super::names::{Words, goes_on};
use crate::catalog::{Catalog, Config, Issue, IssueId, Source};
use crate::input::generic_names::is_distinctive;
use crate::syntax::Kind;
use index_vec::IndexVec;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

/// Tools and GPUs whose names take a number.
const TOOLS: [&str; 10] = [
    "clang", "flang", "gcc", "cce", "cuda", "afar", "aomp", "sm", "mi", "gh",
];

/// How the names of tools, libraries and targets start, and those of people do not.
const TOOL_PREFIXES: [&str; 12] = [
    "gfx", "llvm", "rocm", "nvhpc", "nvptx", "amdg", "ompt", "libomp", "libgomp", "openmp",
    "openacc", "offload",
];

/// A list of our own, and each word of the messages that the log reader knows.
static COMMON_WORDS: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
    let listed = include_str!("common-words.txt").split_whitespace();
    let messages = include_str!("../../logs/tools.toml").split(|c: char| !c.is_alphanumeric());
    listed
        .chain(messages.filter(|word| word.len() >= 4))
        .map(str::to_lowercase)
        .collect()
});

/// A word that may be the name of an account or of a host.
pub struct Candidate {
    pub name: String,
    pub kind: super::Kind,
    pub evidence: Evidence,
}

/// Whether a word could be a name: it is not short, generic, or one that compilers print.
pub fn is_unusual(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    // `llvm19`, `rocm-6.4` and `gcc-13` are versions of a tool.
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit() || ".-_".contains(c));
    let is_tool = TOOLS.contains(&stem) || TOOL_PREFIXES.iter().any(|it| word.starts_with(it));
    let forms = [
        Some(&*word),
        word.strip_suffix('s'),
        word.strip_prefix("lib"),
    ];
    let is_common = forms
        .into_iter()
        .flatten()
        .any(|form| COMMON_WORDS.contains(form));
    is_distinctive(&word) && !is_common && !is_tool
}

/// Which candidates the catalog uses as words.
///
/// An identifier of a program, a label such as `total=` and a word of a setting are never names. A
/// word that only stands in a string, in an id or in a longer identifier may be a name that has
/// slipped in, so it counts as used only if the evidence is weak.
#[derive(Default)]
pub struct Vocabulary {
    candidates: Vec<Candidate>,
    words: Words,
    /// The indices of the candidates that `catalog.toml` uses, and those that each issue does.
    in_settings: BTreeSet<usize>,
    in_issues: IndexVec<IssueId, BTreeSet<usize>>,
}

impl Vocabulary {
    pub fn new(candidates: Vec<Candidate>, catalog: &Catalog) -> Self {
        let names: Vec<&str> = candidates
            .iter()
            .map(|candidate| candidate.name.as_str())
            .collect();
        let mut this = Self {
            words: Words::new(&names),
            candidates,
            ..Self::default()
        };
        let mut uses = Vec::new();
        for setting in settings(&catalog.config) {
            uses.extend(in_text(&this.words, setting, |_| Some(true)));
        }
        this.in_settings = this.ruled_out_by(&uses);
        let issues = catalog.issues.raw.par_iter();
        this.in_issues = issues
            .map(|issue| this.in_issue(issue))
            .collect::<Vec<_>>()
            .into();
        this
    }

    /// The candidates that nothing uses.
    pub fn names(&self) -> impl Iterator<Item = &Candidate> {
        let in_use: BTreeSet<&usize> = self
            .in_issues
            .iter()
            .flatten()
            .chain(&self.in_settings)
            .collect();
        let unused = (0..self.candidates.len()).filter(move |index| !in_use.contains(index));
        unused.map(|index| &self.candidates[index])
    }

    /// Whether this issue uses the same candidates as the issue `id` did.
    pub fn is_same_for(&self, id: IssueId, issue: &Issue) -> bool {
        self.in_issues[id] == self.in_issue(issue)
    }

    fn in_issue(&self, issue: &Issue) -> BTreeSet<usize> {
        let mut uses = Vec::new();
        for source in issue.sources() {
            uses.extend(in_source(&self.words, source));
        }
        for flags in issue
            .variants()
            .flat_map(|variant| variant.rules.flags.values())
        {
            uses.extend(in_text(&self.words, flags, |_| Some(true)));
        }
        for text in issue.notes.expected.iter().chain([&issue.id]) {
            uses.extend(in_text(&self.words, text, |_| Some(false)));
        }
        self.ruled_out_by(&uses)
    }

    fn ruled_out_by(&self, uses: &[Use]) -> BTreeSet<usize> {
        let counts =
            |it: &&Use| it.is_certain || self.candidates[it.word].evidence == Evidence::Weak;
        uses.iter().filter(counts).map(|it| it.word).collect()
    }
}

/// A place where the catalog has a candidate.
struct Use {
    /// Its index among the candidates.
    word: usize,
    /// It stands whole, where nobody would write a name.
    is_certain: bool,
}

fn in_source(words: &Words, source: &Source) -> Vec<Use> {
    // The uses come in the order of their ends, and so do the spans.
    let mut spans = source.lexed.spans().peekable();
    in_text(words, source.text(), |range| {
        while spans.next_if(|(span, _)| span.end < range.end).is_some() {}
        match spans.peek()?.1 {
            Kind::Comment => None,
            Kind::String | Kind::Preprocessor => Some(false),
            _ => Some(true),
        }
    })
}

/// The uses in a text, but for those in paths. `is_code` says of each whether it stands among
/// identifiers, or gives `None` where it does not count at all.
fn in_text(
    words: &Words,
    text: &str,
    mut is_code: impl FnMut(&Range<usize>) -> Option<bool>,
) -> Vec<Use> {
    let mut uses = Vec::new();
    for (word, range) in words.starts(text) {
        let before = &text[..range.start];
        let after = &text[range.end..];
        if goes_on(after) || before.ends_with(['/', '~']) || after.starts_with('@') {
            continue;
        }
        if let Some(is_code) = is_code(&range) {
            let is_whole = !before.ends_with(['_', '=']) && !after.starts_with('_');
            uses.push(Use {
                word,
                is_certain: is_whole && (is_code || after.starts_with('=')),
            });
        }
    }
    uses
}

/// The settings that say what is compiled, and with what.
fn settings(config: &Config) -> Vec<&String> {
    let mut texts = Vec::new();
    for target in &config.targets {
        texts.extend([&target.gpu, &target.memory, &target.short]);
    }
    for family in &config.families {
        texts.extend([&family.name, &family.long_name]);
    }
    for toolchain in &config.toolchains {
        texts.extend(toolchain.aliases.iter().chain([&toolchain.version]));
        for install in toolchain.installs.iter().flatten() {
            texts.extend(install.compile.values().chain([&install.setup]));
        }
    }
    texts
}
