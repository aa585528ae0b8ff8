//! Tells a directive's name from its clauses, across continuation lines.

use super::spans::Spans;
use super::{Construct, ConstructKind, Dialect, Kind, Lexed, Model};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::borrow::Cow;

/// Whether `word` extends a directive name that ends in `last`. Anything else starts the clauses.
fn continues_name(model: Model, last: &str, word: &str) -> bool {
    match (last, word) {
        ("" | "end" | "begin" | "declare", _) if model == Model::Omp => true,
        ("" | "end", _) | ("enter" | "exit", "data") => true,
        ("parallel" | "kernels" | "serial", "loop") => true,
        _ if model == Model::Acc => false,
        (
            "target",
            "data" | "enter" | "exit" | "update" | "teams" | "parallel" | "simd" | "loop",
        ) => true,
        ("teams", "distribute" | "loop" | "workdistribute")
        | ("distribute", "parallel" | "simd") => true,
        ("parallel", "for" | "do" | "sections" | "workshare" | "masked" | "master" | "single") => {
            true
        }
        ("for" | "do" | "taskloop", "simd")
        | ("masked" | "master", "taskloop")
        | ("cancellation", "point") => true,
        _ => false,
    }
}

/// Clauses whose argument may start with keywords and a colon.
fn takes_modifiers(clause: &str) -> bool {
    const DATA: [&str; 9] = [
        "map",
        "to",
        "from",
        "defaultmap",
        "copy",
        "copyin",
        "copyout",
        "create",
        "cache",
    ];
    DATA.contains(&clause)
        || ["depend", "reduction", "lastprivate", "order", "device"].contains(&clause)
}

/// Modifiers that are constructs in their own right.
fn is_notable(modifier: &str) -> bool {
    const WORDS: [&str; 13] = [
        "always",
        "close",
        "present",
        "delete",
        "release",
        "alloc",
        "iterator",
        "mapper",
        "zero",
        "readonly",
        "conditional",
        "inscan",
        "ancestor",
    ];
    WORDS.contains(&modifier)
}

/// The directive being read.
#[derive(Default)]
struct Directive<'a> {
    name: Vec<Cow<'a, str>>,
    /// Whether a clause or a parenthesis has ended the name.
    named: bool,
    depth: usize,
    clauses: Vec<Cow<'a, str>>,
    /// Words in the open clause that are modifiers if a colon follows.
    pending: Vec<Cow<'a, str>>,
    after_colon: bool,
    /// The last line ended with `&`.
    continued: bool,
}

#[derive(Default)]
struct Reader<'a> {
    spans: Spans,
    first_model: Option<Model>,
    model: Option<Model>,
    open: Directive<'a>,
    constructs: IndexSet<(ConstructKind, Cow<'a, str>), FxBuildHasher>,
    modifiers: IndexSet<(Cow<'a, str>, Cow<'a, str>), FxBuildHasher>,
}

pub(super) fn read(text: &str, dialect: Dialect, structure: &Spans) -> Lexed {
    let mut reader = Reader {
        spans: Spans::with_capacity(structure.len() * 2),
        ..Reader::default()
    };
    for (range, kind) in structure.iter() {
        match kind {
            Kind::Sentinel => reader.sentinel(&text[range.clone()], dialect),
            Kind::DirectiveText => reader.words(&text[range.clone()], range.start),
            _ => {}
        }
        reader.spans.extend_to(range.end, kind);
    }
    reader.finish();
    reader.spans.shrink_to_fit();
    Lexed {
        spans: reader.spans,
        model: reader.first_model,
        constructs: reader
            .constructs
            .into_iter()
            .map(|(kind, name)| Construct {
                kind,
                name: name.into(),
            })
            .collect(),
        modifiers: reader
            .modifiers
            .iter()
            .map(|(clause, word)| [clause, ".", word].concat())
            .collect(),
    }
}

impl<'a> Reader<'a> {
    fn sentinel(&mut self, sentinel: &str, dialect: Dialect) {
        let column_six = sentinel.trim_start().as_bytes().get(5);
        let continues = match dialect {
            Dialect::FixedFortran => column_six.is_some_and(|&mark| mark != b'0'),
            _ => self.open.continued && dialect.is_fortran(),
        };
        if !continues {
            self.finish();
        }
        let is_acc = sentinel
            .as_bytes()
            .windows(3)
            .any(|word| word.eq_ignore_ascii_case(b"acc"));
        self.model = Some(if is_acc { Model::Acc } else { Model::Omp });
        self.first_model = self.first_model.or(self.model);
        self.open.continued = false;
    }

    fn words(&mut self, part: &'a str, offset: usize) {
        let (bytes, mut at) = (part.as_bytes(), 0);
        while let Some(&byte) = bytes.get(at) {
            let length = bytes[at..]
                .iter()
                .take_while(|&&b| b.is_ascii_alphanumeric() || b == b'_')
                .count();
            if length == 0 {
                self.punctuation(byte);
            } else if let Some(kind) = self.word(&part[at..at + length]) {
                self.spans.extend_to(offset + at, Kind::DirectiveText);
                self.spans.extend_to(offset + at + length, kind);
            }
            at += length.max(1);
        }
        self.open.continued = part.trim_end().ends_with('&');
    }

    fn punctuation(&mut self, byte: u8) {
        let open = &mut self.open;
        match byte {
            b'(' | b'[' => (open.depth, open.named) = (open.depth + 1, true),
            b')' | b']' => open.depth = open.depth.saturating_sub(1),
            b':' if open.depth == 1 && !open.after_colon => {
                open.after_colon = true;
                let clause = open.clauses.last().cloned().unwrap_or_default();
                for word in open.pending.drain(..) {
                    self.modifiers.insert((clause.clone(), word.clone()));
                    if is_notable(&word) {
                        open.clauses.push(word);
                    }
                }
            }
            _ => {}
        }
    }

    fn word(&mut self, word: &'a str) -> Option<Kind> {
        let open = &mut self.open;
        let lower = || match word.bytes().any(|byte| byte.is_ascii_uppercase()) {
            true => Cow::Owned(word.to_ascii_lowercase()),
            false => Cow::Borrowed(word),
        };
        if !word.starts_with(|c: char| c.is_ascii_alphabetic()) || word.len() > 64 {
            return None;
        }
        if open.depth > 0 {
            if open.depth == 1
                && !open.after_colon
                && open
                    .clauses
                    .last()
                    .is_some_and(|last| takes_modifiers(last))
            {
                open.pending.push(lower());
            }
            return None;
        }
        let (word, last) = (lower(), open.name.last().map_or("", |last| last));
        if !open.named && open.name.len() < 8 && continues_name(self.model?, last, &word) {
            open.name.push(word);
            return Some(Kind::DirectiveName);
        }
        (open.named, open.after_colon) = (true, false);
        open.pending.clear();
        open.clauses.push(word);
        Some(Kind::ClauseName)
    }

    /// Records the open directive. An `end` line adds only its clauses.
    fn finish(&mut self) {
        let open = &mut self.open;
        if open
            .name
            .first()
            .is_some_and(|first| !first.starts_with("end"))
        {
            let name = open.name.join(" ");
            // OpenMP 6.0 also spells `target enter data` with underscores.
            let spaced = ["target_", "declare_", "cancellation_"]
                .iter()
                .any(|start| name.contains(start));
            let name = if spaced { name.replace('_', " ") } else { name };
            self.constructs
                .insert((ConstructKind::Directive, name.into()));
        }
        self.constructs.extend(
            open.clauses
                .drain(..)
                .map(|clause| (ConstructKind::Clause, clause)),
        );
        open.name.clear();
        open.pending.clear();
        (open.named, open.depth, open.after_colon) = (false, 0, false);
    }
}
