//! What changed between two states of a catalog.
//!
//! Each state is a [`Snapshot`], made from a catalog or read from a built site. [`Diff::between`]
//! pairs their issues, `issue_pair` finds and words the changes of one, and `format` lays them out.

mod cell_pair;
mod change;
mod format;
mod issue_pair;
mod new_runs;
mod snapshot;
#[cfg(test)]
mod tests;

pub use change::{Change, Kind};
pub use snapshot::Snapshot;

use issue_pair::IssuePair;
use serde::Serialize;
use snapshot::IssueState;
use std::collections::BTreeMap;

/// Every change from one snapshot to another.
#[derive(Debug, Default, Serialize)]
pub struct Diff {
    /// Ordered by kind, and then by issue.
    pub changes: Vec<Change>,
    /// Where the site is, for links.
    #[serde(skip)]
    base_url: Option<String>,
}

impl Diff {
    /// Compares two snapshots. A renamed issue is followed through its `aliases`.
    pub fn between(old: &Snapshot, new: &Snapshot) -> Self {
        let places = cell_pair::align(old, new);
        let mut unmatched: BTreeMap<&str, &IssueState> = BTreeMap::new();
        for issue in &old.issues {
            unmatched.insert(&issue.id, issue);
        }

        let mut changes = Vec::new();
        for issue in &new.issues {
            let Some(earlier) = take_earlier_state(&mut unmatched, issue) else {
                let text = format!("new, {}", issue.status.words);
                changes.push(Change::new(issue, Kind::Added, text));
                continue;
            };
            let cells = places
                .iter()
                .map(|place| place.pair(old, earlier, new, issue));
            let pair = IssuePair {
                old: earlier,
                new: issue,
                cells: cells.collect(),
            };
            changes.extend(pair.changes());
        }
        for issue in unmatched.into_values() {
            changes.push(Change {
                // An issue may have been withdrawn for what its title says, so that is left out.
                title: String::new(),
                ..Change::new(issue, Kind::Removed, "removed or withdrawn".to_owned())
            });
        }
        changes.sort_by(|a, b| (a.kind, &a.issue).cmp(&(b.kind, &b.issue)));
        Self {
            changes,
            base_url: new.base_url.clone().or_else(|| old.base_url.clone()),
        }
    }

    /// Whether any change is of this kind.
    pub fn has(&self, kind: Kind) -> bool {
        self.changes.iter().any(|change| change.kind == kind)
    }
}

/// Removes from the `old_issues` the one that has this issue's id, or else one of its former ids.
fn take_earlier_state<'a>(
    old_issues: &mut BTreeMap<&str, &'a IssueState>,
    issue: &IssueState,
) -> Option<&'a IssueState> {
    let mut ids = std::iter::once(&issue.id).chain(&issue.aliases);
    ids.find_map(|id| old_issues.remove(id.as_str()))
}
