//! What an issue's page, its JSON and its reports all draw on, worked out once.

use super::messages::Messages;
use super::{IssueView, SiteView};
use crate::catalog::{CellId, Control, ControlId, IssueId, Recipe, Ticket, VariantId};
use crate::markup::Comparison;
use crate::paths;
use crate::verdict::{Shows, State};
use crate::wording::labels;
use index_vec::IndexVec;
use indexmap::IndexMap;

pub struct IssueDetails<'a> {
    pub site: &'a SiteView<'a>,
    pub view: IssueView<'a>,
    pub messages: Messages<'a>,
    /// For each control that has a file of its own.
    pub comparisons: IndexVec<ControlId, Option<Comparison>>,
    /// The cells whose commands are shown.
    pub commands: Vec<(CellId, Recipe<'a>)>,
}

/// The right output, and the cell that printed it when the issue does not state it.
pub struct Expected<'a> {
    pub text: &'a str,
    pub printed_by: Option<CellId>,
}

impl<'a> IssueDetails<'a> {
    pub fn new(site: &'a SiteView<'a>, index: IssueId) -> Self {
        let view @ IssueView { issue, verdict, .. } = site.issue(index);
        let compare = |control: &Control| {
            control.own_source.as_ref().map(|source| {
                Comparison::new(
                    control.made_from.as_ref().unwrap_or(&issue.program.source),
                    source,
                )
            })
        };
        let command = |cell| {
            Some((
                cell,
                Recipe::new(site.config, cell, issue.variant(VariantId::Program))?,
            ))
        };
        Self {
            site,
            view,
            messages: Messages::new(view),
            comparisons: issue.controls.iter().map(compare).collect(),
            commands: verdict
                .showcase(site.config)
                .into_iter()
                .filter_map(command)
                .collect(),
        }
    }

    pub fn expected(&self) -> Option<Expected<'a>> {
        let stated = self
            .view
            .issue
            .notes
            .expected
            .as_deref()
            .map(|text| Expected {
                text,
                printed_by: None,
            });
        stated.or_else(|| {
            let correct = self
                .view
                .verdict
                .program
                .iter()
                .filter(|(_, cell)| cell.state == State::Correct);
            let outputs = correct.filter_map(|(index, cell)| {
                Some((
                    index,
                    cell.outputs().iter().find(|o| o.shows == Shows::Pass)?,
                ))
            });
            let mut printed = outputs.map(|(index, output)| Expected {
                text: output.text().trim_end(),
                printed_by: Some(index),
            });
            printed.find(|expected| !expected.text.is_empty())
        })
    }

    /// The tickets of the whole group: they are about one defect.
    pub fn tickets(&self) -> Vec<&'a Ticket> {
        let group = self.site.members(self.site.issue(self.view.issue.head));
        let mut tickets = IndexMap::new();
        tickets.extend(
            group
                .flat_map(|member| &member.issue.tickets)
                .map(|ticket| ((ticket.family, &ticket.url, &ticket.id), ticket)),
        );
        tickets.into_values().collect()
    }

    pub fn source_url(&self) -> Option<String> {
        let site = &self.site.config.site;
        let path = paths::href(&format!(
            "{}/{}",
            site.source_branch, self.view.issue.source_path
        ));
        Some(format!("{}/blob/{path}", site.repo_url.as_ref()?))
    }

    /// The forms in the catalog's own repository: to dispute it, to report it fixed, to report a mistake.
    pub fn feedback_urls(&self) -> IndexMap<&'static str, String> {
        let (id, Some(repo)) = (&self.view.issue.id, &self.site.config.site.repo_url) else {
            return IndexMap::new();
        };
        let forms = [
            (
                "dispute",
                "dispute-a-finding.yml",
                format!("Legality of {id}"),
            ),
            (
                "fixed",
                "fixed-in-a-release.yml",
                format!("{id} fixed in a newer release"),
            ),
            ("wrong", "wrong-result.yml", format!("Mistake in {id}")),
        ];
        let url = |form, title: &str| {
            paths::with_query(
                &format!("{repo}/issues/new"),
                &[("template", form), ("title", title), ("finding", id)],
            )
        };
        forms
            .into_iter()
            .map(|(key, form, title)| (key, url(form, &title)))
            .collect()
    }

    pub fn failure(&self) -> &'static str {
        labels::failure(self.view.issue.outcome, self.view.verdict.step)
    }
}
