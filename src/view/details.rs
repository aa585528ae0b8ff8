//! What an issue's page, its JSON and its reports all draw on, worked out once.

use super::messages::Messages;
use super::{IssueView, SiteView};
use crate::catalog::{CellId, Control, ControlId, Issue, IssueId, Recipe, Ticket, VariantId};
use crate::markup::Comparison;
use crate::paths;
use crate::verdict::{Shows, State};
use crate::wording::labels;
use index_vec::IndexVec;
use indexmap::IndexMap;

/// One issue, with the parts that take work to make.
pub struct IssueDetails<'a> {
    pub site: &'a SiteView<'a>,
    pub view: IssueView<'a>,
    pub messages: Messages<'a>,
    /// How each control differs from the program; `None` where it has the same code.
    pub comparisons: IndexVec<ControlId, Option<Comparison>>,
    /// One for each failing toolchain, and last a correct one.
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
pub struct Expected<'a> {
    pub text: &'a str,
    /// The cell that printed it, when the issue does not state it.
    pub printed_by: Option<CellId>,
}

/// The forms in the catalog's own repository, by `dispute`, `fixed` and `wrong`. Empty when the
/// catalog names no repository.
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
        let comparisons = issue.controls.iter().map(|control| compare(issue, control));
        Self {
            site,
            view,
            messages: Messages::new(&site.config.log_reader, view),
            comparisons: comparisons.collect(),
            commands,
        }
    }

    /// The issue's `expected`, or else the output of a correct run.
    pub fn expected(&self) -> Option<Expected<'a>> {
        if let Some(text) = &self.view.issue.notes.expected {
            return Some(Expected {
                text,
                printed_by: None,
            });
        }
        for (id, cell) in self.view.verdict.program.iter() {
            let pass = cell.outputs().iter().find(|run| run.shows == Shows::Pass);
            let text = pass.map_or("", |pass| pass.text().trim_end());
            if cell.state == State::Correct && !text.is_empty() {
                return Some(Expected {
                    text,
                    printed_by: Some(id),
                });
            }
        }
        None
    }

    /// The tickets of the whole group, each once: they are about one defect.
    pub fn tickets(&self) -> Vec<&'a Ticket> {
        let head = self.site.issue(self.view.issue.head);
        let mut tickets = IndexMap::new();
        for member in self.site.members(head) {
            for ticket in &member.issue.tickets {
                tickets.insert((ticket.family, &ticket.url, &ticket.id), ticket);
            }
        }
        tickets.into_values().collect()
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

fn compare(issue: &Issue, control: &Control) -> Option<Comparison> {
    let original = control.made_from.as_ref().unwrap_or(&issue.program.source);
    let comparison = Comparison::new(original, control.own_source.as_ref()?);
    (!comparison.is_empty()).then_some(comparison)
}
