//! The words that are coloured in plain code.

use super::{Dialect, is_word_byte, skip};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::LazyLock;

/// Why a word is coloured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Keyword,
    Type,
    Number,
}

const C: &str = "alignas alignof break case const continue default do else enum extern for goto \
    if inline register restrict return sizeof static struct switch typedef union volatile while \
    true false NULL _Alignas _Atomic _Pragma";
const CPP: &str = "catch class constexpr decltype delete explicit friend mutable namespace new \
    noexcept nullptr operator override private protected public static_assert static_cast \
    template this throw try typename using virtual";
const C_TYPES: &str = "auto bool char double float int long short signed unsigned void size_t \
    ptrdiff_t intptr_t uintptr_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t \
    uint64_t _Bool _Complex";
const FORTRAN: &str = "abstract allocatable allocate associate bind block call case common \
    concurrent contains contiguous continue cycle data deallocate default dimension do elemental \
    else elseif end enddo endif error exit extends external forall format function goto if \
    implicit import intent interface module none nullify only optional parameter pointer print \
    private procedure program public pure read recursive result return save select stop \
    submodule subroutine target then use value where while write";
const FORTRAN_TYPES: &str = "character class complex double integer logical precision real \
    type";
const SHELL: &str = "case cd do done elif else esac export fi for if module set source then \
    unset while";

/// No keyword is longer, in bytes.
const LONGEST: usize = 16;

type Table = FxHashMap<&'static [u8], Word>;

static C_TABLE: LazyLock<Table> = LazyLock::new(|| table(&[C], C_TYPES));
static CPP_TABLE: LazyLock<Table> = LazyLock::new(|| table(&[C, CPP], C_TYPES));
static FORTRAN_TABLE: LazyLock<Table> = LazyLock::new(|| table(&[FORTRAN], FORTRAN_TYPES));
static SHELL_TABLE: LazyLock<Table> = LazyLock::new(|| table(&[SHELL], ""));

fn table(keywords: &[&'static str], types: &'static str) -> Table {
    let mut table = Table::default();
    for word in keywords.iter().flat_map(|list| list.split_whitespace()) {
        table.insert(word.as_bytes(), Word::Keyword);
    }
    for word in types.split_whitespace() {
        table.insert(word.as_bytes(), Word::Type);
    }
    table
}

/// Calls `found` with the place and the kind of each keyword, type and number in plain code.
pub fn scan(code: &str, dialect: Dialect, mut found: impl FnMut(Range<usize>, Word)) {
    let bytes = code.as_bytes();
    let is_shell = dialect == Dialect::Shell;
    // In a shell command, `-o` and `a/cd` are one word each.
    let in_word = |byte: u8| is_word_byte(byte) || (is_shell && !byte.is_ascii_whitespace());
    let in_number = |byte: u8| is_word_byte(byte) || byte == b'.';
    let mut end = 0;
    while let Some(gap) = bytes[end..].iter().position(|&byte| in_word(byte)) {
        let start = end + gap;
        if bytes[start].is_ascii_digit() && !is_shell {
            end = skip(code, start, in_number);
            found(start..end, Word::Number);
        } else {
            end = skip(code, start, in_word);
            if let Some(word) = look_up(&bytes[start..end], dialect) {
                found(start..end, word);
            }
        }
    }
}

/// Whether the dialect has `word` as a keyword or a type. Fortran's may be in either case.
pub(super) fn look_up(word: &[u8], dialect: Dialect) -> Option<Word> {
    match dialect {
        Dialect::C => C_TABLE.get(word).copied(),
        Dialect::Cpp => CPP_TABLE.get(word).copied(),
        Dialect::Shell => SHELL_TABLE.get(word).copied(),
        Dialect::Fortran | Dialect::FixedFortran => {
            // The copy in lower case is made on the stack. A word that does not fit is no keyword.
            let mut buffer = [0; LONGEST];
            let lower = buffer.get_mut(..word.len())?;
            lower.copy_from_slice(word);
            lower.make_ascii_lowercase();
            FORTRAN_TABLE.get(&*lower).copied()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coloured(code: &str, dialect: Dialect) -> Vec<&str> {
        let mut words = Vec::new();
        scan(code, dialect, |range, _| words.push(&code[range]));
        words
    }

    #[test]
    fn only_whole_words_of_the_dialect_are_coloured() {
        assert_eq!(
            coloured("int new = format1 + 1.5;", Dialect::C),
            ["int", "1.5"]
        );
        assert_eq!(coloured("new INT", Dialect::Cpp), ["new"]);
        assert_eq!(coloured("END Do_it", Dialect::Fortran), ["END"]);
        assert_eq!(coloured("cd a/cd 2", Dialect::Shell), ["cd"]);
    }
}
