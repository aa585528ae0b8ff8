//! Compares signatures by their hashes, which are small and give away no private text.

use super::Signature;
use serde::Serialize;

/// A [`Signature`] as hashes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint {
    shape: u32,
    also: Option<u32>,
    numbers: Box<[u32]>,
}

impl Fingerprint {
    pub fn of(signature: &Signature) -> Self {
        let without_report = signature.words_without_report.as_ref();
        Self {
            shape: hash(&[signature.class, ":", &signature.words]),
            also: without_report.map(|words| hash(&["crash:", words])),
            numbers: signature
                .numbers
                .iter()
                .map(|number| hash(&[number]))
                .collect(),
        }
    }
}

/// FNV-1a of the joined parts. `run.sh` computes it too, with no module to help it.
fn hash(parts: &[&str]) -> u32 {
    let mut hash = 0x811c_9dc5_u32;
    for byte in parts.iter().flat_map(|part| part.bytes()) {
        hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    }
    hash
}

/// One way in which an issue is known to fail. Each number is the FNV-1a hash of a text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct KnownFailure {
    /// Of a signature's class, a colon and its words.
    pub shape: u32,
    /// The `shape` of the same crash when no shell or launcher reports it.
    pub also: Option<u32>,
    /// Of each number. `None` where runs differ, as with garbage values: any number matches there.
    pub numbers: Vec<Option<u32>>,
}

impl KnownFailure {
    /// What some runs have in common: one for each shape, in an order that is not that of the runs.
    pub(super) fn of_runs<'a>(runs: impl Iterator<Item = &'a Fingerprint>) -> Vec<Self> {
        let mut failures = Vec::<Self>::new();
        for run in runs {
            let key = (run.shape, run.also);
            match failures.binary_search_by_key(&key, |known| (known.shape, known.also)) {
                Ok(position) => failures[position].widen(run),
                Err(position) => failures.insert(position, Self::exactly(run)),
            }
        }
        failures
    }

    pub(super) fn matches(&self, run: &Fingerprint) -> bool {
        if self.shape != run.shape {
            return self.also == Some(run.shape) || run.also == Some(self.shape);
        }
        let mut numbers = self.numbers.iter().zip(&run.numbers);
        numbers.all(|(known, number)| known.is_none_or(|known| known == *number))
    }

    fn exactly(run: &Fingerprint) -> Self {
        let numbers = run.numbers.iter().copied().map(Some).collect();
        Self {
            shape: run.shape,
            also: run.also,
            numbers,
        }
    }

    fn widen(&mut self, run: &Fingerprint) {
        for (known, number) in self.numbers.iter_mut().zip(&run.numbers) {
            *known = known.filter(|known| known == number);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::read_output;
    use super::*;
    use crate::catalog::Obs;
    use crate::logs::Reader;

    fn fingerprint(obs: &str) -> Fingerprint {
        let obs = Obs::parse(obs).unwrap();
        let reader = Reader::default();
        Fingerprint::of(&Signature::of(
            &obs,
            &read_output(&reader, obs.stage, obs.output()),
        ))
    }

    fn is_like(affected: &[&str], other: &str) -> bool {
        let runs: Vec<Fingerprint> = affected.iter().map(|obs| fingerprint(obs)).collect();
        let known = KnownFailure::of_runs(runs.iter());
        known
            .iter()
            .any(|failure| failure.matches(&fingerprint(other)))
    }

    #[test]
    fn a_number_must_be_equal_unless_it_is_garbage() {
        let garbage = ["RUN_OK\nn=4 sum=1e9\n", "RUN_OK\nn=4 sum=-0x7f\n"];
        assert!(is_like(&garbage, "RUN_OK\nn=4 sum=3\n"));
        assert!(!is_like(&garbage, "RUN_OK\nn=5 sum=3\n"));
        assert!(!is_like(&garbage[..1], "RUN_OK\nn=4 sum=3\n"));
    }

    #[test]
    fn line_ends_and_colours_change_no_signature() {
        for obs in [
            "RUN_OK\nn=4\n",
            "RUN_FAIL signal=6\nbad\n",
            "COMPILE_FAIL\nerror: no\n",
        ] {
            assert_eq!(
                fingerprint(obs),
                fingerprint(&obs.replace('\n', "\x1b[0m\r\n"))
            );
        }
    }

    #[test]
    fn a_launcher_changes_no_signature() {
        let exited = "RUN_FAIL rc=1\n0: sum=3\nsrun: error: n1: task 0: Exited with exit code 1\n\
            srun: Terminating StepId=7.0\n";
        assert!(is_like(&["RUN_FAIL rc=1\nsum=3\n"], exited));

        let direct = "RUN_FAIL rc=139 signal=11\nstarting\n";
        let reported = "RUN_FAIL rc=139\nstarting\nsrun: error: n1: task 0: Segmentation fault\n";
        assert!(is_like(&[direct], reported));
        assert!(is_like(&[reported], direct));
        assert!(is_like(
            &[reported],
            "RUN_FAIL rc=139\nflux-job: task(s) Segmentation fault\n"
        ));
    }

    #[test]
    fn two_signals_and_two_reasons_to_abort_are_different_failures() {
        let fault = "RUN_FAIL rc=139\nstarting\nSegmentation fault\n";
        assert!(!is_like(&[fault], "RUN_FAIL rc=135\nstarting\nBus error\n"));
        let abort = "RUN_FAIL rc=134\nqueue is full\nAborted\n";
        assert!(!is_like(&[abort], "RUN_FAIL rc=134\nbad handle\nAborted\n"));
    }
}
