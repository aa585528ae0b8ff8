//! Refuses a catalog's template that reads page data by position.
//!
//! Page data has named fields. Tera takes `target[0]` of such a value for "undefined", which an
//! `if` or a `default` would turn into a wrong page without a word.

use crate::diagnostic::{Diagnostics, Document};
use regex::Regex;
use std::sync::LazyLock;

/// Reports each subscript with a number in a template's expressions.
pub fn refuse_reads_by_position(template: &Document, diagnostics: &Diagnostics) {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        let ignored = r"\{#.*?#\}|\{%-?\s*raw\b.*?\bendraw\s*-?%\}";
        let tag = r"\{\{.*?\}\}|\{%.*?%\}";
        Regex::new(&format!(r"(?s){ignored}|({tag})")).expect("a valid expression")
    });
    static READ: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""[^"]*"|'[^']*'|([\w.]+\??\[\s*-?[0-9]+\s*\])"#).expect("a valid expression")
    });
    for tag in TAG
        .captures_iter(&template.text)
        .filter_map(|found| found.get(1))
    {
        for read in READ
            .captures_iter(tag.as_str())
            .filter_map(|found| found.get(1))
        {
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
