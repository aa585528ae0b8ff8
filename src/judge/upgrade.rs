//! What moving from one release to another does to an issue, on one target.

use super::{Finding, Group, Verdict};
use crate::model::keywords;

keywords! {
    /// The most cautious first: a group takes the first that any member has.
    Upgrade { NewlyFailing = "newly", StillFailing = "still", CannotTell = "unsure", NowCorrect = "fixed" }
}

impl Upgrade {
    /// `None` when there is nothing to say: correct on both sides, or applicable on neither.
    pub fn between(from: Finding, to: Finding) -> Option<Self> {
        use Finding::{Correct, FailsOtherwise, HasIssue, NotApplicable, Unknown};
        match (from, to) {
            (Correct, Correct) | (NotApplicable, NotApplicable) => None,
            (Correct, HasIssue) => Some(Self::NewlyFailing),
            (HasIssue, Correct) => Some(Self::NowCorrect),
            (HasIssue, HasIssue) => Some(Self::StillFailing),
            (FailsOtherwise | Unknown | NotApplicable, _) | (_, FailsOtherwise | Unknown | NotApplicable) => {
                Some(Self::CannotTell)
            }
        }
    }

    pub fn of_group(group: &Group, verdicts: &[Verdict], [from, to]: [usize; 2], target: usize) -> Option<Self> {
        let of_member = |verdict: &Verdict| Self::between(verdict.findings(from)[target], verdict.findings(to)[target]);
        group.issues.iter().filter_map(|&issue| of_member(&verdicts[issue])).min()
    }
}
