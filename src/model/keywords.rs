//! The closed sets of words that a catalog uses.

/// An enum whose variants each have one spelling in files.
pub trait Keyword: Copy + 'static {
    const ALL: &'static [Self];

    fn as_str(self) -> &'static str;

    fn parse(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|keyword| keyword.as_str() == word)
    }

    fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|keyword| keyword.as_str())
    }
}

/// Declares a [`Keyword`] enum. Variants are ordered as written.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($(#[$variant_doc])* #[serde(rename = $word)] $variant),+ }

        impl $crate::model::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }
    };
}
pub(crate) use keywords;

keywords! {
    /// How an issue fails.
    Outcome {
        WrongAnswer = "wrong_answer",
        FellBackToHost = "fell_back_to_host",
        Crash = "crash",
        RunError = "run_error",
        Timeout = "timeout",
        Ice = "ice",
        Rejected = "rejected",
    }
}

keywords! {
    /// How far a run got: the first word of `obs`.
    Stage {
        RunOk = "RUN_OK",
        RunFail = "RUN_FAIL",
        RunTimeout = "RUN_TIMEOUT",
        CompileFail = "COMPILE_FAIL",
        CompileTimeout = "COMPILE_TIMEOUT",
        NotApplicable = "NOT_APPLICABLE",
        HarnessError = "HARNESS_ERROR",
    }
}

keywords! { Model { Omp = "omp", Acc = "acc" } }

keywords! { Lang { C = "c", Cpp = "cpp", Fortran = "f90" } }

keywords! {
    Legality {
        Confirmed = "confirmed",
        Checked = "checked",
        Supported = "supported",
        Ruled = "ruled",
        Unconfirmed = "unconfirmed",
        Open = "open",
        Contested = "contested",
        Refuted = "refuted",
    }
}

keywords! { TrackerStyle { Github = "github", Bugzilla = "bugzilla", Text = "text" } }

keywords! {
    SupportState { Correct = "correct", Incorrect = "incorrect", Unsupported = "unsupported", Unknown = "unknown" }
}
