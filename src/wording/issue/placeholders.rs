//! What the placeholders on a page stand for: a recipe's `$AFAR`, and redaction's `<dir>`.

use crate::catalog::{CellId, Config};
use crate::privacy::Kind;
use itertools::Itertools;
use serde::Serialize;
use std::collections::BTreeSet;

/// A placeholder as it is written, and what it means. A page says "`name` is `meaning`".
#[derive(Clone, Serialize)]
pub struct Placeholder {
    pub name: String,
    pub meaning: String,
}

/// Explains the shell variable `name`, which the recipes of these cells leave to the reader.
pub fn variable(config: &Config, cells: &[CellId], name: &str) -> Placeholder {
    // The compiler is named only if all the cells have the same one.
    let compiler = cells
        .iter()
        .map(|cell| config.label(&config.toolchains[cell.toolchain]))
        .all_equal_value()
        .unwrap_or("the compiler");
    let meaning = if is_used_as_directory(config, cells, name) {
        format!("the install directory that goes with {compiler} on your machine")
    } else {
        format!("a setting of your own for {compiler}")
    };
    Placeholder {
        name: format!("${name}"),
        meaning,
    }
}

/// Whether the recipe of any of these cells has `$NAME/` or `${NAME}/`.
fn is_used_as_directory(config: &Config, cells: &[CellId], name: &str) -> bool {
    let plain = format!("${name}/");
    let braced = format!("${{{name}}}/");
    for install in cells.iter().filter_map(|&cell| config.install(cell)) {
        for line in install.compile.values().chain([&install.setup]) {
            if line.contains(&plain) || line.contains(&braced) {
                return true;
            }
        }
    }
    false
}

/// The placeholders that redaction left in some texts.
pub fn redactions_in<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<Placeholder> {
    let mut found = BTreeSet::new();
    for text in texts {
        for start in memchr::memchr_iter(b'<', text.as_bytes()) {
            let is_here = |kind: &Kind| text[start..].starts_with(kind.placeholder());
            found.extend(Kind::ALL.into_iter().find(is_here));
        }
    }
    let explain = |kind: Kind| Placeholder {
        name: kind.placeholder().to_owned(),
        meaning: stands_for(kind).to_owned(),
    };
    found.into_iter().map(explain).collect()
}

fn stands_for(kind: Kind) -> &'static str {
    match kind {
        Kind::Secret => "a password or a token",
        Kind::User => "an account’s name",
        Kind::Email => "an e-mail address",
        Kind::Address => "an IP address",
        Kind::Host => "a machine’s name",
        Kind::Dir => "a private path",
        Kind::Home => "an account’s directory",
    }
}
