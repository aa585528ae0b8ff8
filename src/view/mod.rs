//! One serializable struct for each page and data file: wording and order. Nothing here judges again.

pub mod canuse;
pub mod changes;
pub mod compare;
pub mod compilers;
pub mod constructs;
pub mod dossier;
pub mod entry;
pub mod frame;
pub mod issue;
pub mod json;
pub mod list;
pub mod list_data;
pub mod matrix;
pub mod messages;
pub mod method;
pub mod paths;
pub mod places;
pub mod search;
pub mod story;
pub mod topics;
pub mod words;

use crate::judge::{Group, Verdict};
use crate::markup::{self, Html};
use crate::memo::Memo;
use crate::model::{Citation, Config, Issue, Recipe};
use crate::publish::Published;
use crate::syntax::Dialect;
use rayon::prelude::*;
use serde::Serialize;
use std::sync::{Arc, OnceLock};

/// A published catalog, and the wording that many pages share.
pub struct Site<'a> {
    pub published: &'a Published,
    pub config: &'a Config,
    titles: Vec<Title>,
    /// The issues that stand in lists, in the default order.
    pub defects: Vec<usize>,
    lines: Vec<matrix::Line<'a>>,
    /// For each cell: `cell-cce19-mi250x`, and `CCE 19.0.0, MI250X`.
    cells: Vec<(String, String)>,
    empty_cells: Vec<json::EmptyCell>,
    /// By [`Recipe::key`]: most issues have the same commands, so they are highlighted once.
    commands: Memo<String, Arc<[Option<Html>]>>,
}

struct Title {
    text: String,
    html: Html,
    href: String,
    /// Its matrix in words, for its page and for feeds.
    story: OnceLock<String>,
}

/// One issue with all that is known of it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub index: usize,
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

impl<'a> Site<'a> {
    pub fn new(published: &'a Published) -> Self {
        let (config, issues) = (&published.catalog.config, &published.catalog.issues);
        let titles = issues.par_iter().enumerate().map(|(index, issue)| {
            let text = story::title(config, issue, &published.verdicts[index], &published.groups[index]);
            Title {
                html: markup::inline(&text),
                href: paths::href(&paths::issue(&issue.page)),
                text,
                story: OnceLock::new(),
            }
        });
        let cells = (0..config.cell_count()).map(|cell| config.at(cell)).map(|(toolchain, target)| {
            (format!("cell-{}-{}", toolchain.id, target.id), format!("{}, {}", toolchain.name, target.short))
        });
        let mut site = Self {
            published,
            config,
            titles: titles.collect(),
            defects: Vec::new(),
            lines: matrix::lines(config),
            cells: cells.collect(),
            empty_cells: vec![Default::default(); config.cell_count()],
            commands: Memo::default(),
        };
        let mut defects: Vec<usize> = site.findings().filter(|s| s.issue.head == s.index).map(|s| s.index).collect();
        defects.sort_by_cached_key(|&index| list::default_order(site.subject(index)));
        site.defects = defects;
        site
    }

    pub fn subject(&self, index: usize) -> Subject<'_> {
        let Published { catalog, verdicts, groups, .. } = self.published;
        Subject {
            index,
            issue: &catalog.issues[index],
            verdict: &verdicts[index],
            group: &groups[index],
            title: &self.titles[index].text,
        }
    }

    /// Every issue that is not withdrawn, in the order of ids.
    pub fn findings(&self) -> impl Iterator<Item = Subject<'_>> {
        (0..self.titles.len()).map(|index| self.subject(index)).filter(|subject| !subject.issue.is_withdrawn())
    }

    /// The heads of groups, and the issues that stand alone.
    pub fn defects(&self) -> impl Iterator<Item = Subject<'_>> {
        self.defects.iter().map(|&index| self.subject(index))
    }

    /// An issue, and for a head its members.
    pub fn members<'s>(&'s self, subject: Subject<'s>) -> impl Iterator<Item = Subject<'s>> + Clone {
        subject.group.issues.iter().map(|&index| self.subject(index))
    }

    pub fn mention(&self, index: usize, note: String) -> Mention<'_> {
        Mention { title: &self.titles[index].html, href: &self.titles[index].href, note }
    }

    pub fn story(&self, index: usize) -> &str {
        self.titles[index].story.get_or_init(|| story::sentence(self.config, self.subject(index)))
    }

    pub fn anchor(&self, cell: usize) -> &str {
        &self.cells[cell].0
    }

    pub fn cell_name(&self, cell: usize) -> &str {
        &self.cells[cell].1
    }

    /// An issue's own citations; else its head's, or the first member's, with whose they are.
    pub fn citations<'s>(&'s self, subject: Subject<'s>) -> (&'s [Citation], Option<Subject<'s>>) {
        let others = self.members(self.subject(subject.issue.head));
        let owner = std::iter::once(subject).chain(others).find(|other| !other.issue.citations.is_empty());
        (owner.map_or(&[], |owner| &owner.issue.citations), owner.filter(|owner| owner.index != subject.index))
    }

    /// The full address of a page, when the site has one.
    pub fn url(&self, path: &str) -> Option<String> {
        Some(format!("{}{}", self.config.site.base_url.as_ref()?, paths::href(path)))
    }

    /// The commands of an issue's program, for each cell that has a recipe.
    fn highlighted_commands(&self, issue: &Issue) -> Arc<[Option<Html>]> {
        let program = &issue.variants[0];
        let highlighted =
            |cell| Some(markup::highlight(&Recipe::new(self.config, cell, issue, program)?.text(), Dialect::Shell));
        self.commands.get(&Recipe::key(issue, program), || (0..self.config.cell_count()).map(highlighted).collect())
    }
}
