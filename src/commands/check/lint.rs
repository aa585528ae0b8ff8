//! What `check` warns of: things that would undermine a report to a vendor.

use super::{controls, issues, set_aside};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::view::{IssueView, SiteView};

/// More warnings of one kind than this become one, with a count.
const MOST_LISTED: usize = 8;

/// Adds every warning about a catalog that has no errors.
pub fn lint(site: &SiteView, diagnostics: &Diagnostics) {
    let report = |what: &str, warnings: Vec<Diagnostic>| {
        for warning in sum_up_if_many(what, warnings) {
            diagnostics.push(warning);
        }
    };
    let each_issue = |check: fn(IssueView) -> Option<Diagnostic>| {
        site.listed_issues().filter_map(check).collect()
    };
    report(
        "failures of machines or installs left cells without a result",
        set_aside::warnings(site),
    );
    report("controls fail", controls::failing(site));
    report(
        "controls never ran where their issue shows",
        controls::unrun(site),
    );
    report(
        "issues have cells with only stale rows",
        each_issue(issues::stale),
    );
    report(
        "issues are shown by no affected compiler",
        each_issue(issues::unshown),
    );
    report(
        "wrong answers could never fail",
        each_issue(issues::unfailable),
    );
    report(
        "issues have an `expected` that their `expect` refuses",
        each_issue(issues::unsatisfiable),
    );
    report(
        "issues share a signature with another, without `same_as`",
        issues::shared_signatures(site),
    );
}

/// Leaves a few warnings as they are. Many become one, such as "12 controls fail; the first: ...",
/// where `what` is "controls fail".
fn sum_up_if_many(what: &str, mut warnings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let count = warnings.len();
    if count > MOST_LISTED {
        warnings.truncate(1);
        warnings[0].cause = format!("{count} {what}; the first: {}", warnings[0].cause);
    }
    warnings
}
