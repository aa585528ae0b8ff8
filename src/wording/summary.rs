//! The sentences that tell an issue's matrix, for its page and its reports.

use super::{cells, labels};
use crate::catalog::{CellId, Config, Issue, Matrix, Outcome, ReleaseId, TargetId, ToolchainId};
use crate::prose;
use crate::verdict::{Cell, Conclusion, FamilyVerdict, Group, Reason, State, Status, Verdict};

pub fn title(config: &Config, issue: &Issue, verdict: &Verdict, group: &Group) -> String {
    let failing: Vec<&str> = group
        .families
        .iter()
        .filter(|f| f.has_issue())
        .map(|f| config.families[f.family].name.as_str())
        .collect();
    match (&issue.notes.title, &issue.notes.driver) {
        (Some(title), Some(driver)) if failing.len() <= 1 => {
            prose::one_line(&format!("{driver}: {title}"))
        }
        (Some(title), Some(_)) => prose::capitalise(&prose::one_line(title)),
        (Some(title), None) => prose::one_line(title),
        (None, _) => {
            let constructs = prose::and(
                issue
                    .constructs
                    .iter()
                    .take(3)
                    .map(|construct| construct.name.as_str()),
            );
            let failure = prose::capitalise(labels::failure(issue.outcome, verdict.step));
            let with = if constructs.is_empty() {
                format!(" in {}", issue.id)
            } else {
                format!(" with {constructs}")
            };
            let on = if failing.is_empty() {
                String::new()
            } else {
                format!(" on {}", prose::and(failing))
            };
            format!("{failure}{with}{on}")
        }
    }
}

/// Where it fails, where it was fixed, and what was not run.
pub fn sentence(config: &Config, issue: &Issue, verdict: &Verdict) -> String {
    let cells = &verdict.program;
    let with = |phrases: Vec<String>| phrases.join(", and with ");
    let steady = cells::phrases(
        config,
        cells.cells_where(|cell| cell.state == State::FailsLike),
    );
    let flaky = cells::phrases(config, cells.cells_where(Cell::is_intermittent));
    let failure = labels::failure(issue.outcome, verdict.step);
    let mut clauses = Vec::new();
    if !steady.is_empty() {
        clauses.push(format!("{failure} with {}", with(steady)));
    }
    if !flaky.is_empty() {
        let lead = if clauses.is_empty() {
            format!("{failure}, in some runs only,")
        } else {
            "intermittent".to_owned()
        };
        clauses.push(format!("{lead} with {}", with(flaky)));
    }
    if clauses.is_empty() {
        let ran = cells.values().any(|cell| cell.runs() > 0);
        clauses.push(
            if ran {
                "no run is known to show this issue"
            } else {
                "no run of this program has a result yet"
            }
            .to_owned(),
        );
    }
    clauses.extend(
        verdict
            .families
            .iter()
            .flat_map(|family| course(config, verdict, family)),
    );
    let unrun: Vec<String> = verdict
        .families
        .iter()
        .filter_map(|family| not_run(config, issue, verdict, family))
        .collect();
    if !unrun.is_empty() {
        clauses.push(format!("not run with {}", unrun.join(", nor with ")));
    }
    prose::capitalise(&clauses.join("; ")) + "."
}

/// A family's regressions, and its fix or change.
fn course(config: &Config, verdict: &Verdict, family: &FamilyVerdict) -> Vec<String> {
    let regression = |((release, good), targets): ((ReleaseId, ReleaseId), _)| {
        format!(
            "a regression in {} from {}{}",
            config.releases[release].label,
            config.releases[good].version,
            on(config, targets)
        )
    };
    family
        .regressions_by_release()
        .into_iter()
        .map(regression)
        .chain(outcome(config, verdict, family))
        .collect()
}

/// The release that fixed or changed it.
pub fn outcome(config: &Config, verdict: &Verdict, family: &FamilyVerdict) -> Option<String> {
    let (release, label) = (family.release?, &config.releases[family.release?].label);
    Some(match family.status == Status::Fixed {
        true => format!(
            "fixed in {label}{}",
            not_rerun(config, family)
                .map(|note| format!(", but {note}"))
                .unwrap_or_default()
        ),
        false => {
            format!(
                "{label} fails another way{}",
                on(
                    config,
                    verdict.targets_with(release, Conclusion::FailsOtherwise)
                )
            )
        }
    })
}

fn on(config: &Config, targets: Vec<TargetId>) -> String {
    if config.targets.len() > 1 {
        format!(" on {}", cells::targets(config, targets))
    } else {
        String::new()
    }
}

/// What must stand beside the word "fixed".
pub fn not_rerun(config: &Config, family: &FamilyVerdict) -> Option<String> {
    let applies = family.status == Status::Fixed && !family.not_rerun.is_empty();
    applies.then(|| {
        format!(
            "not confirmed on {}",
            cells::targets(config, family.not_rerun.iter().copied())
        )
    })
}

/// The gaps that matter: GPUs that a family never ran on, and later releases where it fails.
fn not_run(
    config: &Config,
    issue: &Issue,
    verdict: &Verdict,
    family: &FamilyVerdict,
) -> Option<String> {
    let (cells, toolchains) = (&verdict.program, config.toolchains_of(family.family));
    let unrun = |cell: CellId| cells[cell].reason == Reason::NotRun;
    let never = |&target: &TargetId| {
        let column = || {
            toolchains
                .iter()
                .map(|&toolchain| CellId::new(toolchain, target))
        };
        column().any(unrun)
            && column().all(|cell| unrun(cell) || cells[cell].state == State::NotApplicable)
    };
    let never: Vec<TargetId> = config.targets.indices().filter(never).collect();
    let matters = |&cell: &CellId| {
        let CellId { toolchain, target } = cell;
        let is_later = family
            .toolchains
            .last()
            .is_some_and(|&last| toolchain > last)
            && family.targets.contains(&target);
        let is_named = !family.has_issue() && issue.is_affected(toolchain);
        unrun(cell)
            && !never.contains(&target)
            && (is_later && family.status != Status::Fixed || is_named)
    };
    let mut gaps = cells::phrases(config, config.cells_of(toolchains).filter(matters));
    if !never.is_empty() {
        gaps.push(format!(
            "{} on {}",
            config.families[family.family].name,
            cells::targets(config, never)
        ));
    }
    (!gaps.is_empty()).then(|| gaps.join(", nor with "))
}

/// Each release of another family that runs it correctly, and where when not all its runs pass.
pub fn witnesses(config: &Config, verdict: &Verdict) -> Vec<String> {
    let describe = |index: ReleaseId| {
        let (release, cells) = (&config.releases[index], &verdict.program);
        let on = |test: &dyn Fn(&Cell) -> bool| {
            let chosen = config
                .cells_of(&release.toolchains)
                .filter(|&cell| test(&cells[cell]));
            cells::targets(config, chosen.map(|cell| cell.target))
        };
        let (correct, otherwise) = (
            on(&|c| c.state == State::Correct),
            on(&|c| c.state != State::Correct && c.runs() > 0),
        );
        match otherwise.is_empty() {
            true => format!("{} on {correct}", release.label),
            false => format!(
                "{} on {correct} only: it has failing runs on {otherwise}",
                release.label
            ),
        }
    };
    verdict
        .witnesses(config)
        .into_iter()
        .map(describe)
        .collect()
}

/// One state of a matrix, and the cells that have it.
#[derive(serde::Serialize)]
pub struct ResultLine {
    pub state: State,
    pub words: &'static str,
    pub places: String,
}

/// A matrix as a few lines: each state that occurs, in words, and where.
pub fn results(
    config: &Config,
    outcome: Outcome,
    cells: &Matrix<Cell>,
    among: &[ToolchainId],
) -> Vec<ResultLine> {
    let line = |state| {
        let chosen = config
            .cells_of(among)
            .filter(|&cell| cells[cell].state == state && cells[cell].runs() > 0);
        let words = if state == State::Unknown {
            "runs disagree"
        } else {
            labels::state(outcome, state)
        };
        let places = cells::describe(config, chosen);
        (!places.is_empty()).then_some(ResultLine {
            state,
            words,
            places,
        })
    };
    [
        State::Correct,
        State::FailsLike,
        State::FailsDifferently,
        State::Unknown,
    ]
    .into_iter()
    .filter_map(line)
    .collect()
}
