//! The page of one issue.

use super::Commands;
use super::matrix::IssueMatrix;
use super::messages::{MessageRow, MessageTable};
use crate::catalog::{Config, ControlId, Env, VariantId, placeholders};
use crate::markup::{self, Html, Listing, Markdown};
use crate::verdict::{Cell, Staleness};
use crate::view::{IssueDetails, IssueView, Link, Mention};
use crate::wording::issue::{
    citation_label, control_settings, observed_text, placeholder_meaning, script_call, ticket_label,
};
use crate::wording::labels::{self, Standing, Tag};
use crate::wording::summary;
use crate::{paths, prose};
use indexmap::IndexMap;
use serde::Serialize;

/// The anchors of `issue.html`, which headings in the notes must not take.
const SECTIONS: [&str; 11] = [
    "main",
    "variants",
    "messages",
    "reproduce",
    "program",
    "expected",
    "specification",
    "evidence",
    "notes",
    "report",
    "reproducers",
];

#[derive(Serialize)]
pub struct IssuePage<'a> {
    id: &'a str,
    head: Head<'a>,
    story: &'a str,
    staleness: Staleness,
    workaround: Option<Html>,
    tickets: Vec<TicketLine<'a>>,
    matrix: IssueMatrix<'a>,
    messages: Vec<MessageRow>,
    reproduce: Reproduce<'a>,
    expected: Option<&'a str>,
    expected_from: Option<&'a str>,
    observed: Option<&'a str>,
    observed_words: &'static str,
    citations: Vec<Quote<'a>>,
    citations_from: Option<Mention<'a>>,
    controls: Vec<Control<'a>>,
    witnesses: Vec<String>,
    notes: Option<Html>,
    found_in: Option<Html>,
    members: Vec<Mention<'a>>,
    feedback: IndexMap<&'static str, String>,
    json: String,
}

#[derive(Serialize)]
struct Head<'a> {
    title: Html,
    summary: Option<Html>,
    kind: Tag,
    failure: String,
    lang: &'static str,
    model: &'static str,
    status: Tag,
    /// What the status alone would hide.
    caveats: Vec<String>,
    legality: &'static str,
    standing: Standing,
    legality_why: Option<Html>,
    mixed_reason: Option<Html>,
    withdrawn: Option<Html>,
    same_as: Option<Mention<'a>>,
    constructs: Vec<Link>,
}

#[derive(Serialize)]
struct TicketLine<'a> {
    tracker: &'a str,
    label: String,
    url: Option<&'a str>,
    note: String,
}

#[derive(Serialize)]
struct Reproduce<'a> {
    commands: Vec<Command<'a>>,
    placeholders: Vec<Placeholder>,
    script: Option<Link>,
    filename: Option<&'a str>,
    build_dir: Option<&'a str>,
    condition: Option<Html>,
    file: Link,
    listing: Listing,
    source_url: Option<String>,
}

#[derive(Serialize)]
struct Placeholder {
    name: String,
    meaning: String,
}

#[derive(Serialize)]
struct Command<'a> {
    name: &'a str,
    correct: bool,
    text: Option<Html>,
}

#[derive(Serialize)]
struct Quote<'a> {
    label: String,
    url: Option<&'a str>,
    quote: Option<&'a str>,
    note: Option<Html>,
}

#[derive(Serialize)]
struct Control<'a> {
    id: &'a str,
    change: Html,
    results: Vec<summary::ResultLine>,
    stale: bool,
    /// Its flags and environment, where they are not the issue's.
    settings: Vec<String>,
    diff: Option<Html>,
    source: Option<Html>,
    file: Link,
}

impl<'a> IssuePage<'a> {
    pub fn new(details: &IssueDetails<'a>, commands: &Commands) -> Self {
        let (site, view @ IssueView { issue, verdict, .. }) = (details.site, details.view);
        let (config, notes, cells) = (site.config, &issue.notes, &verdict.program);
        let staleness = Staleness::of(cells.values());
        let messages = MessageTable::new(details);
        let expected = details.expected();
        let citations = site.citations(view);
        let others = site
            .members(site.issue(issue.head))
            .filter(|member| member.id != view.id && member.id != issue.head);
        let in_notes = Markdown {
            under_heading: 2,
            taken_ids: &SECTIONS,
            ..Markdown::default()
        };
        Self {
            id: &issue.id,
            head: head(details),
            story: site.summary(view.id),
            staleness,
            workaround: notes.workaround.as_deref().map(markup::inline),
            tickets: details
                .tickets()
                .into_iter()
                .map(|ticket| ticket_line(config, ticket))
                .collect(),
            matrix: IssueMatrix::new(site, view, staleness, commands),
            messages: messages.rows,
            reproduce: reproduce(
                details,
                commands,
                markup::listing(&issue.program.source, &messages.cited_lines),
            ),
            expected: expected.as_ref().map(|expected| expected.text),
            expected_from: expected
                .and_then(|expected| expected.printed_by)
                .map(|cell| site.cell_name(cell)),
            observed: details.messages.observed().map(observed_text),
            observed_words: if labels::kind(issue.outcome) == labels::Kind::Unsupported {
                "is not supported"
            } else {
                "behaves incorrectly"
            },
            citations: citations
                .list
                .iter()
                .map(|c| Quote {
                    label: citation_label(c),
                    url: c.url.as_deref(),
                    quote: c.quote.as_deref(),
                    note: c.note.as_deref().map(markup::inline),
                })
                .collect(),
            citations_from: citations
                .borrowed_from
                .map(|owner| site.mention(owner.id, owner.issue.id.clone())),
            controls: issue
                .controls
                .indices()
                .map(|index| control(details, index))
                .collect(),
            witnesses: summary::witnesses(config, verdict),
            notes: (!notes.body.is_empty()).then(|| markup::markdown(&notes.body, in_notes)),
            found_in: notes.found_in.as_deref().map(markup::inline),
            members: others
                .map(|m| {
                    site.mention(
                        m.id,
                        format!(
                            "{}: {}",
                            m.issue.id,
                            labels::status(config, m.verdict.status, m.verdict.status_release)
                                .words
                        ),
                    )
                })
                .collect(),
            feedback: details.feedback_urls(),
            json: paths::href(&paths::issue_json(&issue.page)),
        }
    }
}

fn head<'a>(details: &IssueDetails<'a>) -> Head<'a> {
    let (
        site,
        IssueView {
            id,
            issue,
            verdict,
            group,
            title,
        },
    ) = (details.site, details.view);
    let (config, notes) = (site.config, &issue.notes);
    let mut caveats: Vec<String> = verdict
        .families
        .iter()
        .filter_map(|family| {
            let name = &config.families[family.family].name;
            summary::not_rerun(config, family).map(|note| format!("{name} fix {note}"))
        })
        .collect();
    if (group.status, group.status_release) != (verdict.status, verdict.status_release) {
        caveats.push(format!(
            "With its other reproducers: {}",
            labels::status(config, group.status, group.status_release).words
        ));
    }
    caveats.extend(
        verdict
            .program
            .values()
            .any(Cell::is_intermittent)
            .then(|| "Intermittent".to_owned()),
    );
    caveats.extend(group.is_regression().then(|| "Regression".to_owned()));
    let (legality, standing) = labels::legality(issue.legality);
    Head {
        title: markup::inline(title),
        summary: notes.summary.as_deref().map(markup::inline),
        kind: labels::kind_tag(issue),
        failure: prose::capitalise(details.failure()),
        lang: labels::lang(issue.program.source.lang()),
        model: labels::model(issue.model()),
        status: labels::status(config, verdict.status, verdict.status_release),
        caveats,
        legality,
        standing,
        legality_why: notes.legality_why.as_deref().map(markup::inline),
        mixed_reason: notes
            .mixed_reason
            .as_deref()
            .filter(|reason| !reason.is_empty())
            .map(markup::inline),
        withdrawn: notes.withdrawn.as_deref().map(markup::inline),
        same_as: (issue.head != id)
            .then(|| site.mention(issue.head, site.issue(issue.head).issue.id.clone())),
        constructs: issue
            .constructs
            .iter()
            .filter(|_| !issue.is_withdrawn())
            .map(|c| Link {
                text: c.name.clone(),
                href: paths::construct(&paths::construct_name(issue.model(), c)),
            })
            .collect(),
    }
}

fn ticket_line<'a>(config: &'a Config, ticket: &'a crate::catalog::Ticket) -> TicketLine<'a> {
    let family = &config.families[ticket.family];
    let note: Vec<&str> = [&ticket.state, &ticket.date]
        .into_iter()
        .flatten()
        .map(String::as_str)
        .collect();
    TicketLine {
        tracker: family
            .tracker
            .as_ref()
            .map_or(&family.name, |tracker| &tracker.name),
        label: ticket_label(ticket),
        url: ticket.url.as_deref(),
        note: note.join(", "),
    }
}

fn file_link(issue: &crate::catalog::Issue, variant: VariantId) -> Link {
    let path = paths::source(issue, issue.variant(variant));
    Link {
        text: path.rsplit('/').next().unwrap_or_default().to_owned(),
        href: paths::href(&path),
    }
}

fn reproduce<'a>(
    details: &IssueDetails<'a>,
    highlighted: &Commands,
    listing: Listing,
) -> Reproduce<'a> {
    let (site, IssueView { issue, verdict, .. }) = (details.site, details.view);
    let config = site.config;
    let mut explained = IndexMap::new();
    let commands = details.commands.iter().map(|shown| {
        let cell = &shown.cell;
        let text = shown.recipe.text();
        for name in placeholders(&text) {
            explained
                .entry(name.to_owned())
                .or_insert_with(|| placeholder_meaning(config, *cell, name));
        }
        Command {
            name: site.cell_name(*cell),
            correct: !verdict.program[*cell].has_issue(),
            text: highlighted[*cell].clone(),
        }
    });
    let commands = commands.collect();
    let example = details
        .commands
        .first()
        .map(|shown| shown.cell)
        .or_else(|| highlighted.cells_where(Option::is_some).next());
    Reproduce {
        commands,
        placeholders: explained
            .into_iter()
            .map(|(name, meaning)| Placeholder { name, meaning })
            .collect(),
        script: example.map(|cell| Link {
            text: script_call(config, cell),
            href: paths::href(&paths::script(&issue.page)),
        }),
        filename: issue.program.rules.filename.as_deref(),
        build_dir: issue.program.rules.build_dir(Env::First),
        condition: issue.notes.condition.as_deref().map(markup::inline),
        file: file_link(issue, VariantId::Program),
        listing,
        source_url: details.source_url(),
    }
}

fn control<'a>(details: &IssueDetails<'a>, index: ControlId) -> Control<'a> {
    let (config, IssueView { issue, verdict, .. }) = (details.site.config, details.view);
    let (variant, cells) = (&issue.controls[index], &verdict.controls[index]);
    Control {
        id: &variant.name,
        change: markup::inline(&variant.change),
        results: summary::results(
            config,
            issue.outcome,
            cells,
            &config.toolchains.indices().collect::<Vec<_>>(),
        ),
        stale: Staleness::of(cells.values()) != Staleness::None
            && Staleness::of(verdict.program.values()) != Staleness::All,
        settings: control_settings(issue, variant),
        diff: details.comparisons[index]
            .as_ref()
            .map(markup::Comparison::html),
        source: variant.own_source.as_ref().map(markup::highlight_source),
        file: file_link(issue, VariantId::Control(index)),
    }
}
