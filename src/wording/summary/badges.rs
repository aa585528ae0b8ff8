//! The badges above an issue's title. None may disagree with the matrix under them.

use super::{not_rerun, outcome_caveats, rests_on_stale};
use crate::catalog::{CellId, Config, Issue, ReleaseId};
use crate::keyword::Keyword;
use crate::prose;
use crate::verdict::history::Caveats;
use crate::verdict::{Cell, FamilyVerdict, Group, Staleness, State, Status, Verdict};
use crate::wording::cells::{self, Places};
use crate::wording::labels::{self, Tag};
use std::collections::BTreeSet;

/// The status of an issue's own program: `Open`, `Fixed in CCE 21.0.3 (stale)`.
pub fn status(config: &Config, issue: &Issue, verdict: &Verdict) -> Tag {
    let name = labels::status_name(verdict.status);
    let words = match verdict.status {
        Status::Fixed | Status::Changed => format!("{name} in {}", outcomes(config, verdict)),
        Status::NotRun if verdict.program.values().any(has_rows) => {
            undecided(config, issue, verdict)
        }
        Status::Open | Status::Mixed | Status::NotReproduced | Status::NotRun => name.to_owned(),
    };
    Tag {
        key: verdict.status.as_str(),
        words,
    }
}

fn has_rows(cell: &Cell) -> bool {
    cell.evidence.is_some()
}

/// The release of each family that has the issue's status, with its caveats.
fn outcomes(config: &Config, verdict: &Verdict) -> String {
    let places = Places::new(config, &verdict.program);
    let mut releases = Vec::new();
    for family in &verdict.families {
        if let Some(release) = family.release
            && family.status == verdict.status
        {
            let caveats = cells::in_brackets(outcome_caveats(config, verdict, family, places));
            releases.push(format!("{}{caveats}", config.releases[release].label));
        }
    }
    prose::and(releases)
}

/// Some cells ran, but none that could decide the status.
fn undecided(config: &Config, issue: &Issue, verdict: &Verdict) -> String {
    let is_named = |cell: CellId| {
        issue.affected.iter().any(|affected| {
            affected.toolchain == cell.toolchain
                && affected.target.is_none_or(|target| target == cell.target)
        })
    };
    let applicable = verdict
        .program
        .cells_where(|cell| cell.state != State::NotApplicable);
    let named = cells::phrases(config, applicable.filter(|&cell| is_named(cell)));
    if named.is_empty() {
        return "No verdict yet".to_owned();
    }
    format!("No verdict yet with {}", named.join(", nor with "))
}

/// What the [`status`] alone would hide, a few words each.
pub fn caveats(config: &Config, verdict: &Verdict, group: &Group) -> Vec<String> {
    let mut badges = Vec::new();
    for family in &verdict.families {
        if let Some(note) = not_rerun(config, family) {
            badges.push(format!(
                "{} fix {note}",
                config.families[family.family].name
            ));
        }
        if let Some(release) = family.fixed_in_prerelease {
            badges.push(format!(
                "Passes in the pre-release {}",
                config.releases[release].label
            ));
        }
    }
    badges.extend(of_group(config, verdict, group));
    badges.extend(of_failing_cells(verdict));
    badges.extend(regressions(config, verdict, group));
    badges
}

/// The status of a head's whole group, where that is not the head's own.
fn of_group(config: &Config, verdict: &Verdict, group: &Group) -> Option<String> {
    if group.status == verdict.status && group.status_release == verdict.status_release {
        return None;
    }
    let status = labels::status(config, group.status, group.status_release).words;
    let deciding = group
        .families
        .iter()
        .find(|family| family.status == group.status);
    let mut badge = format!("With its other reproducers: {status}");
    if let Some(note) = deciding.and_then(|family| not_rerun(config, family)) {
        badge += &format!(", {note}");
    }
    Some(badge)
}

/// What weakens the cells that have the issue.
fn of_failing_cells(verdict: &Verdict) -> Vec<String> {
    let failing = verdict.program.values().filter(|cell| cell.has_issue());
    let failing: Vec<Caveats> = failing.map(|cell| Caveats::of([cell])).collect();
    let mut badges = Vec::new();
    match failing.iter().filter(|cell| cell.intermittent).count() {
        0 => {}
        all if all == failing.len() => badges.push("Intermittent".to_owned()),
        some => badges.push(format!(
            "Intermittent in {some} of {} failing cells",
            failing.len()
        )),
    }
    if !failing.is_empty() && failing.iter().all(|cell| cell.reported) {
        badges.push("Reported second-hand".to_owned());
    }
    let is_stale = if failing.is_empty() {
        Staleness::of(verdict.program.values()) == Staleness::All
    } else {
        failing.iter().all(|cell| cell.stale)
    };
    // A fix or a change has that word in its own badge.
    if is_stale && verdict.status_release.is_none() {
        badges.push("Stale results".to_owned());
    }
    badges
}

/// The releases that regressed: with this program, and with other members of its group alone.
fn regressions(config: &Config, verdict: &Verdict, group: &Group) -> Vec<String> {
    let first_bad = |families: &[FamilyVerdict]| -> BTreeSet<ReleaseId> {
        let all = families.iter().flat_map(|family| &family.regressions);
        all.map(|regression| regression.release).collect()
    };
    let own = first_bad(&verdict.families);
    let mut of_others = first_bad(&group.families);
    of_others.retain(|release| !own.contains(release));
    let named = |releases| cells::releases(config, &Vec::from_iter(releases));
    let mut badges = Vec::new();
    if !own.is_empty() {
        let places = Places::new(config, &verdict.program);
        let is_stale = verdict
            .families
            .iter()
            .flat_map(|family| &family.regressions)
            .all(|regression| rests_on_stale(config, regression, places));
        let caveat = if is_stale { " (stale)" } else { "" };
        badges.push(format!("Regression in {}{caveat}", named(own)));
    }
    if !of_others.is_empty() {
        badges.push(format!(
            "Another reproducer regressed in {}",
            named(of_others)
        ));
    }
    badges
}
