//! Keeps a record of redaction, for a maintainer to read before the site goes public.

use super::redact::rules::is_domain_ending;
use super::redact::{Kind, Scope};
use crate::diagnostic::{Place, lock};
use regex::bytes::{Regex, RegexBuilder};
use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex};

/// What happened to a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Removed(Kind),
    /// A `[[redact]]` rule of the catalog matched it.
    RemovedByRule,
    /// Published, in what a run printed.
    InOutput(Suspect),
    /// Published, in what an author wrote.
    InFiles(Suspect),
}

/// Why a published text might be private.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suspect {
    /// The name of a home directory, which is also a short or an ordinary word.
    Account,
    /// It has a domain, an `@`, or a number as nodes have.
    HostLike,
    Path,
}

/// One distinct text.
#[derive(Debug)]
pub struct Entry {
    pub fate: Fate,
    pub text: String,
    pub count: usize,
    /// The first of the places where it stands.
    pub place: Place,
}

/// All that was removed, and all that stays and might be private. It holds private text, so it is
/// no part of [`Published`](super::Published).
#[derive(Default)]
pub struct Review(Mutex<BTreeMap<(Fate, String), Entry>>);

impl Review {
    /// All entries, sorted by fate and then by text.
    pub fn into_entries(self) -> Vec<Entry> {
        std::mem::take(&mut *lock(&self.0)).into_values().collect()
    }

    /// Counts one occurrence of a text.
    pub(super) fn add(&self, fate: Fate, text: &str, place: Place) {
        let mut entries = lock(&self.0);
        let entry = entries
            .entry((fate, text.to_owned()))
            .or_insert_with(|| Entry {
                fate,
                text: text.to_owned(),
                count: 0,
                place: place.clone(),
            });
        entry.count += 1;
        if place < entry.place {
            entry.place = place;
        }
    }
}

/// The paths and the host-like words of a text. This finds far more than redaction removes, since
/// a person will judge them.
pub(super) fn suspects(text: &str, scope: Scope) -> impl Iterator<Item = (Suspect, &str)> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        // A word of its own, so that `-L/sw/lib` gives the path without it.
        let path_flag = r"-[IL]";
        // `<dir>`, which redaction has left, and a recipe's `{{ root }}` do not end a word.
        let placeholder = r"<\w+>|\{\{[^}\n]*\}\}";
        let part_of_path_or_address = r"://|[\w/.@$~+-]";
        compile(&format!(
            "{path_flag}|(?:{placeholder}|{part_of_path_or_address})+"
        ))
    });
    WORD.find_iter(text.as_bytes()).filter_map(move |found| {
        let word = text[found.range()].trim_end_matches('.');
        if word.contains('/') {
            is_telling_path(word, scope).then_some((Suspect::Path, word))
        } else {
            is_host_like(word, scope).then_some((Suspect::HostLike, word))
        }
    })
}

/// Whether a word with a `/` is a path that could tell something of a person or a machine.
fn is_telling_path(word: &str, scope: Scope) -> bool {
    let letters = word.bytes().filter(u8::is_ascii_alphabetic).count();
    if letters < 3 || is_path_of_the_program(word) {
        return false;
    }
    match scope {
        Scope::Output => true,
        // In code, a word such as `cce/19` is a module or an id. A path with a `{{ variable }}`
        // is reviewed once that is filled in.
        Scope::Code => word.starts_with(['/', '~', '.']) && !word.contains("{{"),
        // In prose, one slash may only join two words: `AFAR/CCE`.
        _ => word.contains('.') || word.matches('/').count() > 1,
    }
}

/// Whether a path is only the build directory, or the program in it: `./repro`, `<dir>/repro.c`.
fn is_path_of_the_program(path: &str) -> bool {
    let Some(file) = path.strip_prefix("./").or(path.strip_prefix("<dir>/")) else {
        return false;
    };
    file.is_empty() || (file.starts_with("repro") && !file.contains('/'))
}

/// Whether a word could name a machine, or be somebody's address.
fn is_host_like(word: &str, scope: Scope) -> bool {
    static HOST_LIKE: LazyLock<Regex> = LazyLock::new(|| {
        let shapes = [
            // A name and a number of two digits or more: `tern12`, `gpu-node-07a`.
            r"[a-z][a-z-]*[a-z]-?\d\d+[a-z\d-]*",
            // A position in a rack: `x1000c0s3`.
            r"[a-z]+\d+[a-z]\d[a-z\d-]*",
            // A domain of three parts or more: `gate.lab.gov`.
            r"[a-z][\w-]*(?:\.[a-z][\w-]*)+\.[a-z]{2,}",
            // An IPv4 address.
            r"\d+(?:\.\d+){3}",
            // An account or a port at a host: `27000@lic`.
            r"\w.*@\w.*",
        ];
        compile(&format!(r"(?i)\A(?:{})\z", shapes.join("|")))
    });
    // Ids, modules and the names of features are full of numbers and dots, so there only an `@`
    // or an ending such as `.gov` counts.
    if matches!(scope, Scope::Code | Scope::Label) {
        let ending = word.rsplit_once('.').map(|(_, ending)| ending);
        return word.contains('@') || ending.is_some_and(is_domain_ending);
    }
    let is_hex = word.bytes().all(|byte| byte.is_ascii_hexdigit());
    !is_hex && HOST_LIKE.is_match(word.as_bytes())
}

fn compile(pattern: &str) -> Regex {
    RegexBuilder::new(pattern)
        .unicode(false)
        .build()
        .expect("a valid expression")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_a_recipe_only_what_leads_elsewhere_is_suspect() {
        let text = "load cce/19 accel-gfx942 -L/sw/x/lib {{ root }}/bin 27000@lic gate.lab.gov";
        let words: Vec<&str> = suspects(text, Scope::Code).map(|(_, word)| word).collect();
        assert_eq!(words, ["/sw/x/lib", "27000@lic", "gate.lab.gov"]);
    }

    #[test]
    fn paths_and_host_like_words_are_suspect() {
        let text = "/usr/bin/ld: runs/jdoe/k.c:3 on tern12, a.b.site and 1.2.3.4. \
                    ./repro <dir>/repro.c a/2 ab12cd34 x86_64 k.c 6.4.3 error";
        let words: Vec<&str> = suspects(text, Scope::Output)
            .map(|(_, word)| word)
            .collect();
        assert_eq!(
            words,
            [
                "/usr/bin/ld",
                "runs/jdoe/k.c",
                "tern12",
                "a.b.site",
                "1.2.3.4"
            ]
        );
    }
}
