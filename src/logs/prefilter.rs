//! Tells in one pass over a text which of many patterns might match in it.
//!
//! Each pattern is reduced to a few plain texts, one of which every match must hold. Only a
//! pattern whose text is found needs to be compiled and tried.
//!
//! The texts are kept in a hash table by *pieces*, which are four of their bytes in a row. A search
//! need not look up the piece at every byte. Say that the shortest text is `denied`, which has the
//! three pieces `deni`, `enie` and `nied`. Each text is then filed under its first three pieces,
//! and a search looks at every third byte: wherever a text starts, it meets one of the three.
//!
//! Every row of a catalog passes through here. This saves a tenth of a build over aho-corasick,
//! between building its automaton and searching.

use super::required::required_texts;
use memchr::memmem::Finder;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Four bytes in a row, by which a text is looked up.
type Piece = [u8; 4];
const PIECE: usize = size_of::<Piece>();

/// The size of a [`slot`] number, in bits. There are so many slots that few pieces of a log hit a
/// taken one.
const SLOT_BITS: u32 = 15;

/// A search for the plain texts of many patterns.
#[derive(Debug)]
pub(super) struct Prefilter {
    /// The texts that are shorter than a piece. They are searched for one by one.
    short: Vec<Short>,
    /// The other texts, under each of their first `stride` pieces.
    by_piece: FxHashMap<Piece, Vec<Long>>,
    /// Whether any piece of `by_piece` has this [`slot`]. It spares most look-ups.
    is_slot_taken: Vec<bool>,
    /// How many bytes a search moves on between two pieces: as many as the shortest text in
    /// `by_piece` has pieces.
    stride: usize,
}

/// A required text that is shorter than a piece.
#[derive(Debug)]
struct Short {
    text: Finder<'static>,
    /// The numbers of the patterns that require it.
    patterns: Vec<usize>,
}

/// A required text, as it is filed under one of its pieces.
#[derive(Debug)]
struct Long {
    text: String,
    /// How far into the text that piece starts.
    piece_offset: usize,
    /// The numbers of the patterns that require it.
    patterns: Vec<usize>,
}

impl Prefilter {
    /// Prepares the search. Each pattern comes as the number by which the caller knows it, and its
    /// source.
    pub fn new<'p>(patterns: impl Iterator<Item = (usize, &'p String)>) -> Self {
        let mut by_text = BTreeMap::<String, Vec<usize>>::new();
        for (number, source) in patterns {
            for text in required_texts(source) {
                by_text.entry(text).or_default().push(number);
            }
        }
        let long_texts = by_text.keys().filter(|text| text.len() >= PIECE);
        let shortest_long = long_texts.map(String::len).min().unwrap_or(PIECE);
        let mut filter = Self {
            short: Vec::new(),
            by_piece: FxHashMap::default(),
            is_slot_taken: vec![false; 1 << SLOT_BITS],
            stride: shortest_long - PIECE + 1,
        };
        for (text, patterns) in by_text {
            filter.add(&text, patterns);
        }
        filter
    }

    /// Files a text that these patterns require.
    fn add(&mut self, text: &str, patterns: Vec<usize>) {
        if text.len() < PIECE {
            let text = Finder::new(text).into_owned();
            self.short.push(Short { text, patterns });
            return;
        }
        let first_pieces = text.as_bytes().array_windows().take(self.stride);
        for (piece_offset, &piece) in first_pieces.enumerate() {
            self.is_slot_taken[slot(piece)] = true;
            self.by_piece.entry(piece).or_default().push(Long {
                text: text.to_owned(),
                piece_offset,
                patterns: patterns.clone(),
            });
        }
    }

    /// The numbers of the patterns that might match, in order.
    pub fn candidates(&self, text: &str) -> Vec<usize> {
        let text = text.as_bytes();
        let mut numbers = Vec::new();
        for short in &self.short {
            if short.text.find(text).is_some() {
                add_in_order(&mut numbers, &short.patterns);
            }
        }
        let mut position = 0;
        while let Some(piece) = piece_at(text, position) {
            if self.is_slot_taken[slot(piece)] {
                for long in self.by_piece.get(&piece).into_iter().flatten() {
                    if long.stands_in(text, position) {
                        add_in_order(&mut numbers, &long.patterns);
                    }
                }
            }
            position += self.stride;
        }
        numbers
    }
}

impl Long {
    /// Whether this whole text stands in `searched`, where its piece was found at `piece_position`.
    fn stands_in(&self, searched: &[u8], piece_position: usize) -> bool {
        let Some(start) = piece_position.checked_sub(self.piece_offset) else {
            return false;
        };
        searched[start..].starts_with(self.text.as_bytes())
    }
}

/// The piece that starts at this position; `None` if too few bytes are left.
fn piece_at(text: &[u8], position: usize) -> Option<Piece> {
    text.get(position..)?.first_chunk().copied()
}

/// A hash of a piece, of [`SLOT_BITS`] bits.
fn slot(piece: Piece) -> usize {
    const GOLDEN_RATIO: u32 = 0x9e37_79b1;
    let hash = u32::from_le_bytes(piece).wrapping_mul(GOLDEN_RATIO);
    (hash >> (u32::BITS - SLOT_BITS)) as usize
}

/// Adds to a sorted list the numbers that it lacks.
fn add_in_order(sorted: &mut Vec<usize>, numbers: &[usize]) {
    for number in numbers {
        if let Err(position) = sorted.binary_search(number) {
            sorted.insert(position, *number);
        }
    }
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
