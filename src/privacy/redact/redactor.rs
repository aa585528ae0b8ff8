//! Puts the catalog's rules, the built-in rules and the known names to work on a text.

use super::known::{self, KnownNames};
use super::names::{Names, Role};
use super::own_rules::OwnRules;
use super::public::Public;
use super::vocabulary::Vocabulary;
use super::{Found, Kind, Scope, Secrets, homes, shapes};
use crate::catalog::{Catalog, Issue, IssueId, Privacy};
use crate::diagnostic::{Diagnostic, Place};
use std::borrow::Cow;
use std::collections::BTreeSet;

/// Is told of each text that is taken out.
pub type Witness<'a> = &'a mut dyn FnMut(Kind, &str);

/// Knows what is private in one catalog. The default has only the built-in rules.
#[derive(Default)]
pub struct Redactor {
    own_rules: OwnRules,
    public: Public,
    names: Names,
    vocabulary: Vocabulary,
    /// The rows' build directories that the rule for paths would not find whole.
    build_dirs: Names,
    /// All that have a home directory, be they among the `names` or not.
    accounts: BTreeSet<String>,
}

impl Redactor {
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

    /// The catalog's own rules alone. It fails if a pattern costs too much.
    pub fn apply_rules<'t>(&self, text: &'t str) -> Result<Cow<'t, str>, Diagnostic> {
        self.own_rules.apply(text)
    }

    /// The first text that each of the catalog's own rules would replace, and the rule's place.
    pub fn ruled_out(&self, text: &str) -> impl Iterator<Item = (String, &Place)> {
        self.own_rules.first_matches(text)
    }

    /// Whether this issue keeps the same words from being names as the issue `id` did.
    pub fn has_same_words(&self, id: IssueId, issue: &Issue) -> bool {
        self.vocabulary.is_same_for(id, issue)
    }

    /// Whether the catalog publishes a word in any case.
    pub fn is_public(&self, word: &str) -> bool {
        self.public.has_word(word)
    }

    /// Each word of a text that a path shows to be an account, but that is too short or too
    /// ordinary to be replaced.
    pub fn spared_names<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let words = text.split(|c: char| !c.is_alphanumeric());
        words.filter(|word| self.accounts.contains(*word))
    }

    /// The text after the built-in rules, and without the known names.
    pub fn replace<'t>(&self, text: &'t str, scope: Scope) -> Cow<'t, str> {
        self.replace_watched(&mut |_, _| (), text, scope)
    }

    /// A symptom that matches the redacted form of what this one matches. `None` if it has nothing
    /// private: what stands in the `program` is public, and stays in the rows of `run.sh`.
    pub fn replace_in_symptom(&self, symptom: &str, program: &str) -> Option<String> {
        // The rules know `k.c` and not `k\.c`, and a plain dot matches a dot too.
        let plain = symptom.replace("\\.", ".");
        let mut is_private = false;
        let mut witness = |_, found: &str| is_private |= !program.contains(found);
        let public = self.replace_watched(&mut witness, &plain, Scope::Symptom);
        is_private.then(|| public.into_owned())
    }

    /// As [`Self::replace`], and tells the witness.
    pub fn replace_watched<'t>(
        &self,
        witness: Witness,
        text: &'t str,
        scope: Scope,
    ) -> Cow<'t, str> {
        let links = scope.links_in(text);
        if links.is_empty() {
            return self.replace_in_part(witness, text, scope);
        }
        let mut public = String::with_capacity(text.len());
        let mut copied = 0;
        for link in links {
            public += &self.replace_in_part(witness, &text[copied..link.start], scope);
            copied = link.end;
            public += &self.replace_in_part(witness, &text[link], Scope::Link);
        }
        public += &self.replace_in_part(witness, &text[copied..], scope);
        public.into()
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

    fn replace_in_part<'t>(&self, witness: Witness, text: &'t str, scope: Scope) -> Cow<'t, str> {
        let mut text = Cow::Borrowed(text);
        if scope != Scope::Code {
            let found = self.build_dirs.find(&text);
            put_placeholders(witness, &mut text, found);
        }
        // A name that one line gives away is private in the other lines too.
        let mut given_away = BTreeSet::new();
        for shape in shapes::hinted_at(&text) {
            if !scope.applies(shape.rule) {
                continue;
            }
            let mut found = shape.find(&text);
            found.retain(|it| {
                let found = &text[it.range.clone()];
                !self.public.allows(it.kind, found) && !scope.allows(found)
            });
            for it in found.iter().filter(|it| it.kind.is_name()) {
                let name = numbered_name(&text[it.range.clone()]);
                given_away.extend(name.map(|name| (name.to_owned(), it.kind)));
            }
            put_placeholders(witness, &mut text, found);
        }
        given_away.retain(|(name, _)| !self.public.has_word(name));
        let given_away = given_away
            .iter()
            .map(|(name, kind)| (name.as_str(), Role::Word(*kind)));
        let mut found = Names::new(given_away).find(&text);
        found.extend(self.find_names(&text, scope));
        put_placeholders(witness, &mut text, found);
        text
    }

    /// The known names, and the accounts' directories where the rule for paths does not apply.
    fn find_names(&self, text: &str, scope: Scope) -> Vec<Found> {
        let mut found = self.names.find(text);
        found.retain(|it| !self.public.has_word(&text[it.range.clone()]));
        if matches!(scope, Scope::Link | Scope::Symptom | Scope::Code) {
            for home in homes::find(text) {
                let is_listed = self
                    .public
                    .below_a_root(&text[home.directory.clone()])
                    .next();
                if !self.public.has_account(&text[home.name]) && is_listed.is_none() {
                    found.push(Found {
                        range: home.directory,
                        kind: Kind::Home,
                    });
                }
            }
        }
        found
    }
}

/// The first word of a text, if it has the look of `tern12`. Others may be ordinary words.
fn numbered_name(text: &str) -> Option<&str> {
    let name = text
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-')
        .next()?;
    let is_numbered = name.len() >= 4
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.contains(|c: char| c.is_ascii_digit());
    is_numbered.then_some(name)
}

/// Sorts the finds, and joins those that overlap.
fn without_overlaps(mut found: Vec<Found>) -> Vec<Found> {
    found.sort_by_key(|it| (it.range.start, std::cmp::Reverse(it.range.end), it.kind));
    let mut apart: Vec<Found> = Vec::with_capacity(found.len());
    for next in found {
        match apart.last_mut() {
            Some(last) if next.range.start < last.range.end => {
                last.range.end = last.range.end.max(next.range.end);
            }
            _ => apart.push(next),
        }
    }
    apart
}

fn put_placeholders(witness: Witness, text: &mut Cow<str>, mut found: Vec<Found>) {
    found.retain(|it| text[it.range.clone()] != *it.kind.placeholder());
    if found.is_empty() {
        return;
    }
    let mut public = String::with_capacity(text.len());
    let mut copied = 0;
    for Found { range, kind } in without_overlaps(found) {
        public += &text[copied..range.start];
        public += kind.placeholder();
        copied = range.end;
        witness(kind, &text[range]);
    }
    public += &text[copied..];
    *text = public.into();
}
