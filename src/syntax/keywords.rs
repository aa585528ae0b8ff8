//! The words that are coloured in plain code.

use super::Dialect;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Keyword,
    Type,
    Number,
}

const C: &str = "alignas alignof break case const continue default do else enum extern for goto if inline register \
    restrict return sizeof static struct switch typedef union volatile while true false NULL _Alignas _Atomic _Pragma";
const CPP: &str = "catch class constexpr decltype delete explicit friend mutable namespace new noexcept nullptr \
    operator override private protected public static_assert static_cast template this throw try typename using virtual";
const C_TYPES: &str = "auto bool char double float int long short signed unsigned void size_t ptrdiff_t intptr_t \
    uintptr_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t _Bool _Complex";
const FORTRAN: &str = "abstract allocatable allocate associate bind block call case common concurrent contains \
    contiguous continue cycle data deallocate default dimension do elemental else elseif end enddo endif error exit \
    extends external forall format function goto if implicit import intent interface module none nullify only optional \
    parameter pointer print private procedure program public pure read recursive result return save select stop \
    submodule subroutine target then use value where while write";
const FORTRAN_TYPES: &str = "character class complex double integer logical precision real type";
const SHELL: &str =
    "case cd do done elif else esac export fi for if module set source then unset while";

type Table = FxHashMap<&'static [u8], Word>;

fn table(keywords: &[&'static str], types: &'static str) -> Table {
    let words = |list: &'static str, kind| {
        list.split_whitespace()
            .map(move |word| (word.as_bytes(), kind))
    };
    keywords
        .iter()
        .flat_map(|list| words(list, Word::Keyword))
        .chain(words(types, Word::Type))
        .collect()
}

static TABLES: LazyLock<[Table; 4]> = LazyLock::new(|| {
    [
        table(&[C], C_TYPES),
        table(&[C, CPP], C_TYPES),
        table(&[FORTRAN], FORTRAN_TYPES),
        table(&[SHELL], ""),
    ]
});

/// Calls `found` with the place and the kind of each keyword, type and number in plain code.
pub fn scan(code: &str, dialect: Dialect, mut found: impl FnMut(std::ops::Range<usize>, Word)) {
    let table = &TABLES[match dialect {
        Dialect::C => 0,
        Dialect::Cpp => 1,
        Dialect::Fortran | Dialect::FixedFortran => 2,
        Dialect::Shell => 3,
    }];
    let (bytes, shell) = (code.as_bytes(), dialect == Dialect::Shell);
    let in_word = |byte: u8| {
        byte.is_ascii_alphanumeric() || byte == b'_' || shell && !byte.is_ascii_whitespace()
    };
    let mut end = 0;
    while let Some(start) = bytes[end..]
        .iter()
        .position(|&byte| in_word(byte))
        .map(|skipped| end + skipped)
    {
        let is_number = bytes[start].is_ascii_digit() && !shell;
        end = start
            + bytes[start..]
                .iter()
                .take_while(|&&byte| in_word(byte) || is_number && byte == b'.')
                .count();
        let mut lower = [0; 16];
        let kind = match lower.get_mut(..end - start) {
            _ if is_number => Some(Word::Number),
            Some(word) => {
                word.copy_from_slice(&bytes[start..end]);
                if dialect.is_fortran() {
                    word.make_ascii_lowercase();
                }
                table.get(&*word).copied()
            }
            None => None,
        };
        if let Some(kind) = kind {
            found(start..end, kind);
        }
    }
}
