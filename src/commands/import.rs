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
    let tree = job.diagnostics.ok(open(&job.input.folder, folder))?;
    let tree = checkout::convert(tree, job.input, checkout::Names::InUse, job.diagnostics)?;
    job.publish(&tree, &|_, _| ());
    if job.diagnostics.has(Severity::Error) {
        return None;
    }
    let paths: Vec<&str> = tree.converted_paths().collect();
    let written = paths
        .par_iter()
        .try_for_each(|path| create_new(&folder.join(path), &mut tree.reader(path)?));
    job.diagnostics.ok(written).map(|()| paths.len())
}

/// The checkout's files, if `to` is a folder that may take the catalog.
fn open(from: &Path, to: &Path) -> Result<Tree, Diagnostic> {
    let tree = Tree::open(from).ok();
    let Some(tree) = tree.filter(|_| checkout::is_checkout(from)) else {
        let fix = "name the folder that holds data/findings/index.yaml";
        return Err(Place::absolute(from).error("this is not an OffTarget checkout", fix));
    };
    Protected::new(tree.root(), &checkout::FOLDERS).admit(to)?;
    let is_empty = std::fs::read_dir(to).is_ok_and(|mut entries| entries.next().is_none());
    if to.exists() && !is_empty {
        let fix = "name a folder that is new or empty";
        return Err(Place::absolute(to).error("this is not an empty folder", fix));
    }
    Ok(tree)
}
