//! `run`: a campaign, which makes the runs that one toolchain lacks on one target.

mod all;
pub(super) mod column;
mod progress;

use super::options::find_issue;
use super::{Done, Failure, print, succeed_if, terminal};
use crate::campaign::{self, Campaign, Claim, Goal, Launcher, Need, PlannedRun, RowsFile, Summary};
use crate::catalog::{CellId, Config, Env, IssueId};
use crate::diagnostic::{Checked, Problem};
use crate::prose::count;
use crate::view::SiteView;
use all::RunAll;
use column::{ColumnArgs, parse_env};
use progress::Progress;
use signal_hook::consts::{SIGINT, SIGTERM};
use std::num::{NonZeroU32, NonZeroUsize};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Runs at a time on this machine. More would compete for one GPU's memory.
const AT_ONCE_HERE: usize = 4;
/// Runs at a time with a launcher: few enough for the limits of a usual queue.
const AT_ONCE_LAUNCHED: usize = 16;

/// Run the programs and controls whose cells are missing or stale, and add their rows
#[derive(clap::Args)]
#[command(after_help = "\
-j N is the number of runs at a time: by default up to 4, or 16 with --launcher.
After Ctrl-C or a kill, the same command goes on where it stopped.

Examples:
  offtarget-site run cce22 mi250x --dry-run
  offtarget-site run cce22 mi250x --launcher 'srun -N1 -n1 --gpus=1'
  offtarget-site run cce22 mi250x --issue heap-race --repeat 20")]
pub struct Args {
    #[command(flatten)]
    column: ColumnArgs,
    /// Only this issue; repeat it for several
    #[arg(long = "issue", value_name = "ID")]
    issues: Vec<String>,
    /// Also run the cells that have a result
    #[arg(long)]
    all: bool,
    /// Bring each cell up to this many runs
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000))]
    repeat: u32,
    /// Give each cell a run in each of these: a first, b another directory, c another node, d a
    /// repeat
    #[arg(long = "env", value_name = "a,b,c,d", value_delimiter = ',', value_parser = parse_env)]
    envs: Vec<Env>,
    /// List the runs, and make none
    #[arg(long)]
    dry_run: bool,
    /// A shell command to put before each run, such as 'srun -N1 -n1 --gpus=1'
    #[arg(long, value_name = "CMD")]
    launcher: Option<String>,
    /// The limit for each compile and each run, in place of the issue's
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<NonZeroU32>,
    /// Leave out the recipe's setup lines: this shell is ready
    #[arg(long)]
    no_setup: bool,
    /// Write rows though neither rocminfo nor nvidia-smi names the GPU
    #[arg(long)]
    assume_gpu: bool,
}

/// Plans the runs, makes them, and says what changed. `jobs` is the value of `-j`, if it was given.
pub fn run(args: &Args, jobs: Option<NonZeroUsize>) -> Done {
    let published = args.column.read()?;
    let site = SiteView::new(&published);
    let column = args.column.find(site.config)?;
    require_recipe(site.config, column)?;
    let issues = args.chosen_issues(&site)?;
    let rows = RowsFile::of_column(&args.column.catalog, site.config, column);
    if args.dry_run {
        let goal = args.goal(args.find_run_all(&rows).as_ref());
        return list(&campaign::plan(&published, column, &issues, &goal));
    }

    // Only with the claim can `--all` be sure of where the rows file ends.
    let claim = Claim::take(&rows)?;
    let run_all = args.find_run_all(&rows);
    if let Some(run_all) = &run_all {
        run_all.begin_or_resume(&claim)?;
    }
    let goal = args.goal(run_all.as_ref());
    let runs = campaign::plan(&published, column, &issues, &goal);

    let stop = stop_on_signals();
    let campaign = Campaign {
        site: &site,
        column,
        launcher: args.launcher(jobs),
        runner_options: args.runner_options(),
        rows: &rows,
        stop: &stop,
    };
    let progress = Progress::new(runs.len());
    let summary = campaign.carry_out(&runs, |run, outcome| progress.ended(run, outcome))?;
    drop(progress);

    let was_stopped = stop.load(Ordering::Relaxed);
    if let Some(run_all) = run_all
        && !was_stopped
    {
        run_all.finish_if_done(&claim, &summary)?;
    }
    if !runs.is_empty() {
        sum_up(&summary, runs.len(), &rows);
    } else if args.all {
        terminal::note("Nothing to run: no program that applies here is left.");
    } else {
        terminal::note("Nothing to run: no cell lacks a run. --all runs them again.");
    }
    if summary.rows > 0 {
        args.column.print_changes(&site)?;
    }
    succeed_if(summary.rows == runs.len())
}

impl Args {
    /// The issues that were named, or else all that are not withdrawn.
    fn chosen_issues(&self, site: &SiteView) -> Result<Vec<IssueId>, Failure> {
        if self.issues.is_empty() {
            let all = &site.published.catalog.issues;
            let current = all.indices().filter(|&id| !all[id].is_withdrawn());
            return Ok(current.collect());
        }
        let mut chosen = Vec::new();
        for name in &self.issues {
            let id = find_issue(site, name)?.id;
            if !chosen.contains(&id) {
                chosen.push(id);
            }
        }
        Ok(chosen)
    }

    /// Looks up how far the campaign of `--all` has got, if that option was given.
    fn find_run_all<'a>(&'a self, rows: &'a RowsFile) -> Option<RunAll<'a>> {
        self.all.then(|| RunAll::find(rows, &self.issues))
    }

    /// The runs that each cell should come to have. With `--all`, only that campaign's rows count.
    fn goal(&self, run_all: Option<&RunAll>) -> Goal {
        Goal {
            runs: self.repeat,
            envs: self.envs.clone(),
            only_rows: run_all.map(RunAll::rows_so_far),
        }
    }

    fn launcher(&self, jobs: Option<NonZeroUsize>) -> Launcher {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let at_once = match (jobs, &self.launcher) {
            (Some(jobs), _) => jobs.get(),
            (None, Some(_)) => AT_ONCE_LAUNCHED,
            (None, None) => AT_ONCE_HERE.min(cores),
        };
        Launcher {
            command: self.launcher.clone(),
            at_once,
        }
    }

    fn runner_options(&self) -> Vec<String> {
        let mut options = Vec::new();
        if let Some(seconds) = self.timeout {
            options.push(format!("--timeout={seconds}"));
        }
        if self.no_setup {
            options.push("--no-setup".to_owned());
        }
        if self.assume_gpu {
            options.push("--assume-gpu".to_owned());
        }
        options
    }
}

fn require_recipe(config: &Config, column: CellId) -> Checked<()> {
    let toolchain = &config.toolchains[column.toolchain];
    if toolchain.compile.is_empty() {
        return Err(Problem::new(
            format!("the catalog does not say how `{}` compiles", toolchain.id),
            "give it or its family a line such as `compile.omp.c = \"cc -fopenmp\"`",
        ));
    }
    Ok(())
}

/// Prints the runs of a dry run.
fn list(runs: &[PlannedRun]) -> Done {
    let mut lines = String::new();
    for run in runs {
        let why = match run.need {
            Need::Missing => "missing",
            Need::Stale => "stale",
            Need::More => "one more run",
        };
        lines += &format!("{}: {why}\n", run.label());
    }
    print(&lines)?;
    terminal::note(&format!("{} to make.", count(runs.len(), "run")));
    Ok(())
}

/// A flag that Ctrl-C or TERM sets. A second Ctrl-C ends the process at once. A hang-up is left
/// alone, so that `nohup` works.
fn stop_on_signals() -> Arc<AtomicBool> {
    let stop = Arc::new(AtomicBool::new(false));
    // Where a handler cannot be set, its signal ends the process, and that loses no row either.
    let _ = signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(&stop));
    for signal in [SIGINT, SIGTERM] {
        let _ = signal_hook::flag::register(signal, Arc::clone(&stop));
    }
    stop
}

/// Says how many runs gave a row.
fn sum_up(summary: &Summary, planned: usize, rows: &RowsFile) {
    progress::warn_of_runs_without_row(summary);
    if summary.rows > 0 {
        let added = count(summary.rows, "row");
        terminal::note(&format!("Added {added} to {}.", rows.path().display()));
    }
    if summary.rows < planned {
        let left = count(planned - summary.rows, "run");
        terminal::note(&format!(
            "No row yet for {left}, which the same command will try."
        ));
    }
}
