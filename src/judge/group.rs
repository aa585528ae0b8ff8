//! An issue together with the others that reproduce it.

use super::{FamilyVerdict, Finding, Status, Verdict};
use crate::model::Issue;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// For a head, its whole group; for a member, itself alone.
#[derive(Debug)]
pub struct Group {
    /// Indexes of issues, this one first.
    pub issues: Vec<usize>,
    /// In each cell, the worst finding of any of them.
    pub findings: Vec<Finding>,
    pub families: Vec<FamilyVerdict>,
    /// The most open status of any of them, and its release.
    pub status: Status,
    pub status_release: Option<usize>,
}

impl Group {
    /// One for each issue.
    pub fn all(issues: &[Issue], verdicts: &[Verdict]) -> Vec<Self> {
        let mut members: Vec<Vec<usize>> = (0..issues.len()).map(|index| vec![index]).collect();
        for (index, issue) in issues.iter().enumerate().filter(|(index, issue)| issue.head != *index) {
            members[issue.head].push(index);
        }
        members.into_par_iter().map(|issues| Self::new(issues, verdicts)).collect()
    }

    fn new(issues: Vec<usize>, verdicts: &[Verdict]) -> Self {
        let mut families = BTreeMap::<usize, FamilyVerdict>::new();
        for next in issues.iter().flat_map(|&issue| &verdicts[issue].families) {
            families.entry(next.family).and_modify(|merged| merged.absorb(next)).or_insert_with(|| next.clone());
        }
        let families: Vec<FamilyVerdict> = families.into_values().collect();
        let (status, status_release) = match families.iter().min_by_key(|family| family.status) {
            Some(family) => (family.status, family.release),
            None => (verdicts[issues[0]].status, None),
        };
        let worst = |cell: usize| issues.iter().map(|&issue| verdicts[issue].cells()[cell].finding()).min();
        let findings = (0..verdicts[issues[0]].cells().len()).filter_map(worst).collect();
        Self { issues, findings, families, status, status_release }
    }

    pub fn is_regression(&self) -> bool {
        self.families.iter().any(|family| !family.regressions.is_empty())
    }

    pub fn family(&self, family: usize) -> Option<&FamilyVerdict> {
        self.families.iter().find(|verdict| verdict.family == family)
    }
}

impl FamilyVerdict {
    fn absorb(&mut self, other: &Self) {
        // Of two fixes the later stands: until then, one reproducer still fails.
        if other.status < self.status || other.status == self.status && other.release > self.release {
            (self.status, self.release) = (other.status, other.release);
        }
        self.toolchains.extend(&other.toolchains);
        self.targets.extend(&other.targets);
        self.regressions.extend(&other.regressions);
        self.not_rerun.extend(&other.not_rerun);
    }
}
