//! What an issue's page, its JSON and its reports all draw on, worked out once.

use super::messages::Messages;
use super::{Site, Subject, paths, words};
use crate::judge::{Output, Shows, State};
use crate::markup::Comparison;
use crate::model::{Citation, Recipe, Ticket};
use indexmap::IndexMap;

pub struct Dossier<'a> {
    pub site: &'a Site<'a>,
    pub subject: Subject<'a>,
    pub messages: Messages<'a>,
    /// For each control that has a file of its own.
    pub comparisons: Vec<Option<Comparison>>,
    /// The cells whose commands are shown.
    pub commands: Vec<(usize, Recipe<'a>)>,
}

/// The right output, and the cell that printed it when the issue does not state it.
pub struct Expected<'a> {
    pub text: &'a str,
    pub printed_by: Option<usize>,
}

impl<'a> Dossier<'a> {
    pub fn new(site: &'a Site<'a>, index: usize) -> Self {
        let subject @ Subject { issue, verdict, .. } = site.subject(index);
        let compare = |control: &crate::model::Variant| {
            control
                .source
                .as_ref()
                .map(|source| Comparison::new(control.made_from.as_ref().unwrap_or(&issue.program), source))
        };
        let command = |cell| Some((cell, Recipe::new(site.config, cell, issue, &issue.variants[0])?));
        Self {
            site,
            subject,
            messages: Messages::new(subject),
            comparisons: issue.variants[1..].iter().map(compare).collect(),
            commands: verdict.showcase(site.config).into_iter().filter_map(command).collect(),
        }
    }

    pub fn expected(&self) -> Option<Expected<'a>> {
        let stated = self.subject.issue.notes.expected.as_deref().map(|text| Expected { text, printed_by: None });
        stated.or_else(|| {
            let correct =
                self.subject.verdict.cells().iter().enumerate().filter(|(_, cell)| cell.state == State::Correct);
            let outputs = correct
                .filter_map(|(index, cell)| Some((index, cell.outputs().iter().find(|o| o.shows == Shows::Pass)?)));
            let mut printed =
                outputs.map(|(index, output)| Expected { text: output.text().trim_end(), printed_by: Some(index) });
            printed.find(|expected| !expected.text.is_empty())
        })
    }

    /// The tickets of the whole group: they are about one defect.
    pub fn tickets(&self) -> Vec<&'a Ticket> {
        let group = self.site.members(self.site.subject(self.subject.issue.head));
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
        let path = paths::href(&format!("{}/{}", site.source_branch, self.subject.issue.source_path));
        Some(format!("{}/blob/{path}", site.repo_url.as_ref()?))
    }

    /// The forms in the catalog's own repository: to dispute it, to report it fixed, to report a mistake.
    pub fn feedback_urls(&self) -> IndexMap<&'static str, String> {
        let (id, Some(repo)) = (&self.subject.issue.id, &self.site.config.site.repo_url) else {
            return IndexMap::new();
        };
        let forms = [
            ("dispute", "dispute-a-finding.yml", format!("Legality of {id}")),
            ("fixed", "fixed-in-a-release.yml", format!("{id} fixed in a newer release")),
            ("wrong", "wrong-result.yml", format!("Mistake in {id}")),
        ];
        let url = |form, title: &str| {
            paths::with_query(&format!("{repo}/issues/new"), &[("template", form), ("title", title), ("finding", id)])
        };
        forms.into_iter().map(|(key, form, title)| (key, url(form, &title))).collect()
    }

    pub fn failure(&self) -> &'static str {
        words::failure(self.subject.issue.outcome, self.subject.verdict.step)
    }
}

/// What a failing run showed: its output, or how it ended when it printed nothing.
pub fn observed_text(output: &Output) -> &str {
    Some(output.text().trim_end()).filter(|text| !text.is_empty()).unwrap_or(output.stage_line())
}

/// `OpenMP 5.2 §5.8.3`
pub fn cited_section(citation: &Citation) -> String {
    match citation.section.as_str() {
        "" => citation.spec.clone(),
        section => format!("{} §{section}", citation.spec),
    }
}

/// `OpenMP 5.2 §5.8.3 p.154`
pub fn citation_label(citation: &Citation) -> String {
    let location = citation.location.as_ref().map(|location| format!(" {location}")).unwrap_or_default();
    cited_section(citation) + &location
}

/// `#1234`, or the end of its address.
pub fn ticket_label(ticket: &Ticket) -> String {
    let from_url = || {
        let url = ticket.url.as_deref().unwrap_or_default().split('#').next().unwrap_or_default();
        let last = url.trim_end_matches('/').rsplit(['/', '=']).next().unwrap_or_default();
        if last.bytes().all(|byte| byte.is_ascii_digit()) { format!("#{last}") } else { last.to_owned() }
    };
    ticket.id.clone().unwrap_or_else(from_url)
}
