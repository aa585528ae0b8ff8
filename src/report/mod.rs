//! What goes to a compiler's vendor: a [`Report`] of one issue, or a [`digest()`] of one release.
//!
//! Both are a list of blocks, written out in the style of the family's tracker. The issue's page
//! and the `report` command print the same report. Each module writes some of its sections.

mod digest;
mod draft;
mod evidence;
mod opening;
mod references;
mod steps;
mod versions;

pub use digest::digest;

use crate::catalog::{Family, TrackerStyle};
use crate::markup::document::{self, Block};
use crate::verdict::FamilyVerdict;
use crate::view::{IssueDetails, Observed};
use crate::wording::labels;
use crate::{paths, prose};
use draft::{Budget, Draft, cut};
use serde::Serialize;

/// The longest body of a report. GitHub and Bugzilla both refuse one that is a little longer.
const MOST_CHARACTERS: usize = 64_000;
/// Prefilled links fail near 8,191 bytes.
const LONGEST_LINK: usize = 5_999;
const LONGEST_TITLE: usize = 240;
/// Each attempt to fit a report into its tracker cuts more than the one before.
const BUDGETS: [Budget; 4] = [
    Budget {
        program: usize::MAX,
        other_part: 4000,
    },
    Budget {
        program: usize::MAX,
        other_part: 1000,
    },
    Budget {
        program: 36_000,
        other_part: 1000,
    },
    Budget {
        program: 8000,
        other_part: 200,
    },
];

/// Explains the word where a report or a digest marks a result with it.
const STALE: &str = "A stale result comes from an earlier text of the program.";

/// A bug report for one family's tracker.
pub struct Report<'a> {
    pub family: &'a Family,
    /// Plain text on one line, for the tracker's title field.
    pub title: String,
    /// Markdown or plain text, as the tracker wants.
    pub body: String,
}

/// The address of a new GitHub issue.
#[derive(Serialize)]
pub struct Prefilled {
    url: String,
    /// The link fills in the report itself. If that is too long for a link, it fills in only the
    /// title.
    has_body: bool,
}

impl<'a> Report<'a> {
    /// One for each family in which this program has the issue; none for a withdrawn issue.
    pub fn all(details: &IssueDetails<'a>) -> Vec<Self> {
        if details.view.issue.is_withdrawn() {
            return Vec::new();
        }
        let families = details.view.verdict.families.iter();
        families
            .filter_map(|family| Self::new(details, family))
            .collect()
    }

    fn new(details: &IssueDetails<'a>, verdict: &FamilyVerdict) -> Option<Self> {
        let family = &details.site.config.families[verdict.family];
        let run = details.observed_with(verdict)?;
        let body = fitted_body(details, verdict, run);
        let title = prose::clip(details.view.title, LONGEST_TITLE);
        let title = match details.view.issue.program.stated_model {
            Some(model) => format!("[{}] {title}", labels::model(model)),
            None => title,
        };
        Some(Self {
            family,
            title,
            body,
        })
    }

    /// A link that opens a new issue with this report, when the tracker is on GitHub.
    pub fn prefilled(&self) -> Option<Prefilled> {
        let tracker = self.family.tracker.as_ref()?;
        if tracker.style != TrackerStyle::Github {
            return None;
        }
        // The catalog may give the repository, its list of issues, or the form itself.
        let repository = tracker.url.as_ref()?.trim_end_matches('/');
        let repository = repository
            .trim_end_matches("/new")
            .trim_end_matches("/issues");
        let new_issue = format!("{repository}/issues/new");
        let link = |body| paths::with_query(&new_issue, &[("title", &self.title), ("body", body)]);
        // Encoding only makes a text longer, so a long body need not be tried.
        if self.body.len() < LONGEST_LINK {
            let url = link(&self.body);
            if url.len() <= LONGEST_LINK {
                return Some(Prefilled {
                    url,
                    has_body: true,
                });
            }
        }
        let url = link("Replace this line with the report: use the Copy button on its page.");
        Some(Prefilled {
            url,
            has_body: false,
        })
    }
}

/// The body by the first budget that fits a tracker. If none does, its end is cut off.
fn fitted_body(details: &IssueDetails, verdict: &FamilyVerdict, run: Observed) -> String {
    let mut body = String::new();
    for budget in BUDGETS {
        let draft = Draft::new(details, verdict, run, budget);
        body = written_for(draft.family, &sections(&draft));
        if body.len() < MOST_CHARACTERS {
            return body;
        }
    }
    // This leaves room for the line that tells of the cut.
    cut(&body, MOST_CHARACTERS - 100).into_owned()
}

/// The body of a report, in order.
fn sections<'a>(draft: &Draft<'a>) -> Vec<Block<'a>> {
    let sections = [
        opening::summary(draft),
        opening::environment(draft),
        steps::steps(draft),
        evidence::outputs(draft),
        versions::versions(draft),
        evidence::controls(draft),
        references::specification(draft),
        references::other_reproducers(draft),
        references::references(draft),
    ];
    sections.into_iter().flatten().collect()
}

/// A family without a tracker gets plain text.
fn style_of(family: &Family) -> TrackerStyle {
    family
        .tracker
        .as_ref()
        .map_or(TrackerStyle::Text, |tracker| tracker.style)
}

/// The blocks in the form that the family's tracker takes: Markdown or plain text.
fn written_for(family: &Family, blocks: &[Block]) -> String {
    match style_of(family) {
        TrackerStyle::Github => document::markdown(blocks),
        TrackerStyle::Bugzilla | TrackerStyle::Text => document::plain(blocks),
    }
}
