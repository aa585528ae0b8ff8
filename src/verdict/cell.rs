//! The state of one cell.

use super::run::Class;
use super::tally::{Runs, Tally};
use crate::catalog::{Date, Env, Stage};
use crate::diagnostic::Place;
use crate::keyword::keywords;

keywords! {
    State {
        FailsLike = "fails-like",
        FailsDifferently = "fails-differently",
        Correct = "correct",
        Unknown = "unknown",
        NotApplicable = "na",
    }
}

keywords! {
    Reason {
        None = "",
        VariesBetweenRuns = "varies between runs",
        VariesBetweenEnvironments = "varies between environments",
        NothingToCompare = "nothing to compare with",
        NotApplicable = "not applicable",
        RanOnHost = "reported running on the host",
        Unchecked = "the right answer is not known",
        NoResult = "no result",
        NotRun = "not run",
    }
}

keywords! {
    /// What a cell means for a summary, worst first. An intermittent cell has the issue.
    Conclusion {
        HasIssue = "fails-like",
        FailsOtherwise = "fails-differently",
        Correct = "correct",
        Unknown = "unknown",
        NotApplicable = "na",
    }
}

impl Conclusion {
    pub fn of(state: State, issue_runs: u32) -> Self {
        match state {
            State::FailsLike => Self::HasIssue,
            State::Unknown if issue_runs > 0 => Self::HasIssue,
            State::FailsDifferently => Self::FailsOtherwise,
            State::Correct => Self::Correct,
            State::Unknown => Self::Unknown,
            State::NotApplicable => Self::NotApplicable,
        }
    }

    pub fn is_verdict(self) -> bool {
        self <= Self::Correct
    }
}

/// What a counted run shows, once its cell has been compared with the affected toolchains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shows {
    Issue,
    OtherFailure,
    /// A symptom with nothing to compare with.
    Uncompared,
    Pass,
    NoResult,
}

#[derive(Debug)]
pub struct Cell {
    pub state: State,
    pub reason: Reason,
    /// `None` when there are no rows.
    pub evidence: Option<Box<Evidence>>,
}

#[derive(Debug)]
pub struct Evidence {
    /// All runs with a result.
    pub runs: Runs,
    pub issue: Runs,
    pub pass: Runs,
    pub has_symptoms: bool,
    /// What this cell's symptom runs were found to be.
    pub symptoms_show: Shows,
    pub stale: bool,
    pub names_link_step: bool,
    pub compiler_hung: bool,
    /// The one that speaks for the cell comes first.
    pub outputs: Vec<Output>,
}

#[derive(Debug)]
pub struct Output {
    pub shows: Shows,
    pub stage: Stage,
    pub date: Option<Date>,
    /// The stage line and the output.
    pub obs: String,
    /// For diagnostics alone: the site never names a row's file.
    pub place: Place,
}

impl Output {
    pub fn stage_line(&self) -> &str {
        self.parts().0
    }

    pub fn text(&self) -> &str {
        self.parts().1
    }

    fn parts(&self) -> (&str, &str) {
        let end = memchr::memchr(b'\n', self.obs.as_bytes());
        end.map_or((&self.obs, ""), |end| {
            (&self.obs[..end], &self.obs[end + 1..])
        })
    }

    pub fn is_failure(&self) -> bool {
        self.shows < Shows::Pass
    }
}

impl Cell {
    pub(super) fn without_rows(applicable: bool) -> Self {
        let (state, reason) = if applicable {
            (State::Unknown, Reason::NotRun)
        } else {
            (State::NotApplicable, Reason::NotApplicable)
        };
        Self {
            state,
            reason,
            evidence: None,
        }
    }

    pub(super) fn new(mut tally: Tally, stale: bool, symptoms_show: Shows) -> Self {
        let symptoms_if = |shows| {
            if symptoms_show == shows {
                tally.symptom
            } else {
                Runs::default()
            }
        };
        let (issue, uncompared) = (symptoms_if(Shows::Issue), symptoms_if(Shows::Uncompared));
        let (other, pass) = (
            tally.other.join(symptoms_if(Shows::OtherFailure)),
            tally.pass,
        );
        let (state, reason) = match [issue, other, pass, uncompared].map(|runs| runs.count > 0) {
            [true, false, false, false] => (State::FailsLike, Reason::None),
            [false, true, false, false] => (State::FailsDifferently, Reason::None),
            [false, false, true, false] => (State::Correct, Reason::None),
            [false, false, false, true] => (State::Unknown, Reason::NothingToCompare),
            [false, false, false, false] if tally.unchecked => (State::Unknown, Reason::Unchecked),
            [false, false, false, false] if tally.on_host => (State::Unknown, Reason::RanOnHost),
            [false, false, false, false] if tally.harness_error => {
                (State::Unknown, Reason::NoResult)
            }
            [false, false, false, false] => (State::NotApplicable, Reason::NotApplicable),
            _ => (
                State::Unknown,
                disagreement([issue, other, pass, uncompared]),
            ),
        };
        let shows = |class| match class {
            Class::Symptom => symptoms_show,
            Class::OtherFailure => Shows::OtherFailure,
            Class::Pass => Shows::Pass,
            Class::PassOnHost | Class::Unchecked | Class::NoResult => Shows::NoResult,
        };
        let precedence = |class: Class| (shows(class) != Shows::Issue, !class.has_result());
        tally
            .samples
            .sort_by(|a, b| (precedence(a.class), a.rank()).cmp(&(precedence(b.class), b.rank())));
        let outputs = tally.samples.into_iter().map(|sample| Output {
            shows: shows(sample.class),
            stage: sample.stage,
            date: sample.date,
            obs: sample.obs,
            place: sample.place,
        });
        let evidence = Evidence {
            runs: tally.symptom.join(tally.other).join(pass),
            issue,
            pass,
            has_symptoms: tally.symptom.count > 0,
            symptoms_show,
            stale,
            names_link_step: tally.names_link_step,
            compiler_hung: tally.compiler_hung,
            outputs: outputs.collect(),
        };
        Self {
            state,
            reason,
            evidence: Some(Box::new(evidence)),
        }
    }

    pub fn runs(&self) -> u32 {
        self.evidence
            .as_ref()
            .map_or(0, |evidence| evidence.runs.count)
    }

    pub fn issue_runs(&self) -> u32 {
        self.evidence
            .as_ref()
            .map_or(0, |evidence| evidence.issue.count)
    }

    pub fn has_issue(&self) -> bool {
        self.issue_runs() > 0
    }

    pub fn is_intermittent(&self) -> bool {
        self.state == State::Unknown && self.has_issue()
    }

    pub fn is_stale(&self) -> bool {
        self.evidence
            .as_ref()
            .is_some_and(|evidence| evidence.stale)
    }

    pub fn outputs(&self) -> &[Output] {
        self.evidence
            .as_ref()
            .map_or(&[], |evidence| &evidence.outputs)
    }

    pub fn conclusion(&self) -> Conclusion {
        Conclusion::of(self.state, self.issue_runs())
    }
}

/// A repeat is the first environment again.
fn disagreement(kinds: [Runs; 4]) -> Reason {
    let (first, repeat) = (1 << Env::First as u8, 1 << Env::Repeat as u8);
    let places =
        kinds.map(|runs| runs.envs & !repeat | if runs.envs & repeat == 0 { 0 } else { first });
    let shared = places.iter().map(|envs| envs.count_ones()).sum::<u32>()
        > places.iter().fold(0, |all, envs| all | envs).count_ones();
    if shared {
        Reason::VariesBetweenRuns
    } else {
        Reason::VariesBetweenEnvironments
    }
}

/// How much of a matrix rests on an earlier text of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Staleness {
    None,
    Some,
    All,
}

impl Staleness {
    /// Of those among these cells that have runs.
    pub fn of<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> Self {
        let stale = cells.clone().filter(|cell| cell.is_stale()).count();
        if stale == 0 {
            Self::None
        } else if stale == cells.filter(|cell| cell.runs() > 0).count() {
            Self::All
        } else {
            Self::Some
        }
    }
}
