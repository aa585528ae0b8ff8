//! What one output says about one program: its class, how it failed, and the text to keep.
//!
//! None of this depends on where or when the program ran, so rows that print the same can share it.

use super::known::Fingerprint;
use super::run::{Class, classify, read_output, signal};
use super::{Signature, excerpt};
use crate::catalog::{Obs, Outcome, Pattern, Rules, Stage};
use crate::limits;
use crate::logs::{Log, Reader};
use std::hash::BuildHasher;
use std::sync::Arc;

/// What is kept of the stage line of a very long output, in bytes.
const LONGEST_STAGE_LINE: usize = 200;

/// One `obs`, as the judge has read it.
pub(super) struct Reading {
    pub class: Class,
    /// Set for a failure.
    pub failure: Option<Arc<Failure>>,
    /// The text that a cell may keep: all of the `obs`, or an excerpt if it is very long.
    pub kept_text: Arc<str>,
    is_kept_whole: bool,
}

impl Reading {
    /// Reads what a program with these `rules` printed. The error is the pattern that ran past its
    /// limit.
    pub fn new<'r>(
        reader: &Reader,
        outcome: Outcome,
        rules: &'r Rules,
        obs: &Obs,
    ) -> Result<Self, &'r Pattern> {
        let log = read_output(reader, obs.stage, obs.output());
        let class = classify(outcome, rules, obs, &log)?;
        let failure = class.is_failure().then(|| Failure::new(reader, obs, &log));
        let is_kept_whole = obs.text().len() <= limits::KEPT_OUTPUT;
        Ok(Self {
            class,
            failure: failure.map(Arc::new),
            kept_text: if is_kept_whole {
                obs.text().into()
            } else {
                shortened(obs, &log).into()
            },
            is_kept_whole,
        })
    }

    /// Whether this is the reading of just this text. That cannot be told from an excerpt, so for a
    /// very long output the answer is always no.
    pub fn is_of(&self, obs: &Obs) -> bool {
        self.is_kept_whole && *self.kept_text == *obs.text()
    }
}

/// The stage line, and then the start, the cause and the end of the output.
fn shortened(obs: &Obs, log: &Log) -> String {
    let stage_line = excerpt::start_of(obs.stage_line(), LONGEST_STAGE_LINE);
    let output = excerpt::within(log, limits::KEPT_OUTPUT);
    format!("{stage_line}\n{output}")
}

/// What is remembered of how a run failed.
#[derive(Debug)]
pub(super) struct Failure {
    /// Compares it with other runs of the same program.
    pub fingerprint: Fingerprint,
    /// Compares it with runs of other programs, to find a broken install.
    pub cause: CauseId,
    /// Whether the compiler failed, and its output names a step of linking.
    pub names_link_step: bool,
}

impl Failure {
    fn new(reader: &Reader, obs: &Obs, log: &Log) -> Self {
        let signature = Signature::of(obs, log);
        Self {
            fingerprint: Fingerprint::of(&signature),
            cause: CauseId::of(obs, &signature),
            names_link_step: obs.stage == Stage::CompileFail
                && reader.names_link_step(obs.output()),
        }
    }
}

/// The hash of a cause: equal for failures of different programs that have one cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CauseId(u64);

impl CauseId {
    /// The cause of a failed run that has this signature.
    ///
    /// The signature of a crash without a message is made of what the program printed, which
    /// differs from program to program. Such a crash is told by its signal instead.
    pub fn of(obs: &Obs, signature: &Signature) -> Self {
        let hasher = rustc_hash::FxBuildHasher;
        let has_no_message = matches!(signature.class, "crash" | "wrong");
        if has_no_message
            && obs.stage == Stage::RunFail
            && let Some(signal) = signal(obs)
            && signal != "0"
        {
            return Self(hasher.hash_one(signal));
        }
        Self(hasher.hash_one((signature.class, &signature.words, &signature.numbers)))
    }
}
