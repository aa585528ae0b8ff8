//! `check --redactions`: lists what redaction removes, and what stays that might be private.

use crate::diagnostic::Place;
use crate::privacy::{Fate, Kind, Review, ReviewEntry, Suspect};
use crate::prose::{self, count};
use itertools::Itertools;
use serde::Serialize;

/// More texts than this that differ only in their numbers share one line.
const MOST_ALIKE: usize = 10;
/// A word of at least this many hexadecimal digits is taken for a hash.
const SHORTEST_HASH: usize = 6;

/// The entries of a review, as a person or a program reads them. It holds private text.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Listing(Vec<Item>);

#[derive(Serialize)]
struct Item {
    #[serde(skip)]
    fate: Fate,
    removed: bool,
    kind: &'static str,
    text: String,
    count: usize,
    #[serde(flatten)]
    place: Place,
}

impl Listing {
    /// Keeps the review's order, and only the first three characters of a secret.
    pub fn new(review: Review) -> Self {
        Self(review.into_entries().into_iter().map(Item::new).collect())
    }

    /// A section for each kind, and a line for each text.
    pub fn text(&self) -> String {
        if self.0.is_empty() {
            return "Nothing is removed, and no path or host-like word is published.\n".to_owned();
        }
        let sections = self.0.chunk_by(|a, b| a.fate == b.fate);
        sections.map(section).collect()
    }
}

/// A heading, and the lines of these items, which all have the same fate.
fn section(items: &[Item]) -> String {
    let fate = match items[0].fate {
        Fate::Removed(_) | Fate::RemovedByRule => "Removed",
        Fate::InOutput(_) => "Published from runs",
        Fate::InFiles(_) => "Published from the catalog's files",
    };
    let mut text = format!("{fate}: {} ({})\n", items[0].kind, items.len());
    let by_shape = items.iter().into_group_map_by(|item| shape(&item.text));
    for alike in by_shape.into_values().sorted_by_key(|alike| &alike[0].text) {
        if alike.len() > MOST_ALIKE {
            text += &line(&alike);
        } else {
            for item in alike {
                text += &line(&[item]);
            }
        }
    }
    text + "\n"
}

impl Item {
    fn new(entry: ReviewEntry) -> Self {
        let ReviewEntry {
            fate,
            mut text,
            count,
            place,
        } = entry;
        // The listing may end in the log of a CI job.
        if fate == Fate::Removed(Kind::Secret) {
            text = text.chars().take(3).chain("...".chars()).collect();
        }
        let removed = matches!(fate, Fate::Removed(_) | Fate::RemovedByRule);
        Self {
            fate,
            removed,
            kind: kind(fate),
            text,
            count,
            place,
        }
    }
}

fn kind(fate: Fate) -> &'static str {
    match fate {
        Fate::Removed(Kind::Secret) => "secret",
        Fate::Removed(Kind::User) => "account",
        Fate::Removed(Kind::Email) => "e-mail address",
        Fate::Removed(Kind::Address) => "IP address",
        Fate::Removed(Kind::Host) => "host",
        Fate::Removed(Kind::Dir) => "directory",
        Fate::Removed(Kind::Home) => "home directory",
        Fate::RemovedByRule => "match of a [[redact]] rule",
        Fate::InOutput(suspect) | Fate::InFiles(suspect) => match suspect {
            Suspect::Account => "word that also names an account",
            Suspect::HostLike => "host-like word",
            Suspect::Path => "path",
        },
    }
}

/// One line for these items: how often they occur in all, and the text and place of the first.
fn line(items: &[&Item]) -> String {
    let total: usize = items.iter().map(|item| item.count).sum();
    let mut shown = prose::clip(&items[0].text.replace(char::is_control, " "), 200);
    if items.len() > 1 {
        shown += &format!(" and {} like it", count(items.len() - 1, "other"));
    }
    format!("{total:>7}  {shown:<48}  {}\n", items[0].place)
}

/// A text with `#` for each number, and for each word that is a hash: `/tmp/job12/3f9c2ab` becomes
/// `/tmp/job#/#`.
fn shape(text: &str) -> String {
    let is_separator = |c: char| !c.is_ascii_alphanumeric();
    let mut shape = String::new();
    for piece in text.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        let separator = &piece[word.len()..];
        shape += &shape_of_word(word);
        shape += separator;
    }
    shape
}

fn shape_of_word(word: &str) -> String {
    if word.len() >= SHORTEST_HASH && word.chars().all(|c| c.is_ascii_hexdigit()) {
        return "#".to_owned();
    }
    let mut shape = String::new();
    for c in word.chars() {
        if !c.is_ascii_digit() {
            shape.push(c);
        } else if !shape.ends_with('#') {
            shape.push('#');
        }
    }
    shape
}
