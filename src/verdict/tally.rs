//! The runs of one cell, as they stream by: a few bytes for each, and some of their outputs.

use super::known::Fingerprint;
use super::reading::{CauseId, Failure, Reading};
use super::run::{Class, Why};
use crate::catalog::{Date, Env, Row, Stage};
use crate::diagnostic::Place;
use crate::limits;
use std::cmp::Reverse;
use std::sync::Arc;

/// How many samples a cell keeps of one kind of run until all rows are in. These are more than a
/// page shows, because some may turn out to be of a broken install.
const CANDIDATES: usize = 4 * limits::KEPT_OUTPUTS;

/// What is remembered of every run.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub class: Class,
    pub stage: Stage,
    pub env: Env,
    pub date: Option<Date>,
    /// It ran the present text of the program.
    pub is_current: bool,
    pub is_second_hand: bool,
    /// Set for a failure.
    pub failure: Option<Arc<Failure>>,
}

impl Run {
    fn new(row: &Row, is_current: bool, reading: &Reading) -> Self {
        Self {
            class: reading.class,
            stage: row.obs.stage,
            env: row.env,
            date: row.date,
            is_current,
            is_second_hand: row.source.is_some(),
            failure: reading.failure.clone(),
        }
    }

    pub fn fingerprint(&self) -> Option<&Fingerprint> {
        self.failure.as_ref().map(|failure| &failure.fingerprint)
    }

    pub fn cause(&self) -> Option<CauseId> {
        self.failure.as_ref().map(|failure| failure.cause)
    }

    /// Whether two runs have one class, and are both current or both not. Only such runs compete
    /// for a place among the samples.
    fn is_of_the_same_kind(&self, other: &Self) -> bool {
        self.class == other.class && self.is_current == other.is_current
    }
}

/// A run whose output is kept. It stands for all runs of its kind that have the same fingerprint.
#[derive(Debug)]
pub(super) struct Sample {
    pub run: Run,
    pub obs: Arc<str>,
    pub source: Option<String>,
    pub place: Place,
}

/// Puts samples in order, the best first, by comparing these fields in turn. No two unlike runs
/// tie, so that the order of rows cannot matter.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank<'a> {
    /// A run of our own comes first.
    is_second_hand: bool,
    newest: Reverse<Option<Date>>,
    obs: &'a str,
    source: Option<&'a str>,
}

impl Sample {
    pub fn rank(&self) -> Rank<'_> {
        Rank::new(&self.run, &self.obs, self.source.as_deref())
    }
}

impl<'a> Rank<'a> {
    fn new(run: &Run, obs: &'a str, source: Option<&'a str>) -> Self {
        Self {
            is_second_hand: run.is_second_hand,
            newest: Reverse(run.date),
            obs,
            source,
        }
    }
}

/// Every run of one cell, in no order.
#[derive(Debug, Default)]
pub(super) struct Tally {
    /// All of them.
    pub runs: Vec<Run>,
    /// The few whose outputs are kept.
    pub samples: Vec<Sample>,
}

impl Tally {
    /// Adds the run of a row, whose output gave this `reading`. It `is_current` if it ran the
    /// present text of the program.
    pub fn add(&mut self, row: &Row, is_current: bool, reading: &Reading) {
        let run = Run::new(row, is_current, reading);
        let as_sample = || Sample {
            run: run.clone(),
            obs: reading.kept_text.clone(),
            source: row.source.map(str::to_owned),
            place: row.file.at_line(row.line),
        };
        match self.rival_of(&run) {
            Some(position) => {
                let rival = &mut self.samples[position];
                if Rank::new(&run, &reading.kept_text, row.source) < rival.rank() {
                    *rival = as_sample();
                }
            }
            None => {
                // Most cells keep one sample, and a `Vec` would make room for four.
                self.samples.reserve_exact(1);
                self.samples.push(as_sample());
            }
        }
        self.runs.push(run);
    }

    /// Sets aside the failures of a broken install. `is_broken` is asked with the cause and the
    /// date of each failure.
    pub fn set_aside(&mut self, is_broken: impl Fn(CauseId, Option<Date>) -> bool) {
        let of_samples = self.samples.iter_mut().map(|sample| &mut sample.run);
        for run in self.runs.iter_mut().chain(of_samples) {
            if run.cause().is_some_and(|cause| is_broken(cause, run.date)) {
                run.class = Class::SetAside(Why::BrokenInstall);
            }
        }
    }

    /// Whether any run has a result.
    pub fn has_result(&self) -> bool {
        self.runs.iter().any(|run| run.class.has_result())
    }

    /// Whether only runs of an earlier text of the program have a result.
    pub fn is_stale(&self) -> bool {
        let is_current_result = |run: &Run| run.is_current && run.class.has_result();
        self.has_result() && !self.runs.iter().any(is_current_result)
    }

    /// Whether the runs that count are those of the present text of the program. If not, they are
    /// those of earlier texts. The two never count together.
    pub fn counts_current_runs(&self) -> bool {
        !self.is_stale() && self.runs.iter().any(|run| run.is_current)
    }

    /// The runs that count, those without a result included.
    pub fn counted(&self) -> impl Iterator<Item = &Run> {
        let counts_current_runs = self.counts_current_runs();
        self.runs
            .iter()
            .filter(move |run| run.is_current == counts_current_runs)
    }

    /// The fingerprints of the counted runs that show the symptom.
    pub fn symptoms(&self) -> impl Iterator<Item = &Fingerprint> {
        let runs = self.counted().filter(|run| run.class == Class::Symptom);
        runs.filter_map(Run::fingerprint)
    }

    /// The position of the sample that a new run must beat to be kept. That is the one of its kind
    /// with the same fingerprint, or else the worst of its kind if there is no room for another.
    /// It is `None` if the run can simply be added.
    fn rival_of(&self, run: &Run) -> Option<usize> {
        let mut count = 0;
        for (position, sample) in self.samples_of_the_kind_of(run) {
            if sample.run.fingerprint() == run.fingerprint() {
                return Some(position);
            }
            count += 1;
        }
        if count < CANDIDATES {
            return None;
        }
        let (worst, _) = self
            .samples_of_the_kind_of(run)
            .max_by_key(|(_, sample)| sample.rank())?;
        Some(worst)
    }

    /// The samples that a run competes with, each with its position.
    fn samples_of_the_kind_of(&self, run: &Run) -> impl Iterator<Item = (usize, &Sample)> {
        let samples = self.samples.iter().enumerate();
        samples.filter(|(_, sample)| sample.run.is_of_the_same_kind(run))
    }
}
