//! What changed between two states of a catalog.

mod format;
mod snapshot;

pub use snapshot::Snapshot;

use crate::keyword::{Keyword, keywords};
use crate::verdict::{Conclusion, Reason, State, Status};
use serde::Serialize;
use snapshot::{CellState, IssueState};
use std::collections::{BTreeMap, BTreeSet};

keywords! {
    /// In the order of the output.
    Kind { Regression = "regression", Fixed = "fixed", Status = "status", Added = "added", Removed = "removed", Cell = "cell" }
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub issue: String,
    pub kind: Kind,
    title: String,
    /// The change in words.
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    family: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tc: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<&'static str>,
    /// A cell that had a result and has none now.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    coverage_lost: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Diff {
    pub changes: Vec<Change>,
}

/// A cell in both states. One that a state's matrix lacks was not run there.
struct Pair<'a> {
    toolchain: &'a snapshot::Toolchain,
    target: &'a snapshot::Target,
    old: CellState,
    new: CellState,
    has_later_run: bool,
    /// Whether its runs are classed as they were.
    same_rules: bool,
}

impl Pair<'_> {
    /// Whether the cell has a conclusion that it lacked, from new runs: not from deleted ones, nor from old ones that
    /// count again or are classed otherwise.
    fn newly(&self, conclusion: Conclusion) -> bool {
        let (old, new) = (self.old, self.new);
        let agreeing = |cell: CellState| {
            if conclusion == Conclusion::Correct {
                cell.passes
            } else {
                cell.runs.saturating_sub(cell.passes)
            }
        };
        let ran_again = self.has_later_run
            || new.runs > old.runs
            || old.stale && !new.stale
            || self.same_rules && agreeing(new) > agreeing(old);
        new.conclusion() == conclusion
            && old.conclusion() != conclusion
            && (old.stale || !new.stale)
            && ran_again
    }

    fn is_lost(&self) -> bool {
        self.old.runs > 0 && self.new.runs == 0
    }

    fn name(&self) -> String {
        format!("{} on {}", self.toolchain.name, self.target.name)
    }
}

impl Diff {
    pub fn between(old: &Snapshot, new: &Snapshot) -> Self {
        let columns = old.align(new);
        let mut before: BTreeMap<&str, &IssueState> = old
            .issues
            .iter()
            .map(|issue| (issue.id.as_str(), issue))
            .collect();
        let mut diff = Self::default();
        for issue in &new.issues {
            let earlier = std::iter::once(&issue.id)
                .chain(&issue.aliases)
                .find_map(|id| before.remove(id.as_str()));
            let Some(earlier) = earlier else {
                diff.push(issue, Kind::Added, format!("new, {}", issue.status.words));
                continue;
            };
            let pairs = columns.iter().map(|column| Pair {
                toolchain: column.toolchain,
                target: column.target,
                old: old.cell(earlier, column.old),
                new: new.cell(issue, column.new),
                has_later_run: issue.newest(column.new) > earlier.newest(column.old),
                same_rules: issue.rules == earlier.rules,
            });
            diff.compare(earlier, issue, &pairs.collect::<Vec<_>>());
        }
        for issue in before.into_values() {
            // Its title may have been withdrawn for a reason.
            diff.push(issue, Kind::Removed, "removed or withdrawn".to_owned())
                .title
                .clear();
        }
        diff.changes
            .sort_by(|a, b| (a.kind, &a.issue).cmp(&(b.kind, &b.issue)));
        diff
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.changes.iter().any(|change| change.kind == kind)
    }

    fn push(&mut self, issue: &IssueState, kind: Kind, text: String) -> &mut Change {
        let (issue, title) = (issue.id.clone(), issue.title.clone());
        self.changes.push_mut(Change {
            issue,
            kind,
            title,
            text,
            family: None,
            tc: None,
            target: None,
            from: None,
            to: None,
            coverage_lost: false,
        })
    }

    fn compare(&mut self, old: &IssueState, new: &IssueState, pairs: &[Pair]) {
        let families: BTreeSet<&String> = old.families.keys().chain(new.families.keys()).collect();
        for family in &families {
            let own: Vec<&Pair> = pairs
                .iter()
                .filter(|pair| pair.toolchain.family == **family)
                .collect();
            let regressed = self.regressions(old, new, family, &own);
            let (before, after) = (old.families.get(*family), new.families.get(*family));
            let [from, to] = [before, after].map(|status| status.map(|status| status.status));
            // A regression in a family that had no status needs no second line.
            if before == after || regressed && before.is_none() {
                continue;
            }
            let is_fix = to == Some(Status::Fixed)
                && from != to
                && own.iter().any(|pair| pair.newly(Conclusion::Correct))
                && !own
                    .iter()
                    .any(|pair| pair.old.conclusion() == Conclusion::HasIssue && pair.is_lost());
            let [was, is] = [before, after]
                .map(|status| status.map_or("no known issue", |status| status.words.as_str()));
            let name = own
                .first()
                .map_or(family.as_str(), |pair| &pair.toolchain.family_name);
            let change = self.push(
                new,
                if is_fix { Kind::Fixed } else { Kind::Status },
                format!("{name}: {was} → {is}"),
            );
            (change.family, change.from, change.to) = (
                Some((*family).clone()),
                from.map(Status::as_str),
                to.map(Status::as_str),
            );
        }
        if families.is_empty() && old.status != new.status {
            let change = self.push(
                new,
                Kind::Status,
                format!("{} → {}", old.status.words, new.status.words),
            );
            (change.from, change.to) = (
                Some(old.status.status.as_str()),
                Some(new.status.status.as_str()),
            );
        }
        for pair in pairs.iter().filter(|pair| pair.old.differs_from(&pair.new)) {
            let change = self.push(
                new,
                Kind::Cell,
                format!(
                    "{}: {} → {}",
                    pair.name(),
                    pair.old.words(),
                    pair.new.words()
                ),
            );
            (change.tc, change.target) = (
                Some(pair.toolchain.id.clone()),
                Some(pair.target.id.clone()),
            );
            (change.from, change.to, change.coverage_lost) = (
                Some(pair.old.state.as_str()),
                Some(pair.new.state.as_str()),
                pair.is_lost(),
            );
        }
    }

    /// One change for each toolchain of a family that regressed. Only new runs make one.
    fn regressions(
        &mut self,
        old: &IssueState,
        new: &IssueState,
        family: &str,
        own: &[&Pair],
    ) -> bool {
        let regressed = |pair: &&&Pair| {
            let is_here = |r: &&snapshot::Regression| {
                r.family == family
                    && r.version == pair.toolchain.version
                    && r.target == pair.target.id
            };
            let newly_one = new
                .regressions
                .iter()
                .find(is_here)
                .filter(|_| !old.regressions.iter().any(|r| is_here(&r)));
            let good_is_new = |r: &snapshot::Regression| {
                own.iter().any(|p| {
                    p.toolchain.version == r.last_good
                        && p.target.id == r.target
                        && p.newly(Conclusion::Correct)
                })
            };
            let fails_now = pair.newly(Conclusion::HasIssue);
            fails_now && pair.old.state == State::Correct
                || pair.new.conclusion() == Conclusion::HasIssue
                    && newly_one.is_some_and(|r| fails_now || good_is_new(r))
        };
        let cells: Vec<&&Pair> = own.iter().filter(regressed).collect();
        for same in cells.chunk_by(|a, b| a.toolchain.id == b.toolchain.id) {
            let targets = crate::prose::and(same.iter().map(|pair| pair.target.name.as_str()));
            let how = if same.iter().all(|pair| pair.new.state == State::Unknown) {
                ", in some runs only"
            } else {
                ""
            };
            let change = self.push(
                new,
                Kind::Regression,
                format!("{} has the issue on {targets}{how}", same[0].toolchain.name),
            );
            (change.family, change.tc) =
                (Some(family.to_owned()), Some(same[0].toolchain.id.clone()));
        }
        !cells.is_empty()
    }
}

impl CellState {
    fn conclusion(&self) -> Conclusion {
        Conclusion::of(self.state, self.issue_runs)
    }

    /// Among cells without a result, only the step from "ran" to "did not run" is news.
    fn differs_from(&self, other: &Self) -> bool {
        (self.runs > 0 || other.runs > 0)
            && (self.state, self.conclusion(), self.runs > 0)
                != (other.state, other.conclusion(), other.runs > 0)
    }

    fn words(&self) -> String {
        match self.reason {
            _ if self.state == State::Unknown && self.issue_runs > 0 => {
                format!("intermittent ({} of {} runs)", self.issue_runs, self.runs)
            }
            Reason::None => crate::wording::labels::conclusion(self.conclusion()).to_owned(),
            reason => reason.as_str().to_owned(),
        }
    }
}
