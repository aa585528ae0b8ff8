//! A source that has been read, and the questions that it answers.

use super::spans::Spans;
use super::{Construct, ConstructKind, Dialect, Kind, Model, directive, grammar, reuse};
use regex::bytes::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// Code that prints a verdict, or that ends the program with a status other than 0.
static WAYS_TO_FAIL: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        // A verdict
        r"check=|FAIL",
        // Fortran: `error stop`, `stop 1`, `stop code`, `call abort`
        r"(?i:\berror\s*stop\b|\bstop[ \t]*\(?[ \t]*[1-9a-z]|\bcall\s+(?:abort|exit)\b)",
        // C and C++: `assert(ok)`
        r"\b(?:abort|assert|throw|__builtin_trap)\b",
        // `exit(1)`, but not `exit(0)`
        r"\b_?exit\s*\(\s*[^0\s]",
        // Any `return` after the start of `main`, except `return;` and `return 0;`
        r"(?s:\bmain\s*\(.*\breturn\b\s*(?:[^0;\s]|0\s*[^;\s]))",
    ])
});

/// A directive that a macro makes, or a routine that uses a device without a directive.
static HIDDEN_OFFLOADING: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        // `_Pragma(#x)`, whose argument is no string yet
        r#"_Pragma\s*\(\s*[^"\s]"#,
        // `#pragma omp OFFLOAD`
        r"#\s*pragma\s+omp\s+[A-Z]",
        // `#define OFFLOAD target teams`
        r"#\s*define\b.*\b(?i:target)\b",
        // `omp_target_alloc`, `acc_copyin`
        r"\b(?i:omp_target_|acc_(?:malloc|memcpy|copy|create|is_present|map_data))",
    ])
});

/// An expression that matches any of these, with ASCII classes.
fn any_of(expressions: &[&str]) -> Regex {
    Regex::new(&format!("(?-u){}", expressions.join("|"))).expect("a valid expression")
}

/// What was found in one source. Its spans are places in the text that it was made from.
#[derive(Debug, Default, PartialEq)]
pub struct Lexed {
    pub(super) spans: Spans,
    /// The text without its comments. Every line keeps its number.
    pub code: String,
    /// The model of the first directive, or `None` if there is no directive.
    pub model: Option<Model>,
    /// For a source with no directive, the model whose header or module it takes in.
    pub library: Option<Model>,
    /// Directives, clauses and their notable modifiers, in order of first use.
    pub constructs: Vec<Construct>,
    /// Each keyword in a clause's argument, as `map.to`.
    pub modifiers: Vec<String>,
    pub(super) placements: Vec<Placement>,
}

/// A clause, and a directive that it is written on. Both are indexes of [`Lexed::constructs`].
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Placement {
    pub clause: usize,
    pub directive: usize,
}

impl Lexed {
    /// Reads any text. One that would not compile gives spans all the same.
    pub fn new(text: &str, dialect: Dialect) -> Self {
        Self::from_structure(text, dialect, &grammar::structure(text, dialect))
    }

    /// Reads a `text` that is nearly the same as `like`, the text that `self` was made from. The
    /// result is that of [`Self::new`], but only the lines that differ go through the grammar.
    pub fn of_variant(&self, like: &str, text: &str, dialect: Dialect) -> Self {
        match reuse::structure_like(text, dialect, like, self) {
            Some(structure) => Self::from_structure(text, dialect, &structure),
            None => Self::new(text, dialect),
        }
    }

    fn from_structure(text: &str, dialect: Dialect, structure: &Spans) -> Self {
        let mut lexed = directive::read(text, dialect, structure);
        if lexed.model.is_none() && dialect != Dialect::Shell {
            lexed.library = library_of(&lexed.code);
        }
        lexed
    }

    /// The names of the directives that a clause or a notable modifier is written on.
    pub fn directives_with(&self, clause: &str) -> impl Iterator<Item = &str> {
        self.placements
            .iter()
            .filter(move |placement| self.constructs[placement.clause].name == clause)
            .map(|placement| self.constructs[placement.directive].name.as_str())
    }

    /// Byte ranges that cover the text exactly, in order, each with its kind.
    pub fn spans(&self) -> impl Iterator<Item = (Range<usize>, Kind)> {
        self.spans.iter()
    }

    /// The kind of the byte at `offset`, or `None` past the end of the text.
    pub fn kind_at(&self, offset: usize) -> Option<Kind> {
        self.spans.kind_at(offset)
    }

    /// Whether the program prints `check=` with any verdict after it, such as `check=fail`.
    pub fn prints_any_check(&self) -> bool {
        self.code.contains("check=")
    }

    /// Whether the program prints `check=pass` when its answer is right. The two parts may be
    /// apart in the code, as in `printf("check=%s", ok ? "pass" : "fail")`.
    pub fn prints_check_pass(&self) -> bool {
        let has_pass_alone = self.code.contains("\"pass\"") || self.code.contains("'pass'");
        self.code.contains("check=pass") || (self.prints_any_check() && has_pass_alone)
    }

    /// Whether the program has any way to say that its answer is wrong: a verdict that it prints,
    /// or an exit status other than 0.
    pub fn can_report_failure(&self) -> bool {
        WAYS_TO_FAIL.is_match(self.code.as_bytes())
    }

    /// Whether a directive or a routine sends code or data to a device, or a macro might.
    pub fn offloads(&self) -> bool {
        let is_target = |construct: &Construct| {
            let name = &construct.name;
            construct.kind == ConstructKind::Directive
                && (name.starts_with("target") || name.contains("metadirective"))
        };
        self.model == Some(Model::Acc)
            || self.constructs.iter().any(is_target)
            || HIDDEN_OFFLOADING.is_match(self.code.as_bytes())
    }

    /// The length in bytes of the whole lines of comment before the first code. What follows them
    /// is still a whole program. It is 0 for a text with no code.
    pub fn leading_comment(&self, text: &str) -> usize {
        // The offset after the last line end so far that lies in no block comment
        let mut last_cut = 0;
        for (span, kind) in self.spans() {
            let part = &text[span.clone()];
            if kind == Kind::Comment {
                if part.ends_with('\n') {
                    last_cut = span.end;
                }
                continue;
            }
            // This is either the blanks between two comments, or blanks and then the first code.
            let code = part.trim_start();
            let blanks = &part[..part.len() - code.len()];
            if let Some(line_end) = blanks.rfind('\n') {
                last_cut = span.start + line_end + 1;
            }
            if !code.is_empty() {
                return last_cut;
            }
        }
        0
    }
}

/// The model whose header or module some code takes in. OpenACC wins, since OpenACC programs often
/// take in OpenMP's for its timer alone.
fn library_of(code: &str) -> Option<Model> {
    let mut library = None;
    for line in code.to_ascii_lowercase().lines() {
        let mut words = line
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty());
        if !matches!(words.next(), Some("include" | "use")) {
            continue;
        }
        // Fortran may write `use, intrinsic :: omp_lib` or `use, non_intrinsic :: omp_lib`.
        match words.find(|word| !word.ends_with("intrinsic")) {
            Some("openacc" | "openacc_lib") => return Some(Model::Acc),
            Some("omp" | "omp_lib" | "omp_lib_kinds") => library = Some(Model::Omp),
            _ => {}
        }
    }
    library
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leading_comment_ends_at_a_line_end_outside_any_comment() {
        let leading = |text: &'static str| {
            let length = Lexed::new(text, Dialect::C).leading_comment(text);
            &text[..length]
        };
        assert_eq!(leading("// a\n/* b */\n\nint x;\n"), "// a\n/* b */\n\n");
        assert_eq!(leading("// a\n\n/* b\n */ int x;\n"), "// a\n\n");
        assert_eq!(leading("// only a comment\n"), "");
    }

    #[test]
    fn a_check_in_a_comment_is_no_check() {
        let checks = |text| Lexed::new(text, Dialect::C).prints_any_check();
        assert!(checks("puts(\"check=pass\");"));
        assert!(!checks("// prints check=pass\n"));
    }

    #[test]
    fn check_pass_may_be_printed_in_two_parts() {
        let prints = |text| Lexed::new(text, Dialect::C).prints_check_pass();
        assert!(prints(r#"printf("check=%s", ok ? "pass" : "fail");"#));
        assert!(!prints(r#"if (!passed) puts("check=fail");"#));
        assert!(!prints(r#"puts("pass");"#));
    }
}
