//! A bug report fitted to one family's tracker. The page and the `report` command both print this.

mod sections;

use crate::catalog::TrackerStyle;
use crate::markup::document::{self, Block};
use crate::paths;
use crate::prose::clip;
use crate::verdict::FamilyVerdict;
use crate::view::IssueDetails;
use crate::wording::labels;
use sections::{Writer, cut};
use serde::Serialize;

/// GitHub and Bugzilla both refuse a little more than this.
const MOST_CHARACTERS: usize = 64_000;
/// Prefilled links fail near 8,191 bytes.
const LONGEST_LINK: usize = 5_999;
const LONGEST_TITLE: usize = 240;
/// Bytes for the program, and for any other part, in each attempt to fit the limit.
const BUDGETS: [(usize, usize); 4] = [
    (usize::MAX, 4000),
    (usize::MAX, 1000),
    (36_000, 1000),
    (8000, 200),
];

#[derive(Serialize)]
pub struct Report<'a> {
    pub family: &'a str,
    tracker: &'a str,
    tracker_url: Option<&'a str>,
    /// The title, then the body: what a reporter copies.
    pub text: String,
    /// A new GitHub issue, and whether the link holds the body too.
    prefilled: Option<Prefilled>,
}

#[derive(Serialize)]
struct Prefilled {
    url: String,
    has_body: bool,
}

impl<'a> Report<'a> {
    /// One for each family in which this program has the issue.
    pub fn all(details: &IssueDetails<'a>) -> Vec<Self> {
        let families = details
            .view
            .verdict
            .families
            .iter()
            .filter(|_| !details.view.issue.is_withdrawn());
        families
            .filter_map(|family| Self::new(details, family))
            .collect()
    }

    pub fn new(details: &IssueDetails<'a>, verdict: &FamilyVerdict) -> Option<Self> {
        let (config, cells) = (details.site.config, &details.view.verdict.program);
        let family = &config.families[verdict.family];
        let newest = *verdict.toolchains.last()?;
        let failing = config
            .cells_of_toolchain(newest)
            .filter(|&cell| cells[cell].has_issue());
        let cell =
            failing.min_by_key(|&cell| (cells[cell].is_stale(), cells[cell].is_intermittent()))?;
        let style = family
            .tracker
            .as_ref()
            .map_or(TrackerStyle::Text, |tracker| tracker.style);
        let title = format!(
            "[{}] {}",
            labels::model(details.view.issue.model()),
            clip(details.view.title, LONGEST_TITLE)
        );
        let in_style = if style == TrackerStyle::Github {
            document::markdown
        } else {
            document::plain
        };
        let write = |(program_budget, budget)| {
            in_style(
                &Writer {
                    details,
                    config,
                    family,
                    verdict,
                    cell,
                    style,
                    program_budget,
                    budget,
                }
                .blocks(),
            )
        };
        let body = BUDGETS
            .into_iter()
            .map(write)
            .find(|body| body.len() < MOST_CHARACTERS);
        let body =
            body.unwrap_or_else(|| cut(&write(BUDGETS[3]), MOST_CHARACTERS - 100).into_owned());
        let tracker_url = family
            .tracker
            .as_ref()
            .and_then(|tracker| tracker.url.as_deref());
        Some(Self {
            family: &family.id,
            tracker: family
                .tracker
                .as_ref()
                .map_or(&family.long_name, |tracker| &tracker.name),
            tracker_url,
            prefilled: tracker_url
                .filter(|_| style == TrackerStyle::Github)
                .map(|url| prefilled(url, &title, &body)),
            text: [
                &in_style(&[Block::Text(format!("Title: {title}"))]),
                "\n",
                &body,
            ]
            .concat(),
        })
    }
}

fn prefilled(tracker: &str, title: &str, body: &str) -> Prefilled {
    let repository = tracker
        .trim_end_matches('/')
        .trim_end_matches("/new")
        .trim_end_matches("/issues");
    let is_kept =
        |byte: u8| byte.is_ascii_alphanumeric() | matches!(byte, b' ' | b'*' | b'-' | b'.' | b'_');
    let may_fit = body.len() < LONGEST_LINK
        && body
            .bytes()
            .map(|byte| if is_kept(byte) { 1 } else { 3 })
            .sum::<u16>()
            < LONGEST_LINK as u16;
    let link = |body| {
        paths::with_query(
            &format!("{repository}/issues/new"),
            &[("title", title), ("body", body)],
        )
    };
    match may_fit
        .then(|| link(body))
        .filter(|link| link.len() <= LONGEST_LINK)
    {
        Some(url) => Prefilled {
            url,
            has_body: true,
        },
        None => Prefilled {
            url: link("Replace this line with the report: use the Copy button on its page."),
            has_body: false,
        },
    }
}
