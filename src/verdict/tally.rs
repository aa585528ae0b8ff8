//! The runs of one cell, as they stream by: a few bytes for each, and some of their outputs.

use super::known::Fingerprint;
use super::run::{Class, Why, signal};
use super::{Signature, excerpt};
use crate::catalog::{Date, Env, Obs, Row, Stage};
use crate::diagnostic::Place;
use crate::limits;
use crate::logs::{Log, Reader};
use std::borrow::Cow;
use std::cmp::Reverse;
use std::hash::BuildHasher;

/// Unlike outputs kept for a class of run until all rows are in. More than are shown, because
/// those of a broken install are then set aside.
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
    pub failure: Option<Box<Failure>>,
}

/// What is remembered of how a run failed.
#[derive(Clone, Debug)]
pub(super) struct Failure {
    pub fingerprint: Fingerprint,
    pub cause: CauseId,
    pub names_link_step: bool,
}

/// The hash of a cause: equal for failures of different programs that have one cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CauseId(u64);

impl CauseId {
    /// A crash without a message is told by its signal, since each program has its own banner.
    pub fn of(obs: &Obs, signature: &Signature) -> Self {
        let hasher = rustc_hash::FxBuildHasher;
        let signal = signal(obs).filter(|signal| obs.stage == Stage::RunFail && signal != "0");
        Self(match signature.class {
            "crash" | "wrong" if signal.is_some() => hasher.hash_one(signal),
            _ => hasher.hash_one((signature.class, &signature.words, &signature.numbers)),
        })
    }
}

impl Run {
    /// `log` is the row's output, as `reader` reads it.
    pub fn new(row: &Row, class: Class, is_current: bool, reader: &Reader, log: &Log) -> Self {
        let failure = class.is_failure().then(|| {
            let signature = Signature::of(&row.obs, log);
            Box::new(Failure {
                fingerprint: Fingerprint::of(&signature),
                cause: CauseId::of(&row.obs, &signature),
                names_link_step: row.obs.stage == Stage::CompileFail
                    && reader.names_link_step(row.obs.output()),
            })
        });
        Self {
            class,
            stage: row.obs.stage,
            env: row.env,
            date: row.date,
            is_current,
            is_second_hand: row.source.is_some(),
            failure,
        }
    }

    pub fn fingerprint(&self) -> Option<&Fingerprint> {
        self.failure.as_ref().map(|failure| &failure.fingerprint)
    }

    pub fn cause(&self) -> Option<CauseId> {
        self.failure.as_ref().map(|failure| failure.cause)
    }

    fn is_of_the_same_kind(&self, other: &Self) -> bool {
        self.class == other.class && self.is_current == other.is_current
    }
}

/// The run that stands for all those of its class that look alike.
#[derive(Debug)]
pub(super) struct Sample {
    pub run: Run,
    pub obs: String,
    pub source: Option<String>,
    pub place: Place,
}

/// Which of two samples is the better: the lesser. No two unlike runs tie, so that the order of
/// rows cannot matter.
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
    pub runs: Vec<Run>,
    pub samples: Vec<Sample>,
}

impl Tally {
    /// What is kept of a row's `obs`: all of it, unless it is very long.
    pub fn kept_text<'a>(row: &'a Row, log: &Log) -> Cow<'a, str> {
        let text = row.obs.text();
        if text.len() <= limits::KEPT_OUTPUT {
            return text.into();
        }
        let stage_line = text.lines().next().unwrap_or_default();
        let stage_line = excerpt::start_of(stage_line, 200);
        format!(
            "{stage_line}\n{}",
            excerpt::within(log, limits::KEPT_OUTPUT)
        )
        .into()
    }

    /// Adds the run of a row, whose [kept text](Self::kept_text) is `obs`.
    pub fn add(&mut self, run: Run, row: &Row, obs: &str) {
        let source = row.source;
        let rival = self.rival_of(&run);
        let rank = Rank::new(&run, obs, source);
        if rival.is_none_or(|rival| rank < self.samples[rival].rank()) {
            if let Some(rival) = rival {
                self.samples.swap_remove(rival);
            }
            self.samples.reserve_exact(1);
            self.samples.push(Sample {
                run: run.clone(),
                obs: obs.to_owned(),
                source: source.map(str::to_owned),
                place: row.file.at_line(row.line),
            });
        }
        self.runs.push(run);
    }

    /// Sets aside each failure whose cause and date fail a test.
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
        let mut results = self.runs.iter().filter(|run| run.class.has_result());
        self.has_result() && results.all(|run| !run.is_current)
    }

    /// Whether the runs that speak for the cell are the current ones, and not the older ones.
    pub fn current_runs_count(&self) -> bool {
        !self.is_stale() && self.runs.iter().any(|run| run.is_current)
    }

    /// The runs that speak for the cell, those without a result included.
    pub fn counted(&self) -> impl Iterator<Item = &Run> {
        let current = self.current_runs_count();
        self.runs
            .iter()
            .filter(move |run| run.is_current == current)
    }

    /// The fingerprints of the counted runs that show the symptom.
    pub fn symptoms(&self) -> impl Iterator<Item = &Fingerprint> {
        let runs = self.counted().filter(|run| run.class == Class::Symptom);
        runs.filter_map(Run::fingerprint)
    }

    /// The sample that a new run must beat: one that looks alike, or else the worst of too many.
    fn rival_of(&self, run: &Run) -> Option<usize> {
        let sample = |&position: &usize| &self.samples[position];
        let peers = (0..self.samples.len()).filter(|at| sample(at).run.is_of_the_same_kind(run));
        let alike = peers
            .clone()
            .find(|at| sample(at).run.fingerprint() == run.fingerprint());
        if alike.is_some() || peers.clone().count() < CANDIDATES {
            return alike;
        }
        peers.max_by_key(|at| sample(at).rank())
    }
}
