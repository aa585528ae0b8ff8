//! What pages, reports and commands all need to know of a published catalog.
//!
//! A [`SiteView`] has the titles and the order of all issues, an [`IssueView`] is one issue with
//! its verdict, and [`IssueDetails`] adds what takes work. Nothing here judges again.

mod details;
pub mod grid;
pub mod messages;

pub use details::{Expected, IssueDetails};

use crate::catalog::{CellId, Citation, Config, Issue, IssueId, Matrix};
use crate::markup::{self, Html};
use crate::paths;
use crate::privacy::Published;
use crate::verdict::{Group, Step, Verdict};
use crate::wording::{labels, summary};
use index_vec::IndexVec;
use rayon::prelude::*;
use serde::Serialize;
use std::cmp::Reverse;
use std::sync::OnceLock;

/// A published catalog, and the wording that many pages share.
pub struct SiteView<'a> {
    pub published: &'a Published,
    pub config: &'a Config,
    titles: IndexVec<IssueId, Title>,
    /// The issues that stand in lists, in the default order.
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

struct Title {
    text: String,
    html: Html,
    href: String,
    /// Its matrix in words, for its page and for feeds.
    summary: OnceLock<String>,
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

impl<'a> SiteView<'a> {
    pub fn new(published: &'a Published) -> Self {
        let (config, issues) = (&published.catalog.config, &published.catalog.issues);
        let titles = (0..issues.len())
            .into_par_iter()
            .map(IssueId::new)
            .map(|id| {
                let text = summary::title(
                    config,
                    &issues[id],
                    &published.verdicts[id],
                    &published.groups[id],
                );
                Title {
                    html: markup::inline(&text),
                    href: paths::href(&paths::issue(&issues[id].page)),
                    text,
                    summary: OnceLock::new(),
                }
            });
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
            titles: IndexVec::from_vec(titles.collect()),
            defects: Vec::new(),
            lines: grid::lines(config),
            cells,
        };
        let heads = site
            .listed_issues()
            .filter(|view| view.issue.head == view.id);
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
            title: &self.titles[id].text,
        }
    }

    /// Every issue that is not withdrawn, in the order of ids.
    pub fn listed_issues(&self) -> impl Iterator<Item = IssueView<'_>> {
        self.titles
            .indices()
            .map(|id| self.issue(id))
            .filter(|view| !view.issue.is_withdrawn())
    }

    /// The heads of groups, and the issues that stand alone.
    pub fn defects(&self) -> impl Iterator<Item = IssueView<'_>> {
        self.defects.iter().map(|&id| self.issue(id))
    }

    /// An issue, and for a head its members.
    pub fn members<'s>(
        &'s self,
        view: IssueView<'s>,
    ) -> impl Iterator<Item = IssueView<'s>> + Clone {
        view.group.issues.iter().map(|&id| self.issue(id))
    }

    /// The address of an issue's page, from the root.
    pub fn href(&self, id: IssueId) -> &str {
        &self.titles[id].href
    }

    /// An issue for a short list, with a note beside it.
    pub fn mention(&self, id: IssueId, note: String) -> Mention<'_> {
        Mention {
            title: &self.titles[id].html,
            href: &self.titles[id].href,
            note,
        }
    }

    /// The sentence that says where an issue shows.
    pub fn summary(&self, id: IssueId) -> &str {
        self.titles[id].summary.get_or_init(|| {
            let view = self.issue(id);
            summary::sentence(self.config, view.issue, view.verdict)
        })
    }

    pub fn anchor(&self, cell: CellId) -> &str {
        &self.cells[cell].anchor
    }

    pub fn cell_name(&self, cell: CellId) -> &str {
        &self.cells[cell].words
    }

    /// An issue's own citations; else its head's, or the first member's, with whose they are.
    pub fn citations<'s>(&'s self, view: IssueView<'s>) -> (&'s [Citation], Option<IssueView<'s>>) {
        let others = self.members(self.issue(view.issue.head));
        let owner = std::iter::once(view)
            .chain(others)
            .find(|other| !other.issue.citations.is_empty());
        (
            owner.map_or(&[], |owner| &owner.issue.citations),
            owner.filter(|owner| owner.id != view.id),
        )
    }

    /// The full address of a page, when the site has one.
    pub fn url(&self, path: &str) -> Option<String> {
        Some(format!(
            "{}{}",
            self.config.site.base_url.as_ref()?,
            paths::href(path)
        ))
    }
}

/// Run-time failures first, then settled legality, regressions, reach and title.
fn default_order(
    IssueView {
        issue,
        verdict,
        group,
        title,
        ..
    }: IssueView,
) -> impl Ord + use<> {
    let reach: usize = group
        .families
        .iter()
        .map(|family| family.toolchains.len() * family.targets.len())
        .sum();
    (
        verdict.step != Step::Run,
        labels::legality(issue.legality).1,
        !group.is_regression(),
        Reverse(reach),
        title.to_lowercase(),
    )
}
