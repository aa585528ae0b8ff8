//! Carrying out a plan: first the probes, then the runs, each by the runner of run.sh.

use super::plan::PlannedRun;
use super::processes::{Ended, Launcher, Task};
use super::rows_file::RowsFile;
use crate::catalog::{CellId, IssueId};
use crate::diagnostic::Diagnostic;
use crate::prose::clip;
use crate::runner::{Answer, Probe, Reach, Request, RunVerdict, Scripts};
use crate::view::SiteView;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

/// What stays the same for all runs of a campaign.
pub struct Campaign<'a> {
    pub site: &'a SiteView<'a>,
    pub column: CellId,
    pub launcher: Launcher,
    /// Options of run.sh, such as `--no-setup`.
    pub runner_options: Vec<String>,
    pub rows: &'a RowsFile,
    /// Set this, as from a signal handler, to end the campaign early.
    pub stop: &'a AtomicBool,
}

/// What came of one run.
#[derive(Clone)]
pub enum Outcome {
    /// Its row has been written.
    Row(RunVerdict),
    /// The run says nothing about the compiler, or was skipped because its probe failed. The text
    /// is the reason.
    CouldNotTell(String),
    /// The runner never answered, as when its job is refused or cancelled.
    NoAnswer(String),
}

/// What came of all runs.
#[derive(Default)]
pub struct Summary {
    /// How many rows were written.
    pub rows: usize,
    /// For each reason, the labels of the runs that it left without a row.
    pub without_row: BTreeMap<String, Vec<String>>,
    /// Whether a job was refused or cancelled.
    pub lost_a_job: bool,
}

/// What a probe means for the programs that need it.
enum Probed {
    /// The compiler works at least in part, so they are worth trying.
    Try(ProbeResult),
    /// Nothing works, so each gets this outcome without being run.
    Skip(Outcome),
}

/// How far a probe got. If it compiled but did not run, say, then only a program that fails to
/// compile gets a result.
struct ProbeResult {
    reach: Reach,
    /// Why the probe got no further. Empty when it ran.
    shortfall: String,
}

/// A run that is worth making, with what its probe found.
struct Attempt<'a> {
    run: &'a PlannedRun<'a>,
    probe: &'a ProbeResult,
}

impl Campaign<'_> {
    /// Makes the runs, and calls `tell` as each ends or is skipped. After a stop, the summary
    /// leaves out the runs that were not made. After an error, the rows so far stay.
    pub fn carry_out(
        &self,
        runs: &[PlannedRun],
        mut tell: impl FnMut(&PlannedRun, &Outcome),
    ) -> Result<Summary, Diagnostic> {
        let scripts = Scripts::new(self.site);
        let mut summary = Summary::default();
        let mut report = |run: &PlannedRun, outcome: &Outcome| {
            summary.add(run, outcome);
            tell(run, outcome);
        };

        let probed = self.probe(&scripts, runs)?;
        if self.is_stopped() {
            return Ok(Summary::default());
        }
        let mut attempts = Vec::new();
        for run in runs {
            match &probed[&Probe::of(run.variant)] {
                Probed::Try(probe) => attempts.push(Attempt { run, probe }),
                Probed::Skip(outcome) => report(run, outcome),
            }
        }

        let tasks = attempts
            .iter()
            .map(|attempt| (attempt, self.task_for(&scripts, attempt)));
        self.launcher.run(tasks, self.stop, |attempt, ended| {
            if let Some(outcome) = self.take_answer(attempt, &ended)? {
                report(attempt.run, &outcome);
            }
            Ok(())
        })?;
        Ok(summary)
    }

    /// Reads what a run answered, and appends its row if it has one. `None` for a run that has no
    /// row because the campaign was stopped.
    fn take_answer(&self, attempt: &Attempt, ended: &Ended) -> Result<Option<Outcome>, Diagnostic> {
        let outcome = match Answer::find(&ended.stdout) {
            Some(Answer::Result { verdict, row }) => {
                self.rows.append(&row)?;
                Outcome::Row(verdict)
            }
            _ if self.is_stopped() => return Ok(None),
            Some(Answer::CouldNotTell { reason }) => attempt.could_not_tell(reason),
            Some(Answer::Probed { .. }) | None => no_answer(ended),
        };
        Ok(Some(outcome))
    }

    /// Makes each probe that the runs need, once.
    fn probe(
        &self,
        scripts: &Scripts,
        runs: &[PlannedRun],
    ) -> Result<BTreeMap<Probe, Probed>, Diagnostic> {
        // An issue's script holds the probes that it needs, so any one issue will do for a probe.
        let needed: BTreeMap<Probe, IssueId> = runs
            .iter()
            .map(|run| (Probe::of(run.variant), run.issue_id))
            .collect();
        let tasks = needed
            .into_iter()
            .map(|(probe, issue)| (probe, self.task(scripts, issue, &Request::Probe(probe))));
        let mut probed = BTreeMap::new();
        self.launcher.run(tasks, self.stop, |&probe, ended| {
            probed.insert(probe, Probed::from_answer(&ended));
            Ok(())
        })?;
        Ok(probed)
    }

    fn task_for(&self, scripts: &Scripts, attempt: &Attempt) -> Task {
        let run = attempt.run;
        // A launcher may choose a node whose GPU is down, so there each run probes for itself.
        let runs_where_probed = self.launcher.command.is_none();
        let request = Request::Run {
            issue: &run.issue.id,
            control: run.variant.control.map(|control| control.name.as_str()),
            env: run.env,
            probed: runs_where_probed.then_some(attempt.probe.reach),
        };
        self.task(scripts, run.issue_id, &request)
    }

    fn task(&self, scripts: &Scripts, issue: IssueId, request: &Request) -> Task {
        let (toolchain, target) = self.site.config.at(self.column);
        let mut arguments = request.arguments(&toolchain.id, &target.id);
        arguments.extend_from_slice(&self.runner_options);
        Task {
            script: scripts.for_campaign(&[issue]),
            arguments,
        }
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

impl Probed {
    fn from_answer(ended: &Ended) -> Self {
        match Answer::find(&ended.stdout) {
            Some(Answer::Probed { reach, reason }) if reach > Reach::Nothing => {
                Self::Try(ProbeResult {
                    reach,
                    shortfall: reason,
                })
            }
            Some(Answer::Probed { reason, .. } | Answer::CouldNotTell { reason }) => {
                Self::Skip(Outcome::CouldNotTell(reason))
            }
            Some(Answer::Result { .. }) | None => Self::Skip(no_answer(ended)),
        }
    }
}

impl Attempt<'_> {
    /// Adds to the runner's reason why the probe fell short. The runner may not know that, as it is
    /// told only how far the probe got.
    fn could_not_tell(&self, reason: String) -> Outcome {
        let shortfall = &self.probe.shortfall;
        if shortfall.is_empty() || reason.contains(shortfall) {
            return Outcome::CouldNotTell(reason);
        }
        Outcome::CouldNotTell(format!("{reason}; {shortfall}"))
    }
}

/// The outcome of a job that ended without the runner's answer. It quotes the last two lines of
/// standard error, where a launcher says why it gave up.
fn no_answer(ended: &Ended) -> Outcome {
    let lines: Vec<&str> = ended
        .stderr
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let last_lines = lines[lines.len().saturating_sub(2)..].join("; ");
    let mut reason = format!("the job ended without an answer ({})", ended.status);
    if !last_lines.is_empty() {
        reason += &format!(": {}", clip(&last_lines, 400));
    } else if ended.status.success() {
        reason += ": the launcher must wait for its job, and pass standard input and output on";
    }
    Outcome::NoAnswer(reason)
}

impl Summary {
    fn add(&mut self, run: &PlannedRun, outcome: &Outcome) {
        match outcome {
            Outcome::Row(_) => self.rows += 1,
            Outcome::CouldNotTell(reason) | Outcome::NoAnswer(reason) => {
                let labels = self.without_row.entry(reason.clone()).or_default();
                labels.push(run.label());
            }
        }
        self.lost_a_job |= matches!(outcome, Outcome::NoAnswer(_));
    }
}
