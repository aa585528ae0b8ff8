//! An issue together with the others that reproduce it.

use super::{Conclusion, FamilyVerdict, Status, Verdict};
use crate::catalog::{Config, FamilyId, Issue, IssueId, Matrix, ReleaseId, ToolchainId};
use index_vec::IndexVec;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// The merged verdicts of the issues that one issue stands for. A head stands for its whole group.
/// Any other issue stands for itself alone.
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
    /// The group that each issue stands for.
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
        for &issue in &issues {
            for in_family in &verdicts[issue].families {
                if let Some(merged) = families.get_mut(&in_family.family) {
                    merged.absorb(in_family);
                } else {
                    families.insert(in_family.family, in_family.clone());
                }
            }
        }
        let families: Vec<FamilyVerdict> = families.into_values().collect();
        let most_open = families.iter().min_by_key(|family| family.status);
        let (status, status_release) = match most_open {
            Some(family) => (family.status, family.release),
            None => (verdicts[issues[0]].status, None),
        };
        let conclusions = Matrix::from_fn(config, |cell| {
            let of_members = issues
                .iter()
                .map(|&issue| verdicts[issue].program[cell].conclusion());
            // The worst conclusion is the least.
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

    /// The merged verdict in one family. It is `None` if that family has none of the issues, and
    /// is not named in their `affected`.
    pub fn family(&self, family: FamilyId) -> Option<&FamilyVerdict> {
        self.families
            .iter()
            .find(|verdict| verdict.family == family)
    }
}

impl FamilyVerdict {
    /// Merges in the verdict of another issue of the group, in the same family.
    fn absorb(&mut self, other: &Self) {
        let fixed_in_prerelease = prerelease_that_fixes([self, other]);
        // Of two fixes the later stands: until then, one of the issues still fails.
        let is_later = other.status == self.status && other.release > self.release;
        let is_more_open = other.status < self.status;
        if is_more_open || is_later {
            self.status = other.status;
            self.release = other.release;
        }
        self.fixed_in_prerelease = fixed_in_prerelease;
        self.shortfalls.extend(&other.shortfalls);
        self.toolchains.extend(&other.toolchains);
        self.targets.extend(&other.targets);
        self.regressions.extend(&other.regressions);
        self.not_rerun.extend(&other.not_rerun);
    }
}

/// The pre-release by which all of these that still fail are fixed. `None` if one of them has no
/// such fix, or if none still fails.
fn prerelease_that_fixes(verdicts: [&FamilyVerdict; 2]) -> Option<ReleaseId> {
    let mut latest = None;
    for verdict in verdicts {
        let still_fails = matches!(verdict.status, Status::Open | Status::Changed);
        if still_fails {
            let fix = verdict.fixed_in_prerelease?;
            latest = latest.max(Some(fix));
        }
    }
    latest
}
