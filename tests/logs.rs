//! The log reader against the outputs in `tests/logs/`, whose right answers are model-labelled.
//!
//! Each `[[log]]` has an `output`, the `phase` that printed it, and its `source`: a tracker's
//! thread, a campaign, the command that made it, or "written in the tool's form" where no real
//! output was at hand. Long lines and backtraces are cut short. In those from trackers, names,
//! paths and quoted source are replaced.
//!
//! The answer is `machine`, the fault; or `cause`, a part of each of its lines, and its `key`; or
//! neither, for an output with no line that the reader should take.

use offtarget_site::logs::{Fault, LinePattern, OwnLines, Phase, Reader};
use serde::Deserialize;

#[derive(Deserialize)]
struct File {
    log: Vec<Sample>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sample {
    name: String,
    source: String,
    phase: Phase,
    machine: Option<Fault>,
    #[serde(default)]
    cause: Vec<String>,
    key: Option<String>,
    output: String,
}

/// Every `[[log]]` of every file, named as `tool/name`.
fn samples() -> Vec<Sample> {
    let mut samples = Vec::new();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/logs")).unwrap() {
        let path = entry.unwrap().path();
        let file: File = toml::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let tool = path.file_stem().unwrap().to_string_lossy();
        for mut sample in file.log {
            sample.name = format!("{tool}/{}", sample.name);
            samples.push(sample);
        }
    }
    assert!(
        samples.len() >= 150,
        "only {} logs were found",
        samples.len()
    );
    samples
}

/// What is wrong with the reading of `output`, which should be that of the sample.
fn mistake(reader: &Reader, sample: &Sample, output: &str) -> Option<String> {
    let log = reader.read(output, sample.phase);
    let fault = log.machine_failure(false).map(|failure| failure.fault);
    if fault != sample.machine {
        return Some(format!("machine: {fault:?}"));
    }
    if fault.is_some() {
        return None;
    }
    let cause = log.cause();
    let numbers = cause.iter().flat_map(|cause| &cause.lines);
    let lines: Vec<&str> = numbers.map(|&number| log.line(number)).collect();
    let holds_each_part = lines
        .iter()
        .zip(&sample.cause)
        .all(|(line, part)| line.contains(part));
    if lines.len() != sample.cause.len() || !holds_each_part {
        return Some(format!("cause: {lines:?}"));
    }
    if log.cause_lines() != cause.as_ref().map(|cause| cause.lines.clone()) {
        return Some(format!("lines without the key: {:?}", log.cause_lines()));
    }
    let excerpt = log.excerpt(8);
    if !lines.iter().all(|line| excerpt.contains(line)) {
        return Some(format!("excerpt: {excerpt:?}"));
    }
    let key = cause.map(|cause| cause.key);
    (key != sample.key).then(|| format!("key: {key:?}"))
}

/// Checks each sample after a change that must not matter.
fn check_all(change: impl Fn(&Sample) -> String) {
    let reader = Reader::default();
    let mut mistakes = Vec::new();
    for sample in samples() {
        if let Some(mistake) = mistake(&reader, &sample, &change(&sample)) {
            mistakes.push(format!("{} {mistake} ({})", sample.name, sample.source));
        }
    }
    assert!(mistakes.is_empty(), "\n{}", mistakes.join("\n"));
}

#[test]
fn each_log_has_its_right_cause() {
    check_all(|sample| sample.output.clone());
}

#[test]
fn rank_prefixes_change_nothing() {
    for prefix in ["0: ", "[1,0]<stderr>:", "[3] ", "node07 12: "] {
        check_all(|sample| {
            sample
                .output
                .lines()
                .map(|line| format!("{prefix}{line}\n"))
                .collect()
        });
    }
}

#[test]
fn warnings_before_a_compilers_output_change_nothing() {
    let warning = "a.c:3:7: warning: unused variable 'error' [-Wunused-variable]\n    \
        3 |   int error; // fatal error: No space left on device\n      |       ^~~~~\n";
    check_all(|sample| match sample.phase {
        Phase::Compile => warning.repeat(20) + &sample.output,
        Phase::Run => sample.output.clone(),
    });
}

#[test]
fn a_timeout_is_no_machine_failure_because_the_harness_killed_the_job() {
    let reader = Reader::default();
    let fault = |output| {
        let failure = reader.read(output, Phase::Run).machine_failure(true);
        failure.map(|failure| failure.fault)
    };
    assert_eq!(
        fault("slurmstepd: error: *** STEP 1.0 ON n1 CANCELLED AT 10:00 ***\n"),
        None
    );
    assert_eq!(
        fault("srun: job 7 queued and waiting for resources\n"),
        Some(Fault::Scheduler)
    );
}

#[test]
fn an_excerpt_marks_each_cut() {
    let output = "note: a\n".repeat(20) + "error: bad clause\n" + &"note: b\n".repeat(20);
    let reader = Reader::default();
    assert_eq!(
        reader.read(&output, Phase::Compile).excerpt(5),
        "[17 lines left out]\nnote: a\nnote: a\nnote: a\nerror: bad clause\nnote: b\n\
         [19 lines left out]"
    );
}

#[test]
fn a_catalogs_own_lines_come_before_the_built_in_ones() {
    let lines = |pattern| vec![LinePattern::new(pattern).unwrap()];
    let reader = Reader::new(OwnLines {
        error: lines("^XL-\\d+ "),
        machine: lines("^node is draining"),
        ignore: lines("motd: command not found"),
        launcher: lines("^wrapper: "),
    });
    let log = reader.read(
        "motd: command not found\nwrapper: error: rc 1\nXL-7 bad map\n",
        Phase::Compile,
    );
    assert_eq!(log.machine_failure(false), None);
    assert_eq!(log.cause().unwrap().key, "xl bad map");
    let failure = reader
        .read("node is draining\n", Phase::Run)
        .machine_failure(false);
    assert_eq!(failure.unwrap().fault, Fault::Listed);
}
