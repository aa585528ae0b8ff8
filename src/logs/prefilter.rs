//! Tells in one pass over a text which of many patterns might match in it.
//!
//! Each pattern is reduced to a few plain texts, one of which every match must hold. Only a
//! pattern whose text is found needs to be compiled and tried.
//!
//! The texts are kept in a hash table by four of their bytes. Every row of a catalog passes through
//! here, and aho-corasick, between building its automaton and searching, took a tenth of a build.

use super::required::required_texts;
use std::collections::BTreeMap;

/// The bytes by which a text is looked up.
type Piece = [u8; 4];
const PIECE: usize = size_of::<Piece>();
const BUCKET_BITS: u32 = 12;

/// A search for the plain texts of many patterns.
#[derive(Debug)]
pub(super) struct Prefilter {
    wanted: Vec<Wanted>,
    /// Those of `wanted` that are shorter than a piece, and are searched for one by one.
    short: Vec<usize>,
    /// The others, by the hash of each of their first `stride` pieces.
    buckets: Vec<Vec<Entry>>,
    /// A piece is looked up every so many bytes: no text is short enough to slip between two.
    stride: usize,
}

/// A text, and the numbers of the patterns that require it.
#[derive(Debug)]
struct Wanted {
    text: String,
    patterns: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Entry {
    piece: Piece,
    /// Where the piece stands in the text.
    offset: usize,
    wanted: usize,
}

impl Prefilter {
    /// Each pattern's source comes with the number by which the caller knows it.
    pub fn new<'p>(patterns: impl Iterator<Item = (usize, &'p String)>) -> Self {
        let mut by_text = BTreeMap::<String, Vec<usize>>::new();
        for (number, source) in patterns {
            for text in required_texts(source) {
                by_text.entry(text).or_default().push(number);
            }
        }
        let lengths = by_text.keys().map(String::len);
        let shortest = lengths
            .filter(|&length| length >= PIECE)
            .min()
            .unwrap_or(PIECE);
        let mut filter = Self {
            wanted: Vec::new(),
            short: Vec::new(),
            buckets: vec![Vec::new(); 1 << BUCKET_BITS],
            stride: shortest - PIECE + 1,
        };
        for (wanted, (text, patterns)) in by_text.into_iter().enumerate() {
            if text.len() < PIECE {
                filter.short.push(wanted);
            }
            for (offset, &piece) in text
                .as_bytes()
                .array_windows()
                .take(filter.stride)
                .enumerate()
            {
                filter.buckets[bucket(piece)].push(Entry {
                    piece,
                    offset,
                    wanted,
                });
            }
            filter.wanted.push(Wanted { text, patterns });
        }
        filter
    }

    /// The numbers of the patterns that might match, in order.
    pub fn candidates(&self, text: &str) -> Vec<usize> {
        let mut numbers = Vec::new();
        let mut add = |wanted: &Wanted| {
            for pattern in &wanted.patterns {
                if let Err(position) = numbers.binary_search(pattern) {
                    numbers.insert(position, *pattern);
                }
            }
        };
        for wanted in self.short.iter().map(|&short| &self.wanted[short]) {
            if text.contains(&wanted.text) {
                add(wanted);
            }
        }
        let bytes = text.as_bytes();
        let mut position = 0;
        while let Some(&piece) = bytes.get(position..).and_then(<[u8]>::first_chunk) {
            for entry in &self.buckets[bucket(piece)] {
                if entry.piece == piece && entry.offset <= position {
                    let wanted = &self.wanted[entry.wanted];
                    if bytes[position - entry.offset..].starts_with(wanted.text.as_bytes()) {
                        add(wanted);
                    }
                }
            }
            position += self.stride;
        }
        numbers
    }
}

fn bucket(piece: Piece) -> usize {
    let hash = u32::from_le_bytes(piece).wrapping_mul(0x9e37_79b1);
    (hash >> (u32::BITS - BUCKET_BITS)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(5),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn it_finds_just_the_texts_that_are_there(
            wanted in prop::collection::vec("[ab]{2,8}", 1..4),
            text in "[ab]{0,60}",
        ) {
            let is_present = |&number: &usize| text.contains(&wanted[number]);
            let present: Vec<usize> = (0..wanted.len()).filter(is_present).collect();
            prop_assert_eq!(Prefilter::new(wanted.iter().enumerate()).candidates(&text), present);
        }
    }
}
