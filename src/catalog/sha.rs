//! The hash by which a row says which text of a program ran.

use sha2::{Digest, Sha256};
use std::fmt;

/// The start of a SHA-256: 12 hex digits, or as few as 8 where a row gives no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sha {
    /// The hex digits, read as a number.
    value: u64,
    digits: usize,
}

impl Sha {
    /// Fewer digits could agree with another program's by chance.
    pub const FEWEST_DIGITS: usize = 8;
    const DIGITS: usize = 12;

    /// The hash of some bytes.
    pub fn of(bytes: &[u8]) -> Self {
        let mut value = 0;
        for &byte in &Sha256::digest(bytes)[..Self::DIGITS / 2] {
            value = value << 8 | u64::from(byte);
        }
        Self {
            value,
            digits: Self::DIGITS,
        }
    }

    /// The hashes of a file as it is stored, and with LF line ends.
    pub fn of_stored(bytes: &[u8]) -> [Self; 2] {
        let with_lf = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        [Self::of(bytes), Self::of(with_lf.as_bytes())]
    }

    /// Reads 8 hex digits or more, in either case. Only the first 12 are kept.
    pub fn parse(text: &str) -> Option<Self> {
        let start = text.get(..text.len().min(Self::DIGITS))?;
        // `from_str_radix` would take a `+` for a sign.
        if start.len() < Self::FEWEST_DIGITS || start.starts_with('+') {
            return None;
        }
        let value = u64::from_str_radix(start, 16).ok()?;
        Some(Self {
            value,
            digits: start.len(),
        })
    }

    /// Reads the `sha` of a row. A text that is no hash gives one that no program has, so that the
    /// row counts as stale. No source holds a zero byte, so hashing the text after one does that.
    pub fn read(text: &str) -> Self {
        Self::parse(text).unwrap_or_else(|| Self::of(format!("\0{text}").as_bytes()))
    }

    /// Whether the shorter of two hashes starts the longer.
    pub fn agrees_with(self, other: Self) -> bool {
        let digits = self.digits.min(other.digits);
        self.first_digits(digits) == other.first_digits(digits)
    }

    /// The value of its first `count` hex digits.
    fn first_digits(self, count: usize) -> u64 {
        const BITS_IN_A_DIGIT: usize = 4;
        self.value >> (BITS_IN_A_DIGIT * (self.digits - count))
    }
}

impl fmt::Display for Sha {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:0width$x}", self.value, width = self.digits)
    }
}

/// All 64 digits of a SHA-256.
pub fn sha256_hex(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_digits_or_more_that_start_the_hash_agree_with_it() {
        let right = Sha::of(b"abc");
        assert_eq!(right.to_string(), "ba7816bf8f01");
        for text in ["ba7816bf", "BA7816BF8", "ba7816bf8f01", &sha256_hex(b"abc")] {
            assert!(Sha::read(text).agrees_with(right), "{text}");
            assert!(right.agrees_with(Sha::read(text)), "{text}");
        }
        for text in [
            "",
            "abc",
            "ba7816b",
            "ba7816be",
            "a7816bf8",
            "ba7816bf8f02",
            "ba7816bf-x",
        ] {
            assert!(!Sha::read(text).agrees_with(right), "{text}");
        }
    }
}
