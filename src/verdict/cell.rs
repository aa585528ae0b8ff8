//! One program on one toolchain and target: its state, and the evidence for it.

use super::evidence::{DatedPass, Evidence, Output, Recorded, SetAside};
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
    /// The conclusion for a cell in this state, of whose runs `issue_runs` show the issue.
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
    /// A cell that no row names. It `is_applicable` if its toolchain could run the program there.
    pub(super) fn without_rows(is_applicable: bool) -> Self {
        let reason = if is_applicable {
            Reason::NotRun
        } else {
            Reason::NotApplicable
        };
        Self {
            state: state_without_verdict(reason),
            reason,
            evidence: None,
        }
    }

    /// Decides a cell from its runs, whose symptom runs were found to show `symptoms_show`.
    pub(super) fn new(tally: Tally, symptoms_show: Shows) -> Self {
        if !tally.has_result() {
            let reason = why_no_result(&tally);
            return Self::with_reason(Evidence::new(tally, symptoms_show), reason);
        }
        let evidence = Evidence::new(tally, symptoms_show);
        let reason = if evidence.uncompared.count == evidence.runs.count {
            Reason::NothingToCompare
        } else {
            disagreement(&evidence)
        };
        Self::with_reason(evidence, reason)
    }

    /// The cell with this evidence. `reason` is why it has no plain verdict, or `Reason::None`
    /// if all its counted runs agree.
    fn with_reason(evidence: Evidence, reason: Reason) -> Self {
        let state = if reason != Reason::None {
            state_without_verdict(reason)
        } else if evidence.issue.count > 0 {
            State::FailsLike
        } else if evidence.pass.count > 0 {
            State::Correct
        } else {
            State::FailsDifferently
        };
        Self {
            state,
            reason,
            evidence: Some(Box::new(evidence)),
        }
    }

    /// Reads something from its evidence. A cell without rows has none, and gives zero, `false` or
    /// nothing.
    fn ask<'a, T: Default>(&'a self, question: impl FnOnce(&'a Evidence) -> T) -> T {
        self.evidence.as_deref().map(question).unwrap_or_default()
    }

    /// How many runs count and have a result.
    pub fn runs(&self) -> u32 {
        self.ask(|evidence| evidence.runs.count)
    }

    /// How many counted runs show this issue.
    pub fn issue_runs(&self) -> u32 {
        self.ask(|evidence| evidence.issue.count)
    }

    /// How many counted runs pass.
    pub fn passes(&self) -> u32 {
        self.ask(|evidence| evidence.pass.count)
    }

    /// How many counted runs fail in another way.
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

    /// A few unlike outputs. The one that speaks for the cell comes first. Those of runs that were
    /// set aside are no evidence, so they are given only if the cell has no result.
    pub fn outputs(&self) -> &[Output] {
        let outputs = self.ask(|evidence| &evidence.outputs[..]);
        if self.runs() == 0 {
            return outputs;
        }
        let first_set_aside = outputs.partition_point(|output| output.set_aside.is_none());
        &outputs[..first_set_aside]
    }

    /// The output of one of the runs that were set aside for this reason.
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

    /// Its passes that have a date, on any text of the program, in no order.
    pub fn dated_passes(&self) -> &[DatedPass] {
        self.ask(|evidence| &evidence.dated_passes[..])
    }

    /// All its rows, on any text of the program.
    pub fn recorded(&self) -> Recorded {
        self.ask(|evidence| evidence.recorded)
    }

    /// What it means for a summary.
    pub fn conclusion(&self) -> Conclusion {
        Conclusion::of(self.state, self.issue_runs())
    }
}

/// The state of a cell that has no plain verdict, for this reason.
fn state_without_verdict(reason: Reason) -> State {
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
    let by_result = [
        evidence.issue,
        evidence.other,
        evidence.uncompared,
        evidence.pass,
    ];
    let mut results = 0;
    let mut envs_so_far = EnvSet::default();
    for runs in by_result.iter().filter(|runs| runs.count > 0) {
        let envs = runs.envs.with_repeat_as_first();
        if envs.iter().any(|env| envs_so_far.contains(env)) {
            return Reason::VariesBetweenRuns;
        }
        envs_so_far = envs_so_far.union(envs);
        results += 1;
    }
    if results > 1 {
        Reason::VariesBetweenEnvironments
    } else {
        Reason::None
    }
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
    /// How many of these cells are stale. Those without a result are passed over.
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
