//! The test of `text:`: the text stands whole in the output, with any amount of blanks.

use itertools::Itertools;

const BLANKS: [char; 2] = [' ', '\t'];

/// A text that must not be part of a longer word or number: `n=5` does not stand in `n=50`. It is
/// kept with its blanks squeezed.
#[derive(Clone, Debug)]
pub(super) struct WholeText(String);

impl WholeText {
    pub fn new(text: &str) -> Self {
        Self(squeezed(text))
    }

    /// Whether the output has the text. It is tried as it is first, which mostly saves a copy.
    pub fn stands_in(&self, output: &str) -> bool {
        self.stands_exactly_in(output) || self.stands_exactly_in(&squeezed(output))
    }

    fn stands_exactly_in(&self, output: &str) -> bool {
        let text = &self.0;
        let mut from = 0;
        while let Some(offset) = output[from..].find(text) {
            let start = from + offset;
            let before = &output.as_bytes()[..start];
            let after = &output.as_bytes()[start + text.len()..];
            if !joins_before(before, text.as_bytes()) && !joins_after(text.as_bytes(), after) {
                return true;
            }
            // The next match may overlap this one.
            from = output.ceil_char_boundary(start + 1);
        }
        false
    }

    /// The test of [`Self::stands_in`] as an expression, for `run.sh`. Its look-behind does the
    /// work of [`joins_before`], and its look-ahead that of [`joins_after`].
    pub fn as_regex(&self) -> String {
        let before = match self.0.bytes().next() {
            Some(b'0'..=b'9') => "(?<![A-Za-z0-9_.-])",
            Some(b'.') => "(?<![0-9])",
            Some(byte) if is_word(byte) => "(?<![A-Za-z0-9_])",
            _ => "",
        };
        let after = match self.0.bytes().next_back() {
            Some(b'0'..=b'9') => r"(?![A-Za-z0-9_]|\.[0-9])",
            Some(b'.') => "(?![0-9])",
            Some(byte) if is_word(byte) => "(?![A-Za-z0-9_])",
            _ => "",
        };
        let line_end = r"[ \t]*\n[ \t]*";
        let lines = self.0.split('\n').map(with_any_blanks).join(line_end);
        format!("{before}(?:{lines}){after}")
    }
}

/// An expression for one line of text, in which a run of blanks matches any other.
pub(super) fn with_any_blanks(line: &str) -> String {
    words(line).map(regex::escape).join(r"[ \t]+")
}

/// The text with one space between its words, and none at the ends of its lines.
fn squeezed(text: &str) -> String {
    text.split('\n')
        .map(|line| words(line).join(" "))
        .join("\n")
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(BLANKS).filter(|word| !word.is_empty())
}

/// Whether what stands `before` a text makes its start part of a longer word or number.
fn joins_before(before: &[u8], text: &[u8]) -> bool {
    match (before, text) {
        // The text `5`, in `-5` or `0.5`
        ([.., b'-' | b'.'], [b'0'..=b'9', ..]) => true,
        // The text `.5`, in `1.5`
        ([.., b'0'..=b'9'], [b'.', ..]) => true,
        ([.., left], [first, ..]) => is_word(*left) && is_word(*first),
        _ => false,
    }
}

/// Whether what stands `after` a text makes its end part of a longer word or number.
fn joins_after(text: &[u8], after: &[u8]) -> bool {
    match (text, after) {
        // The text `5`, in `5.1`
        ([.., b'0'..=b'9'], [b'.', b'0'..=b'9', ..]) => true,
        // The text `5.`, in `5.1`
        ([.., b'.'], [b'0'..=b'9', ..]) => true,
        ([.., last], [right, ..]) => is_word(*last) && is_word(*right),
        _ => false,
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn blanks_may_differ_but_not_vanish() {
        let text = WholeText::new("acc 500\nend");
        assert!(text.stands_in(" acc \t      500\n end\n"));
        for output in [
            "acc500\nend",
            "acc\n500\nend",
            "acc  5000\nend",
            "acc  -500\nend",
        ] {
            assert!(!text.stands_in(output), "{output}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(3),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_expression_for_scripts_agrees(
            text in "[a1.= _\n-]{1,4}",
            before in "[a1.= _\t-]{0,2}",
            after in "[a1.= _\t-]{0,3}",
            blank in "[ \t]{1,2}",
        ) {
            let output = [before, text.replace(' ', &blank), after].concat();
            let text = WholeText::new(&text);
            let regex = fancy_regex::Regex::new(&text.as_regex()).unwrap();
            prop_assert_eq!(text.stands_in(&output), regex.is_match(&output).unwrap());
        }
    }
}
