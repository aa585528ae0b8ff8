//! The title and the description of each kind of page.

use crate::catalog::Issue;
use crate::prose::count;

/// What a page's `<head>` says of it.
pub struct About {
    pub title: String,
    pub description: String,
}

fn about(title: impl Into<String>, description: impl Into<String>) -> About {
    About {
        title: title.into(),
        description: description.into(),
    }
}

/// The issue list.
pub fn list(defects: usize) -> About {
    let issues = count(defects, "issue");
    about(
        "Observed issues",
        format!(
            "{issues} in OpenMP and OpenACC compilers, each with a small program that shows it."
        ),
    )
}

/// An issue's page. `results` is the sentence that says where the issue shows.
pub fn issue(issue: &Issue, title: &str, results: &str) -> About {
    let description = match &issue.notes.withdrawn {
        Some(reason) => format!("Withdrawn. {reason}"),
        None => format!(
            "{results} {}",
            issue.notes.summary.as_deref().unwrap_or_default()
        ),
    };
    about(title, description.trim())
}

/// The overview of all releases.
pub fn compilers() -> About {
    about(
        "Compilers",
        "Known issues, regressions and fixes in each release of each compiler.",
    )
}

/// One release, which has this many issues.
pub fn release(name: &str, issues: usize) -> About {
    let issues = count(issues, "issue");
    about(
        name,
        format!("{issues} known in {name}, with what it broke and what it fixed."),
    )
}

/// The comparison of two releases.
pub fn compare() -> About {
    about(
        "Compare two releases",
        "What an upgrade breaks, what it fixes, and what nobody can tell yet.",
    )
}

/// The index of directives and clauses.
pub fn can_use() -> About {
    about(
        "Can I use",
        "Known issues for each directive and clause, by compiler.",
    )
}

/// The page of a construct. `kind` is, for instance, "OpenMP clause".
pub fn construct(name: &str, kind: &str) -> About {
    about(
        format!("{name} ({kind})"),
        format!("Known issues with {name}, by release and GPU."),
    )
}

/// What was first seen, regressed and fixed.
pub fn changes() -> About {
    about(
        "Changes",
        "Issues first seen, regressed and fixed, by the dates of their runs.",
    )
}

/// The rules and the terms.
pub fn method() -> About {
    about(
        "Method",
        "How the verdicts are reached, what the terms mean, and what ran where.",
    )
}

/// A page of the catalog's own.
pub fn prose(title: &str) -> About {
    about(title, title)
}

/// The 404 page.
pub fn not_found() -> About {
    about("Page not found", "There is no page at this address.")
}
