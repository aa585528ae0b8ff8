//! Finds known names as whole words, whatever their letter case.

use super::rules::is_domain_ending;
use super::{Found, Kind};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::ops::Range;

/// Up to this many names get the fastest automaton, whose size grows quickly.
const MOST_FOR_A_DFA: usize = 4000;

/// When a name is private.
#[derive(Clone, Copy)]
pub enum Role {
    /// It is private wherever it stands as a whole word.
    Word(Kind),
    /// It names a machine, which is public. With a number or a domain after it, it names one of
    /// the machine's nodes, which is private.
    Machine,
    /// It is a known host without its number, such as the `tern` of `tern12`. It is private only
    /// with a range after it: `tern[12-14]`.
    Stem,
}

/// A set of private names.
#[derive(Default)]
pub struct Names {
    words: Words,
    /// The role of each of the words, in their order.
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

    /// Each private use of a name. That of a host takes in its number and its domain. The finds
    /// may overlap.
    pub fn find(&self, text: &str) -> Vec<Found> {
        let mut found = Vec::new();
        for word in self.words.find_at_word_starts(text) {
            found.extend(private_text(text, word.range, self.roles[word.index]));
        }
        found
    }
}

/// The private text that starts with the `name` in a text. It is `None` if the name is harmless
/// here.
fn private_text(text: &str, name: Range<usize>, role: Role) -> Option<Found> {
    let rest = &text[name.end..];
    let (kind, suffix_length) = match role {
        Role::Word(_) if continues_a_word(rest) || is_in_placeholder(text, &name) => return None,
        Role::Word(kind) => (kind, 0),
        Role::Machine => match node_number_length(rest) {
            0 if domain_length(rest) == 0 => return None,
            length => (Kind::Host, length),
        },
        Role::Stem => match range_length(rest) {
            0 => return None,
            length => (Kind::Host, length),
        },
    };
    let mut end = name.end + suffix_length;
    if kind == Kind::Host {
        end += domain_length(&text[end..]);
    }
    Some(Found {
        range: name.start..end,
        kind,
    })
}

/// Whether a name is the word inside a placeholder, as an account `user` would be in `<user>`.
fn is_in_placeholder(text: &str, name: &Range<usize>) -> bool {
    text[..name.start].ends_with('<')
        && text[name.end..].starts_with('>')
        && Kind::is_placeholder(&text[name.start - 1..name.end + 1])
}

/// A place where a text has one of some [`Words`].
pub struct WordMatch {
    /// Which word it is, by its position in the list that [`Words::new`] was given.
    pub index: usize,
    pub range: Range<usize>,
}

/// A search for many words at once, in any letter case.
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

    /// Each match that starts a word of the text. That word may go on after the match: `tern` is
    /// found in `tern12`, but not in `pattern`.
    pub fn find_at_word_starts<'a>(&'a self, text: &'a str) -> impl Iterator<Item = WordMatch> {
        // With no words there is no automaton, and so no match.
        let automaton = self.0.iter();
        automaton
            .flat_map(move |words| words.find_overlapping_iter(text))
            .filter(|found| starts_a_word(text, found.start()))
            .map(|found| WordMatch {
                index: found.pattern().as_usize(),
                range: found.range(),
            })
    }
}

/// Whether the text after a name makes it part of a longer word.
pub fn continues_a_word(rest: &str) -> bool {
    rest.starts_with(|c: char| c.is_ascii_alphanumeric())
}

/// Whether a word starts at this offset. A path may start anywhere, as in `-I/build`.
fn starts_a_word(text: &str, at: usize) -> bool {
    let (before, word) = text.split_at(at);
    // In source code `\n` ends a word, though its `n` is a letter.
    let follows_an_escape = before.ends_with("\\n") || before.ends_with("\\t");
    word.starts_with('/')
        || follows_an_escape
        || !before.ends_with(|c: char| c.is_ascii_alphanumeric())
}

/// The length of the node's number that starts this text, or 0 if none does. The number may be
/// written as `2207`, `3b`, `-gpu3` or `[12-14]`.
fn node_number_length(text: &str) -> usize {
    let number = text.strip_prefix("-gpu").unwrap_or(text);
    if !number.starts_with(|c: char| c.is_ascii_digit()) {
        return range_length(text);
    }
    let after_number = number.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    text.len() - after_number.len()
}

/// The length of the range such as `[12-14,17]` that starts this text, or 0 if none does. Its first
/// two numbers must rise: `[12]` and `[9-1]` are indices of an array.
fn range_length(text: &str) -> usize {
    let Some(inside) = text.strip_prefix('[') else {
        return 0;
    };
    let rest = inside.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-' || c == ',');
    let ranges = &inside[..inside.len() - rest.len()];
    let numbers: Result<Vec<u64>, _> = ranges.split(['-', ',']).map(str::parse).collect();
    let rises = matches!(numbers.as_deref(), Ok([first, second, ..]) if first < second);
    if rises && rest.starts_with(']') {
        ranges.len() + "[]".len()
    } else {
        0
    }
}

/// The length of the domain that starts this text, or 0 if none does. It runs up to the last word
/// that a domain may end in: `.lab.gov` of `.lab.gov.log`, and nothing of `.log`.
fn domain_length(text: &str) -> usize {
    const LONGEST_DOMAIN: usize = 255;
    let Some(rest) = text.strip_prefix('.') else {
        return 0;
    };
    let in_domain = |byte: &u8| byte.is_ascii_alphanumeric() || b".-".contains(byte);
    let domain_bytes = rest.bytes().take(LONGEST_DOMAIN).take_while(in_domain);
    let labels = rest[..domain_bytes.count()].split('.');
    let mut length_so_far = 0;
    let mut length_to_last_ending = 0;
    for label in labels.take_while(|label| !label.is_empty()) {
        length_so_far += ".".len() + label.len();
        if is_domain_ending(label) {
            length_to_last_ending = length_so_far;
        }
    }
    length_to_last_ending
}
