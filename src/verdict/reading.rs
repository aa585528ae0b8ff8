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
    /// All of the `obs`, unless it is very long.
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

    /// Whether it is known to have been made from just this text.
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
    pub fingerprint: Fingerprint,
    pub cause: CauseId,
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
