//! `report`: the bug report for one compiler's vendor.

use super::options::{IssueArgs, find_issue};
use super::{Done, print, reported};
use crate::diagnostic::Problem;
use crate::input::names;
use crate::report::Report;
use crate::view::{IssueDetails, SiteView};

/// Print the bug report for one compiler's vendor
#[derive(clap::Args)]
#[command(after_help = "Example:\n  offtarget-site report map-delete-refcount --family cce")]
pub struct Args {
    #[command(flatten)]
    subject: IssueArgs,
    /// The id of a family that has the issue
    #[arg(long, value_name = "ID")]
    family: String,
}

pub fn run(Args { subject, family }: &Args) -> Done {
    let published = reported(&subject.input(), |job| job.verdicts(&|_, _| ()))?;
    let site = SiteView::new(&published);
    let view = find_issue(&site, &subject.issue)?;
    names::family(site.config, family)?;
    let reports = Report::all(&IssueDetails::new(&site, view.id));
    if let Some(report) = reports.iter().find(|report| report.family == family) {
        return print(&report.text);
    }
    let why = if view.issue.is_withdrawn() {
        "it is withdrawn"
    } else {
        "no run with that family shows the issue"
    };
    let others: Vec<&str> = reports.iter().map(|report| report.family).collect();
    let fix = if others.is_empty() {
        "`explain` shows its rows".to_owned()
    } else {
        format!("there are reports for {}", others.join(", "))
    };
    let cause = format!("`{}` has no report for `{family}`: {why}", view.issue.id);
    Err(Problem::new(cause, fix).into())
}
