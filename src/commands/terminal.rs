//! Printing. Results go to standard output, all else to standard error; a closed pipe is no error.

use crate::diagnostic::{Diagnostic, Severity};
use crate::prose::count;
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// Work that ends sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(400);
/// How many diagnostics are printed at most.
const MOST_SHOWN: usize = 200;

/// Writes a command's result to standard output. `false` if that failed, as on a full disk.
#[must_use]
pub fn result(text: &str) -> bool {
    let mut out = std::io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Ok(()) => true,
        Err(error) if error.kind() == ErrorKind::BrokenPipe => true,
        Err(error) => {
            let message = format!("the result cannot be written: {error}");
            labelled(Severity::Error, &message);
            false
        }
    }
}

/// Writes a line to standard error.
pub fn note(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// Writes a message to standard error, after a coloured `warning:` or `error:`.
pub fn labelled(severity: Severity, text: &str) {
    let (label, colour) = match severity {
        Severity::Warning => ("warning", AnsiColor::Yellow),
        Severity::Error => ("error", AnsiColor::Red),
    };
    let style = Style::new().bold().fg_color(Some(colour.into()));
    // Input is quoted in messages, and must not drive the terminal.
    let text: String = text
        .chars()
        .map(|c| if c.is_control() && c != '\n' { '?' } else { c })
        .collect();
    note(&format!("{style}{label}{style:#}: {text}"));
}

/// Prints diagnostics with paths that open from where the command was typed.
pub fn diagnostics(folder: &Path, all: &[Diagnostic]) {
    if all.is_empty() {
        return;
    }
    // Of too many, the first are left out: errors are sorted last, and matter most.
    let left_out = all.len().saturating_sub(MOST_SHOWN);
    for diagnostic in &all[left_out..] {
        let path = folder.join(&*diagnostic.place.file);
        let path = path.strip_prefix(".").unwrap_or(&path);
        let mut shown = diagnostic.clone();
        shown.place.file = path.to_string_lossy().into();
        labelled(shown.severity, &shown.to_string());
    }
    let errors = count_errors(all);
    let warnings = all.len() - errors;
    let mut totals = format!("{}, {}", count(errors, "error"), count(warnings, "warning"));
    if left_out > 0 {
        totals += &format!("; {MOST_SHOWN} are shown, and `check --format json` has all");
    }
    note(&totals);
}

/// How many of these are errors. The others are warnings.
pub fn count_errors(diagnostics: &[Diagnostic]) -> usize {
    diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.severity == Severity::Error)
        .count()
}

/// A progress bar that appears on a terminal once work has gone on for a while.
pub struct Meter {
    /// `None` when there is no terminal.
    start: Option<Instant>,
    bar: OnceLock<ProgressBar>,
}

impl Meter {
    /// Starts the clock. The bar is cleared when the value is dropped.
    pub fn new() -> Self {
        Self {
            start: std::io::stderr().is_terminal().then(Instant::now),
            bar: OnceLock::new(),
        }
    }

    /// Counts one step of the work called `doing`, which has `steps` in all. The bar starts again
    /// when `doing` changes.
    pub fn step(&self, doing: &'static str, steps: usize) {
        let Some(start) = self.start else { return };
        let bar = self.bar.get_or_init(hidden_bar);
        if bar.message() != doing {
            bar.set_message(doing);
            bar.set_length(steps as u64);
            bar.set_position(0);
        }
        if bar.is_hidden() && start.elapsed() > PATIENCE {
            bar.set_draw_target(indicatif::ProgressDrawTarget::stderr());
        }
        bar.inc(1);
    }
}

fn hidden_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len}");
    let style = style.expect("a valid template").progress_chars("=> ");
    ProgressBar::hidden().with_style(style)
}

impl Drop for Meter {
    fn drop(&mut self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}
