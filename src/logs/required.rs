//! Finds the plain text that a regular expression cannot match without.

use std::mem::take;
use std::str::Chars;

/// Some texts, such that every match of a [`LinePattern`](super::LinePattern) holds at least one.
/// They are as long as can be found: `(?:no space|over quota) on \S+` gives `no space` and
/// `over quota`. An empty text among them means that nothing is required.
pub(super) fn required_texts(source: &str) -> Vec<String> {
    of_branches(&mut source.chars())
}

/// Texts of which a match must hold at least one.
type AnyOf = Vec<String>;

/// One element of a pattern.
enum Element {
    /// A character that stands for itself.
    Plain(char),
    /// A group, with what it requires.
    Group(AnyOf),
    /// Anything that requires no text: a class, an anchor, a repeat.
    Other,
}

/// Reads a pattern to its end, or past the `)` that ends the group it starts in.
fn of_branches(chars: &mut Chars) -> AnyOf {
    let mut texts = of_one_branch(chars);
    while chars.next() == Some('|') {
        texts.extend(of_one_branch(chars));
    }
    texts
}

/// Reads up to the `|` or `)` that ends a branch. Each stretch of plain text in it is required, and
/// so is each group, so any one of them will do. The choice is the one whose shortest text is the
/// longest.
fn of_one_branch(chars: &mut Chars) -> AnyOf {
    let mut choices: Vec<AnyOf> = Vec::new();
    let mut stretch = String::new();
    while let Some(element) = next_required_element(chars) {
        match element {
            Element::Plain(plain) => stretch.push(plain),
            Element::Group(texts) => {
                choices.push(texts);
                choices.push(vec![take(&mut stretch)]);
            }
            Element::Other => choices.push(vec![take(&mut stretch)]),
        }
    }
    choices.push(vec![stretch]);
    let best = choices.into_iter().max_by_key(|texts| shortest(texts));
    best.unwrap_or_default()
}

/// Reads one element. If a `?`, a `*` or a count follows, a match may lack it, and it is `Other`.
fn next_required_element(chars: &mut Chars) -> Option<Element> {
    let element = next_element(chars)?;
    let is_optional = chars.as_str().starts_with(['?', '*', '{']);
    Some(if is_optional { Element::Other } else { element })
}

/// Reads one element. At the end of a branch it reads nothing.
fn next_element(chars: &mut Chars) -> Option<Element> {
    if chars.as_str().starts_with(['|', ')']) {
        return None;
    }
    Some(match chars.next()? {
        '\\' => escaped(chars),
        '[' => skip_class(chars),
        '(' => group(chars),
        '.' | '^' | '$' | ']' | '+' | '?' | '*' => Element::Other,
        '{' => skip_count(chars),
        plain => Element::Plain(plain),
    })
}

/// The length of the shortest text.
fn shortest(texts: &[String]) -> usize {
    texts.iter().map(String::len).min().unwrap_or(0)
}

/// Reads a group, whose `(` has been read.
fn group(chars: &mut Chars) -> Element {
    if let Some(rest) = chars.as_str().strip_prefix("?:") {
        *chars = rest.chars();
    }
    Element::Group(of_branches(chars))
}

/// Reads what follows a backslash: `\.` is a plain dot, and `\d` is no plain text.
fn escaped(chars: &mut Chars) -> Element {
    match chars.next() {
        Some(plain) if plain.is_ascii_punctuation() => Element::Plain(plain),
        _ => Element::Other,
    }
}

/// Moves past the `}` that ends a count such as `{0,2}`.
fn skip_count(chars: &mut Chars) -> Element {
    chars.find(|&symbol| symbol == '}');
    Element::Other
}

/// Moves past the `]` that ends a class, in which brackets and bars mean nothing.
fn skip_class(chars: &mut Chars) -> Element {
    while let Some(symbol) = chars.next() {
        match symbol {
            '\\' => _ = chars.next(),
            ']' => break,
            _ => {}
        }
    }
    Element::Other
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
