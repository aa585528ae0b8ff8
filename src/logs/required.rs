//! Finds the plain text that a regular expression cannot match without.

use std::str::Chars;

/// Texts of which every match of a [`LinePattern`](super::LinePattern) holds one; the longest that
/// can be found. An empty text among them means that nothing is required.
pub(super) fn required_texts(source: &str) -> Vec<String> {
    of_branches(&mut source.chars())
}

/// Reads a pattern to its end, or past the `)` that ends the group it starts in.
fn of_branches(chars: &mut Chars) -> Vec<String> {
    let mut texts = Vec::new();
    // For the present branch: each run of plain text in it, and what each of its groups requires.
    let mut parts = vec![Vec::new()];
    let mut run = String::new();
    loop {
        let symbol = chars.next();
        let part = match symbol {
            Some('\\') => escaped(chars),
            Some('[') => skip_class(chars),
            Some('(') => group(chars),
            Some('.' | '^' | '$' | ']' | '+' | '?' | '*' | '|' | ')') | None => Part::Other,
            Some('{') => {
                chars.find(|&symbol| symbol == '}');
                Part::Other
            }
            Some(plain) => Part::Plain(plain),
        };
        let is_optional = chars.as_str().starts_with(['?', '*', '{']);
        match part {
            Part::Plain(plain) if !is_optional => {
                run.push(plain);
                continue;
            }
            Part::Group(required) if !is_optional => parts.push(required),
            _ => {}
        }
        if !run.is_empty() {
            parts.push(vec![std::mem::take(&mut run)]);
        }
        if matches!(symbol, Some('|' | ')') | None) {
            let best = parts.drain(..).max_by_key(|part| shortest(part));
            texts.extend(
                best.filter(|best| !best.is_empty())
                    .unwrap_or(vec![String::new()]),
            );
            if symbol != Some('|') {
                return texts;
            }
        }
    }
}

/// One element of a pattern.
enum Part {
    Plain(char),
    /// A group, with the texts that it requires.
    Group(Vec<String>),
    Other,
}

fn shortest(texts: &[String]) -> usize {
    texts.iter().map(String::len).min().unwrap_or(0)
}

fn group(chars: &mut Chars) -> Part {
    if let Some(rest) = chars.as_str().strip_prefix("?:") {
        *chars = rest.chars();
    }
    Part::Group(of_branches(chars))
}

fn escaped(chars: &mut Chars) -> Part {
    match chars.next() {
        Some(plain) if plain.is_ascii_punctuation() => Part::Plain(plain),
        _ => Part::Other,
    }
}

/// Moves past the `]` that ends a class, in which brackets and bars mean nothing.
fn skip_class(chars: &mut Chars) -> Part {
    while let Some(symbol) = chars.next() {
        match symbol {
            '\\' => _ = chars.next(),
            ']' => break,
            _ => {}
        }
    }
    Part::Other
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// Letters, classes and groups, each perhaps repeated, in one branch or several.
    const SMALL_PATTERN: &str =
        r"(([ab.]|\[ab\]|\((\?:)?[ab]{0,2}\|[ab]{1,2}\??\))([?*+]|\{0,2\})?\|?){1,4}";

    #[test]
    fn the_longest_required_texts_are_chosen() {
        for (pattern, texts) in [
            (r"^srun: error: \S+", &["srun: error: "][..]),
            (r"job\.exception.* type", &["job.exception"]),
            (r"(?:one thing|another) end", &["one thing", "another"]),
            (r"(?:one thing|another)? end", &[" end"]),
            (r"[(|]abc{0,2}", &["ab"]),
            (r"one|\d+", &["one", ""]),
        ] {
            assert_eq!(required_texts(pattern), texts, "{pattern}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(5),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_match_is_filtered_out(
            pattern in SMALL_PATTERN,
            text in "[ab]{0,6}",
        ) {
            let is_match = regex::Regex::new(&pattern).unwrap().is_match(&text);
            let required = required_texts(&pattern);
            prop_assert!(!is_match || required.iter().any(|part| text.contains(part)));
        }
    }
}
