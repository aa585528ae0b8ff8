//! `explain`: why a cell is what it is.

mod text;
mod trace;

use super::options::{IssueArgs, find_issue};
use super::{Done, print, run_job_and_report};
use crate::input::names;
use crate::view::SiteView;
use text::Explanation;
use trace::Trace;

/// Say why a cell is what it is
#[derive(clap::Args)]
#[command(after_help = "Example:\n  offtarget-site explain map-delete-refcount cce21 mi250x")]
pub struct Args {
    #[command(flatten)]
    subject: IssueArgs,
    toolchain: Option<String>,
    target: Option<String>,
}

/// Prints each row of the cells that were asked for, and the rule that decided.
pub fn run(args: &Args) -> Done {
    let trace = Trace::new(&args.subject.issue);
    let published = run_job_and_report(&args.subject.input(), |job| {
        job.verdicts(&|catalog, row| trace.record(catalog, row))
    })?;
    let site = SiteView::new(&published);
    let toolchain = match &args.toolchain {
        Some(id) => Some(names::toolchain(site.config, id)?),
        None => None,
    };
    let target = match &args.target {
        Some(id) => Some(names::target(site.config, id)?),
        None => None,
    };
    let view = find_issue(&site, &args.subject.issue)?;
    let explanation = Explanation {
        site: &site,
        view,
        runs: &trace.into_runs(),
        toolchain,
        target,
    };
    print(&explanation.to_string())
}
