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
const MOST_SHOWN: usize = 200;

/// `false` when the result could not be written, as on a full disk.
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

pub fn note(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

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
    // Errors are sorted last, so it is the end that is shown.
    let left_out = all.len().saturating_sub(MOST_SHOWN);
    for diagnostic in &all[left_out..] {
        let path = folder.join(&*diagnostic.place.file);
        let path = path.strip_prefix(".").unwrap_or(&path);
        let mut shown = diagnostic.clone();
        shown.place.file = path.to_string_lossy().into();
        labelled(shown.severity, &shown.to_string());
    }
    let errors = all
        .iter()
        .filter(|diagnostic| diagnostic.severity == Severity::Error)
        .count();
    let warnings = all.len() - errors;
    let mut totals = format!("{}, {}", count(errors, "error"), count(warnings, "warning"));
    if left_out > 0 {
        totals += &format!("; {MOST_SHOWN} are shown, and `check --format json` has all");
    }
    note(&totals);
}

/// A progress bar that appears on a terminal once work has gone on for a while.
pub struct Meter {
    /// `None` when there is no terminal.
    start: Option<Instant>,
    bar: OnceLock<ProgressBar>,
}

impl Meter {
    pub fn new() -> Self {
        Self {
            start: std::io::stderr().is_terminal().then(Instant::now),
            bar: OnceLock::new(),
        }
    }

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
