//! Keeps the words of compilers, of the programs and of the settings from being taken for names.
//!
//! One `/scratch/llvm/x.c` must not turn each "LLVM" of the site into `<user>`.

use super::homes::Evidence;
use super::names::{Words, goes_on};
use crate::catalog::{Catalog, Source};
use crate::input::generic_names::is_distinctive;
use crate::syntax::Kind;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::sync::LazyLock;

/// A word that may be the name of an account or of a host.
pub struct Candidate<'a> {
    pub name: &'a str,
    pub evidence: Evidence,
}

/// Whether a word could be a name: it is not short, generic, or one that compilers print.
pub fn is_unusual(word: &str) -> bool {
    static COMMON: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        include_str!("common-words.txt")
            .split_whitespace()
            .collect()
    });
    let word = word.to_ascii_lowercase();
    // `llvm19`, `rocm-6.4` and `gcc-13` are versions of a tool.
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit() || ".-_".contains(c));
    let is_tool = [
        "llvm", "clang", "flang", "gcc", "cce", "rocm", "cuda", "nvhpc", "afar", "aomp",
    ];
    is_distinctive(&word) && !COMMON.contains(word.as_str()) && !is_tool.contains(&stem)
}

/// The candidates that the catalog has no use for as words.
///
/// An identifier of a program, a label such as `total=` and a word of a setting are never names. A
/// word that only stands in a string, in an id or in a longer identifier may be a name that has
/// slipped in, so it is dropped only if the evidence is weak.
pub fn not_in_use<'a>(candidates: &[Candidate<'a>], catalog: &Catalog) -> Vec<&'a str> {
    let names: Vec<&str> = candidates.iter().map(|candidate| candidate.name).collect();
    let words = Words::new(&names);
    let sources = catalog
        .issues
        .raw
        .par_iter()
        .flat_map_iter(|issue| issue.sources());
    let mut uses: Vec<Use> = sources
        .flat_map_iter(|source| in_source(&words, source))
        .collect();
    for setting in settings(catalog) {
        uses.extend(in_text(&words, setting, |_| Some(true)));
    }
    for issue in &catalog.issues {
        for text in issue.notes.expected.iter().chain([&issue.id]) {
            uses.extend(in_text(&words, text, |_| Some(false)));
        }
    }
    let rules_out = |it: &&Use| it.is_certain || candidates[it.word].evidence == Evidence::Weak;
    let in_use: FxHashSet<usize> = uses.iter().filter(rules_out).map(|it| it.word).collect();
    let unused = (0..names.len()).filter(|index| !in_use.contains(index));
    unused.map(|index| names[index]).collect()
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
fn settings(catalog: &Catalog) -> Vec<&String> {
    let config = &catalog.config;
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
    for issue in &catalog.issues {
        texts.extend(
            issue
                .variants()
                .flat_map(|variant| variant.rules.flags.values()),
        );
    }
    texts
}
