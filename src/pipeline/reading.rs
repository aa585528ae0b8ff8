//! From a catalog's files to its published verdicts: read, judge, redact.

use super::{Job, RowWatcher};
use crate::catalog::{Catalog, FirstRuns, PrivateParts, Row, Sha};
use crate::input::rows::{self, RowCounts};
use crate::input::{Tree, native};
use crate::privacy::redact::Secrets;
use crate::privacy::{Censor, Learnt, Published, Review};
use crate::verdict::{Breakages, Judge, Judged, misordered_builds};
use rustc_hash::FxHashSet;

/// A published catalog, and what was found out about it as a whole on the way.
pub(super) struct Reading {
    pub published: Published,
    pub row_counts: RowCounts,
    pub breakages: Breakages,
    pub learnt: Learnt,
}

impl Job<'_> {
    /// Reads the catalog, judges its rows, and redacts the result. A `review` is told all that
    /// redaction does.
    ///
    /// In two rare cases the rows are judged again, so `watch` may see each row more than once. The
    /// last time counts.
    pub(super) fn read(
        self,
        tree: &Tree,
        watch: RowWatcher,
        review: Option<&Review>,
    ) -> Option<Reading> {
        let read = |first_runs| native::read(tree, &self.input.urls, &first_runs, self.diagnostics);
        let (mut catalog, mut private) = read(FirstRuns::default())?;
        let (mut judged, row_counts, secrets) = self.judge(tree, &catalog, &private, watch);

        // Builds that differ by a hash alone are ordered by their first runs, which only the rows
        // tell. If the order was wrong, the catalog is read again with the right one.
        if let Some(first_runs) = misordered_builds(&catalog.config, &judged.verdicts.raw) {
            (catalog, private) = read(first_runs)?;
            (judged, _, _) = self.judge(tree, &catalog, &private, watch);
        }

        let learnt = Learnt::new(&catalog, &private, secrets);
        let censor = Censor::new(&learnt, self.diagnostics).with_review(review);
        let published_shas = censor.programs(&mut catalog);
        if must_judge_again(&published_shas, &judged.older_shas) {
            (judged, _, _) = self.judge(tree, &catalog, &private, watch);
        }

        let mut published = censor.seal(catalog, &private, judged.verdicts);
        published.last_credible_date = row_counts.last_credible_date();
        Some(Reading {
            published,
            row_counts,
            breakages: judged.breakages,
            learnt,
        })
    }

    /// Reads every row once, and judges it. That also counts the rows, and finds the secrets in
    /// them.
    fn judge(
        self,
        tree: &Tree,
        catalog: &Catalog,
        private: &PrivateParts,
        watch: RowWatcher,
    ) -> (Judged, RowCounts, Secrets) {
        let judge = Judge::new(catalog, self.diagnostics);
        let record = |row: &Row| {
            watch(catalog, row);
            judge.record(row);
        };
        let file_done = |files| (self.progress)("Reading rows", files);
        let (row_counts, secrets) = rows::read(
            tree,
            catalog,
            private,
            self.diagnostics,
            &file_done,
            &record,
        );
        (judge.finish(), row_counts, secrets)
    }
}

/// Whether a row of the present program was wrongly taken for one of an older text.
///
/// A row from `run.sh` has the hash of the program as it is published, after redaction. That hash
/// is known only once the rows have been read, since they decide what is redacted. `older_shas` are
/// the hashes that were taken for those of older texts in that reading.
pub(super) fn must_judge_again(published_shas: &[Sha], older_shas: &FxHashSet<Sha>) -> bool {
    let was_taken_for_older = |&sha: &Sha| older_shas.iter().any(|older| older.agrees_with(sha));
    published_shas.iter().any(was_taken_for_older)
}
