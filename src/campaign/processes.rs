//! Running scripts several at a time, on this machine or through a scheduler.

use crate::diagnostic::{Diagnostic, Place};
use rustix::process::{Pid, Signal, kill_process};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How long to wait before looking again for a process that has ended.
const PAUSE: Duration = Duration::from_millis(5);

/// Where scripts run, and how many at a time.
pub struct Launcher {
    /// A shell command to put before each, such as `srun -N1`. Without one, they run here.
    pub command: Option<String>,
    pub at_once: usize,
}

/// A bash script with its arguments.
pub(super) struct Task {
    pub script: String,
    pub arguments: Vec<String>,
}

/// What a task left when it ended.
pub(super) struct Ended {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

/// A task that has started. Dropping it stops it.
struct Process<T> {
    /// The caller's own value for this task, by which it knows which one has ended.
    tag: T,
    child: Child,
    stdout: File,
    stderr: File,
}

impl Launcher {
    /// Starts the tasks in order. Each comes with a tag of the caller's, and as soon as it ends,
    /// `on_end` gets that tag and what the task printed. After an error, or once `stop` is set, the
    /// tasks that still run are stopped and no more are started.
    pub(super) fn run<T>(
        &self,
        mut tasks: impl Iterator<Item = (T, Task)>,
        stop: &AtomicBool,
        mut on_end: impl FnMut(&T, Ended) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let mut running: Vec<Process<T>> = Vec::new();
        while !stop.load(Ordering::Relaxed) {
            let free_places = self.at_once - running.len();
            for (tag, task) in tasks.by_ref().take(free_places) {
                running.push(self.start(tag, &task).map_err(cannot_run)?);
            }
            if running.is_empty() {
                break;
            }
            std::thread::sleep(PAUSE);
            for mut process in running.extract_if(.., Process::has_ended) {
                let ended = process.wait().map_err(cannot_run)?;
                on_end(&process.tag, ended)?;
            }
        }

        // Only a stop leaves any running. One may have printed its result just before.
        running.iter_mut().for_each(Process::terminate);
        for mut process in running {
            let ended = process.wait().map_err(cannot_run)?;
            on_end(&process.tag, ended)?;
        }
        Ok(())
    }

    /// The script goes in by standard input, so that a node needs no folder in common with this
    /// machine. The three streams are files without a name, which no kill can leave behind.
    fn start<T>(&self, tag: T, task: &Task) -> io::Result<Process<T>> {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(task.script.as_bytes())?;
        stdin.rewind()?;
        let stdout = tempfile::tempfile()?;
        let stderr = tempfile::tempfile()?;

        let child = self
            .bash()
            .args(["-s", "--"])
            .args(&task.arguments)
            .stdin(stdin)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()?;
        Ok(Process {
            tag,
            child,
            stdout,
            stderr,
        })
    }

    /// The command `bash`, or with a launcher `srun -N1 bash`, ready for bash's arguments.
    fn bash(&self) -> Command {
        let mut command = Command::new("bash");
        if let Some(launcher) = &self.command {
            // The launcher is shell text, so an outer bash reads it. That one puts its `$0` before
            // its error messages, and gets the inner bash with its arguments as `$@`.
            let line = format!("{} \"$@\"", launcher.trim_end());
            let name_in_errors = "--launcher";
            command.args(["-c", &line, name_in_errors, "bash"]);
        }
        command
    }
}

impl<T> Process<T> {
    fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// Sends TERM, on which the runner cleans up and a launcher gives up its job.
    fn terminate(&mut self) {
        if !self.has_ended() {
            // This fails only if it has ended since.
            let _ = kill_process(Pid::from_child(&self.child), Signal::TERM);
        }
    }

    fn wait(&mut self) -> io::Result<Ended> {
        Ok(Ended {
            status: self.child.wait()?,
            stdout: text_of(&mut self.stdout)?,
            stderr: text_of(&mut self.stderr)?,
        })
    }
}

impl<T> Drop for Process<T> {
    fn drop(&mut self) {
        self.terminate();
    }
}

fn text_of(file: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn cannot_run(error: io::Error) -> Diagnostic {
    Place::absolute(&std::env::temp_dir()).error(
        format!("a run cannot be started from here: {error}"),
        "see that this folder (TMPDIR) can be written and bash is on PATH, or lower -j",
    )
}
