//! What one line of output can be.

use serde::{Deserialize, Serialize};

/// The part that a line plays in a log. A line that fits several has the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Quoted source, a caret under it, or a compiler's intermediate code.
    Source,
    /// The machine failed.
    Machine,
    /// The machine failed, unless a failure came first: launchers kill what is left after a crash.
    MachineIfFirst,
    /// The machine failed if only such lines follow: the job never stopped waiting.
    MachineIfLast,
    /// A shell, a launcher or a runtime names the signal that ended the program.
    Signal,
    /// A launcher says that the program exited with a status other than 0.
    Exit,
    /// Any other remark of a launcher.
    Launcher,
    /// A launcher's complaint. The machine failed if the program printed nothing.
    MachineIfAlone,
    /// A warning, a note, or boilerplate. Never a cause.
    Note,
    /// Ends a message that began on the line before, as "Broken module found" does.
    Closing,
    /// Says that a tool crashed, but not where.
    Vague,
    /// A header or a trailer, which says only that something failed.
    Trailer,
    /// An error whose message is on the next line.
    Opening,
    /// An error, in any output.
    Error,
    /// An error in a compiler's output. In a run's output it may be the program's own text.
    Diagnostic,
    /// One frame of a backtrace.
    Frame,
}

impl Role {
    /// Whether such a line may mean that the machine failed.
    pub fn is_machine(self) -> bool {
        matches!(
            self,
            Self::Machine | Self::MachineIfFirst | Self::MachineIfLast | Self::MachineIfAlone
        )
    }

    /// Whether such a line comes from what started the program, and not from the program.
    pub fn is_launcher(self) -> bool {
        self.is_machine() || matches!(self, Self::Signal | Self::Exit | Self::Launcher)
    }

    /// Whether such a line shows that the compiler or the program itself went wrong.
    pub fn is_failure(self) -> bool {
        matches!(
            self,
            Self::Signal
                | Self::Exit
                | Self::Closing
                | Self::Vague
                | Self::Opening
                | Self::Error
                | Self::Diagnostic
        )
    }
}

/// What went wrong with the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    /// The job's time limit.
    Time,
    /// The job's memory limit. A GPU that runs out of memory is a result.
    Memory,
    /// The scheduler or the launcher did not run the job.
    Scheduler,
    /// No licence for the compiler.
    Licence,
    /// A full or failing disk.
    Disk,
    /// A command is missing.
    Command,
    /// An environment module is missing.
    Module,
    /// A shared library is missing.
    Library,
    /// No usable GPU.
    Gpu,
    /// Killed from outside, as by the kernel when memory runs out.
    Killed,
    /// The job was cancelled.
    Cancelled,
    /// A line that the catalog lists under `logs.machine`.
    Listed,
}
