//! The badges above an issue's title. None may disagree with the matrix under them.

use super::{not_rerun, outcome_caveats, rests_on_stale};
use crate::catalog::{CellId, Config, Issue, ReleaseId};
use crate::keyword::Keyword;
use crate::prose;

use crate::verdict::{Cell, FamilyVerdict, Group, Staleness, State, Status, Verdict};
use crate::wording::cells::{self, Places};
use crate::wording::labels::{self, Tag};
use itertools::Itertools;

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

/// The releases that fixed or changed the issue, each with its caveats:
/// `CCE 21.0.3 (stale) and AFAR 24.3.0`. Only the families whose status is that of the whole issue
/// count.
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

/// The badge of an issue that has rows, but none that could decide its status. It names the cells
/// in the issue's `affected`, which a verdict must come from.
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

/// The badges for what weakens the cells that have the issue: they are intermittent, second-hand
/// or stale.
fn of_failing_cells(verdict: &Verdict) -> Vec<String> {
    let failing: Vec<&Cell> = verdict
        .program
        .values()
        .filter(|cell| cell.has_issue())
        .collect();
    let total = failing.len();
    let mut badges = Vec::new();

    let intermittent = failing.iter().filter(|cell| cell.is_intermittent()).count();
    if intermittent > 0 {
        badges.push(if intermittent == total {
            "Intermittent".to_owned()
        } else {
            format!("Intermittent in {intermittent} of {total} failing cells")
        });
    }
    if total > 0 && failing.iter().all(|cell| cell.is_reported()) {
        badges.push("Reported second-hand".to_owned());
    }
    // Where no cell fails, the status rests on all the others.
    let is_stale = if failing.is_empty() {
        Staleness::of(verdict.program.values()) == Staleness::All
    } else {
        failing.iter().all(|cell| cell.is_stale())
    };
    // A fix or a change has that word in its own badge.
    if is_stale && verdict.status_release.is_none() {
        badges.push("Stale results".to_owned());
    }
    badges
}

/// Up to two badges: one for the releases in which this program regressed, and one for those in
/// which only other members of its group did.
fn regressions(config: &Config, verdict: &Verdict, group: &Group) -> Vec<String> {
    let own = regressed_releases(&verdict.families);
    let mut of_others = regressed_releases(&group.families);
    of_others.retain(|release| !own.contains(release));

    let mut badges = Vec::new();
    if !own.is_empty() {
        let places = Places::new(config, &verdict.program);
        let mut regressions = verdict
            .families
            .iter()
            .flat_map(|family| &family.regressions);
        let is_stale = regressions.all(|regression| rests_on_stale(config, regression, places));
        let caveat = if is_stale { " (stale)" } else { "" };
        let releases = cells::releases(config, &own);
        badges.push(format!("Regression in {releases}{caveat}"));
    }
    if !of_others.is_empty() {
        let releases = cells::releases(config, &of_others);
        badges.push(format!("Another reproducer regressed in {releases}"));
    }
    badges
}

/// The first bad release of each regression in these families, each once and in order.
fn regressed_releases(families: &[FamilyVerdict]) -> Vec<ReleaseId> {
    let regressions = families.iter().flat_map(|family| &family.regressions);
    let releases = regressions.map(|regression| regression.release);
    releases.sorted().dedup().collect()
}
