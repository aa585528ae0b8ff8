//! The changes of one issue that both snapshots have: regressions, fixes, statuses and cells.

use super::cell_pair::CellPair;
use super::change::{Change, Kind};
use super::snapshot::{CellState, IssueState, NamedStatus, Regression};
use crate::keyword::Keyword;
use crate::prose;
use crate::verdict::{Conclusion, Reason, State, Status};
use crate::wording::labels;
use std::collections::BTreeSet;

/// One issue before and after.
pub(super) struct IssuePair<'a> {
    pub old: &'a IssueState,
    pub new: &'a IssueState,
    /// Toolchain by toolchain.
    pub cells: Vec<CellPair<'a>>,
}

impl IssuePair<'_> {
    /// All its changes, family by family and then cell by cell.
    pub fn changes(&self) -> Vec<Change> {
        let mut families: BTreeSet<&String> = self.old.families.keys().collect();
        families.extend(self.new.families.keys());

        let mut changes = Vec::new();
        for &family in &families {
            let regressions = self.regressions(family);
            // If a regression gave the family its first status, that needs no second line.
            let is_new_family = !self.old.families.contains_key(family);
            let regression_says_it_all = is_new_family && !regressions.is_empty();
            changes.extend(regressions);
            if !regression_says_it_all {
                changes.extend(self.status_in_family(family));
            }
        }
        if families.is_empty() {
            changes.extend(self.status_without_family());
        }
        for cell in self.cells.iter().filter(|cell| cell.has_changed()) {
            changes.push(self.cell_change(cell));
        }
        changes
    }

    fn cells_of(&self, family: &str) -> impl Iterator<Item = &CellPair<'_>> {
        let cells = self.cells.iter();
        cells.filter(move |cell| cell.toolchain.family == family)
    }

    /// One change for each toolchain of a family that regressed.
    fn regressions(&self, family: &str) -> Vec<Change> {
        let regressed: Vec<&CellPair> = self
            .cells_of(family)
            .filter(|cell| self.has_regressed(cell))
            .collect();
        let mut changes = Vec::new();
        for cells in regressed.chunk_by(|a, b| a.toolchain.id == b.toolchain.id) {
            let toolchain = cells[0].toolchain;
            let targets = prose::and(cells.iter().map(|cell| cell.target.name.as_str()));
            let mut text = format!("{} has the issue on {targets}", toolchain.name);
            if cells.iter().all(|cell| cell.new.is_intermittent()) {
                text += ", in some runs only";
            }
            changes.push(Change {
                family: Some(family.to_owned()),
                tc: Some(toolchain.id.clone()),
                ..Change::new(self.new, Kind::Regression, text)
            });
        }
        changes
    }

    /// Whether new runs made this cell a regression. They can do so in three ways.
    fn has_regressed(&self, cell: &CellPair) -> bool {
        if cell.new.conclusion() != Conclusion::HasIssue {
            return false;
        }
        // 1. A correct cell now fails.
        let newly_fails = cell.newly(Conclusion::HasIssue);
        if newly_fails && cell.old.state == State::Correct {
            return true;
        }
        // The other two need a regression between releases, which the old snapshot did not have.
        let Some(regression) = regression_at(self.new, cell) else {
            return false;
        };
        if regression_at(self.old, cell).is_some() {
            return false;
        }
        // 2. It newly fails, and an earlier release passes.
        // 3. It failed already, and an earlier release newly passes.
        newly_fails || self.last_good_is_new(regression)
    }

    /// Whether new runs made the regression's last good release correct on its target.
    fn last_good_is_new(&self, regression: &Regression) -> bool {
        self.cells_of(&regression.family).any(|cell| {
            cell.toolchain.version == regression.last_good
                && cell.target.id == regression.target
                && cell.newly(Conclusion::Correct)
        })
    }

    /// The change of the issue's status in one family, if there is one.
    fn status_in_family(&self, family: &str) -> Option<Change> {
        let before = self.old.families.get(family);
        let after = self.new.families.get(family);
        if before.map(|named| &named.words) == after.map(|named| &named.words) {
            return None;
        }
        let from = before.map(|named| named.status);
        let to = after.map(|named| named.status);
        let is_fix = to == Some(Status::Fixed) && from != to && self.new_runs_fix_it(family);
        let kind = if is_fix { Kind::Fixed } else { Kind::Status };
        let any_cell = self.cells_of(family).next();
        let name = any_cell.map_or(family, |cell| &cell.toolchain.family_name);
        let text = format!("{name}: {} → {}", status_words(before), status_words(after));
        Some(Change {
            family: Some(family.to_owned()),
            from: from.map(Status::as_str),
            to: to.map(Status::as_str),
            ..Change::new(self.new, kind, text)
        })
    }

    /// Whether a family's status became "fixed" through new passes. Deleting the rows that fail
    /// can give that status too, and is no fix.
    fn new_runs_fix_it(&self, family: &str) -> bool {
        let passes_now =
            |cell: &CellPair| cell.newly(Conclusion::Correct) || cell.passes_more_often();
        self.cells_of(family).any(passes_now)
            && !self.cells_of(family).any(CellPair::failure_has_vanished)
    }

    /// The change of the issue's own status. This is for an issue that has a status in no family,
    /// because no cell shows it and `affected` names no toolchain.
    fn status_without_family(&self) -> Option<Change> {
        let before = &self.old.status;
        let after = &self.new.status;
        if before == after {
            return None;
        }
        let text = format!("{} → {}", before.words, after.words);
        Some(Change {
            from: Some(before.status.as_str()),
            to: Some(after.status.as_str()),
            ..Change::new(self.new, Kind::Status, text)
        })
    }

    fn cell_change(&self, cell: &CellPair) -> Change {
        let place = format!("{} on {}", cell.toolchain.name, cell.target.name);
        let text = format!(
            "{place}: {} → {}",
            cell_words(cell.old),
            cell_words(cell.new)
        );
        Change {
            tc: Some(cell.toolchain.id.clone()),
            target: Some(cell.target.id.clone()),
            from: Some(cell.old.state.as_str()),
            to: Some(cell.new.state.as_str()),
            coverage_lost: cell.is_lost(),
            first_result: !cell.old.has_result(),
            ..Change::new(self.new, Kind::Cell, text)
        }
    }
}

/// The regression that an issue has in a cell's release, on its target.
fn regression_at<'a>(issue: &'a IssueState, cell: &CellPair) -> Option<&'a Regression> {
    issue.regressions.iter().find(|regression| {
        regression.family == cell.toolchain.family
            && regression.version == cell.toolchain.version
            && regression.target == cell.target.id
    })
}

fn status_words(status: Option<&NamedStatus>) -> String {
    match status {
        Some(named) => format!("{}{}", named.words, named.caveat),
        None => "no known issue".to_owned(),
    }
}

fn cell_words(cell: CellState) -> String {
    if cell.is_intermittent() {
        format!("intermittent ({} of {} runs)", cell.issue_runs, cell.runs)
    } else if cell.reason == Reason::None {
        labels::conclusion(cell.conclusion()).to_owned()
    } else {
        cell.reason.as_str().to_owned()
    }
}
