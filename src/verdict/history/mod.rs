//! Questions that are asked of many verdicts at once.
//!
//! | Question | Answer |
//! |---|---|
//! | What does one release have, break and fix? | [`ReleaseRecord`] |
//! | What does going from one release to another do? | [`UpgradeTable`], [`recipe_changes`] |
//! | When did each thing become known? | [`events()`] |
//! | What is still to run? | [`Coverage`] |
//!
//! Each counts **defects**: an issue that stands alone, or a whole `same_as` group. Where it names
//! one, it also names the program of the group that it is true of.

mod caveats;
mod coverage;
mod events;
mod recipe;
mod record;
mod upgrade;

pub use caveats::Caveats;
pub use coverage::{Coverage, is_still_to_run};
pub use events::{Event, Happened, events};
pub use recipe::{RecipeChange, recipe_changes};
pub use record::{EntryKind, RecordEntry, ReleaseRecord};
pub use upgrade::{Outcome, Side, Upgrade, UpgradeTable, release_targets};

use super::{Cell, FamilyVerdict, Group, State, Status, Verdict};
use crate::catalog::{CellId, Config, FamilyId, IssueId, ReleaseId, TargetId};
use index_vec::IndexVec;
use std::collections::{BTreeMap, BTreeSet};

/// All verdicts of a catalog: what each question here is asked of.
#[derive(Clone, Copy)]
pub struct History<'a> {
    pub config: &'a Config,
    pub verdicts: &'a IndexVec<IssueId, Verdict>,
    pub groups: &'a IndexVec<IssueId, Group>,
    /// The head of each defect. Answers list them in this order.
    pub defects: &'a [IssueId],
}

/// For each release that was last correct before a failure, the targets on which it was.
pub type LastGood = BTreeMap<ReleaseId, BTreeSet<TargetId>>;

impl<'a> History<'a> {
    /// The caveats of the passes that fixed a defect in a family; none unless it is fixed there.
    pub fn fix_caveats(&self, defect: IssueId, family: &FamilyVerdict) -> Caveats {
        if family.status != Status::Fixed {
            return Caveats::default();
        }
        let mut passing = Vec::new();
        for program in self.programs(defect) {
            // Each program of a group may have been fixed by a release of its own.
            if let Some(of_program) = self.in_family(program, family.family)
                && let Some(fixing) = of_program.release
            {
                for &target in &of_program.targets {
                    let cells = self.cells(program, fixing, target);
                    passing.extend(cells.filter(|cell| cell.state == State::Correct));
                }
            }
        }
        Caveats::of(passing)
    }

    /// A program's cells on one target, one for each toolchain of a release.
    fn cells(
        &self,
        program: IssueId,
        release: ReleaseId,
        target: TargetId,
    ) -> impl Iterator<Item = &'a Cell> + use<'a> {
        let matrix = &self.verdicts[program].program;
        let builds = self.config.releases[release].toolchains.iter();
        builds.map(move |&toolchain| &matrix[CellId::new(toolchain, target)])
    }

    /// The programs of a defect, its head first.
    fn programs(&self, defect: IssueId) -> impl Iterator<Item = IssueId> + use<'a> {
        self.groups[defect].issues.iter().copied()
    }

    /// How one program stands in a family, whatever the rest of its group does.
    fn in_family(&self, program: IssueId, family: FamilyId) -> Option<&'a FamilyVerdict> {
        let families = &self.verdicts[program].families;
        families.iter().find(|verdict| verdict.family == family)
    }

    /// The releases of a family before this one, the nearest first.
    fn releases_before(&self, release: ReleaseId) -> impl Iterator<Item = ReleaseId> + use<'a> {
        let of_family = &self.config.families[self.config.releases[release].family].releases;
        let earlier = &of_family[..of_family.partition_point(|&other| other < release)];
        earlier.iter().rev().copied()
    }
}
