//! The kinds of text, which are redacted more or less strictly.

use super::Kind;
use super::rules::{Reach, Rule};
use regex::bytes::{Regex, RegexBuilder};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

/// What sort of text is being redacted, which decides the built-in rules that apply to it. Known
/// names, accounts' directories and tokens are private in every scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// What a tool printed. Every rule applies.
    Output,
    /// Notes and comments. Every rule applies, except inside links.
    Prose,
    /// A setting or a reference, where an address is meant for the public and `10.1.2.3` is a
    /// section. Paths are private, except inside links.
    Label,
    /// The target of a link that an author wrote. It keeps its host and its path.
    Link,
    /// A `symptom`, which may have been pasted from a log. Every rule applies, but not across a
    /// wildcard.
    Symptom,
    /// Code, recipes and ids. They may use `/tmp` or `/sw/tools`, which name nobody.
    Code,
}

/// A stretch of a text that is all of one scope.
pub(super) struct Part<'t> {
    pub text: Cow<'t, str>,
    pub scope: Scope,
}

impl Scope {
    /// Whether a built-in rule is tried on a text of this scope.
    pub(super) fn applies(self, rule: &Rule) -> bool {
        match self {
            Self::Output | Self::Prose | Self::Symptom => true,
            Self::Label => rule.reach == Reach::Code || rule.kind == Kind::Dir,
            Self::Link => rule.reach >= Reach::Links,
            Self::Code => rule.reach == Reach::Code,
        }
    }

    /// Whether a text that a rule has found stays.
    pub(super) fn allows(self, found: &str) -> bool {
        match self {
            Self::Output | Self::Link | Self::Code => false,
            // With such a sign it is part of a regular expression, which a placeholder would break.
            Self::Symptom => found.contains(['\\', '*', '+', '?', '[', '(', '{', '|', '$']),
            // An author who writes `<build>/lib/libc.a` has already left the private part out.
            Self::Prose | Self::Label => {
                let up_to_bracket = found.split_inclusive('>').next().unwrap_or(found);
                found.starts_with('<') && !Kind::is_placeholder(up_to_bracket)
            }
        }
    }

    /// Cuts a text of this scope into its links, and what stands before, between and after them.
    pub(super) fn parts_of(self, text: &str) -> Vec<Part<'_>> {
        let part = |range: Range<usize>, scope| Part {
            text: Cow::Borrowed(&text[range]),
            scope,
        };
        let mut parts = Vec::new();
        let mut start = 0;
        for link in self.links_in(text) {
            parts.push(part(start..link.start, self));
            start = link.end;
            parts.push(part(link, Self::Link));
        }
        parts.push(part(start..text.len(), self));
        parts
    }

    /// Where a text has the scope [`Self::Link`]: the targets of Markdown's links, and a URL that
    /// is the whole text. A URL among other words may have been pasted with a log.
    fn links_in(self, text: &str) -> Vec<Range<usize>> {
        static LINK: LazyLock<Regex> = LazyLock::new(|| {
            let forms = [
                // `[text](TARGET)`
                r"\]\([^\s)]+",
                // `[label]: URL`
                r"\]: https?://\S+",
                // `<URL>`
                r"<(?:https?|mailto):[^\s>]+",
                // A URL that is the whole text
                r"\Ahttps?://\S+\z",
            ];
            RegexBuilder::new(&forms.join("|"))
                .unicode(false)
                .build()
                .expect("a valid expression")
        });
        const SIGNS_OF_A_LINK: [&str; 3] = ["](", "://", "mailto:"];
        let is_by_an_author = matches!(self, Self::Prose | Self::Label);
        if !is_by_an_author || !SIGNS_OF_A_LINK.iter().any(|sign| text.contains(sign)) {
            return Vec::new();
        }
        LINK.find_iter(text.as_bytes())
            .map(|link| link.range())
            .collect()
    }
}
