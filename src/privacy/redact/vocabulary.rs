//! Keeps the words of compilers, of the programs and of the settings from being taken for names.
//!
//! One `/scratch/llvm/x.c` must not turn each "LLVM" of the site into `<user>`.

use super::homes::{Evidence, without_number};
use super::names::{WordMatch, Words, continues_a_word};
use crate::catalog::{Catalog, Config, Issue, IssueId, Source};
use crate::input::generic_names::is_distinctive;
use crate::syntax::Kind;
use index_vec::IndexVec;
use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// Tools whose names take a version.
const TOOLS: [&str; 7] = ["clang", "flang", "gcc", "cce", "cuda", "afar", "aomp"];

/// GPUs, whose names are so short that hosts and accounts have them too with other numbers:
/// `gh200`, `sm_90` and `mi250`, but not `gh042` or `sm4821`.
static GPU: LazyLock<Regex> = LazyLock::new(|| {
    let models = r"gh-?200|sm_?(?:[3-9]|1[0-2])[0-9]|mi-?(?:[1-9]0|[1-4][0-9][05])";
    Regex::new(&format!("^(?:{models})$")).expect("a valid expression")
});

/// How the names of tools, libraries and targets start, and those of people do not.
const TOOL_PREFIXES: [&str; 12] = [
    "gfx", "llvm", "rocm", "nvhpc", "nvptx", "amdg", "ompt", "libomp", "libgomp", "openmp",
    "openacc", "offload",
];

/// The words of `common-words.txt`, and each word of the messages that the log reader knows.
static COMMON_WORDS: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
    let listed = include_str!("common-words.txt").split_whitespace();
    let tables = include_str!("../../logs/tools.toml").lines();
    let messages = tables
        .filter(|line| !line.trim_start().starts_with('#'))
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric()));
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
    is_distinctive(&word) && !is_common(&word) && !is_tool(&word)
}

/// Whether a word in lower case is a common one, its plural, or the name of its library.
fn is_common(word: &str) -> bool {
    let is_listed = |word: &str| COMMON_WORDS.contains(word);
    is_listed(word)
        || word.strip_suffix('s').is_some_and(is_listed)
        || word.strip_prefix("lib").is_some_and(is_listed)
}

/// Whether a word in lower case names a tool or a GPU, as `llvm19`, `gcc-13` and `gfx90a` do.
fn is_tool(word: &str) -> bool {
    if is_numbered_like_a_node(word) {
        return false;
    }
    let without_version = word.trim_end_matches(|c: char| c.is_ascii_digit() || ".-_".contains(c));
    TOOLS.contains(&without_version)
        || TOOL_PREFIXES.iter().any(|start| word.starts_with(start))
        || GPU.is_match(word)
}

/// Whether a word ends in a number that is padded with zeros, as `cuda01` and `rocm-003` do. A
/// version has such a number only after a dot: `nvhpc-24.07`.
fn is_numbered_like_a_node(word: &str) -> bool {
    let stem = without_number(word);
    let number = &word[stem.len()..];
    number.len() > 1 && number.starts_with('0') && !stem.ends_with('.')
}

/// Which candidates the catalog uses as ordinary words, so that they are no names.
#[derive(Default)]
pub struct Vocabulary {
    candidates: Vec<Candidate>,
    /// A search for the candidates' names.
    words: Words,
    /// The candidates that `catalog.toml` uses.
    in_settings: Used,
    /// The candidates that each issue uses.
    in_issues: IndexVec<IssueId, Used>,
}

/// Some of the candidates, by their indices.
type Used = BTreeSet<usize>;

/// What surrounds a word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    /// Identifiers and flags, where nobody would write a name.
    Code,
    /// A string, an id or an expected output, where a name may have slipped in.
    Text,
}

impl Vocabulary {
    /// Looks for each candidate in the catalog's settings and issues.
    pub fn new(candidates: Vec<Candidate>, catalog: &Catalog) -> Self {
        let names: Vec<&str> = candidates
            .iter()
            .map(|candidate| candidate.name.as_str())
            .collect();
        let mut vocabulary = Self {
            words: Words::new(&names),
            candidates,
            ..Self::default()
        };
        vocabulary.in_settings = vocabulary.used_by_settings(&catalog.config);
        let issues = catalog.issues.raw.par_iter();
        let in_issues: Vec<Used> = issues.map(|issue| vocabulary.used_by(issue)).collect();
        vocabulary.in_issues = in_issues.into();
        vocabulary
    }

    /// The candidates that nothing uses as ordinary words. These are taken for names.
    pub fn unused_candidates(&self) -> Vec<&Candidate> {
        let mut used = self.in_settings.clone();
        used.extend(self.in_issues.iter().flatten());
        let mut unused = Vec::new();
        for (index, candidate) in self.candidates.iter().enumerate() {
            if !used.contains(&index) {
                unused.push(candidate);
            }
        }
        unused
    }

    /// Whether an edited `issue` uses the same candidates as it did before, as the issue `id`.
    pub fn is_same_for(&self, id: IssueId, issue: &Issue) -> bool {
        self.in_issues[id] == self.used_by(issue)
    }

    fn used_by_settings(&self, config: &Config) -> Used {
        let mut used = Used::new();
        for setting in settings(config) {
            self.add_uses_in_text(setting, Context::Code, &mut used);
        }
        used
    }

    fn used_by(&self, issue: &Issue) -> Used {
        let mut used = Used::new();
        for source in issue.sources() {
            self.add_uses_in_source(source, &mut used);
        }
        for variant in issue.variants() {
            for flags in variant.rules.flags.values() {
                self.add_uses_in_text(flags, Context::Code, &mut used);
            }
        }
        if let Some(expected) = &issue.notes.expected {
            self.add_uses_in_text(expected, Context::Text, &mut used);
        }
        self.add_uses_in_text(&issue.id, Context::Text, &mut used);
        used
    }

    fn add_uses_in_text(&self, text: &str, context: Context, used: &mut Used) {
        for word in self.words.find_at_word_starts(text) {
            if self.is_ordinary_use(text, &word, context) {
                used.insert(word.index);
            }
        }
    }

    /// A word in a comment does not count, since that is where people write names.
    fn add_uses_in_source(&self, source: &Source, used: &mut Used) {
        let text = source.text();
        for word in self.words.find_at_word_starts(text) {
            let last_byte = word.range.end.saturating_sub(1);
            let context = match source.lexed.kind_at(last_byte) {
                None | Some(Kind::Comment) => continue,
                Some(Kind::String | Kind::Preprocessor) => Context::Text,
                Some(_) => Context::Code,
            };
            if self.is_ordinary_use(text, &word, context) {
                used.insert(word.index);
            }
        }
    }

    /// Whether this place in a text shows a candidate to be an ordinary word, and so no name.
    fn is_ordinary_use(&self, text: &str, word: &WordMatch, context: Context) -> bool {
        match Use::at(text, word, context) {
            Use::AsAWord => true,
            // That outweighs a folder on a scratch disk, but not a home directory.
            Use::Doubtful => self.candidates[word.index].evidence == Evidence::Weak,
            Use::NotAsAWord => false,
        }
    }
}

/// What one place that has a candidate says about it.
enum Use {
    /// Nobody would write a name there: it is an identifier, a flag, or a label such as `total=`.
    AsAWord,
    /// It may be a word, or a name that has slipped into a string, an id or a longer identifier.
    Doubtful,
    /// It is part of a path or an address, or only the start of another word.
    NotAsAWord,
}

impl Use {
    fn at(text: &str, word: &WordMatch, context: Context) -> Self {
        let before = &text[..word.range.start];
        let after = &text[word.range.end..];
        let is_in_path_or_address = before.ends_with(['/', '~']) || after.starts_with('@');
        if continues_a_word(after) || is_in_path_or_address {
            return Self::NotAsAWord;
        }
        let is_in_longer_identifier = before.ends_with('_') || after.starts_with('_');
        let is_a_value = before.ends_with('=');
        if is_in_longer_identifier || is_a_value {
            return Self::Doubtful;
        }
        let is_a_label = after.starts_with('=');
        if context == Context::Code || is_a_label {
            Self::AsAWord
        } else {
            Self::Doubtful
        }
    }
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
