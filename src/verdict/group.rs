//! An issue together with the others that reproduce it.

use super::{Conclusion, FamilyVerdict, Status, Verdict};
use crate::catalog::{Config, FamilyId, Issue, IssueId, Matrix, ReleaseId, ToolchainId};
use index_vec::IndexVec;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// For a head, its whole group; for a member, itself alone.
#[derive(Debug)]
pub struct Group {
    /// The issues, this one first.
    pub issues: Vec<IssueId>,
    /// In each cell, the worst conclusion of any of them.
    pub conclusions: Matrix<Conclusion>,
    /// What became of the issue in each family, merged over all of them.
    pub families: Vec<FamilyVerdict>,
    /// The most open status of any of them.
    pub status: Status,
    /// The release that fixed or changed it.
    pub status_release: Option<ReleaseId>,
}

impl Group {
    /// One for each issue.
    pub fn all(
        config: &Config,
        issues: &IndexVec<IssueId, Issue>,
        verdicts: &IndexVec<IssueId, Verdict>,
    ) -> IndexVec<IssueId, Self> {
        let mut members: IndexVec<IssueId, Vec<IssueId>> =
            issues.indices().map(|id| vec![id]).collect();
        for (id, issue) in issues.iter_enumerated() {
            if issue.head != id {
                members[issue.head].push(id);
            }
        }
        let groups = members
            .raw
            .into_par_iter()
            .map(|issues| Self::new(config, issues, verdicts));
        IndexVec::from_vec(groups.collect())
    }

    fn new(config: &Config, issues: Vec<IssueId>, verdicts: &IndexVec<IssueId, Verdict>) -> Self {
        let mut families = BTreeMap::<FamilyId, FamilyVerdict>::new();
        for next in issues.iter().flat_map(|&issue| &verdicts[issue].families) {
            families
                .entry(next.family)
                .and_modify(|merged| merged.absorb(next))
                .or_insert_with(|| next.clone());
        }
        let families: Vec<FamilyVerdict> = families.into_values().collect();
        let (status, status_release) = match families.iter().min_by_key(|family| family.status) {
            Some(family) => (family.status, family.release),
            None => (verdicts[issues[0]].status, None),
        };
        let conclusions = Matrix::from_fn(config, |cell| {
            let of_members = issues
                .iter()
                .map(|&issue| verdicts[issue].program[cell].conclusion());
            of_members.min().unwrap_or(Conclusion::NotApplicable)
        });
        Self {
            issues,
            conclusions,
            families,
            status,
            status_release,
        }
    }

    /// A toolchain's worst conclusion on any target.
    pub fn worst_conclusion(&self, toolchain: ToolchainId) -> Conclusion {
        let on_targets = self.conclusions.row(toolchain).iter().copied();
        on_targets.min().unwrap_or(Conclusion::NotApplicable)
    }

    /// Whether any of them is a regression in any family.
    pub fn is_regression(&self) -> bool {
        self.families
            .iter()
            .any(|family| !family.regressions.is_empty())
    }

    /// `None` for a family that has none of them, and is not named in their `affected`.
    pub fn family(&self, family: FamilyId) -> Option<&FamilyVerdict> {
        self.families
            .iter()
            .find(|verdict| verdict.family == family)
    }
}

impl FamilyVerdict {
    /// Merges in the verdict on another reproducer.
    fn absorb(&mut self, other: &Self) {
        // A pre-release fixes the group only if it fixes every reproducer that still fails.
        let still_fails = |status| matches!(status, Status::Open | Status::Changed);
        if still_fails(other.status) && still_fails(self.status) {
            let both = self.fixed_in_prerelease.zip(other.fixed_in_prerelease);
            self.fixed_in_prerelease = both.map(|(own, others)| own.max(others));
        } else if still_fails(other.status) {
            self.fixed_in_prerelease = other.fixed_in_prerelease;
        }
        self.shortfalls.extend(&other.shortfalls);
        // Of two fixes the later stands: until then, one reproducer still fails.
        let is_later = other.status == self.status && other.release > self.release;
        if other.status < self.status || is_later {
            self.status = other.status;
            self.release = other.release;
        }
        self.toolchains.extend(&other.toolchains);
        self.targets.extend(&other.targets);
        self.regressions.extend(&other.regressions);
        self.not_rerun.extend(&other.not_rerun);
    }
}
