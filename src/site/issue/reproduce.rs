//! The "Reproduce" section of an issue's page: run.sh, the commands and the program's files.

use super::commands::Commands;
use super::matrix::has_panel;
use crate::markup::{self, Html, Listing};
use crate::paths;
use crate::view::{IssueDetails, IssueView, Link};
use crate::wording::issue::{Placeholder, conditions, newer_build_call, script_call};
use serde::Serialize;
use std::collections::BTreeSet;

/// What `issue-reproduce.html` gets.
#[derive(Serialize)]
pub struct Reproduce<'a> {
    /// The address of run.sh, with a call of it as the text. `None` when no recipe fits.
    script: Option<Link>,
    commands: Vec<Command<'a>>,
    compile_only: bool,
    /// Those of every command on the page, the panels' too.
    placeholders: Vec<Placeholder>,
    conditions: Vec<Html>,
    /// How the vendor of each failing family tries a newer build.
    newer_builds: Vec<NewerBuild<'a>>,
    /// The sources in the order of compiling, and then the headers.
    files: Vec<File>,
    source_url: Option<String>,
}

#[derive(Serialize)]
struct Command<'a> {
    name: &'a str,
    correct: bool,
    text: Option<Html>,
}

#[derive(Serialize)]
struct NewerBuild<'a> {
    family: &'a str,
    call: String,
}

#[derive(Serialize)]
struct File {
    link: Link,
    is_main: bool,
    listing: Listing,
}

impl<'a> Reproduce<'a> {
    /// `cited_lines` are those of the main source that messages point at.
    pub fn new(
        details: &IssueDetails<'a>,
        commands: &Commands,
        cited_lines: &BTreeSet<usize>,
    ) -> Self {
        let site = details.site;
        let config = site.config;
        let IssueView { issue, verdict, .. } = details.view;

        let shown = details.commands.iter().map(|shown| Command {
            name: site.cell_name(shown.cell),
            correct: !shown.fails,
            text: commands.html(shown.cell).cloned(),
        });
        // The call of run.sh names the first cell that is shown, or else any that has a recipe.
        let first_shown = details.commands.first().map(|shown| shown.cell);
        let example =
            first_shown.or_else(|| config.cells().find(|&cell| commands.html(cell).is_some()));
        let with_panels = verdict.program.cells_where(has_panel);
        Self {
            script: example.map(|cell| Link {
                text: script_call(config, cell),
                href: paths::href(&paths::script(&issue.page)),
            }),
            commands: shown.collect(),
            compile_only: issue.is_compile_only(),
            placeholders: commands.placeholders(config, with_panels),
            conditions: conditions(issue)
                .iter()
                .map(|text| markup::inline(text))
                .collect(),
            newer_builds: newer_builds(details, commands),
            files: files(details, cited_lines),
            source_url: details.source_url(),
        }
    }
}

fn newer_builds<'a>(details: &IssueDetails<'a>, commands: &Commands) -> Vec<NewerBuild<'a>> {
    let config = details.site.config;
    let mut builds = Vec::new();
    for family in &details.view.verdict.families {
        if let Some(run) = details.observed_with(family)
            && commands.html(run.cell).is_some()
        {
            builds.push(NewerBuild {
                family: &config.families[family.family].name,
                call: newer_build_call(config, run.cell),
            });
        }
    }
    builds
}

/// The listing of each file of the program. Line 57 has the anchor `#L57` in the main source, and
/// `#file2-L57` in another file that stands second.
fn files(details: &IssueDetails, cited_lines: &BTreeSet<usize>) -> Vec<File> {
    let mut files = Vec::new();
    for (number, file) in (1..).zip(&details.downloads.program) {
        let listing = if file.is_main {
            Listing::new(file.source, "L", cited_lines)
        } else {
            Listing::new(file.source, &format!("file{number}-L"), &BTreeSet::new())
        };
        files.push(File {
            link: file.link(),
            is_main: file.is_main,
            listing,
        });
    }
    files
}
