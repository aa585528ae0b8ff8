//! Tells a failure of the machine from one of the compiler or the program.

use super::tables::{DECOY, Label};
use super::{Fault, Log, Role};
use itertools::Itertools;

/// A line which shows that the machine failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MachineFailure {
    /// What went wrong.
    pub fault: Fault,
    /// The number of the line.
    pub line: usize,
}

impl Log<'_> {
    /// The plainest sign that the machine failed, if there is one. When the harness `timed_out`,
    /// it killed the job itself, so a launcher's report of that does not count.
    pub fn machine_failure(&self, timed_out: bool) -> Option<MachineFailure> {
        let mut suspects = self.machine_lines();
        if self.has_succeeded {
            // Whatever was missing, the step did without it.
            suspects.retain(|&line| !self.reports_missing_software(line));
        }
        if suspects.is_empty() {
            return None;
        }
        let line = self.deciding_line(&suspects, timed_out)?;
        let fault = self.fault(line)?;
        Some(MachineFailure { fault, line })
    }

    /// The line that proves a failure of the machine. Each of the four roles that the `suspects`
    /// can have proves it under its own condition, and they are tried from the surest down.
    fn deciding_line(&self, suspects: &[usize], timed_out: bool) -> Option<usize> {
        let first_with = |role| {
            let mut lines = suspects.iter().copied();
            lines.find(|&line| self.role(line) == Some(role))
        };
        if let Some(line) = first_with(Role::Machine) {
            return Some(line);
        }
        if let Some(line) = self.still_waiting_line() {
            return Some(line);
        }
        if timed_out {
            return None;
        }
        if let Some(line) = first_with(Role::MachineIfFirst)
            && !self.has_failure_before(line)
        {
            return Some(line);
        }
        let complaint = first_with(Role::MachineIfAlone)?;
        let is_alone = self.own_lines().next().is_none() && !self.has_cause();
        is_alone.then_some(complaint)
    }

    /// The line in which a launcher says that the job is waiting, if the job never started: only
    /// blank lines and other lines about the machine follow it.
    fn still_waiting_line(&self) -> Option<usize> {
        for line in self.numbers().rev() {
            match self.role(line) {
                Some(Role::MachineIfLast) => return Some(line),
                Some(role) if role.is_machine() => {}
                _ if self.line(line).is_empty() => {}
                _ => return None,
            }
        }
        None
    }

    /// Whether an earlier line shows that the compiler or the program itself went wrong.
    fn has_failure_before(&self, line: usize) -> bool {
        (0..line).any(|earlier| self.role(earlier).is_some_and(Role::is_failure))
    }

    fn reports_missing_software(&self, line: usize) -> bool {
        matches!(self.fault(line), Some(Fault::Command | Fault::Library))
    }

    fn fault(&self, line: usize) -> Option<Fault> {
        match self.label(line)? {
            Label::Fault(fault) => Some(*fault),
            Label::Signal(_) => None,
        }
    }

    /// The output with a decoy in place of each line that speaks of the machine. The decoy is a
    /// line of words that any error may have, such as "fatal" and "failed".
    ///
    /// So a symptom that matches the output, but not this text, names the machine's failure itself.
    pub fn with_decoys(&self) -> String {
        let suspects = self.machine_lines();
        let line_or_decoy = |line| match suspects.binary_search(&line) {
            Ok(_) => DECOY,
            Err(_) => self.printed(line),
        };
        self.numbers().map(line_or_decoy).join("\n") + "\n"
    }

    /// The numbers of the lines that may mean a failure of the machine, in order. For most outputs
    /// no rule is a candidate, and they need not even be split into lines.
    fn machine_lines(&self) -> Vec<usize> {
        let rules = self.reader.machine_rules_for(self.output);
        if rules.is_empty() {
            return Vec::new();
        }
        let is_suspect = |&number: &usize| {
            let line = self.line(number);
            rules.iter().any(|rule| rule.pattern.is_match(line))
                && self.role(number).is_some_and(Role::is_machine)
        };
        self.numbers().filter(is_suspect).collect()
    }
}
