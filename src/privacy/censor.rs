//! Redacts one text at a time, and reports what cannot be published.

use super::redact::{OnRemoval, Redactor, Scope};
use super::review::{self, Fate, Review, Suspect};
use super::{Forbidden, Learnt};
use crate::diagnostic::{Diagnostic, Diagnostics, Document, Place};
use std::borrow::Cow;

/// A function that says where a part of the text at hand was written, for a message about it.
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
    /// A censor that removes what was `learnt` to be private, and reports to `diagnostics` what it
    /// can neither remove nor publish.
    pub fn new(learnt: &'a Learnt, diagnostics: &'a Diagnostics) -> Self {
        Self {
            redactor: &learnt.redactor,
            forbidden: &learnt.forbidden,
            diagnostics,
            review: None,
        }
    }

    /// Makes the censor record in a review, if one is given, what it removes and what it leaves.
    pub fn with_review(self, review: Option<&'a Review>) -> Self {
        Self { review, ..self }
    }

    /// Redacts a text in place, and reports what a `[[forbid]]` rule matches in the result.
    pub(super) fn rewrite(&self, text: &mut String, scope: Scope, locate: Locate) {
        if let Cow::Owned(public) = self.redacted(text, scope, locate) {
            *text = public;
        }
        self.forbidden.check(text, locate, self.diagnostics);
    }

    /// Reports each private name in a *fixed* text: one such as an id or a recipe, which would mean
    /// something else if it were rewritten. `what` is what the message calls the text.
    pub(super) fn check_fixed(&self, text: &str, what: &str, document: &Document) {
        for found in self.redactor.find_in_code(text) {
            let name = &text[found.range];
            self.diagnostics
                .push(cannot_rewrite(&document.locate(name), what, name));
        }
        self.check_final_code(text, &|found| document.locate(found));
    }

    /// The last look at code that is published as it now stands. What might be private goes into
    /// the review, and what a `[[forbid]]` rule matches is reported.
    pub(super) fn check_final_code(&self, text: &str, locate: Locate) {
        self.review_suspects(text, Scope::Code, locate);
        self.forbidden.check(text, locate, self.diagnostics);
    }

    /// The text after the catalog's own rules and the built-in ones, without the known names, and
    /// with its control characters made visible. It is borrowed only if nothing has changed.
    pub(super) fn redacted<'t>(&self, raw: &'t str, scope: Scope, locate: Locate) -> Cow<'t, str> {
        self.redacted_and_tell(raw, scope, locate, &mut |_, _| ())
    }

    /// Does what [`Self::redacted`] does, and calls `tell` with each text that a built-in rule or a
    /// known name takes out.
    pub(super) fn redacted_and_tell<'t>(
        &self,
        raw: &'t str,
        scope: Scope,
        locate: Locate,
        tell: OnRemoval,
    ) -> Cow<'t, str> {
        let mut text = self.after_own_rules(raw);
        if let Some(review) = self.review {
            for (found, _) in self.redactor.matches_of_own_rules(raw) {
                review.add(Fate::RemovedByRule, &found, locate(&found));
            }
        }
        let mut on_removal = |kind, found: &str| {
            tell(kind, found);
            if let Some(review) = self.review {
                review.add(Fate::Removed(kind), found, locate(found));
            }
        };
        if let Cow::Owned(public) = self
            .redactor
            .replace_and_tell(&text, scope, &mut on_removal)
        {
            text = public.into();
        }
        if may_have_control_characters(&text) {
            text = text.chars().map(visible).collect();
        }
        self.review_suspects(&text, scope, locate);
        text
    }

    /// The text after the catalog's `[[redact]]` rules. If one of them costs too much, that is
    /// reported, and the result is empty so that nothing private gets through.
    pub(super) fn after_own_rules<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let result = self.redactor.apply_own_rules(text);
        self.diagnostics.ok(result).unwrap_or_default()
    }

    /// Notes in the review, if there is one, each word of a published text that might be private.
    pub(super) fn review_suspects(&self, text: &str, scope: Scope, locate: Locate) {
        let Some(review) = self.review else { return };
        let fate = |suspect| match scope {
            Scope::Output => Fate::InOutput(suspect),
            _ => Fate::InFiles(suspect),
        };
        let accounts = self.redactor.accounts_in(text);
        let accounts = accounts.map(|word| (Suspect::Account, word));
        for (suspect, word) in review::suspects(text, scope).chain(accounts) {
            if !self.redactor.is_public(word) {
                review.add(fate(suspect), word, locate(word));
            }
        }
    }
}

/// The error for a private `name` in code or in a fixed text, which the message calls `what`.
pub(super) fn cannot_rewrite(place: &Place, what: &str, name: &str) -> Diagnostic {
    place.error(
        format!("{what} holds the private name `{name}`, and cannot be rewritten"),
        "take it out (a recipe can use a variable such as $ROOT), or list a harmless word under \
         `[privacy] public`",
    )
}

/// Whether [`visible`] may change any character of a text.
fn may_have_control_characters(text: &str) -> bool {
    const FIRST_BYTE_OF_FFFE_AND_FFFF: u8 = 0xef;
    // With no early exit, the compiler tests many bytes at once.
    let mut any = false;
    for byte in text.bytes() {
        let is_control = byte < b' ' && byte != b'\n' && byte != b'\t';
        any |= is_control || byte == FIRST_BYTE_OF_FFFE_AND_FFFF;
    }
    any
}

/// The character itself if HTML, XML and terminals can all carry it, and else one that stands for
/// it, such as `␛` for an escape.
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
