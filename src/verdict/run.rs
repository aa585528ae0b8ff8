//! Classes one run: a pass, the symptom, another failure, or no result.

use crate::catalog::{Obs, Outcome, Pattern, Rules, Stage};
use crate::logs::{Fault, Log, Phase, Reader};
use std::borrow::Cow;

/// Why a run that failed, or even passed, says nothing about any issue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Why {
    /// The machine failed.
    Machine(Fault),
    /// Most controls fail with the same cause on this toolchain and target.
    BrokenInstall,
}

/// What one run is, before its cell is compared with the affected toolchains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// A `symptom` matches.
    Symptom,
    /// Neither `expect` nor a symptom matches.
    OtherFailure,
    /// `expect` matches.
    Pass,
    /// It passed, but says that it ran on the host: no result.
    PassOnHost,
    /// It passed, but nothing checked its answer, so a wrong one would have passed too: no result.
    Unchecked,
    /// No result, for this reason.
    SetAside(Why),
    /// The harness did not run it.
    NoResult,
    /// The toolchain cannot run it.
    NotApplicable,
}

impl Class {
    /// Whether such a run counts towards its cell's state.
    pub const fn has_result(self) -> bool {
        self.is_failure() || matches!(self, Self::Pass)
    }

    /// Whether the compiler or the program failed.
    pub const fn is_failure(self) -> bool {
        matches!(self, Self::Symptom | Self::OtherFailure)
    }
}

/// What a run shows, once its cell has been compared with the affected toolchains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shows {
    /// This issue.
    Issue,
    /// Another failure.
    OtherFailure,
    /// A symptom with nothing to compare with.
    Uncompared,
    /// The right behaviour.
    Pass,
    /// Nothing.
    NoResult,
}

/// Reads the output of a run that got to this stage.
pub fn read_output<'a>(reader: &'a Reader, stage: Stage, output: &'a str) -> Log<'a> {
    let phase = match stage {
        Stage::CompileOk | Stage::CompileFail | Stage::CompileTimeout => Phase::Compile,
        Stage::RunOk | Stage::RunFail | Stage::RunTimeout => Phase::Run,
        Stage::NotApplicable | Stage::HarnessError => Phase::Run,
    };
    let log = reader.read(output, phase);
    match stage {
        Stage::CompileOk | Stage::RunOk => log.of_success(),
        _ => log,
    }
}

/// Classes a run by its own row; `log` is its output. Whether its install was broken shows only
/// when all rows are in. The error is the pattern that ran past its limit.
pub fn classify<'r>(
    outcome: Outcome,
    rules: &'r Rules,
    obs: &Obs,
    log: &Log,
) -> Result<Class, &'r Pattern> {
    let has_compiled = match obs.stage {
        Stage::NotApplicable => return Ok(Class::NotApplicable),
        Stage::HarnessError => return Ok(Class::NoResult),
        Stage::CompileOk if !rules.compile_only => return Ok(Class::NoResult),
        Stage::CompileFail | Stage::CompileTimeout => false,
        Stage::CompileOk | Stage::RunOk | Stage::RunFail | Stage::RunTimeout => true,
    };
    if let Some(fault) = machine_fault(obs, log) {
        if names_the_fault(&rules.symptoms, obs, log)? {
            return Ok(Class::Symptom);
        }
        return Ok(Class::SetAside(Why::Machine(fault)));
    }
    // For a compile-only issue, whatever the program did after compiling is beside the point.
    if rules.compile_only && has_compiled && rules.expect.accepts_any_answer() {
        return Ok(Class::Pass);
    }
    if matches(&rules.expect, obs)? {
        return Ok(class_of_pass(outcome, rules, obs.output()));
    }
    for symptom in &rules.symptoms {
        if matches(symptom, obs)? {
            return Ok(Class::Symptom);
        }
    }
    Ok(Class::OtherFailure)
}

/// Whether a pattern matches a run. If it runs past its limit, the error is the pattern itself.
fn matches<'p>(pattern: &'p Pattern, obs: &Obs) -> Result<bool, &'p Pattern> {
    pattern.matches(obs).map_err(|_| pattern)
}

/// How the machine failed, if the output or the signal shows that it did.
fn machine_fault(obs: &Obs, log: &Log) -> Option<Fault> {
    let timed_out = matches!(obs.stage, Stage::RunTimeout | Stage::CompileTimeout);
    match log.machine_failure(timed_out) {
        Some(failure) => Some(failure.fault),
        None => ended_from_outside(obs, log),
    }
}

/// The fault of a run that ended with signal 9 or 15, and gives no reason. No program gets those
/// signals from a defect of its own: something outside sent them.
fn ended_from_outside(obs: &Obs, log: &Log) -> Option<Fault> {
    if !matches!(obs.stage, Stage::RunFail | Stage::CompileFail) {
        return None;
    }
    let fault = match signal(obs).as_deref() {
        Some("9") => Fault::Killed,
        Some("15") => Fault::Cancelled,
        _ => return None,
    };
    if log.has_cause() || chose_its_status(obs, log) {
        return None;
    }
    Some(fault)
}

/// Whether the program printed the status that it exited with, as in `errors=137` or `STOP 137`.
/// Then the status only looks like that of a signal.
fn chose_its_status(obs: &Obs, log: &Log) -> bool {
    if obs.field("signal=").is_some() {
        return false;
    }
    let Some(status) = obs.field("rc=") else {
        return false;
    };
    log.own_lines()
        .flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric()))
        .any(|word| word == status)
}

/// The value of `signal=` on the stage line. Without one, a status of 128 + N is signal N, as a
/// shell reports it.
pub(super) fn signal<'a>(obs: &'a Obs) -> Option<Cow<'a, str>> {
    if let Some(signal) = obs.field("signal=") {
        return Some(signal.into());
    }
    let status: u8 = obs.field("rc=")?.parse().ok()?;
    matches!(status, 129..=159).then(|| (status - 128).to_string().into())
}

/// Whether a symptom asks for this very failure of the machine, as `crash:oom_kill` does. A broad
/// one, such as `crash:error`, may match too, but only by chance.
///
/// To tell the two apart, the run is disguised as an ordinary failure. A symptom that matches the
/// run, but not its disguise, names the fault.
fn names_the_fault<'p>(symptoms: &'p [Pattern], obs: &Obs, log: &Log) -> Result<bool, &'p Pattern> {
    let disguised = as_ordinary_failure(obs, log);
    let Ok(disguised) = Obs::parse(&disguised) else {
        return Ok(false);
    };
    for symptom in symptoms {
        if matches(symptom, obs)? && !matches(symptom, &disguised)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The `obs` with a plain abort in place of a signal from outside, and with commonplace error words
/// in place of the lines that speak of the machine.
fn as_ordinary_failure(obs: &Obs, log: &Log) -> String {
    let stage_line = obs
        .stage_line()
        .replace(" signal=9", " signal=6")
        .replace(" signal=15", " signal=6");
    format!("{stage_line}\n{}", log.with_decoys())
}

/// The class of a run that `expect` matches. It is a pass unless it ran on the host when it should
/// not have, or never reached its check.
fn class_of_pass(outcome: Outcome, rules: &Rules, output: &str) -> Class {
    let is_wrongly_on_host = !rules.may_run_on_host() && ran_on_host(output);
    if is_wrongly_on_host && outcome == Outcome::FellBackToHost {
        Class::Symptom
    } else if is_wrongly_on_host {
        Class::PassOnHost
    } else if rules.needs_check && !output.contains("check=pass") {
        Class::Unchecked
    } else {
        Class::Pass
    }
}

/// Whether the output has a `ran_on_host=` with a true value.
fn ran_on_host(output: &str) -> bool {
    let mut values = output.split("ran_on_host=").skip(1);
    values.any(starts_with_true)
}

/// Whether a text starts with Fortran's `T`, or with a number other than 0. Fortran pads both.
fn starts_with_true(text: &str) -> bool {
    let value = text.trim_start_matches([' ', '\t']);
    let past_sign_and_zeros = value.trim_start_matches(['-', '+', '0']);
    value.starts_with('T') || past_sign_and_zeros.starts_with(|c: char| c.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_named(symptom: &str, obs: &str) -> bool {
        let obs = Obs::parse(obs).unwrap();
        let reader = Reader::default();
        let log = read_output(&reader, obs.stage, obs.output());
        assert!(machine_fault(&obs, &log).is_some());
        names_the_fault(&[Pattern::parse(symptom).unwrap()], &obs, &log).unwrap()
    }

    #[test]
    fn only_a_symptom_that_names_the_machines_line_keeps_it() {
        let out_of_memory = "RUN_FAIL rc=1\nslurmstepd: error: Detected 1 oom_kill event\n";
        for symptom in ["crash:oom_kill", "crash:Segmentation|Detected \\d+ oom"] {
            assert!(is_named(symptom, out_of_memory), "{symptom}");
        }
        for symptom in [
            "crash:",
            "crash:.+",
            "crash:error",
            "re:^RUN_FAIL",
            "compile:oom_kill",
        ] {
            assert!(!is_named(symptom, out_of_memory), "{symptom}");
        }
        assert!(is_named("re:signal=9", "RUN_FAIL rc=137 signal=9\n"));
        assert!(!is_named("crash:", "RUN_FAIL rc=137 signal=9\n"));
        assert!(!is_named("crash:", "RUN_FAIL rc=143 signal=15\nstarting\n"));
    }

    #[test]
    fn the_host_flag_is_read_as_c_and_fortran_print_it() {
        for value in ["1", "          1", "T", "-1"] {
            assert!(ran_on_host(&format!("ran_on_host={value}\n")), "{value}");
        }
        for value in ["0", "  0", "F", ""] {
            assert!(
                !ran_on_host(&format!("ran_on_host={value}\n1\n")),
                "{value}"
            );
        }
    }
}
