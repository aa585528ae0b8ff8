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
        // Most texts have no match, and asking is cheaper than making room for its groups.
        if !compiled.find.is_match(text.as_bytes()) {
            return found;
        }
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
