//! `import`: writes an OffTarget checkout as a catalog.

use super::options::SiteOptions;
use super::{Done, run_job_and_report, terminal};
use crate::diagnostic::{Diagnostic, Place, Severity};
use crate::input::{Tree, checkout};
use crate::output::{Protected, create_new};
use crate::pipeline::Job;
use crate::prose::count;
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// Write an OffTarget checkout as a catalog
#[derive(clap::Args)]
#[command(after_help = "Example:\n  offtarget-site import ../offtarget my-catalog")]
pub struct Args {
    checkout: PathBuf,
    /// A folder that is new or empty
    catalog: PathBuf,
    #[command(flatten)]
    site_options: SiteOptions,
}

/// Writes the catalog, and says how many files it has.
pub fn run(args: &Args) -> Done {
    let input = args.site_options.for_folder(&args.checkout);
    let files = run_job_and_report(&input, |job| write_catalog(job, &args.catalog))?;
    terminal::note(&format!(
        "Wrote {} to {}.",
        count(files, "file"),
        args.catalog.display()
    ));
    Ok(())
}

/// Writes nothing until the catalog is known to load. The result is the number of files.
fn write_catalog(job: Job, folder: &Path) -> Option<usize> {
    let tree = job.diagnostics.ok(open_checkout(&job.input.folder))?;
    job.diagnostics.ok(check_destination(&tree, folder))?;
    let tree = checkout::convert(tree, job.input, checkout::Names::InUse, job.diagnostics)?;
    // The catalog is read here only to find its errors.
    job.publish(&tree, &|_, _| ());
    if job.diagnostics.has(Severity::Error) {
        return None;
    }
    let paths: Vec<&str> = tree.converted_paths().collect();
    let written = paths
        .par_iter()
        .try_for_each(|path| create_new(&folder.join(path), &mut tree.reader(path)?));
    job.diagnostics.ok(written)?;
    Some(paths.len())
}

fn open_checkout(folder: &Path) -> Result<Tree, Diagnostic> {
    match Tree::open(folder) {
        Ok(tree) if checkout::is_checkout(folder) => Ok(tree),
        _ => Err(Place::absolute(folder).error(
            "this is not an OffTarget checkout",
            "name the folder that holds data/findings/index.yaml",
        )),
    }
}

/// The catalog's folder must be new or empty, and apart from the checkout's own files.
fn check_destination(source: &Tree, folder: &Path) -> Result<(), Diagnostic> {
    Protected::new(source.root(), &checkout::FOLDERS).admit(folder)?;
    let is_empty = std::fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    if folder.exists() && !is_empty {
        let fix = "name a folder that is new or empty";
        return Err(Place::absolute(folder).error("this is not an empty folder", fix));
    }
    Ok(())
}
