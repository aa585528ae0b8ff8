//! Finds any of many names at the start of a word, whatever its letter case.
//!
//! A general multi-pattern search pays for every byte. Here two bytes rule out nearly every position.

use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::ops::Range;

pub struct Names<T> {
    known: FxHashMap<Vec<u8>, T>,
    lengths: BTreeSet<usize>,
    /// Whether a name starts with this pair of bytes.
    openings: Box<[bool; 1 << 16]>,
}

/// Letters of either case give one index; so do some other bytes, which costs only a look-up.
fn opening(first: u8, second: u8) -> usize {
    usize::from(u16::from_le_bytes([first, second]) | 0x2020)
}

impl<T: Copy> Names<T> {
    /// Of two equal names, the later counts.
    pub fn new<'a>(names: impl IntoIterator<Item = (&'a str, T)>) -> Self {
        let known: FxHashMap<Vec<u8>, T> =
            names.into_iter().map(|(name, value)| (name.as_bytes().to_ascii_lowercase(), value)).collect();
        let mut openings = Box::new([false; 1 << 16]);
        for name in known.keys() {
            match name[..] {
                [] => {}
                [only] => (0..=u8::MAX).for_each(|next| openings[opening(only, next)] = true),
                [first, second, ..] => openings[opening(first, second)] = true,
            }
        }
        Self { lengths: known.keys().map(Vec::len).filter(|&length| length > 0).collect(), known, openings }
    }

    /// Overlapping ones too.
    pub fn find(&self, text: &str, mut found: impl FnMut(Range<usize>, T)) {
        let (bytes, mut lower) = (text.as_bytes(), Vec::new());
        let longest = self.lengths.last().copied().unwrap_or(0);
        for (start, pair) in bytes.windows(2).enumerate() {
            if !self.openings[opening(pair[0], pair[1])] || !starts_word(&bytes[..start]) {
                continue;
            }
            lower.clear();
            lower.extend(bytes[start..].iter().take(longest).map(u8::to_ascii_lowercase));
            for name in self.lengths.iter().map_while(|&length| lower.get(..length)) {
                self.known.get(name).into_iter().for_each(|&value| found(start..start + name.len(), value));
            }
        }
    }
}

fn starts_word(before: &[u8]) -> bool {
    // In source code `\n` ends a word, though its `n` is a letter.
    matches!(before, [.., b'\\', b'n' | b't']) || !before.last().is_some_and(u8::is_ascii_alphanumeric)
}
