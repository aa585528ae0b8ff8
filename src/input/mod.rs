//! From files to a [`Catalog`](crate::catalog::Catalog) and its rows.
//!
//! [`open()`] finds the files, converting an OffTarget [`checkout`] first. [`native`] reads them,
//! and [`rows`] streams the results. Reading goes on after an error, so that one run reports every
//! problem.

pub mod checkout;
mod fields;
pub mod generic_names;
mod lines;
mod listing;
pub mod names;
pub mod native;
mod options;
pub mod program_text;
pub mod relative;
pub mod rows;
mod text;
mod theme;
mod tree;

pub use fields::Fields;
pub use lines::is_cut_short;
pub use listing::Links;
pub use options::{Input, UrlOverrides, private_names_from_environment};
pub use text::{decode, read_file};
pub use theme::ThemeFiles;
pub use tree::{Tree, TreeFile};

use crate::diagnostic::{Diagnostics, Place};

/// The file that makes a folder a catalog.
pub const CONFIG: &str = "catalog.toml";
/// The folders that a catalog is read from.
pub const FOLDERS: [&str; 6] = ["issues", "rows", "support", "pages", "templates", "static"];

/// The files of a catalog, or of the catalog that a checkout converts to.
pub fn open(input: &Input, diagnostics: &Diagnostics) -> Option<Tree> {
    let refuse = |cause: String| {
        let fix = "name the folder of a catalog or of an OffTarget checkout, or start one with \
                   `offtarget-site init DIR`";
        diagnostics.push(Place::absolute(&input.folder).error(cause, fix));
        None
    };
    match Tree::open(&input.folder) {
        Err(error) => refuse(format!("it cannot be read: {error}")),
        Ok(tree) if checkout::is_checkout(&input.folder) => {
            checkout::convert(tree, input, checkout::Names::All, diagnostics)
        }
        Ok(tree) if tree.exists(CONFIG) => Some(tree),
        Ok(_) => refuse(format!("there is no {CONFIG} here")),
    }
}
