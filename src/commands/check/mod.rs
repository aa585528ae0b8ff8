//! `check`: all of `build` but the writing, and warnings of what undermines a report.

mod controls;
mod issues;
mod lint;
mod set_aside;

use super::options::CatalogArgs;
use super::redactions::Listing;
use super::{Done, print, run_job, succeed_if, terminal};
use crate::diagnostic::{Diagnostic, Severity};
use crate::pipeline::{Job, Prepared};
use crate::prose::count;
use crate::site::Discard;
use crate::view::SiteView;
use crate::wording::runs;

/// Do all of `build` but the writing, and warn of what undermines a report
#[derive(clap::Args)]
#[command(after_help = "Example:\n  offtarget-site check --strict --format json")]
pub struct Args {
    #[command(flatten)]
    catalog: CatalogArgs,
    /// Exit with 1 on a warning too
    #[arg(long)]
    strict: bool,
    /// List what redaction removes, and the paths and host-like words that stay
    #[arg(long)]
    redactions: bool,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// Prints every error and warning, and fails on an error.
pub fn run(args: &Args) -> Done {
    let input = args.catalog.input();
    let (checked, diagnostics) = run_job(&input, check);
    let mut redactions = None;
    if args.redactions {
        // This reads the catalog again, and would only repeat the diagnostics.
        let (review, _) = run_job(&input, |job| job.review(&job.open()?));
        redactions = review.map(Listing::new);
    }
    match args.format {
        Format::Json => print(&as_json(&diagnostics, redactions.as_ref()))?,
        Format::Text => {
            if let Some(redactions) = &redactions {
                print(&redactions.text())?;
            }
            terminal::diagnostics(&input.folder, &diagnostics);
            if let Some(checked) = &checked {
                print_summary(checked);
            }
        }
    }
    if args.strict {
        succeed_if(diagnostics.is_empty())
    } else {
        succeed_if(terminal::count_errors(&diagnostics) == 0)
    }
}

fn as_json(diagnostics: &[Diagnostic], redactions: Option<&Listing>) -> String {
    let errors = terminal::count_errors(diagnostics);
    let mut json = serde_json::json!({
        "errors": errors,
        "warnings": diagnostics.len() - errors,
        "diagnostics": diagnostics,
    });
    if let Some(redactions) = redactions {
        json["redactions"] = serde_json::json!(redactions);
    }
    format!("{json:#}\n")
}

fn print_summary(checked: &Prepared) {
    let catalog = &checked.published.catalog;
    let issues = count(catalog.issues.len(), "issue");
    terminal::note(&format!("Checked {issues}. {}.", checked.row_counts));
    let verdicts = &checked.published.verdicts.raw;
    if let Some(set_aside) = runs::set_aside_summary(&catalog.config, verdicts) {
        terminal::note(&set_aside);
    }
}

/// Lints the catalog, and renders every page to find the errors of templates and links.
fn check(job: Job) -> Option<Prepared> {
    let prepared = job.prepare(&job.open()?)?;
    let site = SiteView::new(&prepared.published);
    if !job.diagnostics.has(Severity::Error) {
        lint::lint(&site, job.diagnostics);
    }
    job.render(&site, &prepared.theme, &Discard);
    drop(site);
    Some(prepared)
}
