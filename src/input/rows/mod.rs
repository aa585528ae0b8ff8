//! Streams `rows/`, a file a thread, and hands on each row that belongs to a cell.
//!
//! `files` says which files are read. Each line becomes a `RawRow`, which the `Router` checks and
//! hands to its programs. What cannot be used is counted in [`RowCounts`], and reported.

mod copies;
mod counts;
mod doubts;
mod files;
mod learner;
mod raw;
mod router;
mod rows_by;
mod strays;

pub use counts::RowCounts;
pub use learner::Learner;

use super::Tree;
use super::lines::each_line;
use crate::catalog::{Catalog, PrivateParts, Row};
use crate::diagnostic::Diagnostics;
use raw::RawRow;
use rayon::prelude::*;
use router::Router;

/// What one thread has gathered from its files.
#[derive(Default)]
struct Gathered<L> {
    counts: RowCounts,
    learner: L,
}

impl<L: Learner> Gathered<L> {
    fn merge(self, other: Self) -> Self {
        Self {
            counts: self.counts.merge(other.counts),
            learner: self.learner.merge(other.learner),
        }
    }
}

/// Reads every row, and gives `record` those that belong to a cell, in no order and from any
/// thread. All rows teach the learner, those that are skipped too. After each file, `file_done`
/// is told how many files there are.
pub fn read<L: Learner>(
    tree: &Tree,
    catalog: &Catalog,
    private: &PrivateParts,
    diagnostics: &Diagnostics,
    file_done: &(dyn Fn(usize) + Sync),
    record: &(dyn Fn(&Row) + Sync),
) -> (RowCounts, L) {
    let mut files = files::to_read(tree, diagnostics);
    // The largest first, so that no thread is left alone with one at the end.
    files.sort_by_cached_key(|path| std::cmp::Reverse(tree.size(path)));
    let router = Router::new(catalog, private, record);
    let read_file = |mut gathered: Gathered<L>, path: &String| {
        let file = tree.place(path);
        let Gathered { counts, learner } = &mut gathered;
        counts.cut_short += each_line(tree, path, diagnostics, |text, line| {
            let raw = RawRow::parse(text)?;
            learner::teach(learner, &raw, text);
            Ok(router.route(&raw, &file, line, counts)?)
        });
        counts.files += 1;
        file_done(files.len());
        gathered
    };
    let gathered = files
        .iter()
        .par_bridge()
        .fold(Gathered::default, read_file)
        .reduce(Gathered::default, Gathered::merge);
    gathered.counts.strays.report(catalog, diagnostics);
    gathered.counts.doubts.report(&catalog.config, diagnostics);
    (gathered.counts, gathered.learner)
}
