//! The kinds of private text, and what stands in place of each.

/// What a piece of private text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// A password, a token or a key.
    Secret,
    /// The name of an account or of a project's allocation.
    User,
    Email,
    /// An IP address.
    Address,
    /// The name of a host, or a URL on a private server.
    Host,
    /// A directory that is not known to be public.
    Dir,
    /// An account's own directory, in text whose other paths stay, such as a link.
    Home,
}

impl Kind {
    pub const ALL: [Self; 7] = [
        Self::Secret,
        Self::User,
        Self::Email,
        Self::Address,
        Self::Host,
        Self::Dir,
        Self::Home,
    ];

    /// What is published instead of the text.
    pub fn placeholder(self) -> &'static str {
        match self {
            Self::Secret => "<secret>",
            Self::User => "<user>",
            Self::Email => "<email>",
            Self::Address => "<address>",
            Self::Host => "<host>",
            Self::Dir => "<dir>",
            Self::Home => "<home>",
        }
    }

    pub(super) fn is_placeholder(text: &str) -> bool {
        Self::ALL.iter().any(|kind| kind.placeholder() == text)
    }

    /// Whether such text is a name, and so just as private where it stands as a bare word.
    pub fn is_name(self) -> bool {
        matches!(self, Self::User | Self::Host)
    }
}

/// Private text: where it stands, and what it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub range: std::ops::Range<usize>,
    pub kind: Kind,
}

impl Found {
    /// The private text itself, given the whole `text` that was searched.
    pub(super) fn text_in<'t>(&self, text: &'t str) -> &'t str {
        &text[self.range.clone()]
    }
}
