//! Classes one run.

use crate::catalog::{Obs, Outcome, Pattern, Rules, Stage};
use memchr::memmem::Finder;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Symptom,
    OtherFailure,
    Pass,
    /// It passed, but says that it ran on the host: no result.
    PassOnHost,
    /// It passed, as a wrong answer would have: no result.
    Unchecked,
    NoResult,
}

impl Class {
    pub const fn has_result(self) -> bool {
        matches!(self, Self::Symptom | Self::OtherFailure | Self::Pass)
    }
}

/// The error is the pattern that ran past its limit.
pub fn classify<'r>(outcome: Outcome, rules: &'r Rules, obs: &Obs) -> Result<Class, &'r Pattern> {
    let matches = |pattern: &'r Pattern| pattern.matches(obs).map_err(|_| pattern);
    if matches!(obs.stage, Stage::NotApplicable | Stage::HarnessError) {
        return Ok(Class::NoResult);
    }
    if matches(&rules.expect)? {
        if rules.cannot_fail && !obs.output().contains("check=pass") {
            return Ok(Class::Unchecked);
        }
        let proves_nothing = ran_on_host(obs.output()) && !rules.may_run_on_host();
        return Ok(match (proves_nothing, outcome == Outcome::FellBackToHost) {
            (false, _) => Class::Pass,
            (true, true) => Class::Symptom,
            (true, false) => Class::PassOnHost,
        });
    }
    for symptom in &rules.symptoms {
        if matches(symptom)? {
            return Ok(Class::Symptom);
        }
    }
    Ok(Class::OtherFailure)
}

/// Fortran pads the number, or prints a logical as `T`.
fn ran_on_host(output: &str) -> bool {
    const FLAG: &str = "ran_on_host=";
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(FLAG));
    FINDER.find_iter(output.as_bytes()).any(|at| {
        let value = output[at + FLAG.len()..].trim_start_matches([' ', '\t']);
        value.starts_with('T')
            || value
                .trim_start_matches(['-', '+', '0'])
                .starts_with(|c: char| c.is_ascii_digit())
    })
}
