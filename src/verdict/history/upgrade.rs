//! What moving from one release to another does to an issue, on one target.

use crate::catalog::{IssueId, ReleaseId, TargetId};
use crate::keyword::keywords;
use crate::verdict::{Conclusion, Group, Verdict};
use index_vec::IndexVec;

keywords! {
    /// The most cautious first: a group takes the first that any member has.
    Upgrade { NewlyFailing = "newly", StillFailing = "still", CannotTell = "unsure", NowCorrect = "fixed" }
}

impl Upgrade {
    /// `None` when there is nothing to say: correct on both sides, or applicable on neither.
    pub fn between(from: Conclusion, to: Conclusion) -> Option<Self> {
        use Conclusion::{Correct, FailsOtherwise, HasIssue, NotApplicable, Unknown};
        match (from, to) {
            (Correct, Correct) | (NotApplicable, NotApplicable) => None,
            (Correct, HasIssue) => Some(Self::NewlyFailing),
            (HasIssue, Correct) => Some(Self::NowCorrect),
            (HasIssue, HasIssue) => Some(Self::StillFailing),
            (FailsOtherwise | Unknown | NotApplicable, _)
            | (_, FailsOtherwise | Unknown | NotApplicable) => Some(Self::CannotTell),
        }
    }

    pub fn of_group(
        group: &Group,
        verdicts: &IndexVec<IssueId, Verdict>,
        [from, to]: [ReleaseId; 2],
        target: TargetId,
    ) -> Option<Self> {
        let of_member = |verdict: &Verdict| {
            Self::between(
                verdict.conclusions(from)[target],
                verdict.conclusions(to)[target],
            )
        };
        group
            .issues
            .iter()
            .filter_map(|&issue| of_member(&verdicts[issue]))
            .min()
    }
}
