//! The page of one issue.

use super::dossier::{Dossier, citation_label, observed_text, ticket_label};
use super::matrix::IssueMatrix;
use super::messages::MessageRow;
use super::story::{self, Staleness};
use super::words::{self, Standing, Tag};
use super::{Link, Mention, Subject, paths, topics};
use crate::judge::{Cell, State};
use crate::markup::{self, Html, Listing, Markdown};
use crate::model::{Config, Env, placeholders, shell_quote};
use crate::prose;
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
    pub story: &'a str,
    staleness: Staleness,
    workaround: Option<Html>,
    tickets: Vec<TicketLine<'a>>,
    matrix: IssueMatrix<'a>,
    messages: Vec<MessageRow<'a>>,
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
    facts: [String; 3],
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
    placeholders: Vec<(String, String)>,
    script: Option<Link>,
    filename: Option<&'a str>,
    build_dir: Option<&'a str>,
    condition: Option<Html>,
    file: Link,
    listing: Listing,
    source_url: Option<String>,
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
    results: Vec<(State, &'static str, String)>,
    stale: bool,
    /// Its flags and environment, where they are not the issue's.
    settings: Vec<String>,
    diff: Option<Html>,
    source: Option<Html>,
    file: Link,
}

impl<'a> IssuePage<'a> {
    pub fn new(dossier: &Dossier<'a>) -> Self {
        let (site, subject @ Subject { issue, verdict, .. }) = (dossier.site, dossier.subject);
        let (config, notes, cells) = (site.config, &issue.notes, verdict.cells());
        let (staleness, commands) = (story::staleness(cells), site.highlighted_commands(issue));
        let (messages, cited) = dossier.messages.rows(site, subject);
        let (expected, (citations, cited_by)) = (dossier.expected(), site.citations(subject));
        let others = site
            .members(site.subject(issue.head))
            .filter(|member| member.index != subject.index && member.index != issue.head);
        let in_notes = Markdown { under_heading: 2, taken_ids: &SECTIONS, ..Markdown::default() };
        Self {
            id: &issue.id,
            head: head(dossier),
            story: site.story(subject.index),
            staleness,
            workaround: notes.workaround.as_deref().map(markup::inline),
            tickets: dossier.tickets().into_iter().map(|ticket| ticket_line(config, ticket)).collect(),
            matrix: IssueMatrix::new(site, subject, staleness, &commands),
            messages,
            reproduce: reproduce(dossier, &commands, markup::listing(&issue.program, &cited)),
            expected: expected.as_ref().map(|expected| expected.text),
            expected_from: expected.and_then(|expected| expected.printed_by).map(|cell| site.cell_name(cell)),
            observed: dossier.messages.observed().map(observed_text),
            observed_words: if words::kind(issue.outcome) == words::Kind::Unsupported {
                "is not supported"
            } else {
                "behaves incorrectly"
            },
            citations: (citations.iter())
                .map(|c| Quote {
                    label: citation_label(c),
                    url: c.url.as_deref(),
                    quote: c.quote.as_deref(),
                    note: c.note.as_deref().map(markup::inline),
                })
                .collect(),
            citations_from: cited_by.map(|owner| site.mention(owner.index, owner.issue.id.clone())),
            controls: (1..issue.variants.len()).map(|index| control(dossier, index)).collect(),
            witnesses: story::witnesses(config, verdict),
            notes: (!notes.body.is_empty()).then(|| markup::markdown(&notes.body, in_notes)),
            found_in: notes.found_in.as_deref().map(markup::inline),
            members: others
                .map(|m| {
                    site.mention(
                        m.index,
                        format!(
                            "{}: {}",
                            m.issue.id,
                            words::status(config, m.verdict.status, m.verdict.status_release).words
                        ),
                    )
                })
                .collect(),
            feedback: dossier.feedback_urls(),
            json: paths::href(&paths::issue_json(&issue.page)),
        }
    }
}

fn head<'a>(dossier: &Dossier<'a>) -> Head<'a> {
    let (site, Subject { index, issue, verdict, group, title }) = (dossier.site, dossier.subject);
    let (config, notes) = (site.config, &issue.notes);
    let mut caveats: Vec<String> = verdict
        .families
        .iter()
        .filter_map(|family| {
            let name = &config.families[family.family].name;
            story::not_rerun(config, family).map(|note| format!("{name} fix {note}"))
        })
        .collect();
    if (group.status, group.status_release) != (verdict.status, verdict.status_release) {
        caveats.push(format!(
            "With its other reproducers: {}",
            words::status(config, group.status, group.status_release).words
        ));
    }
    caveats.extend(verdict.cells().iter().any(Cell::is_intermittent).then(|| "Intermittent".to_owned()));
    caveats.extend(group.is_regression().then(|| "Regression".to_owned()));
    let (legality, standing) = words::legality(issue.legality);
    Head {
        title: markup::inline(title),
        summary: notes.summary.as_deref().map(markup::inline),
        kind: words::kind_tag(issue),
        facts: [
            prose::capitalise(dossier.failure()),
            words::lang(issue.program.lang()).into(),
            words::model(issue.model()).into(),
        ],
        status: words::status(config, verdict.status, verdict.status_release),
        caveats,
        legality,
        standing,
        legality_why: notes.legality_why.as_deref().map(markup::inline),
        mixed_reason: notes.mixed_reason.as_deref().filter(|reason| !reason.is_empty()).map(markup::inline),
        withdrawn: notes.withdrawn.as_deref().map(markup::inline),
        same_as: (issue.head != index).then(|| site.mention(issue.head, site.subject(issue.head).issue.id.clone())),
        constructs: issue
            .constructs
            .iter()
            .filter(|_| !issue.is_withdrawn())
            .map(|c| topics::link(issue.model(), c))
            .collect(),
    }
}

fn ticket_line<'a>(config: &'a Config, ticket: &'a crate::model::Ticket) -> TicketLine<'a> {
    let family = &config.families[ticket.family];
    let note: Vec<&str> = [&ticket.state, &ticket.date].into_iter().flatten().map(String::as_str).collect();
    TicketLine {
        tracker: family.tracker.as_ref().map_or(&family.name, |tracker| &tracker.name),
        label: ticket_label(ticket),
        url: ticket.url.as_deref(),
        note: note.join(", "),
    }
}

fn file_link(issue: &crate::model::Issue, variant: usize) -> Link {
    let path = paths::source(issue, &issue.variants[variant]);
    Link { text: path.rsplit('/').next().unwrap_or_default().to_owned(), href: paths::href(&path) }
}

fn reproduce<'a>(dossier: &Dossier<'a>, highlighted: &[Option<Html>], listing: Listing) -> Reproduce<'a> {
    let (site, Subject { issue, verdict, .. }) = (dossier.site, dossier.subject);
    let config = site.config;
    let mut explained = IndexMap::new();
    let commands = dossier.commands.iter().map(|(cell, recipe)| {
        let text = recipe.text();
        for name in placeholders(&text) {
            explained.entry(name.to_owned()).or_insert_with(|| placeholder_meaning(config, *cell, name));
        }
        Command {
            name: site.cell_name(*cell),
            correct: !verdict.cells()[*cell].has_issue(),
            text: highlighted[*cell].clone(),
        }
    });
    let commands = commands.collect();
    let example =
        dossier.commands.first().map(|(cell, _)| *cell).or_else(|| highlighted.iter().position(Option::is_some));
    Reproduce {
        commands,
        placeholders: explained.into_iter().collect(),
        script: example
            .map(|cell| Link { text: script_call(config, cell), href: paths::href(&paths::script(&issue.page)) }),
        filename: issue.variants[0].rules.filename.as_deref(),
        build_dir: issue.variants[0].rules.build_dir(Env::First),
        condition: issue.notes.condition.as_deref().map(markup::inline),
        file: file_link(issue, 0),
        listing,
        source_url: dossier.source_url(),
    }
}

pub fn script_call(config: &Config, cell: usize) -> String {
    let (toolchain, target) = config.at(cell);
    format!("bash run.sh {} {}", toolchain.id, target.id)
}

/// What `$AFAR` stands for.
pub fn placeholder_meaning(config: &Config, cell: usize, name: &str) -> String {
    let label = config.label(config.at(cell).0);
    let as_path = [format!("${name}/"), format!("${{{name}}}/")];
    let mut lines =
        config.install(cell).into_iter().flat_map(|install| install.compile.values().chain([&install.setup]));
    match lines.any(|line| as_path.iter().any(|path| line.contains(path))) {
        true => format!("the install directory that goes with {label} on your machine"),
        false => format!("a setting of your own for {label}"),
    }
}

fn control<'a>(dossier: &Dossier<'a>, index: usize) -> Control<'a> {
    let (config, Subject { issue, verdict, .. }) = (dossier.site.config, dossier.subject);
    let (variant, cells) = (&issue.variants[index], &verdict.matrices[index]);
    Control {
        id: &variant.id,
        change: markup::inline(&variant.change),
        results: story::results(config, issue.outcome, cells, 0..cells.len()),
        stale: story::staleness(cells) != Staleness::None && story::staleness(verdict.cells()) != Staleness::All,
        settings: control_settings(issue, index),
        diff: dossier.comparisons[index - 1]
            .as_ref()
            .filter(|comparison| !comparison.is_empty())
            .map(markup::Comparison::html),
        source: variant.source.as_ref().map(markup::highlight_source),
        file: file_link(issue, index),
    }
}

/// How a control is built or run, where that is not as the program is.
pub fn control_settings(issue: &crate::model::Issue, index: usize) -> Vec<String> {
    let (ours, theirs) = (&issue.variants[index].rules, &issue.variants[0].rules);
    let listed = |pairs: &crate::model::Pairs, gap| {
        let parts: Vec<String> = pairs.iter().map(|(key, value)| format!("{key}{gap}{}", shell_quote(value))).collect();
        if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
    };
    let settings = [
        (ours.opt != theirs.opt).then(|| format!("{} instead of {}", ours.opt, theirs.opt)),
        (ours.flags != theirs.flags).then(|| format!("extra flags: {}", listed(&ours.flags, " "))),
        (ours.run_env != theirs.run_env).then(|| format!("environment: {}", listed(&ours.run_env, "="))),
        ours.build_dir(Env::First)
            .filter(|_| ours.build_dirs != theirs.build_dirs)
            .map(|dir| format!("the build directory {dir}")),
    ];
    settings.into_iter().flatten().collect()
}
