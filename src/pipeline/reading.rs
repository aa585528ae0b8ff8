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
    /// `watch` may see each row more than once. The last time counts.
    pub(super) fn read(
        self,
        tree: &Tree,
        watch: RowWatcher,
        review: Option<&Review>,
    ) -> Option<Reading> {
        let read = |first_runs| native::read(tree, &self.input.urls, &first_runs, self.diagnostics);
        let (mut catalog, mut private) = read(FirstRuns::default())?;
        let (mut judged, row_counts, secrets) = self.judge(tree, &catalog, &private, watch);

        // Only the rows can order builds that differ by a hash alone.
        if let Some(first_runs) = misordered_builds(&catalog.config, &judged.verdicts.raw) {
            (catalog, private) = read(first_runs)?;
            (judged, _, _) = self.judge(tree, &catalog, &private, watch);
        }

        let learnt = Learnt::new(&catalog, &private, secrets);
        let censor = Censor::new(&learnt, self.diagnostics).with_review(review);
        if must_judge_again(&censor.programs(&mut catalog), &judged.older_shas) {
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

/// A row from `run.sh` has the hash of the published program, and the rows themselves decide what
/// is redacted in that. So such a row may have been taken for that of an older text.
pub(super) fn must_judge_again(published_shas: &[Sha], older_shas: &FxHashSet<Sha>) -> bool {
    let was_taken_for_older = |&sha: &Sha| older_shas.iter().any(|older| older.agrees_with(sha));
    published_shas.iter().any(was_taken_for_older)
}
