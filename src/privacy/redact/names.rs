//! Finds any of many names at the start of a word, whatever its letter case.
//!
//! A general multi-pattern search pays for every byte. Here four bytes rule out nearly every position.

use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::ops::Range;

pub struct Names<T> {
    known: FxHashMap<Vec<u8>, T>,
    lengths: BTreeSet<usize>,
    /// Whether a name has an opening with this hash.
    openings: Box<[bool; 1 << 16]>,
    /// The bytes of a window that make an opening: as many as the shortest name has.
    mask: u32,
}

/// Letters of either case give one hash; so do some other bytes, which costs only a look-up.
fn hash(window: &[u8], mask: u32) -> usize {
    let bytes = window
        .first_chunk()
        .copied()
        .unwrap_or_else(|| std::array::from_fn(|at| window.get(at).copied().unwrap_or(0)));
    (((u32::from_le_bytes(bytes) | 0x2020_2020) & mask).wrapping_mul(0x9e37_79b1) >> 16) as usize
}

impl<T: Copy> Names<T> {
    /// Of two equal names, the later counts.
    pub fn new<'a>(names: impl IntoIterator<Item = (&'a str, T)>) -> Self {
        let known: FxHashMap<Vec<u8>, T> = names
            .into_iter()
            .map(|(name, value)| (name.as_bytes().to_ascii_lowercase(), value))
            .collect();
        let lengths: BTreeSet<usize> = known
            .keys()
            .map(Vec::len)
            .filter(|&length| length > 0)
            .collect();
        let mask = u32::MAX >> (8 * 4_usize.saturating_sub(lengths.first().copied().unwrap_or(4)));
        let mut openings = Box::new([false; 1 << 16]);
        known
            .keys()
            .for_each(|name| openings[hash(name, mask)] = true);
        Self {
            known,
            lengths,
            openings,
            mask,
        }
    }

    /// Overlapping ones too.
    pub fn find(&self, text: &str, mut found: impl FnMut(Range<usize>, T)) {
        let (bytes, mut lower) = (text.as_bytes(), Vec::new());
        let longest = self.lengths.last().copied().unwrap_or(0);
        let may_open = |window: &[u8]| self.openings[hash(window, self.mask)];
        let whole = bytes
            .array_windows::<4>()
            .enumerate()
            .filter(|(_, window)| may_open(*window))
            .map(|(start, _)| start);
        let last = bytes.len().saturating_sub(3)..bytes.len();
        whole
            .chain(last)
            .filter(|&start| starts_word(&bytes[..start]))
            .for_each(|start| {
                lower.clear();
                lower.extend(
                    bytes[start..]
                        .iter()
                        .take(longest)
                        .map(u8::to_ascii_lowercase),
                );
                for name in self.lengths.iter().map_while(|&length| lower.get(..length)) {
                    self.known
                        .get(name)
                        .into_iter()
                        .for_each(|&value| found(start..start + name.len(), value));
                }
            });
    }
}

fn starts_word(before: &[u8]) -> bool {
    // In source code `\n` ends a word, though its `n` is a letter.
    matches!(before, [.., b'\\', b'n' | b't'])
        || !before.last().is_some_and(u8::is_ascii_alphanumeric)
}
