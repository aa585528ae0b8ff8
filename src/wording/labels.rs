//! The fixed words of the site.

use crate::catalog::{
    Config, Issue, Lang, Legality, Model, Outcome, ReleaseId, Stage, SupportState,
};
use crate::keyword::{Keyword, keywords};
use crate::syntax::ConstructKind;
use crate::verdict::{Cell, Conclusion, Reason, Shows, State, Status, Step};
use serde::Serialize;
use std::borrow::Cow;

keywords! {
    /// Whether the compiler does the wrong thing, or refuses the program.
    Kind { Incorrect = "incorrect", Unsupported = "unsupported" }
}

keywords! {
    /// Where a legality verdict stands, in the order of the issue list.
    Standing { Settled = "settled", Unsettled = "unsettled", Against = "against" }
}

/// A word for readers, and a key for stylesheets.
#[derive(Clone, Debug, Serialize)]
pub struct Tag {
    /// The keyword, as in the site's JSON.
    pub key: &'static str,
    /// What readers see.
    pub words: String,
}

/// Whether an issue is wrong behaviour, or a refusal to compile.
pub fn kind(outcome: Outcome) -> Kind {
    if outcome == Outcome::Rejected {
        Kind::Unsupported
    } else {
        Kind::Incorrect
    }
}

/// The careful words with which the site names a kind.
pub fn kind_words(kind: Kind) -> &'static str {
    match kind {
        Kind::Incorrect => "Appears to behave incorrectly",
        Kind::Unsupported => "Appears not to support",
    }
}

/// The badge for an issue's kind. Mixed evidence overrides it.
pub fn kind_tag(issue: &Issue) -> Tag {
    match issue.notes.mixed_reason {
        Some(_) => Tag {
            key: "mixed",
            words: "Mixed evidence".to_owned(),
        },
        None => Tag {
            key: kind(issue.outcome).as_str(),
            words: kind_words(kind(issue.outcome)).to_owned(),
        },
    }
}

/// How an issue fails, such as `compiler crash at link time`.
pub fn failure(outcome: Outcome, step: Step) -> &'static str {
    match (outcome, step) {
        (Outcome::WrongAnswer, _) => "wrong answer",
        (Outcome::Crash, _) => "crashes or aborts at run time",
        (Outcome::RunError, _) => "run-time error",
        (Outcome::FellBackToHost, _) => "ran on the host",
        (Outcome::Timeout, Step::Run) => "hangs at run time",
        (Outcome::Timeout, Step::Compile | Step::Link) => "compiler hangs",
        (Outcome::Ice, Step::Link) => "compiler crash at link time",
        (Outcome::Ice, Step::Compile | Step::Run) => "compiler crash",
        (Outcome::Rejected, Step::Link) => "refused at link time",
        (Outcome::Rejected, Step::Compile | Step::Run) => "refused at compile time",
    }
}

/// When an issue shows, as a filter names it.
pub fn step(step: Step) -> &'static str {
    match step {
        Step::Run => "Run time",
        Step::Link => "Link time",
        Step::Compile => "Compile time",
    }
}

/// How a run ended, for someone who does not know the harness.
pub fn ending(stage: Stage) -> &'static str {
    match stage {
        Stage::RunOk => "the program exits normally",
        Stage::CompileOk => "the program builds",
        Stage::RunFail => "the run fails",
        Stage::RunTimeout => "the run times out",
        Stage::CompileFail => "the build fails",
        Stage::CompileTimeout => "the build times out",
        Stage::NotApplicable | Stage::HarnessError => "nothing ran",
    }
}

/// A status without its release, such as `Fixed`.
pub fn status_name(status: Status) -> &'static str {
    match status {
        Status::Open => "Open",
        Status::Changed => "Changed",
        Status::Mixed => "Mixed evidence",
        Status::Fixed => "Fixed",
        Status::NotReproduced => "Not reproduced",
        Status::NotRun => "Not yet run",
    }
}

/// A status with the release that it holds from: `Fixed in CCE 21.0.3`.
pub fn status(config: &Config, status: Status, release: Option<ReleaseId>) -> Tag {
    status_in(
        status,
        release.map(|release| config.releases[release].label.as_str()),
    )
}

/// As [`status`], for a place that names the family already: `Fixed in 21.0.3`.
pub fn status_in_family(config: &Config, status: Status, release: Option<ReleaseId>) -> Tag {
    status_in(
        status,
        release.map(|release| config.releases[release].version.as_str()),
    )
}

fn status_in(status: Status, release: Option<&str>) -> Tag {
    let name = status_name(status);
    Tag {
        key: status.as_str(),
        words: release.map_or_else(|| name.to_owned(), |release| format!("{name} in {release}")),
    }
}

/// A verdict on whether a program is legal, as the site shows it.
pub struct LegalityLabel {
    /// What follows "The program's legality is".
    pub words: &'static str,
    pub standing: Standing,
}

/// What is known of whether a program is legal, and where that stands.
pub fn legality(legality: Legality) -> LegalityLabel {
    let words = match legality {
        Legality::Confirmed => "independently confirmed",
        Legality::Checked => "checked by the rules engine and another compiler family",
        Legality::Supported => "supported by outside evidence",
        Legality::Ruled => "settled by a maintainer's ruling",
        Legality::Unconfirmed => "not independently confirmed",
        Legality::Open => "not yet settled",
        Legality::Contested => "contested",
        Legality::Refuted => "refuted by the rules engine",
    };
    let standing = match legality {
        Legality::Confirmed | Legality::Checked | Legality::Supported | Legality::Ruled => {
            Standing::Settled
        }
        Legality::Unconfirmed | Legality::Open => Standing::Unsettled,
        Legality::Contested | Legality::Refuted => Standing::Against,
    };
    LegalityLabel { words, standing }
}

/// A language's name.
pub fn lang(lang: Lang) -> &'static str {
    match lang {
        Lang::C => "C",
        Lang::Cpp => "C++",
        Lang::Fortran => "Fortran",
    }
}

/// A programming model's name.
pub fn model(model: Model) -> &'static str {
    match model {
        Model::Omp => "OpenMP",
        Model::Acc => "OpenACC",
    }
}

/// A cell's state. A refusal is not called incorrect.
pub fn state(outcome: Outcome, state: State) -> &'static str {
    match state {
        State::FailsLike if outcome == Outcome::Rejected => "not supported",
        State::FailsLike => "behaves incorrectly",
        State::FailsDifferently => "fails another way",
        State::Correct => "correct",
        State::Unknown => "unknown",
        State::NotApplicable => "n/a",
    }
}

/// The words for a cell's conclusion, in a list or a comparison.
pub fn conclusion(conclusion: Conclusion) -> &'static str {
    match conclusion {
        Conclusion::HasIssue => "has the issue",
        Conclusion::FailsOtherwise => "fails another way",
        Conclusion::Correct => "correct",
        Conclusion::Unknown => "unknown",
        Conclusion::NotApplicable => "n/a",
    }
}

/// The state that a cell would have if all its runs showed this.
pub fn state_of(shows: Shows) -> State {
    match shows {
        Shows::Issue => State::FailsLike,
        Shows::OtherFailure => State::FailsDifferently,
        Shows::Pass => State::Correct,
        Shows::Uncompared | Shows::NoResult => State::Unknown,
    }
}

/// What one run shows.
pub fn shows(outcome: Outcome, shows: Shows) -> &'static str {
    match shows {
        Shows::Issue | Shows::OtherFailure | Shows::Pass => state(outcome, state_of(shows)),
        Shows::Uncompared => "fails, with nothing to compare with",
        Shows::NoResult => "no result",
    }
}

/// Why a cell is unknown, in few words; empty for any other.
pub fn unknown_because(cell: &Cell) -> Cow<'static, str> {
    match cell.reason {
        Reason::None | Reason::NotApplicable => "".into(),
        Reason::VariesBetweenRuns | Reason::VariesBetweenEnvironments => {
            let failed = cell.runs() - cell.passes();
            match cell.issue_runs() {
                0 => format!("{failed} of {} runs fail", cell.runs()).into(),
                shown => format!("intermittent: {shown} of {} runs", cell.runs()).into(),
            }
        }
        Reason::NothingToCompare
        | Reason::RanOnHost
        | Reason::Unchecked
        | Reason::MachineFailed
        | Reason::BrokenInstall
        | Reason::NoResult
        | Reason::NotRun => cell.reason.as_str().into(),
    }
}

/// The state whose colour and sign a support test's result is drawn with.
pub fn support_style(state: SupportState) -> State {
    match state {
        SupportState::Correct => State::Correct,
        SupportState::Incorrect => State::FailsLike,
        SupportState::Unsupported => State::FailsDifferently,
        SupportState::Unknown => State::Unknown,
    }
}

/// A recipe's variable, as a reader knows it.
pub fn variable(name: &str) -> &str {
    match name {
        "rocm" => "ROCm",
        "cuda" => "CUDA",
        _ => name,
    }
}

/// What a construct is, in one word.
pub fn construct_kind(kind: ConstructKind) -> &'static str {
    match kind {
        ConstructKind::Directive => "directive",
        ConstructKind::Clause => "clause",
        ConstructKind::Feature => "feature",
    }
}
