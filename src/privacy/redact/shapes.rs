//! Finds the text that the built-in [rules](super::rules) describe.
//!
//! One search for all the rules' hints tells which rules a text needs. A rule is compiled when it
//! is first needed, so a build pays only for the shapes that its catalog has.

use super::rules::{RULES, Rule};
use super::{Found, Kind};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex::bytes::{Regex, RegexBuilder};
use std::sync::{LazyLock, OnceLock};

static SHAPES: LazyLock<Shapes> = LazyLock::new(Shapes::new);

/// All the built-in rules, and one search for their hints.
struct Shapes {
    shapes: Vec<Shape>,
    hints: AhoCorasick,
    /// For each hint, the index of its shape.
    shape_of_hint: Vec<usize>,
}

/// A built-in rule, with its patterns compiled on first use.
pub struct Shape {
    pub rule: &'static Rule,
    compiled: OnceLock<Compiled>,
}

/// The patterns of a [`Rule`], which says what each is for.
struct Compiled {
    find: Regex,
    public: Option<Regex>,
    but_not: Option<Regex>,
    tail: Option<Regex>,
}

impl Shapes {
    fn new() -> Self {
        let mut hints = Vec::new();
        let mut shape_of_hint = Vec::new();
        for (index, rule) in RULES.iter().enumerate() {
            for hint in rule.hints.iter().flat_map(|hint| with_each_digit(hint)) {
                hints.push(hint);
                shape_of_hint.push(index);
            }
        }
        let hints = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .kind(Some(AhoCorasickKind::DFA))
            .build(hints)
            .expect("the built-in hints are few and short");
        let shapes = RULES
            .iter()
            .map(|rule| Shape {
                rule,
                compiled: OnceLock::new(),
            })
            .collect();
        Self {
            shapes,
            hints,
            shape_of_hint,
        }
    }
}

/// Each text that a hint stands for: `n#` is `n0` to `n9`.
fn with_each_digit(hint: &str) -> Vec<String> {
    let Some((before, after)) = hint.split_once('#') else {
        return vec![hint.to_owned()];
    };
    (0..10)
        .flat_map(|digit| with_each_digit(&format!("{before}{digit}{after}")))
        .collect()
}

/// The shapes that may occur in the text, in the order in which to apply them.
pub fn hinted_at(text: &str) -> Vec<&'static Shape> {
    let all = &*SHAPES;
    let mut indices: Vec<usize> = Vec::new();
    for hint in all.hints.find_overlapping_iter(text) {
        let index = all.shape_of_hint[hint.pattern()];
        if !indices.contains(&index) {
            indices.push(index);
        }
    }
    indices.sort_unstable();
    indices
        .into_iter()
        .map(|index| &all.shapes[index])
        .collect()
}

/// Whether the built-in rules leave a path as it is.
pub fn is_public_path(path: &str) -> bool {
    let shapes = hinted_at(path);
    let mut for_paths = shapes.iter().filter(|shape| shape.rule.kind == Kind::Dir);
    for_paths.all(|shape| shape.find(path).is_empty())
}

impl Shape {
    /// The private text of this shape, in order.
    pub fn find(&self, text: &str) -> Vec<Found> {
        let compiled = self.compiled.get_or_init(|| Compiled::new(self.rule));
        let mut found = Vec::new();
        for groups in compiled.find.captures_iter(text.as_bytes()) {
            // Group 0 is the whole match. At most one other takes part, and holds the text.
            let Some(group) = groups.iter().skip(1).flatten().next() else {
                continue;
            };
            // The pattern matches bytes, so it may have cut a character in two.
            let start = text.floor_char_boundary(group.start());
            let end = text.ceil_char_boundary(group.end());
            let whole = &text[start..end];
            if !compiled.is_public(whole) {
                found.push(Found {
                    range: start..start + compiled.length_without_tail(whole),
                    kind: self.rule.kind,
                });
            }
        }
        found
    }
}

impl Compiled {
    fn new(rule: &Rule) -> Self {
        Self {
            find: compile(&rule.find),
            public: rule.public.as_deref().map(compile),
            but_not: rule.but_not.as_deref().map(compile),
            tail: rule.tail.as_deref().map(compile),
        }
    }

    /// Whether a text that `find` has found may stay after all.
    fn is_public(&self, found: &str) -> bool {
        let matches = |regex: &Regex| regex.is_match(found.as_bytes());
        self.public.as_ref().is_some_and(matches) && !self.but_not.as_ref().is_some_and(matches)
    }

    /// How much of a found text is replaced. Of `/home/jdoe/a.c`, the tail `/a.c` stays.
    fn length_without_tail(&self, found: &str) -> usize {
        if let Some(pattern) = &self.tail
            && let Some(tail) = pattern.find(found.as_bytes())
        {
            return tail.start();
        }
        found.len()
    }
}

/// Compiles a pattern so that it means what it does in `run.sh`: its classes are ASCII, and `^` and
/// `$` hold at each line.
fn compile(pattern: &str) -> Regex {
    let built = RegexBuilder::new(pattern)
        .unicode(false)
        .multi_line(true)
        .build();
    built.expect("the tests compile each built-in rule")
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;
    use regex_syntax::ParserBuilder;
    use regex_syntax::hir::{Class, Hir, HirKind};

    const TEXTS_FOR_EACH_RULE: usize = 5000;

    /// Appends a short text that a pattern matches, its anchors aside.
    fn push_match(text: &mut Vec<u8>, pattern: &Hir, random: &mut Rng) {
        match pattern.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => text.extend(&literal.0),
            HirKind::Class(Class::Bytes(class)) => {
                let range = random.choice(class.ranges()).unwrap();
                text.push(random.u8(range.start()..=range.end()));
            }
            HirKind::Class(Class::Unicode(class)) => {
                let range = random.choice(class.ranges()).unwrap();
                text.push(random.char(range.start()..=range.end()) as u8);
            }
            HirKind::Repetition(repeat) => {
                let most = repeat.max.unwrap_or(repeat.min + 2);
                for _ in 0..random.u32(repeat.min..=most) {
                    push_match(text, &repeat.sub, random);
                }
            }
            HirKind::Capture(group) => push_match(text, &group.sub, random),
            HirKind::Concat(parts) => {
                for part in parts {
                    push_match(text, part, random);
                }
            }
            HirKind::Alternation(choices) => {
                push_match(text, random.choice(choices).unwrap(), random);
            }
        }
    }

    /// Texts that are made from a rule's own pattern, and in which it finds something private.
    fn private_texts(shape: &Shape) -> Vec<String> {
        let mut parser = ParserBuilder::new().unicode(false).utf8(false).build();
        let pattern = parser.parse(&shape.rule.find).unwrap();
        let mut random = Rng::with_seed(1);
        let mut texts = Vec::new();
        for _ in 0..TEXTS_FOR_EACH_RULE {
            let mut bytes = Vec::new();
            push_match(&mut bytes, &pattern, &mut random);
            texts.push(String::from_utf8_lossy(&bytes).into_owned());
        }
        texts.retain(|text| !shape.find(text).is_empty());
        texts
    }

    /// A rule that is not hinted at is not tried, and what it would find is published.
    #[test]
    fn whatever_a_rule_finds_holds_one_of_its_hints() {
        let mut missed = Vec::new();
        for shape in &SHAPES.shapes {
            let mut texts = private_texts(shape);
            assert!(texts.len() > 100, "too few for {}", shape.rule.name);
            let is_this_shape = |hinted: &&Shape| std::ptr::eq(*hinted, shape);
            texts.retain(|text| !hinted_at(text).iter().any(is_this_shape));
            missed.extend(texts.into_iter().take(3));
        }
        assert!(missed.is_empty(), "no hint in {missed:?}");
    }
}
