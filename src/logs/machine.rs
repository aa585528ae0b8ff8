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
            suspects
                .retain(|&line| !matches!(self.fault(line), Some(Fault::Command | Fault::Library)));
        }
        if suspects.is_empty() {
            return None;
        }
        let first_with = |role| {
            suspects
                .iter()
                .copied()
                .find(|&line| self.role(line) == Some(role))
        };
        let has_role = |line, test: fn(Role) -> bool| self.role(line).is_some_and(test);
        let is_blank = |line| self.line(line).is_empty();

        let is_first =
            |&suspect: &usize| !(0..suspect).any(|line| has_role(line, Role::is_failure));
        let is_alone = |_: &usize| self.own_lines().is_empty() && self.cause().is_none();
        // A launcher that is stopped while it waits says so, and nothing else follows.
        let still_waiting = || {
            self.numbers()
                .rev()
                .take_while(|&line| is_blank(line) || has_role(line, Role::is_machine))
                .find(|&line| self.role(line) == Some(Role::MachineIfLast))
        };

        let mut line = first_with(Role::Machine).or_else(still_waiting);
        if !timed_out {
            line = line
                .or_else(|| first_with(Role::MachineIfFirst).filter(is_first))
                .or_else(|| first_with(Role::MachineIfAlone).filter(is_alone));
        }
        let line = line?;
        let fault = self.fault(line)?;
        Some(MachineFailure { fault, line })
    }

    fn fault(&self, line: usize) -> Option<Fault> {
        match self.label(line)? {
            Label::Fault(fault) => Some(*fault),
            Label::Signal(_) => None,
        }
    }

    /// The output with a line of commonplace error words for each line that speaks of the machine.
    /// A symptom that matches the output, but not this, names the machine's failure itself.
    pub fn with_decoys(&self) -> String {
        let suspects = self.machine_lines();
        let line_or_decoy = |line| match suspects.binary_search(&line) {
            Ok(_) => DECOY,
            Err(_) => self.printed(line),
        };
        self.numbers().map(line_or_decoy).join("\n") + "\n"
    }

    /// The lines that may mean a failure of the machine. Most outputs are cleared in one pass.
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
