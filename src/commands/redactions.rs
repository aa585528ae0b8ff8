//! `check --redactions`: lists what redaction removes, and what stays that might be private.

use crate::diagnostic::Place;
use crate::privacy::{Fate, Kind, Review, ReviewEntry, Suspect};
use crate::prose::{self, count};
use itertools::Itertools;
use serde::Serialize;

/// More texts than this that differ only in their numbers share one line.
const MOST_ALIKE: usize = 10;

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
    pub fn new(review: Review) -> Self {
        Self(review.into_entries().into_iter().map(Item::new).collect())
    }

    /// A section for each kind, and a line for each text.
    pub fn text(&self) -> String {
        if self.0.is_empty() {
            return "Nothing is removed, and no path or host-like word is published.\n".to_owned();
        }
        let mut text = String::new();
        for section in self.0.chunk_by(|a, b| a.fate == b.fate) {
            let fate = match section[0].fate {
                Fate::Removed(_) | Fate::RemovedByRule => "Removed",
                Fate::InOutput(_) => "Published from runs",
                Fate::InFiles(_) => "Published from the catalog's files",
            };
            text += &format!("{fate}: {} ({})\n", section[0].kind, section.len());
            let groups = section.iter().into_group_map_by(|item| shape(&item.text));
            for alike in groups.into_values().sorted_by_key(|alike| &alike[0].text) {
                if alike.len() > MOST_ALIKE {
                    text += &line(&alike);
                } else {
                    text.extend(alike.chunks(1).map(line));
                }
            }
            text.push('\n');
        }
        text
    }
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

/// One line for these items, which shows the first.
fn line(items: &[&Item]) -> String {
    let total: usize = items.iter().map(|item| item.count).sum();
    let mut shown = prose::clip(&items[0].text.replace(char::is_control, " "), 200);
    if items.len() > 1 {
        shown += &format!(" and {} like it", count(items.len() - 1, "other"));
    }
    format!("{total:>7}  {shown:<48}  {}\n", items[0].place)
}

/// A text with `#` for each number, and for each word that is a hash.
fn shape(text: &str) -> String {
    let mut shape = String::new();
    for word in text.split_inclusive(|c: char| !c.is_ascii_alphanumeric()) {
        let letters = word.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        if letters.len() >= 6 && letters.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            shape.extend(["#", &word[letters.len()..]]);
        } else {
            let masked = word
                .chars()
                .map(|c| if c.is_ascii_digit() { '#' } else { c });
            shape.extend(masked.dedup_by(|a, b| *a == '#' && *b == '#'));
        }
    }
    shape
}
