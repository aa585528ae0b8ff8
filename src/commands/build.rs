//! `build`: writes the site, and says what changed.

use super::options::CatalogArgs;
use super::{Done, run_job_and_report, terminal};
use crate::diagnostic::Problem;
use crate::input::checkout;
use crate::pipeline::BuildOptions;
use crate::prose::count;
use crate::wording::runs;
use std::path::PathBuf;
use std::time::Instant;

/// Regressions and fixes that the summary names one by one.
const MOST_NAMED: usize = 10;

/// Write the site
#[derive(clap::Args)]
#[command(after_help = "Examples:
  offtarget-site build
  offtarget-site build ../offtarget -o _site --repo-url https://github.com/OWNER/offtarget")]
pub struct Args {
    #[command(flatten)]
    catalog: CatalogArgs,
    /// Where the site goes [default: CATALOG/site]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Write nothing, and exit with 1, on a warning too
    #[arg(long)]
    strict: bool,
    /// Overwrite files that no earlier build wrote
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Done {
    let start = Instant::now();
    let input = args.catalog.input();
    if args.output.is_none() && checkout::is_checkout(&input.folder) {
        let cause = "this is an OffTarget checkout, and its site/ folder holds sources";
        return Err(Problem::new(cause, "say where the site goes with -o DIR").into());
    }
    let folder = args
        .output
        .clone()
        .unwrap_or_else(|| input.folder.join("site"));
    let options = BuildOptions {
        force: args.force,
        strict: args.strict,
    };
    let built = run_job_and_report(&input, |job| job.build(&folder, options))?;

    let catalog = &built.prepared.published.catalog;
    if catalog.config.site.base_url.is_none() {
        terminal::note("There is no base_url, so no sitemap or feed was made.");
    }
    terminal::note(&format!(
        "Built {} into {} in {} ms: {} written, {} unchanged, {} removed.\n{}.",
        count(catalog.issues.len(), "issue"),
        folder.strip_prefix(".").unwrap_or(&folder).display(),
        start.elapsed().as_millis(),
        count(built.written.changed, "file"),
        built.written.unchanged,
        built.written.removed,
        built.prepared.row_counts,
    ));
    if let Some(set_aside) =
        runs::set_aside_summary(&catalog.config, &built.prepared.published.verdicts.raw)
    {
        terminal::note(&set_aside);
    }
    if let Some(changes) = &built.changes {
        terminal::note(&format!(
            "Against the site it replaced: {}",
            changes.summary(MOST_NAMED)
        ));
    }
    // The process ends here. Freeing a catalog piece by piece would add 2 to 3% to a build's time.
    std::mem::forget(built);
    Ok(())
}
