//! The kinds of text, which are redacted more or less strictly.

use super::Kind;
use super::rules::{Reach, Rule};
use regex::bytes::{Regex, RegexBuilder};
use std::ops::Range;
use std::sync::LazyLock;

/// What a text is. Known names, accounts' directories and tokens are private in any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// What a tool printed. Every rule applies.
    Output,
    /// Notes and comments. Every rule applies, but in the links.
    Prose,
    /// A setting or a reference, where an address is meant for the public and `10.1.2.3` is a
    /// section. Paths are private, but in the links.
    Label,
    /// The target of a link that an author wrote. It keeps its host and its path.
    Link,
    /// A `symptom`, which may have been pasted from a log. Every rule applies, but not across a
    /// wildcard.
    Symptom,
    /// Code, recipes and ids. They may use `/tmp` or `/sw/tools`, which name nobody.
    Code,
}

impl Scope {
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
            Self::Symptom => found.contains(['\\', '*', '+', '?', '[', '(', '{', '|', '$']),
            // An author who writes `<build>/lib/libc.a` has already left the private part out.
            Self::Prose | Self::Label => {
                let start = found.split_inclusive('>').next().unwrap_or(found);
                start.starts_with('<') && !Kind::is_placeholder(start)
            }
        }
    }

    /// The parts of a text that are [`Self::Link`]: the targets of Markdown's links, and a URL that
    /// is the whole text. A URL among other words may have been pasted with a log.
    pub(super) fn links_in(self, text: &str) -> Vec<Range<usize>> {
        static LINK: LazyLock<Regex> = LazyLock::new(|| {
            let pattern =
                r"\]\([^\s)]+|\]: https?://\S+|<(?:https?|mailto):[^\s>]+|\Ahttps?://\S+\z";
            RegexBuilder::new(pattern)
                .unicode(false)
                .build()
                .expect("a valid expression")
        });
        let may_have_links = matches!(self, Self::Prose | Self::Label)
            && ["](", "://", "mailto:"]
                .iter()
                .any(|sign| text.contains(sign));
        if !may_have_links {
            return Vec::new();
        }
        LINK.find_iter(text.as_bytes())
            .map(|link| link.range())
            .collect()
    }
}
