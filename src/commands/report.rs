//! `report`: the bug report of one issue, or the digest of one release, for a compiler's vendor.

use super::options::{SiteOptions, find_issue};
use super::{Done, print, run_job_and_report};
use crate::diagnostic::Problem;
use crate::input::names;
use crate::report::{Report, digest};
use crate::view::{IssueDetails, IssueView, SiteView};
use itertools::Itertools;
use std::path::PathBuf;

/// Print a bug report for a compiler's vendor, or a digest of one release
#[derive(clap::Args)]
#[command(after_help = "Examples:
  offtarget-site report map-delete-refcount --family cce
  offtarget-site report --toolchain cce21")]
pub struct Args {
    /// The issue's id or its page name
    #[arg(required_unless_present = "toolchain", requires = "family")]
    issue: Option<String>,
    /// The id of a family that has the issue
    #[arg(long, value_name = "ID", requires = "issue")]
    family: Option<String>,
    /// Print only this part of the report
    #[arg(long, requires = "issue")]
    part: Option<Part>,
    /// Instead, print what this toolchain fixed, broke and changed, and what is still open
    #[arg(long, value_name = "ID", conflicts_with_all = ["issue", "family", "part"])]
    toolchain: Option<String>,
    /// A catalog, or an OffTarget checkout
    #[arg(long, default_value = ".", value_name = "DIR")]
    catalog: PathBuf,
    #[command(flatten)]
    settings: SiteOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    Title,
    Body,
}

/// Prints the report or the digest to standard output.
pub fn run(args: &Args) -> Done {
    let input = args.settings.for_folder(&args.catalog);
    let published = run_job_and_report(&input, |job| job.verdicts(&|_, _| ()))?;
    let site = SiteView::new(&published);
    if let Some(toolchain) = &args.toolchain {
        return print(&digest(&site, names::toolchain(site.config, toolchain)?));
    }

    // Without --toolchain, clap insists on both an issue and a family.
    let issue = args.issue.as_deref().unwrap_or_default();
    let family = args.family.as_deref().unwrap_or_default();
    let view = find_issue(&site, issue)?;
    // A misspelt family is reported as such, and not as one without a report.
    names::family(site.config, family)?;
    let reports = Report::all(&IssueDetails::new(&site, view.id));
    let Some(report) = reports.iter().find(|report| report.family.id == family) else {
        return Err(no_report(view, family, &reports).into());
    };
    print(&match args.part {
        Some(Part::Title) => format!("{}\n", report.title),
        Some(Part::Body) => report.body.clone(),
        None => format!("Title: {}\n\n{}", report.title, report.body),
    })
}

/// Says why an issue has no report for this family. `others` are the reports that it does have.
fn no_report(view: IssueView, family: &str, others: &[Report]) -> Problem {
    let why = if view.issue.is_withdrawn() {
        "it is withdrawn"
    } else {
        "no run with that family shows the issue"
    };
    let cause = format!("`{}` has no report for `{family}`: {why}", view.issue.id);
    if others.is_empty() {
        return Problem::new(cause, "`explain` shows its rows");
    }
    let families = others.iter().map(|report| &report.family.id).join(", ");
    Problem::new(cause, format!("there are reports for {families}"))
}
