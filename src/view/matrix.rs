//! The matrix of an issue page, and the evidence behind each cell.

use super::story::Staleness;
use super::{Site, Subject, paths, words};
use crate::judge::{Cell, Output, Reason, State};
use crate::markup::matrix::{Panel, Printed, Square};
use crate::markup::{self, Html};
use crate::model::{Config, Env, Keyword, Outcome};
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

/// The matrix of an issue page.
#[derive(Serialize)]
pub struct IssueMatrix<'a> {
    rows: Vec<IssueRow<'a>>,
    panels: Html,
    /// The anchors of the cells that have no panel.
    inapplicable: Vec<&'a str>,
}

#[derive(Serialize)]
struct IssueRow<'a> {
    label: &'a str,
    href: &'a str,
    cells: Html,
}

impl<'a> IssueMatrix<'a> {
    /// `commands` has those of each cell.
    pub fn new(site: &'a Site, subject: Subject, staleness: Staleness, commands: &[Option<Html>]) -> Self {
        let (cells, outcome) = (subject.verdict.cells(), subject.issue.outcome);
        let squares: Vec<Option<Square>> =
            (0..cells.len()).map(|cell| square(site, subject, staleness, cell)).collect();
        let row = |line: &'a Line| IssueRow {
            label: line.label,
            href: &line.href,
            cells: markup::matrix::squares(line.cells.iter().map(|&cell| squares[cell].as_ref())),
        };
        let panel = |(index, cell)| {
            let square: &Option<Square> = &squares[index];
            Some(Panel {
                square: square.as_ref()?,
                name: site.cell_name(index),
                runs: runs(cell),
                outputs: printed(outcome, cell),
                command: commands[index].as_ref(),
            })
        };
        Self {
            rows: site.lines.iter().map(row).collect(),
            panels: markup::matrix::panels(cells.iter().enumerate().filter_map(panel)),
            inapplicable: (0..cells.len())
                .filter(|&cell| squares[cell].is_none())
                .map(|cell| site.anchor(cell))
                .collect(),
        }
    }
}

/// `None` for a cell that does not apply.
fn square<'a>(site: &'a Site, subject: Subject, staleness: Staleness, index: usize) -> Option<Square<'a>> {
    let cell = &subject.verdict.cells()[index];
    let mut note = words::unknown_because(cell);
    if staleness == Staleness::Some && cell.is_stale() {
        note = if note.is_empty() { "stale".into() } else { format!("{note}, stale").into() };
    }
    let words = words::state(subject.issue.outcome, cell.state);
    let applies = cell.state != State::NotApplicable || cell.evidence.is_some();
    applies.then(|| Square { anchor: site.anchor(index), class: class(cell), words, note })
}

fn class(cell: &Cell) -> &'static str {
    if cell.is_intermittent() { "intermittent" } else { cell.state.as_str() }
}

fn printed<'a>(outcome: Outcome, cell: &'a Cell) -> Vec<Printed<'a>> {
    let describe = |output: &'a Output| Printed {
        result: (words::state_of(output.shows) != cell.state).then(|| words::shows(outcome, output.shows)),
        stage: output.stage_line(),
        text: output.text().trim_end(),
    };
    cell.outputs().iter().map(describe).collect()
}

/// How many runs agree, in which environments and when.
fn runs(cell: &Cell) -> Cow<'static, str> {
    let Some(evidence) = &cell.evidence else { return "Not run yet.".into() };
    let total = evidence.runs.count;
    let counted = match (cell.reason, total) {
        (Reason::NotApplicable, _) => return "The harness found this cell not applicable.".into(),
        (Reason::RanOnHost, _) => {
            return "It passed, but reported running on the host, which says nothing about the GPU.".into();
        }
        (Reason::Unchecked, _) => {
            return "It ran to its end, but nothing says what the right answer is, so a wrong one would too.".into();
        }
        (Reason::NoResult | Reason::NotRun, _) => return "The harness gave no result.".into(),
        (Reason::NothingToCompare, _) => {
            format!(
                "{} failed, with nothing to compare with: no affected compiler has shown the symptom",
                count(total, "run")
            )
        }
        (Reason::None, 1) => "1 run".to_owned(),
        (Reason::None, _) => ["All ", &count(total, "run"), " agree"].concat(),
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
    (text + ".").into()
}

pub fn environment(env: Env) -> &'static str {
    match env {
        Env::First => "first run",
        Env::OtherDirectory => "another build directory",
        Env::OtherNode => "another node",
        Env::Repeat => "a repeat",
    }
}
