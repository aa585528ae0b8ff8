//! Tells the names that a program chose from the words of its language and libraries.
//!
//! A message that quotes our variable `sum` is the same message when it quotes a reader's `mass`.
//! One that quotes `erfc` or `iterator` is not.

use super::keywords::{self, Word};
use super::{Dialect, Kind, Lexed, is_word_byte};

/// How the routines and constants of the runtimes and of the language begin.
const RESERVED_STARTS: [&str; 5] = ["_", "omp_", "ompx_", "acc_", "c_"];

/// The words of Fortran's `intent(...)`. They are not coloured as keywords, but are no names of the
/// program either, and a message may have them as plain English.
const INTENTS: [&str; 3] = ["in", "out", "inout"];

/// Parts of the symbols that compilers make from a program's names.
const MANGLING: [&str; 8] = [
    "_qm",
    "_qf",
    "_qp",
    "__omp_offloading_",
    "_mod_",
    "_omp_fn",
    "_ck_l",
    "nvkernel_",
];

/// Answers, for one program, whether a word is one of its own names.
pub struct OwnNames<'a> {
    /// The program in lower case: Fortran compilers print names in either.
    text: String,
    lexed: &'a Lexed,
    dialect: Dialect,
}

impl<'a> OwnNames<'a> {
    /// `lexed` must have been made from `text`.
    pub fn new(text: &str, lexed: &'a Lexed, dialect: Dialect) -> Self {
        Self {
            text: text.to_ascii_lowercase(),
            lexed,
            dialect,
        }
    }

    /// Whether `word`, in lower case, names a variable, type or procedure of the program, or is a
    /// symbol that a compiler makes from such a name.
    pub fn contains(&self, word: &str) -> bool {
        let is_mangled = word.contains('_') && MANGLING.iter().any(|part| word.contains(part));
        if is_mangled {
            return true;
        }
        // Fortran's external procedures get an underscore.
        let name = word.trim_end_matches('_');
        if self.is_reserved(name) {
            return false;
        }
        let mut places = memchr::memmem::find_iter(self.text.as_bytes(), name);
        places.any(|at| self.is_own_use(at, name.len()))
    }

    /// Whether a word belongs to the language, a runtime or a directive, or is no name at all.
    fn is_reserved(&self, name: &str) -> bool {
        let mut constructs = self.lexed.constructs.iter();
        RESERVED_STARTS.iter().any(|start| name.starts_with(start))
            || !name.starts_with(|c: char| c.is_ascii_alphabetic())
            || (self.dialect.is_fortran() && INTENTS.contains(&name))
            || keywords::look_up(name.as_bytes(), self.dialect).is_some()
            || constructs.any(|construct| construct.name == name)
    }

    /// Whether the text at `at` is a whole word of plain code that the program chose. With a `(`
    /// after it, it may be a library's function, so then it must be declared here.
    fn is_own_use(&self, at: usize, length: usize) -> bool {
        let before = &self.text[..at];
        let after = &self.text[at + length..];
        let is_whole = !before.bytes().next_back().is_some_and(is_word_byte)
            && !after.bytes().next().is_some_and(is_word_byte);
        if !is_whole || self.lexed.kind_at(at) != Some(Kind::Code) {
            return false;
        }
        let is_called = after.trim_ascii_start().starts_with('(');
        let line_before = before.rsplit('\n').next().unwrap_or_default();
        !is_called || self.is_declaration(line_before)
    }

    /// Whether a name is being declared, given the text before it in its line: `real :: `,
    /// `subroutine ` or `double *`.
    fn is_declaration(&self, line_before: &str) -> bool {
        // After `real :: x = `, the name is part of the value.
        if self.dialect.is_fortran() && line_before.contains("::") && !line_before.contains(" = ") {
            return true;
        }
        let words = line_before.trim_end_matches([' ', '\t', '*']);
        let last_word = words.rsplit([' ', '\t']).next().unwrap_or_default();
        matches!(last_word, "subroutine" | "function")
            || keywords::look_up(last_word.as_bytes(), self.dialect) == Some(Word::Type)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Those of `words` that are the program's own.
    fn own(text: &str, dialect: Dialect, words: &'static str) -> String {
        let lexed = Lexed::new(text, dialect);
        let names = OwnNames::new(text, &lexed, dialect);
        let own: Vec<&str> = words
            .split(' ')
            .filter(|word| names.contains(word))
            .collect();
        own.join(" ")
    }

    #[test]
    fn variables_and_functions_are_own_but_library_calls_and_clauses_are_not() {
        let text = "// note\ndouble *make(int n) {\n#pragma omp target map(to: n)\n  \
                    double sum = erfc(n) * cos(omp_get_wtime());\n}\n";
        let words = "make n sum su note double map erfc cos omp_get_wtime";
        assert_eq!(own(text, Dialect::C, words), "make n sum");
    }

    #[test]
    fn fortran_arrays_and_mangled_procedures_are_own() {
        let text = "subroutine Step(k)\n real :: Bins(8)\n bins(1) = norm2(bins(:))\nend\n";
        let words = "step_ bins norm2 _qmmmpstep _gfortran_st_write";
        assert_eq!(own(text, Dialect::Fortran, words), "step_ bins _qmmmpstep");
    }
}
