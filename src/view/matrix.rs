//! The matrix of an issue page, and the evidence behind each cell.

use super::story::Staleness;
use super::{Site, Subject, paths, words};
use crate::judge::{Cell, Evidence, Reason, State};
use crate::markup::Html;
use crate::model::{Config, Env, Keyword};
use crate::prose::{self, count};
use serde::Serialize;
use std::borrow::Cow;

/// A row of any matrix: one release, or one install where two of a release share a target.
pub struct Line<'a> {
    pub label: &'a str,
    pub href: String,
    /// A cell for each target.
    pub cells: Vec<usize>,
}

pub fn lines(config: &Config) -> Vec<Line<'_>> {
    let targets = 0..config.targets.len();
    let mut lines = Vec::new();
    for release in &config.releases {
        let installs = release.toolchains.clone();
        let on = |target: usize| {
            installs.clone().filter(move |&toolchain| config.toolchains[toolchain].installs[target].is_some())
        };
        let line = |label, first: usize, pick: &dyn Fn(usize) -> usize| Line {
            label,
            href: paths::href(&paths::compiler(&config.toolchains[first].id)),
            cells: targets.clone().map(|target| config.cell(pick(target), target)).collect(),
        };
        if targets.clone().any(|target| on(target).count() > 1) {
            lines.extend(
                installs.clone().map(|toolchain| line(&config.toolchains[toolchain].name, toolchain, &|_| toolchain)),
            );
        } else {
            lines.push(line(&release.label, installs.start, &|target| on(target).next().unwrap_or(installs.start)));
        }
    }
    lines
}

#[derive(Serialize)]
pub struct Row<'a, C> {
    label: &'a str,
    href: &'a str,
    cells: Vec<C>,
}

/// A matrix whose cells `describe` makes.
pub fn rows<'a, C>(site: &'a Site, mut describe: impl FnMut(usize) -> C) -> Vec<Row<'a, C>> {
    let row = |line: &'a Line| Row {
        label: line.label,
        href: &line.href,
        cells: line.cells.iter().map(|&cell| describe(cell)).collect(),
    };
    site.lines.iter().map(row).collect()
}

#[derive(Serialize)]
pub struct Square<'a> {
    anchor: &'a str,
    class: &'static str,
    words: &'static str,
    note: Cow<'static, str>,
}

/// `None` for a cell that does not apply.
pub fn square<'a>(site: &'a Site, subject: Subject, staleness: Staleness, index: usize) -> Option<Square<'a>> {
    let cell = &subject.verdict.cells()[index];
    let mut note = words::unknown_because(cell);
    if staleness == Staleness::Some && cell.is_stale() {
        note = if note.is_empty() { "stale".into() } else { format!("{note}, stale").into() };
    }
    let words = words::state(subject.issue.outcome, cell.state);
    has_panel(cell).then(|| Square { anchor: site.anchor(index), class: class(cell), words, note })
}

fn class(cell: &Cell) -> &'static str {
    if cell.is_intermittent() { "intermittent" } else { cell.state.as_str() }
}

fn has_panel(cell: &Cell) -> bool {
    cell.state != State::NotApplicable || cell.evidence.is_some()
}

#[derive(Serialize)]
pub struct Panel<'a> {
    anchor: &'a str,
    name: &'a str,
    class: &'static str,
    words: &'static str,
    runs: Cow<'static, str>,
    outputs: Vec<Printed<'a>>,
    command: Option<Html>,
}

#[derive(Serialize)]
struct Printed<'a> {
    /// Set when the cell's runs disagree.
    result: Option<&'static str>,
    stage: &'a str,
    text: &'a str,
}

pub fn panels<'a>(
    site: &'a Site,
    Subject { issue, verdict, .. }: Subject<'a>,
    commands: &[Option<Html>],
) -> Vec<Panel<'a>> {
    let panel = |(index, cell): (usize, &'a Cell)| Panel {
        anchor: site.anchor(index),
        name: site.cell_name(index),
        class: class(cell),
        words: words::state(issue.outcome, cell.state),
        runs: cell.evidence.as_ref().map_or("Not run yet.".into(), |evidence| runs(cell, evidence).into()),
        outputs: (cell.outputs().iter())
            .map(|output| Printed {
                result: (words::state_of(output.shows) != cell.state)
                    .then(|| words::shows(issue.outcome, output.shows)),
                stage: output.stage_line(),
                text: output.text().trim_end(),
            })
            .collect(),
        command: commands[index].clone(),
    };
    verdict.cells().iter().enumerate().filter(|(_, cell)| has_panel(cell)).map(panel).collect()
}

/// How many runs agree, in which environments and when.
fn runs(cell: &Cell, evidence: &Evidence) -> String {
    let total = evidence.runs.count;
    let counted = match (cell.reason, total) {
        (Reason::NotApplicable, _) => return "The harness found this cell not applicable.".to_owned(),
        (Reason::RanOnHost, _) => {
            return "It passed, but reported running on the host, which says nothing about the GPU.".to_owned();
        }
        (Reason::NoResult | Reason::NotRun, _) => return "The harness gave no result.".to_owned(),
        (Reason::NothingToCompare, _) => {
            format!(
                "{} failed, with nothing to compare with: no affected compiler has shown the symptom",
                count(total, "run")
            )
        }
        (Reason::None, 1) => "1 run".to_owned(),
        (Reason::None, _) => format!("All {total} runs agree"),
        (Reason::VariesBetweenRuns | Reason::VariesBetweenEnvironments, _) => {
            let (issue, pass) = (evidence.issue.count, evidence.pass.count);
            let parts = [(issue, "with this issue"), (total - issue - pass, "failing otherwise"), (pass, "correct")];
            let parts = parts.iter().filter(|(runs, _)| *runs > 0).map(|(runs, what)| format!("{runs} {what}"));
            format!("The result {}: of {total} runs, {}", cell.reason.as_str(), prose::and(parts))
        }
    };
    let mut text = String::with_capacity(counted.len() + 128) + &counted;
    let environments =
        Env::ALL.iter().filter(|&&env| evidence.runs.envs & 1 << env as u8 != 0).map(|&env| environment(env));
    environments.enumerate().for_each(|(at, name)| text.extend([if at == 0 { " (" } else { ", " }, name]));
    text.push(')');
    if let Some((first, last)) =
        evidence.runs.first.zip(evidence.runs.last).map(|(first, last)| (first.day(), last.day()))
    {
        text.extend(if first == last { [", on ", &first, "", ""] } else { [", from ", &first, " to ", &last] });
    }
    text + "."
}

pub fn environment(env: Env) -> &'static str {
    match env {
        Env::First => "first run",
        Env::OtherDirectory => "another build directory",
        Env::OtherNode => "another node",
        Env::Repeat => "a repeat",
    }
}
