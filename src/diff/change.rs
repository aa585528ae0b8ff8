//! One line of a diff. Its fields are the keys of `diff --format json`.

use super::snapshot::IssueState;
use crate::keyword::keywords;
use serde::Serialize;

keywords! {
    /// The kinds of change, in the order of the output.
    Kind {
        Regression = "regression",
        Fixed = "fixed",
        Status = "status",
        Added = "added",
        Removed = "removed",
        Cell = "cell",
    }
}

/// One thing that changed about one issue.
#[derive(Debug, Serialize)]
pub struct Change {
    /// The issue's id.
    pub issue: String,
    pub kind: Kind,
    pub(super) title: String,
    /// The change in words.
    pub(super) text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) family: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) tc: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) target: Option<String>,
    /// The status or the state before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) from: Option<&'static str>,
    /// The status or the state after.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) to: Option<&'static str>,
    /// A cell that had a result and has none now.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) coverage_lost: bool,
    /// A cell that had no result and has one now.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) first_result: bool,
}

impl Change {
    /// A change with none of the optional keys.
    pub(super) fn new(issue: &IssueState, kind: Kind, text: String) -> Self {
        Self {
            issue: issue.id.clone(),
            kind,
            title: issue.title.clone(),
            text,
            family: None,
            tc: None,
            target: None,
            from: None,
            to: None,
            coverage_lost: false,
            first_result: false,
        }
    }
}
