//! Puts the catalog's rules, the built-in rules and the known names to work on a text.

use super::known::{self, KnownNames};
use super::names::Names;
use super::own_rules::OwnRules;
use super::public::Public;
use super::scope::Part;
use super::vocabulary::Vocabulary;
use super::{Found, GivenAway, Kind, Scope, Secrets, homes, shapes};
use crate::catalog::{Catalog, Issue, IssueId, Privacy};
use crate::diagnostic::{Diagnostic, Place};
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// A function that is called with each private text that is taken out, and its kind.
pub type OnRemoval<'a> = &'a mut dyn FnMut(Kind, &str);

/// Knows what is private in one catalog. The default has only the built-in rules.
#[derive(Default)]
pub struct Redactor {
    own_rules: OwnRules,
    public: Public,
    names: Names,
    vocabulary: Vocabulary,
    /// The rows' build directories that the rule for paths would not find whole.
    build_dirs: Names,
    /// Every account that has a home directory, even one that is too short or too ordinary a word
    /// to be among the `names`.
    accounts: BTreeSet<String>,
}

impl Redactor {
    /// A redactor with a catalog's own rules, the names that it lists, and the `secrets` that its
    /// rows and files have revealed.
    pub fn new(catalog: &Catalog, privacy: &Privacy, secrets: &Secrets) -> Self {
        let public = Public::new(&catalog.config, privacy);
        let KnownNames { names, vocabulary } = known::names(catalog, privacy, secrets, &public);
        Self {
            own_rules: OwnRules::new(&privacy.redact),
            names,
            vocabulary,
            build_dirs: known::odd_build_dirs(secrets, &public),
            accounts: secrets.sure_accounts().map(str::to_owned).collect(),
            public,
        }
    }

    /// The text after the catalog's `[[redact]]` rules alone. It fails if a pattern costs too much.
    pub fn apply_own_rules<'t>(&self, text: &'t str) -> Result<Cow<'t, str>, Diagnostic> {
        self.own_rules.apply(text)
    }

    /// The first text that each `[[redact]]` rule would replace, and the rule's place.
    pub fn matches_of_own_rules(&self, text: &str) -> impl Iterator<Item = (String, &Place)> {
        self.own_rules.first_matches(text)
    }

    /// Whether an edited `issue` uses the same possible names as ordinary words as it did before,
    /// when it was the issue `id` of the catalog.
    pub fn has_same_words(&self, id: IssueId, issue: &Issue) -> bool {
        self.vocabulary.is_same_for(id, issue)
    }

    /// Whether the catalog lists a word as public, or publishes it anyway as an id or the like.
    pub fn is_public(&self, word: &str) -> bool {
        self.public.has_word(word)
    }

    /// Each word of a text that is the name of a home directory. In a redacted text, these are the
    /// names that were too short or too ordinary to be replaced.
    pub fn accounts_in<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let words = text.split(|c: char| !c.is_alphanumeric());
        words.filter(|word| self.accounts.contains(*word))
    }

    /// The text with placeholders for what the built-in rules find, and for the known names.
    pub fn replace<'t>(&self, text: &'t str, scope: Scope) -> Cow<'t, str> {
        self.replace_and_tell(text, scope, &mut |_, _| ())
    }

    /// A symptom with placeholders for all that the rules find in it, so that it matches redacted
    /// output. It is `None` if the symptom has nothing private, and so can stay as it is.
    pub fn replace_in_symptom(&self, symptom: &str, program: &str) -> Option<String> {
        // The rules know `k.c` and not `k\.c`. In a pattern, a plain dot matches a dot too.
        let plain = symptom.replace("\\.", ".");
        let mut removed = Vec::new();
        let mut on_removal = |_, found: &str| removed.push(found.to_owned());
        let public = self.replace_and_tell(&plain, Scope::Symptom, &mut on_removal);

        // What stands in the program is public, and `run.sh` leaves it in its rows.
        let has_private_text = removed.iter().any(|text| !program.contains(text));
        has_private_text.then(|| public.into_owned())
    }

    /// Does what [`Self::replace`] does, and calls `on_removal` with each text that it takes out.
    pub fn replace_and_tell<'t>(
        &self,
        text: &'t str,
        scope: Scope,
        on_removal: OnRemoval,
    ) -> Cow<'t, str> {
        // The links have a scope of their own, so the text is redacted part by part.
        let mut parts = scope.parts_of(text);

        let mut given_away = GivenAway::default();
        for part in &mut parts {
            self.replace_by_rules(part, &mut |kind, removed| {
                given_away.note(kind, removed);
                on_removal(kind, removed);
            });
        }
        let given_away = given_away.names(&self.public);
        for part in &mut parts {
            let mut names = given_away.find(&part.text);
            names.extend(self.find_names(&part.text, part.scope));
            put_placeholders(&mut part.text, names, on_removal);
        }

        match parts.as_mut_slice() {
            [whole] => std::mem::take(&mut whole.text),
            several => several.iter().map(|part| &*part.text).collect(),
        }
    }

    /// Each place in a text that has a name which some other text has given away.
    pub fn find_given_away(&self, text: &str, given_away: &GivenAway) -> Vec<Found> {
        given_away.names(&self.public).find(text)
    }

    /// What is private even in code, in order and without overlaps.
    pub fn find_in_code(&self, text: &str) -> Vec<Found> {
        let mut found = self.find_names(text, Scope::Code);
        for shape in shapes::hinted_at(text) {
            if Scope::Code.applies(shape.rule) {
                found.extend(shape.find(text));
            }
        }
        without_overlaps(found)
    }

    /// Replaces the odd build directories, and then applies each built-in rule of the part's scope
    /// to what the one before it left.
    fn replace_by_rules(&self, part: &mut Part, on_removal: OnRemoval) {
        let Part { text, scope } = part;
        if *scope != Scope::Code {
            let dirs = self.build_dirs.find(text);
            put_placeholders(text, dirs, on_removal);
        }
        for shape in shapes::hinted_at(text) {
            if !scope.applies(shape.rule) {
                continue;
            }
            let mut finds = shape.find(text);
            finds.retain(|found| {
                let found_text = found.text_in(text);
                !self.public.allows(found.kind, found_text) && !scope.allows(found_text)
            });
            put_placeholders(text, finds, on_removal);
        }
    }

    /// Finds the known names. In the scopes where a path may stay, it also finds the directories of
    /// accounts, which may not.
    fn find_names(&self, text: &str, scope: Scope) -> Vec<Found> {
        let mut finds = self.names.find(text);
        finds.retain(|found| !self.public.has_word(found.text_in(text)));
        if !matches!(scope, Scope::Link | Scope::Symptom | Scope::Code) {
            return finds;
        }
        for home in homes::find(text) {
            let is_public = self.public.has_account(&text[home.name])
                || self.public.has_root_of(&text[home.directory.clone()]);
            if !is_public {
                finds.push(Found {
                    range: home.directory,
                    kind: Kind::Home,
                });
            }
        }
        finds
    }
}

/// Sorts the finds, and joins those that overlap. A joined one has the kind of the find that starts
/// first, or of the longer where two start together.
fn without_overlaps(mut finds: Vec<Found>) -> Vec<Found> {
    finds.sort_by_key(|found| (found.range.start, Reverse(found.range.end), found.kind));
    let mut apart: Vec<Found> = Vec::with_capacity(finds.len());
    for next in finds {
        match apart.last_mut() {
            Some(last) if next.range.start < last.range.end => {
                last.range.end = last.range.end.max(next.range.end);
            }
            _ => apart.push(next),
        }
    }
    apart
}

/// Replaces each find with the placeholder of its kind, unless it is that placeholder already.
fn put_placeholders(text: &mut Cow<str>, mut finds: Vec<Found>, on_removal: OnRemoval) {
    finds.retain(|found| found.text_in(text) != found.kind.placeholder());
    if finds.is_empty() {
        return;
    }
    let mut public = String::with_capacity(text.len());
    let mut copied = 0;
    for Found { range, kind } in without_overlaps(finds) {
        public += &text[copied..range.start];
        public += kind.placeholder();
        copied = range.end;
        on_removal(kind, &text[range]);
    }
    public += &text[copied..];
    *text = public.into();
}

/// A copy of a text with each find replaced by the placeholder of its kind.
pub fn with_placeholders(text: &str, finds: Vec<Found>) -> String {
    let mut text = Cow::Borrowed(text);
    put_placeholders(&mut text, finds, &mut |_, _| ());
    text.into_owned()
}
