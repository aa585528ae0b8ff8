//! The command line. Each command has a module with its `Args` and a function `run`, which calls
//! the [`pipeline`](crate::pipeline) and prints the result.

mod build;
mod check;
mod completions;
mod diff;
mod explain;
mod import;
mod init;
mod new;
mod options;
mod record;
mod redactions;
mod report;
mod run;
mod serve;
mod terminal;

use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity};
use crate::input::Input;
use crate::pipeline::Job;
use clap::{CommandFactory, Parser, Subcommand};
use std::num::NonZeroUsize;
use std::process::ExitCode;

/// Builds a site from a catalog of programs that GPU compilers get wrong.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  offtarget-site init my-catalog && cd my-catalog
  offtarget-site serve --open
  offtarget-site diff site .          # what new rows change, before building
  offtarget-site build

Exit status: 0 done; 1 errors in the catalog, or --strict or --fail-on matched; 2 wrong usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: one more than there are cores]
    #[arg(short, long, global = true, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    Build(build::Args),
    Check(check::Args),
    Serve(serve::Args),
    Diff(diff::Args),
    Explain(explain::Args),
    Report(report::Args),
    Run(run::Args),
    Record(record::Args),
    Import(import::Args),
    Init(init::Args),
    New(new::Args),
    Completions(completions::Args),
}

/// Why a command ends with a status other than 0.
enum Failure {
    /// The reasons have been printed.
    Reported,
    /// Something is wrong with a file.
    File(Diagnostic),
    /// Something is wrong with the command line.
    Usage(Problem),
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::File(diagnostic)
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Usage(problem)
    }
}

/// How a command ends.
type Done = Result<(), Failure>;

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    // Child processes would inherit this, and a program under test must run as it would by hand.
    if !matches!(cli.command, Command::Run(_) | Command::Serve(_)) {
        refuse_huge_pages();
    }
    if let Err(error) = start_threads(cli.jobs) {
        let message = format!("cannot start threads: {error}\n  fix: ask for fewer with -j");
        terminal::labelled(Severity::Error, &message);
        return ExitCode::FAILURE;
    }
    let done = match &cli.command {
        Command::Build(args) => build::run(args),
        Command::Check(args) => check::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Report(args) => report::run(args),
        Command::Run(args) => run::run(args, cli.jobs),
        Command::Record(args) => record::run(args),
        Command::Import(args) => import::run(args),
        Command::Init(args) => init::run(args),
        Command::New(args) => new::run(args),
        Command::Completions(args) => completions::run(args, Cli::command()),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Reported) => ExitCode::FAILURE,
        Err(Failure::File(diagnostic)) => {
            terminal::labelled(Severity::Error, &diagnostic.to_string());
            ExitCode::FAILURE
        }
        Err(Failure::Usage(Problem { cause, fix })) => {
            terminal::labelled(Severity::Error, &format!("{cause}\n  fix: {fix}"));
            ExitCode::from(2)
        }
    }
}

/// The allocator asks Linux for pages of 2 MiB, which a virtual machine is slow to supply. There,
/// doing without saves a small build a fifth of its memory and of its time. A build that follows
/// another at once is 5% slower.
fn refuse_huge_pages() {
    // If the kernel refuses, the command is only slower.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}

fn start_threads(wanted: Option<NonZeroUsize>) -> Result<(), rayon::ThreadPoolBuildError> {
    let threads = match wanted {
        // More than this only get in each other's way, and may exhaust a login node's quota.
        Some(wanted) => wanted.get().min(256),
        // One more than there are cores, since a thread often waits for the disk.
        None => std::thread::available_parallelism().map_or(1, |cores| cores.get() + 1),
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.use_current_thread().build_global()
}

/// Writes a command's result to standard output.
fn print(text: &str) -> Done {
    succeed_if(terminal::result(text))
}

fn succeed_if(condition: bool) -> Done {
    condition.then_some(()).ok_or(Failure::Reported)
}

/// Runs a task on a catalog, with a progress bar, and gives its diagnostics beside its result.
fn run_job<T>(input: &Input, task: impl FnOnce(Job) -> Option<T>) -> (Option<T>, Vec<Diagnostic>) {
    let diagnostics = Diagnostics::default();
    let meter = terminal::Meter::new();
    let result = task(Job {
        input,
        diagnostics: &diagnostics,
        progress: &|doing, steps| meter.step(doing, steps),
    });
    (result, diagnostics.into_sorted())
}

/// As [`run_job`], and prints the diagnostics.
fn run_job_and_report<T>(input: &Input, task: impl FnOnce(Job) -> Option<T>) -> Result<T, Failure> {
    let (result, diagnostics) = run_job(input, task);
    terminal::diagnostics(&input.folder, &diagnostics);
    result.ok_or(Failure::Reported)
}
