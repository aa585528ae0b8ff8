//! What pages, reports and commands all need to know of a published catalog.
//!
//! A [`SiteView`] has the titles and the order of all issues, an [`IssueView`] is one issue with
//! its verdict, and [`IssueDetails`] adds what takes work. Nothing here judges again.

mod details;
mod downloads;
pub mod grid;
mod group;
pub mod messages;

pub use details::{Expected, FeedbackUrls, IssueDetails, MOST_OF_A_GROUP, Observed, ShownCommands};
pub use downloads::{Download, Downloads};
pub use group::{FailingMember, GroupFacts};

use crate::catalog::{CellId, Citation, Config, Issue, IssueId, Matrix};
use crate::markup::{self, Html};
use crate::paths;
use crate::privacy::Published;
use crate::verdict::history::History;
use crate::verdict::{Group, Step, Verdict};
use crate::wording::summary::{self, Summary};
use crate::wording::{history, labels};
use index_vec::IndexVec;
use rayon::prelude::*;
use serde::Serialize;
use std::cmp::Reverse;
use std::sync::OnceLock;

/// A published catalog, and the wording that many pages share.
pub struct SiteView<'a> {
    pub published: &'a Published,
    pub config: &'a Config,
    per_issue: IndexVec<IssueId, PerIssue>,
    /// The heads of groups and the issues that stand alone, unless withdrawn, in the list's default
    /// order.
    pub defects: Vec<IssueId>,
    /// The rows of every matrix.
    pub lines: Vec<grid::Line<'a>>,
    cells: Matrix<CellNames>,
}

struct CellNames {
    /// `cell-cce19-mi250x`
    anchor: String,
    /// `CCE 19.0.0, MI250X`
    words: String,
}

/// What is worked out once for each issue, and used by many pages.
struct PerIssue {
    title: String,
    title_html: Html,
    href: String,
    /// Its matrix in words, for its page and for feeds.
    summary: OnceLock<Summary>,
    /// Set only for a head.
    group_facts: OnceLock<GroupFacts>,
}

/// One issue with all that is known of it.
#[derive(Clone, Copy)]
pub struct IssueView<'a> {
    pub id: IssueId,
    pub issue: &'a Issue,
    pub verdict: &'a Verdict,
    pub group: &'a Group,
    pub title: &'a str,
}

impl IssueView<'_> {
    /// Whether it is the head of its group, or stands alone.
    pub fn is_head(&self) -> bool {
        self.issue.head == self.id
    }
}

/// A link to a file of the site.
#[derive(Clone, Debug, Serialize)]
pub struct Link {
    pub text: String,
    /// From the root of the site.
    pub href: String,
}

/// An issue in a short list.
#[derive(Clone, Debug, Serialize)]
pub struct Mention<'a> {
    title: &'a Html,
    href: &'a str,
    note: String,
}

/// The passages of a specification that an issue rests on.
#[derive(Clone, Copy, Default)]
pub struct Citations<'a> {
    pub list: &'a [Citation],
    /// The member of its group that cites them, when the issue has none of its own.
    pub borrowed_from: Option<IssueView<'a>>,
}

impl PerIssue {
    fn new(published: &Published, id: IssueId) -> Self {
        let issue = &published.catalog.issues[id];
        let title = summary::title(
            &published.catalog.config,
            issue,
            &published.verdicts[id],
            &published.groups[id],
        );
        Self {
            title_html: markup::inline(&title),
            href: paths::href(&paths::issue(&issue.page)),
            title,
            summary: OnceLock::new(),
            group_facts: OnceLock::new(),
        }
    }
}

impl<'a> SiteView<'a> {
    /// Works out every title, and the order of the list.
    pub fn new(published: &'a Published) -> Self {
        let config = &published.catalog.config;
        let positions = (0..published.catalog.issues.len()).into_par_iter();
        let per_issue = positions.map(|position| PerIssue::new(published, IssueId::new(position)));
        let cells = Matrix::from_fn(config, |cell| {
            let (toolchain, target) = config.at(cell);
            CellNames {
                anchor: format!("cell-{}-{}", toolchain.id, target.id),
                words: format!("{}, {}", toolchain.name, target.short),
            }
        });
        let mut site = Self {
            published,
            config,
            per_issue: IndexVec::from_vec(per_issue.collect()),
            defects: Vec::new(),
            lines: grid::lines(config),
            cells,
        };
        let heads = site.listed_issues().filter(IssueView::is_head);
        let mut defects: Vec<IssueId> = heads.map(|view| view.id).collect();
        defects.sort_by_cached_key(|&id| default_order(site.issue(id)));
        site.defects = defects;
        site
    }

    /// One issue with its verdict and its group.
    pub fn issue(&self, id: IssueId) -> IssueView<'_> {
        let Published {
            catalog,
            verdicts,
            groups,
            ..
        } = self.published;
        IssueView {
            id,
            issue: &catalog.issues[id],
            verdict: &verdicts[id],
            group: &groups[id],
            title: &self.per_issue[id].title,
        }
    }

    /// The verdicts in the form that answers questions about releases, upgrades and dates.
    pub fn history(&self) -> History<'_> {
        History {
            config: self.config,
            verdicts: &self.published.verdicts,
            groups: &self.published.groups,
            defects: &self.defects,
        }
    }

    /// Every issue that is not withdrawn, in the order of ids.
    pub fn listed_issues(&self) -> impl Iterator<Item = IssueView<'_>> {
        self.per_issue
            .indices()
            .map(|id| self.issue(id))
            .filter(|view| !view.issue.is_withdrawn())
    }

    /// The heads of groups, and the issues that stand alone.
    pub fn defects(&self) -> impl Iterator<Item = IssueView<'_>> {
        self.defects.iter().map(|&id| self.issue(id))
    }

    /// For a head, all issues of its group, with the head first. For any other issue, only itself.
    pub fn members<'s>(
        &'s self,
        view: IssueView<'s>,
    ) -> impl Iterator<Item = IssueView<'s>> + Clone {
        view.group.issues.iter().map(|&id| self.issue(id))
    }

    /// The address of an issue's page, from the root.
    pub fn href(&self, id: IssueId) -> &str {
        &self.per_issue[id].href
    }

    /// An issue for a short list, with a note beside it.
    pub fn mention(&self, id: IssueId, note: String) -> Mention<'_> {
        Mention {
            title: &self.per_issue[id].title_html,
            href: &self.per_issue[id].href,
            note,
        }
    }

    /// As [`Self::mention`], for the `program` that stands for a `defect` in a list of defects. If
    /// that is not the group's head, the note also names the head.
    pub fn mention_for(&self, defect: IssueId, program: IssueId, mut note: String) -> Mention<'_> {
        if program != defect {
            note += " · ";
            note += &history::reproducer_of(self.issue(defect).title);
        }
        self.mention(program, note)
    }

    /// A paragraph that says where an issue shows.
    pub fn summary(&self, id: IssueId) -> &str {
        &self.summary_by_family(id).text
    }

    /// Where an issue shows, as a lead and a line for each family. It is worded on first use.
    pub fn summary_by_family(&self, id: IssueId) -> &Summary {
        let view = self.issue(id);
        self.per_issue[id]
            .summary
            .get_or_init(|| Summary::new(self.config, view.issue, view.verdict))
    }

    /// What an issue shares with the other members of its group.
    pub fn group_facts(&self, issue: &Issue) -> &GroupFacts {
        self.per_issue[issue.head]
            .group_facts
            .get_or_init(|| GroupFacts::new(self, self.issue(issue.head)))
    }

    /// The id of a cell on an issue's page: `cell-cce19-mi250x`.
    pub fn anchor(&self, cell: CellId) -> &str {
        &self.cells[cell].anchor
    }

    /// A cell in words: `CCE 19.0.0, MI250X`.
    pub fn cell_name(&self, cell: CellId) -> &str {
        &self.cells[cell].words
    }

    /// An issue's own citations; else its head's, or those of the first member that has any.
    pub fn citations<'s>(&'s self, view: IssueView<'s>) -> Citations<'s> {
        if !view.issue.citations.is_empty() {
            return Citations {
                list: &view.issue.citations,
                borrowed_from: None,
            };
        }
        let citing = self.group_facts(view.issue).citing;
        match citing.map(|id| self.issue(id)) {
            Some(owner) => Citations {
                list: &owner.issue.citations,
                borrowed_from: Some(owner),
            },
            None => Citations::default(),
        }
    }

    /// The full address of a page, when the site has one.
    pub fn url(&self, path: &str) -> Option<String> {
        let base = self.config.site.base_url.as_ref()?;
        Some(format!("{base}{}", paths::href(path)))
    }

    /// The full address of an issue's page, when the site has one.
    pub fn issue_url(&self, issue: &Issue) -> Option<String> {
        self.url(&paths::issue(&issue.page))
    }
}

/// An issue's place in the list. The fields are compared in turn, and `false` comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ListOrder {
    fails_before_running: bool,
    legality: labels::Standing,
    is_no_regression: bool,
    /// The more toolchains and targets fail, the earlier.
    reach: Reverse<usize>,
    title: String,
}

fn default_order(view: IssueView) -> ListOrder {
    let families = view.group.families.iter();
    let reach = families.map(|family| family.toolchains.len() * family.targets.len());
    ListOrder {
        fails_before_running: view.verdict.step != Step::Run,
        legality: labels::legality(view.issue.legality).standing,
        is_no_regression: !view.group.is_regression(),
        reach: Reverse(reach.sum()),
        title: view.title.to_lowercase(),
    }
}
