//! What a program's text says of its other files: which it includes, and whether it is the main
//! one.

use crate::catalog::Program;
use crate::syntax::{Dialect, Lexed};
use regex::Regex;
use std::sync::LazyLock;

/// A file with one of these extensions is a header, whether or not a source names it.
const HEADER_EXTENSIONS: [&str; 6] = ["h", "hh", "hpp", "hxx", "inc", "fh"];

/// A line that takes in another file.
#[derive(Debug, PartialEq)]
pub struct Include<'a> {
    /// As it is written.
    pub name: &'a str,
    /// Counted from 1.
    pub line: usize,
}

/// Each `#include` and Fortran `include`, whatever `#if` it stands under.
pub fn includes(text: &str) -> impl Iterator<Item = Include<'_>> {
    let numbered_lines = text.lines().zip(1..);
    numbered_lines.filter_map(|(line, number)| {
        let name = included_name(line)?;
        Some(Include { name, line: number })
    })
}

/// The `a.h` of a line such as `#include <a.h>` or `INCLUDE 'a.h'`.
fn included_name(line: &str) -> Option<&str> {
    let line = line.trim_ascii_start();
    // In Fortran, `!$` marks a line that is compiled only with OpenMP.
    let statement = line
        .strip_prefix('#')
        .or(line.strip_prefix("!$ "))
        .unwrap_or(line);
    let (keyword, rest) = statement
        .trim_ascii_start()
        .split_at_checked("include".len())?;
    if !keyword.eq_ignore_ascii_case("include") {
        return None;
    }
    let quoted = rest.trim_ascii_start().strip_prefix(['"', '\'', '<'])?;
    let (name, _) = quoted.split_once(['"', '\'', '>'])?;
    Some(name)
}

/// Whether a file's name is that of a header.
pub fn is_header(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    HEADER_EXTENSIONS.contains(&extension.to_ascii_lowercase().as_str())
}

/// A source that may be the main one.
pub struct Candidate<'a> {
    /// Without a folder.
    pub name: &'a str,
    pub text: &'a str,
    pub dialect: Dialect,
}

/// Which of several sources is the main one: the one called `repro`, else the one where the
/// program starts, else the last.
pub fn main_position(sources: &[Candidate]) -> usize {
    let last = sources.len().saturating_sub(1);
    let named = sources.iter().position(is_named_repro);
    named
        .or_else(|| sources.iter().position(starts_program))
        .unwrap_or(last)
}

fn is_named_repro(source: &Candidate) -> bool {
    matches!(source.name.rsplit_once('.'), Some((Program::NAME, _)))
}

/// Whether a source has, outside its comments, C's `main(` or Fortran's `program NAME`.
fn starts_program(source: &Candidate) -> bool {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m-u)\bmain\s*\(|^[ \t]*(?i:program)[ \t]+\w").expect("a valid expression")
    });
    START.is_match(&Lexed::new(source.text, source.dialect).code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn includes_are_found_in_each_spelling_and_nowhere_else() {
        let text = "#include \"a.h\"\n # include<b.h> // c\n      INCLUDE 'c.inc'\n\
                    !$ include \"d\"\n\
                    // #include \"no.h\"\n! include 'no'\nincluded = \"no\"\n#include MACRO\n";
        let names: Vec<&str> = includes(text).map(|include| include.name).collect();
        assert_eq!(names, ["a.h", "b.h", "c.inc", "d"]);
    }
}
