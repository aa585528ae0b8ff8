//! What `run` says while it works, and when it ends.

use crate::campaign::{Outcome, PlannedRun, Summary};
use crate::commands::terminal;
use crate::diagnostic::Severity;
use crate::prose::count;
use crate::runner::RunVerdict;
use indicatif::{ProgressBar, ProgressStyle};
use std::time::Duration;

/// How many runs are named for one reason.
const MOST_NAMED: usize = 3;

/// A line for each run that ends, and under them, on a terminal, a bar.
pub struct Progress {
    bar: ProgressBar,
    runs: usize,
}

impl Progress {
    /// Shows the bar for this many runs, until the value is dropped.
    pub fn new(runs: usize) -> Self {
        let style = ProgressStyle::with_template("Running [{bar:30}] {pos}/{len}, {elapsed}")
            .expect("a valid template")
            .progress_chars("=> ");
        let bar = ProgressBar::new(runs as u64).with_style(style);
        // The clock goes on while all jobs wait in a queue.
        bar.enable_steady_tick(Duration::from_secs(1));
        Self { bar, runs }
    }

    /// Counts a run, and says what came of it.
    pub fn ended(&self, run: &PlannedRun, outcome: &Outcome) {
        let is_control = run.variant.control.is_some();
        let words = match outcome {
            Outcome::Row(RunVerdict::NotReproduced) => "passes",
            Outcome::Row(_) if is_control => "fails",
            Outcome::Row(RunVerdict::Reproduced) => "reproduced",
            Outcome::Row(RunVerdict::FailsAnotherWay) => "fails another way",
            Outcome::Row(RunVerdict::NothingToCompare) => "fails",
            Outcome::CouldNotTell(_) | Outcome::NoAnswer(_) => "no result",
        };
        self.bar.inc(1);
        let position = self.bar.position();
        let line = format!("[{position}/{}] {}: {words}", self.runs, run.label());
        self.bar.suspend(|| terminal::note(&line));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Prints one warning for each reason that left runs without a row, and names the first few runs.
pub fn warn_of_runs_without_row(summary: &Summary) {
    for (reason, labels) in &summary.without_row {
        let mut message = format!("no result from {}: {reason}", count(labels.len(), "run"));
        for label in labels.iter().take(MOST_NAMED) {
            message += &format!("\n  {label}");
        }
        if labels.len() > MOST_NAMED {
            message += &format!("\n  and {} more", labels.len() - MOST_NAMED);
        }
        terminal::labelled(Severity::Warning, &message);
    }
}
