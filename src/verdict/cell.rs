//! One program on one toolchain and target: its state, and the evidence for it.

use super::evidence::{Evidence, Output, Recorded, SetAside};
use super::reading::CauseId;
use super::run::{Class, Shows, Why};
use super::runs::{EnvSet, Runs};
use super::tally::Tally;
use crate::catalog::Date;
use crate::keyword::keywords;

keywords! {
    /// What a cell's counted runs come to.
    State {
        /// All show this issue.
        FailsLike = "fails-like",
        /// All fail in another way.
        FailsDifferently = "fails-differently",
        /// All pass.
        Correct = "correct",
        /// They disagree, or there are none: see its [`Reason`].
        Unknown = "unknown",
        /// The toolchain cannot run this program on this target.
        NotApplicable = "na",
    }
}

keywords! {
    /// Why a cell has no plain verdict.
    Reason {
        None = "",
        VariesBetweenRuns = "varies between runs",
        VariesBetweenEnvironments = "varies between environments",
        NothingToCompare = "nothing to compare with",
        NotApplicable = "not applicable",
        RanOnHost = "reported running on the host",
        Unchecked = "the answer was not checked",
        MachineFailed = "the machine failed",
        BrokenInstall = "the install was broken",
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
    /// Of a cell in this state, in which so many runs show the issue.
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

    /// Whether it says that the program fails, or that it is correct.
    pub fn is_verdict(self) -> bool {
        matches!(self, Self::HasIssue | Self::FailsOtherwise | Self::Correct)
    }
}

/// The verdict on one program with one toolchain on one target.
#[derive(Debug)]
pub struct Cell {
    /// What its counted runs come to.
    pub state: State,
    /// Why it is unknown or not applicable.
    pub reason: Reason,
    /// `None` when there are no rows.
    pub evidence: Option<Box<Evidence>>,
}

impl Cell {
    pub(super) fn without_rows(is_applicable: bool) -> Self {
        let reason = if is_applicable {
            Reason::NotRun
        } else {
            Reason::NotApplicable
        };
        Self {
            state: state_for(reason),
            reason,
            evidence: None,
        }
    }

    /// `symptoms_show` is what this cell's symptom runs were found to be.
    pub(super) fn new(tally: Tally, symptoms_show: Shows) -> Self {
        let why_no_result = (!tally.has_result()).then(|| why_no_result(&tally));
        let evidence = Evidence::new(tally, symptoms_show);
        let reason = if let Some(reason) = why_no_result {
            reason
        } else if evidence.uncompared.count == evidence.runs.count {
            Reason::NothingToCompare
        } else {
            disagreement(&evidence)
        };
        let state = match reason {
            Reason::None if evidence.issue.count > 0 => State::FailsLike,
            Reason::None if evidence.pass.count > 0 => State::Correct,
            Reason::None => State::FailsDifferently,
            _ => state_for(reason),
        };
        Self {
            state,
            reason,
            evidence: Some(Box::new(evidence)),
        }
    }

    /// The answer from its evidence. A cell without rows gives zero, `false` or nothing.
    fn ask<'a, T: Default>(&'a self, question: impl FnOnce(&'a Evidence) -> T) -> T {
        self.evidence.as_deref().map(question).unwrap_or_default()
    }

    /// How many runs count and have a result.
    pub fn runs(&self) -> u32 {
        self.ask(|evidence| evidence.runs.count)
    }

    /// How many of them show this issue.
    pub fn issue_runs(&self) -> u32 {
        self.ask(|evidence| evidence.issue.count)
    }

    /// How many of them pass.
    pub fn passes(&self) -> u32 {
        self.ask(|evidence| evidence.pass.count)
    }

    /// How many of them fail in another way.
    pub fn other_failures(&self) -> u32 {
        self.ask(|evidence| evidence.other.count)
    }

    /// Whether it has a result, and only from second-hand runs.
    pub fn is_reported(&self) -> bool {
        self.ask(|evidence| evidence.runs.count > 0 && evidence.first_hand.count == 0)
    }

    /// Where its second-hand outputs were reported.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.outputs()
            .iter()
            .filter_map(|output| output.source.as_deref())
    }

    /// The first-hand runs of the present text that have a result.
    pub fn own_runs(&self) -> Runs {
        self.ask(|evidence| {
            if evidence.stale {
                Runs::default()
            } else {
                evidence.first_hand
            }
        })
    }

    /// Whether any counted run shows this issue.
    pub fn has_issue(&self) -> bool {
        self.issue_runs() > 0
    }

    /// Whether only some of the counted runs show this issue.
    pub fn is_intermittent(&self) -> bool {
        self.state == State::Unknown && self.has_issue()
    }

    /// Whether some counted run fails in another way, and none shows this issue.
    pub fn fails_otherwise(&self) -> bool {
        !self.has_issue() && self.other_failures() > 0
    }

    /// Whether its result rests on an earlier text of the program.
    pub fn is_stale(&self) -> bool {
        self.ask(|evidence| evidence.stale)
    }

    /// A few unlike outputs. The one that speaks for the cell comes first. Beside a result, those
    /// of runs that were set aside are left out: they are no evidence.
    pub fn outputs(&self) -> &[Output] {
        let outputs = self.ask(|evidence| &evidence.outputs[..]);
        if self.runs() == 0 {
            return outputs;
        }
        &outputs[..outputs.partition_point(|output| output.set_aside.is_none())]
    }

    /// What one of the runs printed that were set aside for this reason.
    pub(super) fn output_set_aside(&self, why: Why) -> Option<&Output> {
        let outputs = self.ask(|evidence| &evidence.outputs[..]);
        outputs.iter().find(|output| output.set_aside == Some(why))
    }

    /// The runs that say nothing because the machine or the install failed, by reason.
    pub fn set_aside(&self) -> &[SetAside] {
        self.ask(|evidence| &evidence.set_aside[..])
    }

    /// Whether its run with this cause and date was set aside as that of a broken install.
    pub fn blames_the_install(&self, cause: CauseId, date: Option<Date>) -> bool {
        self.ask(|evidence| evidence.of_broken_install.contains(&(cause, date)))
    }

    /// The date of its earliest row, whatever came of it.
    pub fn first_run(&self) -> Option<Date> {
        self.ask(|evidence| evidence.first_run)
    }

    /// The date of the earliest run with the symptom, on any text of the program.
    pub fn first_seen(&self) -> Option<Date> {
        self.ask(|evidence| evidence.first_seen)
    }

    /// The dates of the passes on any text of the program, the earliest first.
    pub fn pass_dates(&self) -> &[Date] {
        self.ask(|evidence| &evidence.pass_dates[..])
    }

    /// Its runs with a result, on any text of the program.
    pub fn recorded(&self) -> Recorded {
        self.ask(|evidence| evidence.recorded)
    }

    /// What it means for a summary.
    pub fn conclusion(&self) -> Conclusion {
        Conclusion::of(self.state, self.issue_runs())
    }
}

fn state_for(reason: Reason) -> State {
    if reason == Reason::NotApplicable {
        State::NotApplicable
    } else {
        State::Unknown
    }
}

/// The most telling reason of any run, for a cell in which none has a result.
fn why_no_result(tally: &Tally) -> Reason {
    let has = |wanted: fn(Class) -> bool| tally.counted().any(|run| wanted(run.class));
    if has(|class| class == Class::Unchecked) {
        Reason::Unchecked
    } else if has(|class| class == Class::PassOnHost) {
        Reason::RanOnHost
    } else if has(|class| class == Class::SetAside(Why::BrokenInstall)) {
        Reason::BrokenInstall
    } else if has(|class| matches!(class, Class::SetAside(Why::Machine(_)))) {
        Reason::MachineFailed
    } else if has(|class| class == Class::NoResult) {
        Reason::NoResult
    } else {
        Reason::NotApplicable
    }
}

/// How the counted runs disagree, if they do. Two results in one environment vary between runs.
/// If each environment has one result, they vary between environments.
fn disagreement(evidence: &Evidence) -> Reason {
    let mut reason = Reason::None;
    let mut seen = EnvSet::default();
    for runs in [
        evidence.issue,
        evidence.other,
        evidence.uncompared,
        evidence.pass,
    ] {
        let places = runs.envs.places();
        if places.iter().any(|place| seen.contains(place)) {
            return Reason::VariesBetweenRuns;
        }
        if !places.is_empty() && !seen.is_empty() {
            reason = Reason::VariesBetweenEnvironments;
        }
        seen = seen.union(places);
    }
    reason
}

/// How much of a matrix rests on an earlier text of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Staleness {
    /// No cell does.
    None,
    /// Some do.
    Some,
    /// All that have a result do.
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
