//! `diff`: what changed between two sites, catalogs or checkouts.

use super::options::SiteOptions;
use super::{Done, Failure, print, run_job_and_report, succeed_if};
use crate::diagnostic::{Diagnostic, Place};
use crate::diff::{Diff, Kind, Snapshot};
use crate::input::Input;
use crate::paths;
use crate::view::SiteView;
use std::path::{Path, PathBuf};

/// Say what changed between two built sites, catalogs or checkouts
#[derive(clap::Args)]
#[command(after_help = "Examples:
  offtarget-site diff site .
  offtarget-site diff ../main . --format markdown --fail-on regression")]
pub struct Args {
    old: PathBuf,
    new: PathBuf,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Exit with 1 if there is a regression, or any change
    #[arg(long, value_enum)]
    fail_on: Option<FailOn>,
    #[command(flatten)]
    site_options: SiteOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    Regression,
    Change,
}

/// Prints the changes, and fails if `--fail-on` names one of them.
pub fn run(args: &Args) -> Done {
    // Both sides are read before either can end the command, so that all errors are reported.
    let old = snapshot(&args.site_options.for_folder(&args.old));
    let new = snapshot(&args.site_options.for_folder(&args.new));
    let diff = Diff::between(&old?, &new?);
    print(&match args.format {
        Format::Text => diff.text(),
        Format::Markdown => diff.markdown(),
        Format::Json => format!("{:#}\n", serde_json::json!(diff)),
    })?;
    succeed_if(match args.fail_on {
        None => true,
        Some(FailOn::Regression) => !diff.has(Kind::Regression),
        Some(FailOn::Change) => diff.changes.is_empty(),
    })
}

/// A built site has its snapshot on disk; a catalog is judged.
fn snapshot(input: &Input) -> Result<Snapshot, Failure> {
    let file = input.folder.join(paths::SNAPSHOT);
    let is_site = file.exists() || input.folder.join(paths::ISSUES_JSON).exists();
    run_job_and_report(input, |job| {
        if is_site {
            return job.diagnostics.ok(read_snapshot(&file));
        }
        let published = job.verdicts(&|_, _| ())?;
        Some(Snapshot::of(&SiteView::new(&published)))
    })
}

fn read_snapshot(file: &Path) -> Result<Snapshot, Diagnostic> {
    let unreadable = |error: String| {
        let fix = "build that site again with offtarget-site, or name its catalog instead";
        Place::file(paths::SNAPSHOT).error(format!("it cannot be read: {error}"), fix)
    };
    let bytes = std::fs::read(file).map_err(|error| unreadable(error.to_string()))?;
    serde_json::from_slice(&bytes).map_err(|error| unreadable(error.to_string()))
}
