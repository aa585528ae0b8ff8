//! Reads the directives of a source: their names, their clauses, and the spans of both.
//!
//! The grammar has said where each directive's text is. Its lines are joined (`joined`), and the
//! result is read as a `name` and then `clauses`. A *sentinel* is what opens each line of a
//! directive: `#pragma omp`, `!$acc`.

mod clauses;
mod conditionals;
mod joined;
mod name;
mod vocabulary;

pub use vocabulary::Vocabulary;

use super::lexed::Placement;
use super::spans::Spans;
use super::{Construct, ConstructKind, Dialect, Kind, Lexed, Model, is_word_byte, skip};
use conditionals::Conditionals;
use indexmap::{Equivalent, IndexSet};
use joined::Joined;
use rustc_hash::FxBuildHasher;
use std::ops::Range;

/// Reads every directive of `source`. `structure` says where its comments, strings and directives
/// are.
pub(super) fn read(source: &str, dialect: Dialect, structure: &Spans) -> Lexed {
    let mut reader = Reader::new(dialect);
    let mut conditionals = Conditionals::default();
    for (span, kind) in structure.iter() {
        match kind {
            Kind::Preprocessor => conditionals.follow(&source[span.clone()], &source[span.end..]),
            _ if conditionals.is_dead() => {}
            Kind::Sentinel => reader.sentinel(&source[span]),
            Kind::DirectiveText => reader.joined.add(source, span, dialect),
            _ => {}
        }
    }
    reader.finish_directive();
    Lexed {
        spans: with_names(structure, &reader.names),
        code: structure.without_comments(source),
        model: reader.first_model,
        library: None,
        constructs: reader.constructs.into_iter().collect(),
        modifiers: reader.modifiers.into_iter().collect(),
        placements: reader.placements.into_iter().collect(),
    }
}

/// Gathers the lines of one directive at a time, and keeps what all of them have used.
struct Reader {
    dialect: Dialect,
    /// The model of the directive that is being joined, if one is.
    open: Option<Model>,
    /// Whether that directive is the argument of a macro, as in `PRAGMA(omp target)`.
    is_macro_argument: bool,
    joined: Joined,
    first_model: Option<Model>,
    /// Where the names of directives and clauses stand in the source, in order.
    names: Vec<(Range<usize>, Kind)>,
    constructs: IndexSet<Construct, FxBuildHasher>,
    modifiers: IndexSet<String, FxBuildHasher>,
    placements: IndexSet<Placement, FxBuildHasher>,
}

impl Reader {
    fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            open: None,
            is_macro_argument: false,
            joined: Joined::default(),
            first_model: None,
            names: Vec::new(),
            constructs: IndexSet::default(),
            modifiers: IndexSet::default(),
            placements: IndexSet::default(),
        }
    }

    /// Takes note of a sentinel, which starts a directive or another line of the open one.
    fn sentinel(&mut self, sentinel: &str) {
        if self.dialect == Dialect::FixedFortran && has_continuation_mark(sentinel) {
            return;
        }
        if self.joined.is_continued {
            self.joined.is_continued = false;
            // Only after `!$omp&` does the last word go on.
            if !sentinel.ends_with('&') {
                self.joined.add_blank();
            }
            return;
        }
        self.finish_directive();
        self.open = Some(model_of(sentinel));
        self.first_model = self.first_model.or(self.open);
        self.is_macro_argument = matches!(sentinel.trim_end(), "omp" | "acc");
    }

    /// Records the open directive, if there is one, and makes room for the next.
    fn finish_directive(&mut self) {
        // It is taken out while `record` changes `self`, and put back to use its memory again.
        let mut joined = std::mem::take(&mut self.joined);
        if let Some(model) = self.open.take() {
            self.record(&joined, model);
        }
        joined.clear();
        self.joined = joined;
    }

    /// Notes the constructs of one directive. An `end` line adds only its clauses.
    fn record(&mut self, joined: &Joined, model: Model) {
        let name = name::read(&joined.text, model, self.dialect);
        if self.is_macro_argument && !name.is_known {
            // In `#define OMP(x) PRAGMA(omp x)`, `x` is no directive.
            return;
        }
        let leading_blanks = joined.text.len() - joined.text.trim_ascii_start().len();
        let name_range = leading_blanks.min(name.end)..name.end;
        self.mark(joined, name_range, Kind::DirectiveName);
        let is_a_word = name.text.starts_with(|c: char| c.is_ascii_alphabetic());
        let directive = if is_a_word && !name.is_end_line {
            Some(self.add(ConstructKind::Directive, &name.text))
        } else {
            None
        };

        for clause in clauses::read(&joined.text, name.end) {
            let name_range = clause.start..clause.start + clause.name.len();
            self.mark(joined, name_range, Kind::ClauseName);
            self.add_clause(clause.name, directive);
            for modifier in clause.modifiers {
                self.modifiers.insert([clause.name, ".", modifier].concat());
                if vocabulary::NOTABLE_MODIFIERS.contains(&modifier) {
                    self.add_clause(modifier, directive);
                }
            }
        }
    }

    /// Notes where a name stands in the source, given its `range` in the joined text.
    fn mark(&mut self, joined: &Joined, range: Range<usize>, kind: Kind) {
        for in_source in joined.in_source(range) {
            self.names.push((in_source, kind));
        }
    }

    /// Adds a clause, and notes that it is written on the construct with the index `directive`.
    fn add_clause(&mut self, name: &str, directive: Option<usize>) {
        let clause = self.add(ConstructKind::Clause, name);
        if let Some(directive) = directive {
            self.placements.insert(Placement { clause, directive });
        }
    }

    /// Adds a construct if it is new, and gives its index among the constructs.
    fn add(&mut self, kind: ConstructKind, name: &str) -> usize {
        let borrowed = BorrowedConstruct { kind, name };
        if let Some(index) = self.constructs.get_index_of(&borrowed) {
            return index;
        }
        let name = name.to_owned();
        let (index, _) = self.constructs.insert_full(Construct { kind, name });
        index
    }
}

/// Whether a sentinel in fixed form continues a directive, as `C$OMP+` does. Any mark in column 6
/// says so, except `0`.
fn has_continuation_mark(sentinel: &str) -> bool {
    let column_six = sentinel.trim_start().as_bytes().get(5);
    column_six.is_some_and(|&mark| mark != b'0')
}

/// OpenACC for a sentinel with `acc` in any letter case, and else OpenMP.
fn model_of(sentinel: &str) -> Model {
    let mut triples = sentinel.as_bytes().windows(3);
    if triples.any(|letters| letters.eq_ignore_ascii_case(b"acc")) {
        Model::Acc
    } else {
        Model::Omp
    }
}

/// Looks up a [`Construct`] without a copy of its name.
#[derive(Hash)]
struct BorrowedConstruct<'a> {
    kind: ConstructKind,
    name: &'a str,
}

impl Equivalent<Construct> for BorrowedConstruct<'_> {
    fn equivalent(&self, other: &Construct) -> bool {
        self.kind == other.kind && self.name == other.name
    }
}

/// The spans of `structure`, where each of the `names` of directives and clauses has become a span
/// of its own. Both are in the order of the source.
fn with_names(structure: &Spans, names: &[(Range<usize>, Kind)]) -> Spans {
    let mut spans = Spans::with_capacity(structure.len() + 2 * names.len());
    let mut names = names.iter().peekable();
    for (span, kind) in structure.iter() {
        while let Some((name, name_kind)) = names.next_if(|(name, _)| name.start < span.end) {
            spans.extend_to(name.start, kind);
            spans.extend_to(name.end, *name_kind);
        }
        spans.extend_to(span.end, kind);
    }
    spans
}

/// The end of the letters, digits and underscores that start at `at`.
fn word_end(text: &str, at: usize) -> usize {
    skip(text, at, is_word_byte)
}
