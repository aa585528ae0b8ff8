//! Finds the text that the built-in [rules](super::rules) describe.
//!
//! One search for all the rules' hints tells which rules a text needs. A rule is compiled when it
//! is first needed, so a build pays only for the shapes that its catalog has.

use super::rules::{RULES, Rule};
use super::{Found, Kind};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex::bytes::{Regex, RegexBuilder};
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

static SHAPES: LazyLock<Shapes> = LazyLock::new(Shapes::new);

struct Shapes {
    shapes: Vec<Shape>,
    hints: AhoCorasick,
    /// For each hint, the index of its shape.
    shape_of_hint: Vec<usize>,
}

/// A rule that is ready for use.
pub struct Shape {
    pub rule: &'static Rule,
    compiled: OnceLock<Compiled>,
}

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
            hints.extend(rule.hints.iter().flat_map(|hint| with_each_digit(hint)));
            shape_of_hint.resize(hints.len(), index);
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
    hinted_at(path)
        .iter()
        .all(|shape| shape.rule.kind != Kind::Dir || shape.find(path).is_empty())
}

impl Shape {
    /// The private text of this shape, in order.
    pub fn find(&self, text: &str) -> Vec<Found> {
        let compiled = self.compiled.get_or_init(|| Compiled::new(self.rule));
        let mut found = Vec::new();
        // Most texts have no match, and asking is cheaper than making room for its groups.
        if !compiled.find.is_match(text.as_bytes()) {
            return found;
        }
        for groups in compiled.find.captures_iter(text.as_bytes()) {
            let Some(group) = groups.iter().skip(1).flatten().next() else {
                continue;
            };
            let Range { start, end } = group.range();
            let start = text.floor_char_boundary(start);
            let whole = &text[start..text.ceil_char_boundary(end)];
            if matches(&compiled.public, whole) && !matches(&compiled.but_not, whole) {
                continue;
            }
            let tail = compiled
                .tail
                .as_ref()
                .and_then(|tail| tail.find(whole.as_bytes()));
            let length = tail.map_or(whole.len(), |tail| tail.start());
            found.push(Found {
                range: start..start + length,
                kind: self.rule.kind,
            });
        }
        found
    }
}

fn matches(regex: &Option<Regex>, text: &str) -> bool {
    regex
        .as_ref()
        .is_some_and(|regex| regex.is_match(text.as_bytes()))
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
}

/// With the meaning that Perl gives a pattern under its flags `m` and `aa`.
fn compile(pattern: &str) -> Regex {
    let built = RegexBuilder::new(pattern)
        .unicode(false)
        .multi_line(true)
        .build();
    built.expect("the tests compile each built-in rule")
}
