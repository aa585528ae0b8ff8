//! Refuses a catalog's template that reads page data by position.
//!
//! Page data has named fields. Tera takes `target[0]` of such a value for "undefined", which an
//! `if` or a `default` would turn into a wrong page without a word.

use crate::diagnostic::{Diagnostics, Document};
use regex::{Match, Regex};
use std::sync::LazyLock;

/// Finds the tags of a template. Comments and raw blocks are matched only to be passed over, so
/// that a tag inside one is not found.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?sx)
          \{\# .*? \#\}                               # a comment
        | \{%-?\s* raw\b .*? \bendraw \s*-?%\}        # a raw block
        | (?<wanted> \{\{ .*? \}\} | \{% .*? %\} )    # an expression or a statement
    ";
    Regex::new(pattern).expect("a valid expression")
});

/// Finds each read by position in a tag. Strings are matched only to be passed over.
static READ: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
          "[^"]*" | '[^']*'                               # a string
        | (?<wanted> [\w.]+ \?? \[ \s* -?[0-9]+ \s* \] )  # page.target[0], or target?[-1]
    "#;
    Regex::new(pattern).expect("a valid expression")
});

/// Reports each subscript with a number in a template's expressions.
pub fn refuse_reads_by_position(template: &Document, diagnostics: &Diagnostics) {
    for tag in wanted_matches(&TAG, &template.text) {
        for read in wanted_matches(&READ, tag.as_str()) {
            let cause = format!(
                "`{}` reads by position, and page data has named fields",
                read.as_str()
            );
            let fix = "name the field, as the built-in template does; for an item of a list, \
                       write `| first` or `| nth(n=1)`";
            diagnostics.push(template.place(tag.start() + read.start()).error(cause, fix));
        }
    }
}

/// What the group `wanted` of a pattern matches in a text.
fn wanted_matches<'a>(pattern: &'a Regex, text: &'a str) -> impl Iterator<Item = Match<'a>> {
    let found = pattern.captures_iter(text);
    found.filter_map(|groups| groups.name("wanted"))
}
