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
    /// By fate, and then by text.
    pub fn into_entries(self) -> Vec<Entry> {
        std::mem::take(&mut *lock(&self.0)).into_values().collect()
    }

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

/// The paths and the host-like words of a text. This takes far more than redaction does, since a
/// person will judge them.
pub(super) fn suspects(text: &str, scope: Scope) -> impl Iterator<Item = (Suspect, &str)> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| compile(r"-[IL]|(?:<\w+>|\{\{[^}\n]*\}\}|://|[\w/.@$~+-])+"));
    WORD.find_iter(text.as_bytes()).filter_map(move |found| {
        let word = text[found.range()].trim_end_matches('.');
        if word.contains('/') {
            is_telling_path(word, scope).then_some((Suspect::Path, word))
        } else {
            is_host_like(word, scope).then_some((Suspect::HostLike, word))
        }
    })
}

fn is_telling_path(word: &str, scope: Scope) -> bool {
    let file = word.strip_prefix("./").or(word.strip_prefix("<dir>/"));
    let is_the_program = file
        .is_some_and(|file| file.is_empty() || file.starts_with("repro") && !file.contains('/'));
    if is_the_program || word.bytes().filter(u8::is_ascii_alphabetic).count() < 3 {
        return false;
    }
    match scope {
        Scope::Output => true,
        // Here the others are ids, modules, and templates that come again with their values.
        Scope::Code => word.starts_with(['/', '~', '.']) && !word.contains("{{"),
        // `AFAR/CCE` is two words.
        _ => word.contains('.') || word.matches('/').count() > 1,
    }
}

fn is_host_like(word: &str, scope: Scope) -> bool {
    static HOST_LIKE: LazyLock<Regex> = LazyLock::new(|| {
        let numbered = r"[a-z][a-z-]*[a-z]-?\d\d+[a-z\d-]*|[a-z]+\d+[a-z]\d[a-z\d-]*";
        let dotted = r"[a-z][\w-]*(?:\.[a-z][\w-]*)+\.[a-z]{2,}|\d+(?:\.\d+){3}";
        compile(&format!(r"(?i)\A(?:{numbered}|{dotted}|\w.*@\w.*)\z"))
    });
    // Ids, modules and the names of features are full of numbers and dots.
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
