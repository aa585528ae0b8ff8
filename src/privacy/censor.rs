//! Redacts one text at a time, and reports what cannot be published.

use super::redact::{Redactor, Scope};
use super::review::{self, Fate, Review, Suspect};
use super::{Forbidden, Learnt};
use crate::diagnostic::{Diagnostic, Diagnostics, Document, Place};
use std::borrow::Cow;

/// Says where a part of a text was written.
pub(super) type Locate<'a> = &'a dyn Fn(&str) -> Place;

/// Takes a catalog through redaction: first its [`programs`](Self::programs), and then, with
/// [`seal`](Self::seal), all the rest.
pub struct Censor<'a> {
    pub(super) redactor: &'a Redactor,
    pub(super) forbidden: &'a Forbidden,
    pub(super) diagnostics: &'a Diagnostics,
    review: Option<&'a Review>,
}

impl<'a> Censor<'a> {
    /// What cannot be published is reported to `diagnostics`.
    pub fn new(learnt: &'a Learnt, diagnostics: &'a Diagnostics) -> Self {
        Self {
            redactor: &learnt.redactor,
            forbidden: &learnt.forbidden,
            diagnostics,
            review: None,
        }
    }

    /// Given a review, records there what it removes and what it leaves.
    pub fn with_review(self, review: Option<&'a Review>) -> Self {
        Self { review, ..self }
    }

    /// Redacts what an author wrote in sentences.
    pub(super) fn text(&self, text: &mut String, locate: Locate) {
        self.rewrite(text, Scope::Prose, locate);
    }

    /// Redacts a setting or a reference: see [`Scope::Label`].
    pub(super) fn label(&self, text: &mut String, locate: Locate) {
        self.rewrite(text, Scope::Label, locate);
    }

    /// Refuses private text in what would mean something else if it were rewritten. `what` names
    /// the text in the message.
    pub(super) fn fixed(&self, text: &str, what: &str, document: &Document) {
        for found in self.redactor.find_in_code(text) {
            let name = &text[found.range];
            self.diagnostics
                .push(cannot_rewrite(&document.locate(name), what, name));
        }
        let locate = |found: &str| document.locate(found);
        self.review_what_stays(text, &locate);
        self.forbidden.check(text, &locate, self.diagnostics);
    }

    /// Redacts a text, and refuses what is forbidden in the result.
    pub(super) fn rewrite(&self, text: &mut String, scope: Scope, locate: Locate) {
        if let Cow::Owned(public) = self.redacted(text, scope, locate) {
            *text = public;
        }
        self.forbidden.check(text, locate, self.diagnostics);
    }

    /// The text after the catalog's own rules and the built-in ones.
    pub(super) fn redacted<'t>(&self, raw: &'t str, scope: Scope, locate: Locate) -> Cow<'t, str> {
        let by_rules = self.diagnostics.ok(self.redactor.apply_rules(raw));
        let mut text = by_rules.unwrap_or_default();
        if let Some(review) = self.review {
            for (found, _) in self.redactor.ruled_out(raw) {
                review.add(Fate::RemovedByRule, &found, locate(&found));
            }
        }
        let mut witness = |kind, found: &str| {
            if let Some(review) = self.review {
                review.add(Fate::Removed(kind), found, locate(found));
            }
        };
        if let Cow::Owned(public) = self.redactor.replace_watched(&mut witness, &text, scope) {
            text = public.into();
        }
        if has_control_characters(&text) {
            text = text.chars().map(visible).collect();
        }
        self.review_suspects(&text, scope, locate);
        text
    }

    /// Notes what might be private in a text that is published as code.
    pub(super) fn review_what_stays(&self, text: &str, locate: Locate) {
        self.review_suspects(text, Scope::Code, locate);
    }

    fn review_suspects(&self, text: &str, scope: Scope, locate: Locate) {
        let Some(review) = self.review else { return };
        let fate = if scope == Scope::Output {
            Fate::InOutput
        } else {
            Fate::InFiles
        };
        let accounts = self
            .redactor
            .spared_names(text)
            .map(|word| (Suspect::Account, word));
        for (suspect, word) in review::suspects(text, scope).chain(accounts) {
            if !self.redactor.is_public(word) {
                review.add(fate(suspect), word, locate(word));
            }
        }
    }
}

pub(super) fn cannot_rewrite(place: &Place, what: &str, name: &str) -> Diagnostic {
    place.error(
        format!("{what} holds the private name `{name}`, and cannot be rewritten"),
        "take it out (a recipe can use a variable such as $ROOT), or list a harmless word under \
         `[privacy] public`",
    )
}

/// Whether [`visible`] may change a character. U+FFFE and U+FFFF start with the byte 0xEF.
fn has_control_characters(text: &str) -> bool {
    // With no early exit, the compiler tests many bytes at once.
    let mut any = false;
    for byte in text.bytes() {
        any |= byte < b' ' && byte != b'\n' && byte != b'\t' || byte == 0xef;
    }
    any
}

/// A character that HTML, XML and terminals can all carry.
fn visible(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\n' | '\t' => c,
        '\r' => '\n',
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(c)).unwrap_or(c),
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}
