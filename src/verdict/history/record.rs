//! What one release has, what it broke and what it fixed: its page, its JSON and its digest.

use super::{Caveats, History, LastGood};
use crate::catalog::{CellId, FamilyId, IssueId, ReleaseId, TargetId, ToolchainId};
use crate::verdict::{Cell, Conclusion, FamilyVerdict, Regression, State, Status};
use std::collections::BTreeSet;

/// What the defects say about one toolchain. A defect can be in several of the lists.
#[derive(Debug)]
pub struct ReleaseRecord {
    pub toolchain: ToolchainId,
    /// It has the issue.
    pub failing: Vec<RecordEntry>,
    /// Those of `failing` for which the nearest earlier release with a verdict was correct.
    pub regressions: Vec<RecordEntry>,
    /// The status is "fixed" in its release.
    pub fixed: Vec<RecordEntry>,
    /// The status is "changed" in its release: it fails another way where the issue was.
    pub changed: Vec<RecordEntry>,
    /// It fails another way, and the nearest earlier release with a verdict was correct.
    pub newly_failing_otherwise: Vec<RecordEntry>,
    /// It fails another way, and is in neither of the two lists above.
    pub failing_otherwise: Vec<RecordEntry>,
    /// How many defects are in any of the last three lists.
    pub fails_otherwise: usize,
    /// How many defects have a verdict, or a run that fails, on any target.
    pub tested: usize,
}

/// The list of a [`ReleaseRecord`] that an entry is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    Failing,
    Regression,
    Fixed,
    Changed,
    NewlyFailingOtherwise,
    FailingOtherwise,
}

/// One defect in one list of a [`ReleaseRecord`].
#[derive(Debug)]
pub struct RecordEntry {
    pub kind: EntryKind,
    /// The head of the group.
    pub defect: IssueId,
    /// The first program of the group that the entry is true of: the one to name and link.
    pub program: IssueId,
    /// Where it is true of that program.
    pub targets: Vec<TargetId>,
    /// The caveats of that program's cells on those targets.
    pub caveats: Caveats,
    /// Empty unless the program was correct before.
    pub last_good: LastGood,
    /// How many further programs of the group it is true of.
    pub more_programs: usize,
    /// The targets that only those further programs add.
    pub more_targets: BTreeSet<TargetId>,
}

impl ReleaseRecord {
    /// Asks each defect about one toolchain.
    pub fn new(history: History, toolchain: ToolchainId) -> Self {
        let details = &history.config.toolchains[toolchain];
        let mut record = Self {
            toolchain,
            failing: Vec::new(),
            regressions: Vec::new(),
            fixed: Vec::new(),
            changed: Vec::new(),
            newly_failing_otherwise: Vec::new(),
            failing_otherwise: Vec::new(),
            fails_otherwise: 0,
            tested: 0,
        };
        for &defect in history.defects {
            record.add(&Question {
                history,
                defect,
                toolchain,
                release: details.release,
                family: details.family,
            });
        }
        record
    }

    /// Puts one defect in each list that it belongs in.
    fn add(&mut self, question: &Question) {
        if !question.was_tested() {
            return;
        }
        self.tested += 1;
        if let Some(entry) = question.entry(EntryKind::Failing) {
            self.failing.push(entry);
            self.regressions
                .extend(question.entry(EntryKind::Regression));
        }
        self.fixed.extend(question.entry(EntryKind::Fixed));

        let Some(otherwise) = question.entry(EntryKind::FailingOtherwise) else {
            return;
        };
        self.fails_otherwise += 1;
        let changed = question.entry(EntryKind::Changed);
        let newly = question.entry(EntryKind::NewlyFailingOtherwise);
        if changed.is_none() && newly.is_none() {
            self.failing_otherwise.push(otherwise);
        }
        self.changed.extend(changed);
        self.newly_failing_otherwise.extend(newly);
    }
}

/// One defect, asked about one toolchain.
struct Question<'a> {
    history: History<'a>,
    defect: IssueId,
    toolchain: ToolchainId,
    release: ReleaseId,
    family: FamilyId,
}

impl Question<'_> {
    fn cell(&self, program: IssueId, target: TargetId) -> &Cell {
        &self.history.verdicts[program].program[CellId::new(self.toolchain, target)]
    }

    /// Whether any program of the defect has a verdict, or a run that fails, with the toolchain.
    fn was_tested(&self) -> bool {
        let says_something = |cell: &Cell| cell.conclusion().is_verdict() || cell.fails_otherwise();
        self.history.programs(self.defect).any(|program| {
            let cells = self.history.verdicts[program].program.row(self.toolchain);
            cells.iter().any(says_something)
        })
    }

    /// The defect's entry for one list, or `None` if none of its programs belongs there.
    fn entry(&self, kind: EntryKind) -> Option<RecordEntry> {
        let mut entry: Option<RecordEntry> = None;
        for program in self.history.programs(self.defect) {
            let all_targets = self.history.config.targets.indices();
            let targets: Vec<TargetId> = all_targets
                .filter(|&target| self.holds(kind, program, target))
                .collect();
            if targets.is_empty() {
                continue;
            }
            if let Some(first) = &mut entry {
                first.more_programs += 1;
                let further = targets.iter().filter(|each| !first.targets.contains(each));
                first.more_targets.extend(further);
            } else {
                entry = Some(self.first_entry(kind, program, targets));
            }
        }
        entry
    }

    /// The entry for the first program that belongs in a list, which it does on these `targets`.
    fn first_entry(
        &self,
        kind: EntryKind,
        program: IssueId,
        targets: Vec<TargetId>,
    ) -> RecordEntry {
        let mut last_good = LastGood::new();
        let mut earlier_passes = Vec::new();
        if matches!(
            kind,
            EntryKind::Regression | EntryKind::NewlyFailingOtherwise
        ) {
            for &target in &targets {
                if let Some(release) = self.last_good(program, target) {
                    last_good.entry(release).or_default().insert(target);
                    earlier_passes.extend(self.history.cells(program, release, target));
                }
            }
        }
        let cells = targets.iter().map(|&target| self.cell(program, target));
        RecordEntry {
            kind,
            defect: self.defect,
            program,
            caveats: Caveats::of_change(earlier_passes, cells),
            targets,
            last_good,
            more_programs: 0,
            more_targets: BTreeSet::new(),
        }
    }

    /// Whether a program's cell on a target puts it in the list of this kind.
    fn holds(&self, kind: EntryKind, program: IssueId, target: TargetId) -> bool {
        let cell = self.cell(program, target);
        let fails_otherwise = cell.fails_otherwise();
        let was_correct = || self.last_good(program, target).is_some();
        match kind {
            EntryKind::Failing => cell.has_issue(),
            EntryKind::Regression => cell.has_issue() && self.regression(program, target).is_some(),
            EntryKind::Fixed => {
                cell.state == State::Correct && self.became(Status::Fixed, program, target)
            }
            EntryKind::Changed => fails_otherwise && self.became(Status::Changed, program, target),
            EntryKind::NewlyFailingOtherwise => fails_otherwise && was_correct(),
            EntryKind::FailingOtherwise => fails_otherwise,
        }
    }

    /// The program's regression in this release on a target, if it has one.
    fn regression(&self, program: IssueId, target: TargetId) -> Option<&Regression> {
        let verdict = self.history.in_family(program, self.family)?;
        let mut regressions = verdict.regressions.iter();
        regressions.find(|each| each.release == self.release && each.target == target)
    }

    /// Whether this release gave the status both to the whole defect and to this program, and the
    /// program had the issue on the target.
    fn became(&self, status: Status, program: IssueId, target: TargetId) -> bool {
        let of_defect = self.history.groups[self.defect].family(self.family);
        let of_program = self.history.in_family(program, self.family);
        let (Some(of_defect), Some(of_program)) = (of_defect, of_program) else {
            return false;
        };
        let got_status_here = |verdict: &FamilyVerdict| {
            verdict.status == status && verdict.release == Some(self.release)
        };
        got_status_here(of_defect)
            && got_status_here(of_program)
            && of_program.targets.contains(&target)
    }

    /// The nearest earlier release that says anything about a target, if it is correct there.
    fn last_good(&self, program: IssueId, target: TargetId) -> Option<ReleaseId> {
        let verdict = &self.history.verdicts[program];
        if let Some(regression) = self.regression(program, target) {
            return Some(regression.last_good);
        }
        for release in self.history.releases_before(self.release) {
            let conclusion = verdict.conclusions(release)[target];
            if conclusion == Conclusion::HasIssue || verdict.has_any_other_failure(release, target)
            {
                return None;
            }
            if conclusion == Conclusion::Correct {
                return Some(release);
            }
        }
        None
    }
}
