//! Finds known names as whole words, whatever their letter case.

use super::rules::is_domain_ending;
use super::{Found, Kind};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::ops::Range;

/// Up to this many names get the fastest automaton, whose size grows quickly.
const MOST_FOR_A_DFA: usize = 4000;

/// How a name is private.
#[derive(Clone, Copy)]
pub enum Role {
    /// As it stands.
    Word(Kind),
    /// Only with a number or a domain after it, which make it the name of one of its nodes.
    Machine,
    /// Only with a range after it: the `tern` of a known `tern12`, in `tern[12-14]`.
    Stem,
}

/// A set of private names.
#[derive(Default)]
pub struct Names {
    words: Words,
    roles: Vec<Role>,
}

impl Names {
    pub fn new<'a>(names: impl IntoIterator<Item = (&'a str, Role)>) -> Self {
        let names = names.into_iter().filter(|(name, _)| !name.is_empty());
        let (names, roles): (Vec<&str>, Vec<Role>) = names.unzip();
        Self {
            words: Words::new(&names),
            roles,
        }
    }

    /// Each use of a name, with the domain that follows a host. The finds may overlap.
    pub fn find(&self, text: &str) -> Vec<Found> {
        let mut found = Vec::new();
        for (index, Range { start, mut end }) in self.words.starts(text) {
            let rest = &text[end..];
            let is_placeholder = text[..start].ends_with('<') && rest.starts_with('>');
            let kind = match self.roles[index] {
                Role::Word(_) if goes_on(rest) => continue,
                Role::Word(_) if is_placeholder && Kind::is_placeholder(&text[start - 1..=end]) => {
                    continue;
                }
                Role::Word(kind) => kind,
                Role::Machine if node_number_length(rest) + domain_length(rest) == 0 => continue,
                Role::Stem if range_length(rest) == 0 => continue,
                Role::Stem => {
                    end += range_length(rest);
                    Kind::Host
                }
                Role::Machine => {
                    end += node_number_length(rest);
                    Kind::Host
                }
            };
            if kind == Kind::Host {
                end += domain_length(&text[end..]);
            }
            found.push(Found {
                range: start..end,
                kind,
            });
        }
        found
    }
}

/// A search for many words at once.
#[derive(Default)]
pub struct Words(Option<AhoCorasick>);

impl Words {
    pub fn new(words: &[&str]) -> Self {
        if words.is_empty() {
            return Self(None);
        }
        let automaton = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .kind((words.len() <= MOST_FOR_A_DFA).then_some(AhoCorasickKind::DFA))
            .build(words)
            .expect("an automaton has room for more names than memory does");
        Self(Some(automaton))
    }

    /// Each place where a word of the text starts with one of the words, and that one's index.
    pub fn starts<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, Range<usize>)> {
        let matches = self
            .0
            .iter()
            .flat_map(move |words| words.find_overlapping_iter(text));
        matches
            .filter(|found| starts_a_word(text, found.start()))
            .map(|found| (found.pattern().as_usize(), found.range()))
    }
}

/// Whether the text after a name makes it part of a longer word.
pub fn goes_on(rest: &str) -> bool {
    rest.starts_with(|c: char| c.is_ascii_alphanumeric())
}

fn starts_a_word(text: &str, at: usize) -> bool {
    let (before, word) = text.split_at(at);
    // In source code `\n` ends a word, though its `n` is a letter.
    word.starts_with('/')
        || before.ends_with("\\n")
        || before.ends_with("\\t")
        || !before.ends_with(|c: char| c.is_ascii_alphanumeric())
}

/// The length of the `2207`, `3b`, `-gpu3` or range that starts this text.
fn node_number_length(text: &str) -> usize {
    let number = text.strip_prefix("-gpu").unwrap_or(text);
    if !number.starts_with(|c: char| c.is_ascii_digit()) {
        return range_length(text);
    }
    text.len()
        - number
            .trim_start_matches(|c: char| c.is_ascii_alphanumeric())
            .len()
}

/// The length of the `[12-14,17]` that starts this text. `[12]` and `[9-1]` are indices.
fn range_length(text: &str) -> usize {
    let Some(inside) = text.strip_prefix('[') else {
        return 0;
    };
    let rest = inside.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-' || c == ',');
    let ranges = &inside[..inside.len() - rest.len()];
    let numbers: Option<Vec<u64>> = ranges.split(['-', ',']).map(|it| it.parse().ok()).collect();
    let rises = numbers.is_some_and(|numbers| numbers.len() > 1 && numbers[0] < numbers[1]);
    if rises && rest.starts_with(']') {
        ranges.len() + 2
    } else {
        0
    }
}

/// The length of the domain that starts this text: `.lab.gov` and `.local`, but not `.log`.
fn domain_length(text: &str) -> usize {
    const LONGEST: usize = 255;
    let Some(rest) = text.strip_prefix('.') else {
        return 0;
    };
    let in_domain = |byte: &u8| byte.is_ascii_alphanumeric() || b".-".contains(byte);
    let run = rest.bytes().take(LONGEST).take_while(in_domain).count();
    let mut end = 0;
    let mut length = 0;
    for label in rest[..run].split('.').take_while(|label| !label.is_empty()) {
        end += label.len() + 1;
        if is_domain_ending(label) {
            length = end;
        }
    }
    length
}
