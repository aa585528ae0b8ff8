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
    /// The runner could not tell, or a probe showed that it would not: for this reason.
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
    /// Try them. Where the probe fell short, only one that fails as early gets a result.
    Try {
        reach: Reach,
        shortfall: String,
    },
    Skip(Outcome),
}

/// A run that is worth making, with what its probe found.
struct Attempt<'a> {
    run: &'a PlannedRun<'a>,
    reach: Reach,
    /// Why the probe got no further. Empty when it ran.
    shortfall: &'a str,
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
        let mut count = |run: &PlannedRun, outcome: &Outcome| {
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
                Probed::Try { reach, shortfall } => attempts.push(Attempt {
                    run,
                    reach: *reach,
                    shortfall,
                }),
                Probed::Skip(outcome) => count(run, outcome),
            }
        }

        let tasks = attempts
            .iter()
            .map(|attempt| (attempt, self.task_for(&scripts, attempt)));
        self.launcher.run(tasks, self.stop, |attempt, ended| {
            let outcome = match Answer::find(&ended.stdout) {
                Some(Answer::Result { verdict, row }) => {
                    self.rows.append(&row)?;
                    Outcome::Row(verdict)
                }
                // After a stop a finished row is still kept, but no other ending counts.
                _ if self.is_stopped() => return Ok(()),
                Some(Answer::CouldNotTell { reason }) => attempt.could_not_tell(reason),
                Some(Answer::Probed { .. }) | None => no_answer(&ended),
            };
            count(attempt.run, &outcome);
            Ok(())
        })?;
        Ok(summary)
    }

    /// Makes each probe that the runs need, once.
    fn probe(
        &self,
        scripts: &Scripts,
        runs: &[PlannedRun],
    ) -> Result<BTreeMap<Probe, Probed>, Diagnostic> {
        // A probe is in the script of any issue that needs it.
        let needed: BTreeMap<Probe, IssueId> = runs
            .iter()
            .map(|run| (Probe::of(run.variant), run.issue_id))
            .collect();
        let tasks = needed
            .into_iter()
            .map(|(probe, issue)| (probe, self.task(scripts, issue, &Request::Probe(probe))));
        let mut probed = BTreeMap::new();
        self.launcher.run(tasks, self.stop, |&probe, ended| {
            let meaning = match Answer::find(&ended.stdout) {
                Some(Answer::Probed { reach, reason }) if reach > Reach::Nothing => Probed::Try {
                    reach,
                    shortfall: reason,
                },
                Some(Answer::Probed { reason, .. } | Answer::CouldNotTell { reason }) => {
                    Probed::Skip(Outcome::CouldNotTell(reason))
                }
                Some(Answer::Result { .. }) | None => Probed::Skip(no_answer(&ended)),
            };
            probed.insert(probe, meaning);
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
            probed: runs_where_probed.then_some(attempt.reach),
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

impl Attempt<'_> {
    /// A run that was told how far the probe got does not know why, so that is added here.
    fn could_not_tell(&self, reason: String) -> Outcome {
        if self.shortfall.is_empty() || reason.contains(self.shortfall) {
            return Outcome::CouldNotTell(reason);
        }
        Outcome::CouldNotTell(format!("{reason}; {}", self.shortfall))
    }
}

/// A launcher says last why it gave up, so its last lines are the reason.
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
