//! The top of an issue's page: its badges, its title and its legality.

use crate::catalog::Issue;
use crate::markup::{self, Html};
use crate::view::{IssueDetails, IssueView, Link, Mention};
use crate::wording::labels::{self, Standing, Tag};
use crate::wording::summary::badges;
use crate::{paths, prose};
use serde::Serialize;

/// `page.head` in the templates.
#[derive(Serialize)]
pub struct Head<'a> {
    title: Html,
    summary: Option<Html>,
    kind: Tag,
    failure: String,
    lang: &'static str,
    /// `None` for a program that uses neither OpenMP nor OpenACC.
    model: Option<&'static str>,
    status: Tag,
    /// What the status alone would hide.
    caveats: Vec<String>,
    legality: &'static str,
    standing: Standing,
    legality_why: Option<Html>,
    mixed_reason: Option<Html>,
    withdrawn: Option<Html>,
    /// The head of its group, unless it is that itself.
    same_as: Option<Mention<'a>>,
    constructs: Vec<Link>,
}

impl<'a> Head<'a> {
    /// The badges speak of the issue's own program, and name its group where they mean that.
    pub fn new(details: &IssueDetails<'a>) -> Self {
        let site = details.site;
        let IssueView {
            id,
            issue,
            verdict,
            group,
            title,
        } = details.view;
        let notes = &issue.notes;
        let legality = labels::legality(issue.legality);
        let mixed_reason = notes
            .mixed_reason
            .as_deref()
            .filter(|reason| !reason.is_empty());
        let head = site.issue(issue.head);
        Self {
            title: markup::inline(title),
            summary: notes.summary.as_deref().map(markup::inline),
            kind: labels::kind_tag(issue),
            failure: prose::capitalise(details.failure()),
            lang: labels::lang(issue.program.source.lang()),
            model: issue.program.stated_model.map(labels::model),
            status: badges::status(site.config, issue, verdict),
            caveats: badges::caveats(site.config, verdict, group),
            legality: legality.words,
            standing: legality.standing,
            legality_why: notes.legality_why.as_deref().map(markup::inline),
            mixed_reason: mixed_reason.map(markup::inline),
            withdrawn: notes.withdrawn.as_deref().map(markup::inline),
            same_as: (head.id != id).then(|| site.mention(head.id, head.issue.id.clone())),
            constructs: constructs(issue),
        }
    }
}

/// Links to the pages of the constructs that an issue is about. A withdrawn issue gets none: it is
/// in no list, so those pages may not exist.
fn constructs(issue: &Issue) -> Vec<Link> {
    if issue.is_withdrawn() {
        return Vec::new();
    }
    let links = issue.constructs.iter().map(|construct| Link {
        text: construct.name.clone(),
        href: paths::construct(&paths::construct_name(issue.model(), construct)),
    });
    links.collect()
}
