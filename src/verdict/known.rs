//! Compares signatures by their hashes, which are small and give away no private text.

use super::Signature;
use serde::Serialize;

/// A [`Signature`] as hashes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint {
    /// The hash of its class, a colon and its words.
    shape: u32,
    /// The `shape` of the same crash when no shell or launcher reports it.
    also: Option<u32>,
    /// The hash of each of its numbers.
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

/// The 32-bit FNV-1a hash of the joined parts. It is this simple one because `run.sh` must compute
/// it too, in plain Perl.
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
    /// The hash of a signature's class, a colon and its words.
    pub shape: u32,
    /// The `shape` of the same crash when no shell or launcher reports it.
    pub also: Option<u32>,
    /// The hash of each number. It is `None` where the runs differ, as with garbage values: any
    /// number matches there.
    pub numbers: Vec<Option<u32>>,
}

impl KnownFailure {
    /// The ways in which these runs fail: one for each shape. They are sorted, so that the order of
    /// the runs does not matter.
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

    /// Whether a run fails in this way.
    pub(super) fn matches(&self, run: &Fingerprint) -> bool {
        if self.shape != run.shape {
            // It may still be the same crash, which a launcher reported for only one of the two.
            return self.also == Some(run.shape) || run.also == Some(self.shape);
        }
        let mut pairs = self.numbers.iter().zip(&run.numbers);
        pairs.all(|(&known, &number)| known.is_none() || known == Some(number))
    }

    /// The failure of one run, with each of its numbers.
    fn exactly(run: &Fingerprint) -> Self {
        let numbers = run.numbers.iter().copied().map(Some).collect();
        Self {
            shape: run.shape,
            also: run.also,
            numbers,
        }
    }

    /// Makes it match another run of the same shape, by giving up each number that differs.
    fn widen(&mut self, run: &Fingerprint) {
        for (known, &number) in self.numbers.iter_mut().zip(&run.numbers) {
            if *known != Some(number) {
                *known = None;
            }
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
