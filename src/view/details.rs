//! What an issue's page, its JSON and its reports all draw on, worked out once.

use super::messages::Messages;
use super::{Downloads, IssueView, SiteView, group};
use crate::catalog::{CellId, ControlId, Issue, IssueId, Recipe, Ticket, VariantId};
use crate::markup::Comparison;
use crate::paths;
use crate::verdict::{FamilyVerdict, Output, Shows, State};
use crate::wording::issue::literal_output;
use crate::wording::labels;
use index_vec::IndexVec;
use indexmap::IndexMap;
use itertools::Itertools;

/// A member's page and report name this many of its group's tickets or other members. The head's
/// page has them all.
pub const MOST_OF_A_GROUP: usize = 10;

/// One issue, with the parts that take work to make.
pub struct IssueDetails<'a> {
    pub site: &'a SiteView<'a>,
    pub view: IssueView<'a>,
    pub messages: Messages<'a>,
    pub downloads: Downloads<'a>,
    /// How each control differs from the program; `None` where it has the same code.
    pub comparisons: IndexVec<ControlId, Option<Comparison>>,
    /// The commands that are shown as examples: those of a failing cell for each toolchain that has
    /// one, and last those of a correct cell.
    pub commands: Vec<ShownCommands<'a>>,
}

/// The commands of a cell that stands as an example.
pub struct ShownCommands<'a> {
    pub cell: CellId,
    pub recipe: Recipe<'a>,
    /// The cell has the issue. Otherwise it is correct.
    pub fails: bool,
}

/// What a correct run prints.
#[derive(Clone, Copy)]
pub struct Expected<'a> {
    pub text: &'a str,
    /// The cell that printed it, when the issue does not state it.
    pub printed_by: Option<CellId>,
}

/// A run that shows the issue.
#[derive(Clone, Copy)]
pub struct Observed<'a> {
    pub cell: CellId,
    pub output: &'a Output,
}

/// The addresses of the feedback forms in the catalog's own repository, under the keys `dispute`,
/// `fixed` and `wrong`. Empty when the catalog names no repository.
pub type FeedbackUrls = IndexMap<&'static str, String>;

impl<'a> IssueDetails<'a> {
    /// Groups the messages and compares the controls, so make it once for each issue.
    pub fn new(site: &'a SiteView<'a>, id: IssueId) -> Self {
        let view = site.issue(id);
        let issue = view.issue;
        let mut commands = Vec::new();
        for cell in view.verdict.showcase(site.config) {
            if let Some(recipe) = Recipe::new(site.config, cell, issue.variant(VariantId::Program))
            {
                let fails = view.verdict.program[cell].has_issue();
                commands.push(ShownCommands {
                    cell,
                    recipe,
                    fails,
                });
            }
        }
        let comparisons = issue.controls.indices().map(|id| compare(issue, id));
        Self {
            site,
            view,
            downloads: Downloads::new(issue),
            messages: Messages::new(&site.config.log_reader, view),
            comparisons: comparisons.collect(),
            commands,
        }
    }

    /// The text that a correct run prints. It is the first of these that there is: the issue's
    /// `expected`, the output of a correct run, and the text that `expect` looks for.
    ///
    /// With `None`, only [words](crate::wording::issue::correct_behaviour) can say what is
    /// expected.
    pub fn expected(&self) -> Option<Expected<'a>> {
        let issue = self.view.issue;
        let stated = |text| Expected {
            text,
            printed_by: None,
        };
        if issue.is_compile_only() {
            return None;
        }
        if let Some(text) = &issue.notes.expected {
            return Some(stated(text));
        }
        for (id, cell) in self.view.verdict.program.iter() {
            let pass = cell.outputs().iter().find(|run| run.shows == Shows::Pass);
            let text = pass.map_or("", |pass| pass.text().trim_end());
            // An earlier text of the program may have printed something else.
            if cell.state == State::Correct && !cell.is_stale() && !text.is_empty() {
                return Some(Expected {
                    text,
                    printed_by: Some(id),
                });
            }
        }
        literal_output(issue).map(stated)
    }

    /// The run that stands for the issue on its page.
    pub fn observed(&self) -> Option<Observed<'a>> {
        self.observed_among(self.site.config.cells())
    }

    /// The run that stands for a family in its report, from its newest toolchain that fails.
    pub fn observed_with(&self, family: &FamilyVerdict) -> Option<Observed<'a>> {
        let newest = *family.toolchains.last()?;
        self.observed_among(self.site.config.cells_of_toolchain(newest))
    }

    /// The most convincing run among these cells that shows the issue. A cell that is not stale is
    /// preferred, then one that is first-hand, then one that fails every time.
    fn observed_among(&self, cells: impl Iterator<Item = CellId>) -> Option<Observed<'a>> {
        let matrix = &self.view.verdict.program;
        let failing = cells.filter(|&cell| matrix[cell].has_issue());
        let cell = failing.min_by_key(|&id| {
            let cell = &matrix[id];
            // `false` is less than `true`.
            (cell.is_stale(), cell.is_reported(), cell.is_intermittent())
        })?;
        let output = matrix[cell]
            .outputs()
            .iter()
            .find(|run| run.shows == Shows::Issue)?;
        Some(Observed { cell, output })
    }

    /// Its own tickets, and then those of its group, each once.
    pub fn tickets(&self) -> Vec<&'a Ticket> {
        let issue = self.view.issue;
        let of_group = self.site.group_facts(issue).tickets(self.site);
        let all = issue
            .tickets
            .iter()
            .chain(of_group.take(self.most_of_group()));
        all.unique_by(|&ticket| group::identity(ticket)).collect()
    }

    /// How many of its group's tickets or members it may name. A head names them all.
    pub fn most_of_group(&self) -> usize {
        if self.view.is_head() {
            usize::MAX
        } else {
            MOST_OF_A_GROUP
        }
    }

    /// The program in the catalog's repository, when it names one.
    pub fn source_url(&self) -> Option<String> {
        let settings = &self.site.config.site;
        let repository = settings.repo_url.as_ref()?;
        let branch = paths::href(&settings.source_branch);
        let path = paths::href(&self.view.issue.source_path);
        Some(format!("{repository}/blob/{branch}/{path}"))
    }

    /// Where a reader can dispute the issue, report it fixed, or report a mistake.
    pub fn feedback_urls(&self) -> FeedbackUrls {
        let Some(repository) = &self.site.config.site.repo_url else {
            return FeedbackUrls::new();
        };
        let id = &self.view.issue.id;
        let new_issue = format!("{repository}/issues/new");
        let form = |template: &str, title: String| {
            let query = [("template", template), ("title", &title), ("finding", id)];
            paths::with_query(&new_issue, &query)
        };
        let dispute = form("dispute-a-finding.yml", format!("Legality of {id}"));
        let fixed = form(
            "fixed-in-a-release.yml",
            format!("{id} fixed in a newer release"),
        );
        let wrong = form("wrong-result.yml", format!("Mistake in {id}"));
        FeedbackUrls::from([("dispute", dispute), ("fixed", fixed), ("wrong", wrong)])
    }

    /// How it fails, in a few words: `wrong answer`.
    pub fn failure(&self) -> &'static str {
        labels::failure(self.view.issue.outcome, self.view.verdict.step)
    }
}

/// How a control differs from the file that it changes. `None` if it has the same code.
fn compare(issue: &Issue, id: ControlId) -> Option<Comparison> {
    let changed = issue.controls[id].own_source.as_ref()?;
    let original = issue.variant(VariantId::Control(id)).changed_from();
    let comparison = Comparison::new(original, changed);
    (!comparison.is_empty()).then_some(comparison)
}
