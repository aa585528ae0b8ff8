//! A run that another harness made, as a row.

use crate::catalog::{CellId, Config, Date, Env, Issue, Stage, Variant};
use crate::diagnostic::{Checked, Problem};
use crate::keyword::Keyword;
use crate::limits;
use rustix::process::Signal;
use serde_json::{Value, json};

/// The exit status of `timeout` when the time is up.
const TIMED_OUT: i32 = 124;
/// A shell reports death by a signal as this plus the signal's number.
const SIGNAL_BASE: i32 = 128;
const LAST_SIGNAL: i32 = 64;
/// The signals by which a user or a scheduler ends a job.
const FROM_OUTSIDE: [Signal; 4] = [Signal::HUP, Signal::INT, Signal::KILL, Signal::TERM];

/// Whose exit status and output an observation holds.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Step {
    Compile,
    Run,
}

/// How one step of one program ended.
pub struct Observation<'a> {
    pub issue: &'a Issue,
    pub variant: Variant<'a>,
    pub cell: CellId,
    pub step: Step,
    /// As a shell gives it, or a signal's number with a minus, as Python does.
    pub status: i32,
    pub output: &'a str,
    pub env: Env,
    pub date: Date,
    /// For a result at second hand: where it was reported.
    pub source: Option<&'a str>,
}

impl Observation<'_> {
    /// The row, as one line of JSON. An observation that says nothing of the compiler is refused.
    pub fn row(&self, config: &Config) -> Checked<String> {
        let (toolchain, target) = config.at(self.cell);
        let name = self.issue.row_name(self.variant);
        let stage_line = stage_line(self.step, self.status, self.variant.rules.compile_only)?;
        let mut row = json!({
            "case": name.case,
            "variant": name.variant,
            "tc": toolchain.id,
            "machine": target.machine,
            "mode": mode_as_json(&target.mode),
            "env": self.env,
            "sha": self.variant.sha().to_string(),
            "date": self.date.rfc3339(),
            "obs": format!("{stage_line}\n{}", self.output),
        });
        match self.source {
            Some(url) => row["source"] = url.into(),
            // The output may name this machine, and redaction learns the name from this field.
            None => row["host"] = rustix::system::uname().nodename().to_string_lossy().into(),
        }

        let line = row.to_string();
        if line.len() >= limits::ROW_LINE {
            return Err(Problem::new(
                format!("the row would be over {}", limits::in_mib(limits::ROW_LINE)),
                "give the part of the output that shows the result",
            ));
        }
        Ok(line)
    }
}

/// A mode such as `1` is written as a number. Any other, such as `unified` or `01`, stays a string.
fn mode_as_json(mode: &str) -> Value {
    match mode.parse::<u32>() {
        Ok(number) if number.to_string() == mode => number.into(),
        _ => mode.into(),
    }
}

/// The first line of a row's `obs`, such as `RUN_FAIL rc=139 signal=11`.
fn stage_line(step: Step, status: i32, is_compile_only: bool) -> Checked<String> {
    let status = as_a_shell_reports(status);
    let signal = signal_in(status);
    if signal.is_some_and(is_sent_from_outside) {
        return Err(Problem::new(
            format!("status {status} means that it was stopped from outside, which is no result"),
            "run it again; if your harness stopped it at a time limit, give --status 124",
        ));
    }
    if is_compile_only && step == Step::Run {
        return Err(Problem::new(
            "this program is only compiled, and never run",
            "give the compiler's status and output, with --stage compile",
        ));
    }
    let stage = match (step, status) {
        (Step::Compile, 0) if is_compile_only => Stage::CompileOk,
        (Step::Compile, 0) => {
            return Err(Problem::new(
                "a compile that succeeds is no result for a program that is meant to run",
                "run the program, and record that without --stage compile",
            ));
        }
        (Step::Compile, TIMED_OUT) => Stage::CompileTimeout,
        (Step::Compile, _) => Stage::CompileFail,
        (Step::Run, 0) => Stage::RunOk,
        (Step::Run, TIMED_OUT) => Stage::RunTimeout,
        (Step::Run, _) => Stage::RunFail,
    };
    Ok(match signal {
        Some(signal) => format!("{} rc={status} signal={signal}", stage.as_str()),
        None => format!("{} rc={status}", stage.as_str()),
    })
}

/// Python reports signal 11 as -11, and a shell as 139.
fn as_a_shell_reports(status: i32) -> i32 {
    if status < 0 {
        SIGNAL_BASE + status.abs()
    } else {
        status
    }
}

/// The signal that a shell's exit status stands for, if any: 11 for 139.
fn signal_in(status: i32) -> Option<i32> {
    let signal = status - SIGNAL_BASE;
    (1..=LAST_SIGNAL).contains(&signal).then_some(signal)
}

fn is_sent_from_outside(signal: i32) -> bool {
    FROM_OUTSIDE.map(Signal::as_raw).contains(&signal)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_gives_its_stage() {
        for (step, status, line) in [
            (Step::Run, 0, "RUN_OK rc=0"),
            (Step::Run, 1, "RUN_FAIL rc=1"),
            (Step::Run, 124, "RUN_TIMEOUT rc=124"),
            (Step::Run, 128, "RUN_FAIL rc=128"),
            (Step::Run, 139, "RUN_FAIL rc=139 signal=11"),
            (Step::Run, -6, "RUN_FAIL rc=134 signal=6"),
            (Step::Run, 255, "RUN_FAIL rc=255"),
            (Step::Compile, 1, "COMPILE_FAIL rc=1"),
            (Step::Compile, 124, "COMPILE_TIMEOUT rc=124"),
        ] {
            assert_eq!(stage_line(step, status, false).unwrap(), line);
        }
        assert_eq!(
            stage_line(Step::Compile, 0, true).unwrap(),
            "COMPILE_OK rc=0"
        );
    }

    #[test]
    fn what_is_no_result_is_refused() {
        for status in [129, 130, 137, 143, -9, -15] {
            assert!(stage_line(Step::Run, status, false).is_err(), "{status}");
        }
        assert!(stage_line(Step::Compile, 0, false).is_err());
        assert!(stage_line(Step::Run, 0, true).is_err());
    }
}
