//! Enums that stand for a closed set of words in a file, such as `outcome = "crash"`.

/// An enum whose variants each have one spelling in files.
pub trait Keyword: Copy + 'static {
    /// Every variant, in the order of the declaration.
    const ALL: &'static [Self];

    /// The word as files spell it.
    fn as_str(self) -> &'static str;

    /// The variant that has exactly this spelling.
    fn parse(word: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|keyword| keyword.as_str() == word)
    }

    /// Every spelling, for a message that lists the choices.
    fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|keyword| keyword.as_str())
    }
}

/// Declares a [`Keyword`] enum. Variants are ordered as written.
macro_rules! keywords {
    (
        $(#[$doc:meta])*
        $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal),+ $(,)? }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $name { $($(#[$variant_doc])* #[serde(rename = $word)] $variant),+ }

        impl $crate::keyword::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }
    };
}
pub(crate) use keywords;
