//! An issue's matrix in words: its title, and a sentence for each family of compilers.
//!
//! No text here looks better or worse than its cells: each carries their caveats.

pub mod badges;
mod family;
mod results;

pub use results::{ResultLine, results, witnesses};

use super::cells::{self, Places};
use super::labels;
use crate::catalog::{CellId, Config, Issue};
use crate::prose;
use crate::verdict::history::Caveats;
use crate::verdict::{FamilyVerdict, Group, Regression, Staleness, Status, Verdict};
use family::FamilyResults;
use serde::Serialize;

/// The issue's own title, or one made from how it fails and its constructs.
pub fn title(config: &Config, issue: &Issue, verdict: &Verdict, group: &Group) -> String {
    let failing = failing_families(config, &group.families);
    if let Some(title) = &issue.notes.title {
        // The name of one compiler's driver would mislead once several families fail.
        return match &issue.notes.driver {
            Some(driver) if failing.len() <= 1 => prose::one_line(&format!("{driver}: {title}")),
            Some(_) => prose::capitalise(&prose::one_line(title)),
            None => prose::one_line(title),
        };
    }
    let mut title = prose::capitalise(labels::failure(issue.outcome, verdict.step));
    if issue.constructs.is_empty() {
        title += &format!(" in {}", issue.id);
    } else {
        let names = issue.constructs.iter().map(|each| each.name.as_str());
        title += &format!(" with {}", prose::and(names.take(3)));
    }
    if !failing.is_empty() {
        title += &format!(" on {}", prose::and(failing));
    }
    title
}

fn failing_families<'a>(config: &'a Config, families: &[FamilyVerdict]) -> Vec<&'a str> {
    let failing = families.iter().filter(|family| family.has_issue());
    failing
        .map(|family| config.families[family.family].name.as_str())
        .collect()
}

/// Where an issue shows, where it was fixed, and what was not run.
#[derive(Debug, Serialize)]
pub struct Summary {
    /// All there is to say, unless there are several families.
    pub lead: String,
    /// A line for each family, when there are several.
    pub families: Vec<FamilyLine>,
    /// The lead and the lines as one paragraph, for descriptions and feeds.
    #[serde(skip)]
    pub text: String,
}

/// What one family does with an issue.
#[derive(Debug, Serialize)]
pub struct FamilyLine {
    name: String,
    text: String,
}

impl Summary {
    /// The summary of an issue's own program, without its group.
    pub fn new(config: &Config, issue: &Issue, verdict: &Verdict) -> Self {
        let staleness = Staleness::of(verdict.program.values());
        let places = Places::new(config, &verdict.program).unless_all_stale(staleness);
        let sentence = |family, opening| {
            let results = FamilyResults {
                config,
                issue,
                verdict,
                family,
                places,
            };
            results.sentence(opening)
        };
        let failure = labels::failure(issue.outcome, verdict.step);
        let failing = failing_families(config, &verdict.families);
        let mut sentences = Vec::new();
        let mut families = Vec::new();
        if failing.is_empty() {
            sentences.push(nothing_shows(verdict).to_owned());
        }
        if let [only] = verdict.families.as_slice() {
            sentences.push(prose::capitalise(&sentence(only, failure)));
        } else {
            if !failing.is_empty() {
                sentences.push(format!(
                    "{} with {}.",
                    prose::capitalise(failure),
                    prose::and(failing)
                ));
            }
            for family in &verdict.families {
                families.push(FamilyLine {
                    name: config.families[family.family].name.clone(),
                    text: sentence(family, "fails"),
                });
            }
        }
        if staleness == Staleness::All {
            sentences.push("Every result comes from an earlier text of the program.".to_owned());
        }
        let lead = sentences.join(" ");
        let mut text = lead.clone();
        for line in &families {
            text.extend([" ", &line.name, ": ", &line.text]);
        }
        Self {
            lead,
            families,
            text,
        }
    }
}

/// The first sentence for an issue that no family has.
fn nothing_shows(verdict: &Verdict) -> &'static str {
    if verdict.program.values().any(|cell| cell.runs() > 0) {
        "No run is known to show this issue."
    } else {
        "No run of this program has a result yet."
    }
}

/// A clause for the release that fixed or changed the issue in a family, if there is one:
/// `fixed in CCE 21.0.3 (stale)`, or `CCE 21.0.3 fails another way on MI250X`.
pub fn outcome(
    config: &Config,
    verdict: &Verdict,
    family: &FamilyVerdict,
    places: Places,
) -> Option<String> {
    let release = family.release?;
    let label = &config.releases[release].label;
    let caveats = cells::in_brackets(outcome_caveats(config, verdict, family, places));
    if family.status != Status::Fixed {
        let own = config.cells_of(&config.releases[release].toolchains);
        let failing = own.filter(|&cell| verdict.program[cell].fails_otherwise());
        let on = cells::on_targets(config, failing.map(|cell| cell.target));
        return Some(format!("{label} fails another way{on}{caveats}"));
    }
    Some(match not_rerun(config, family) {
        Some(note) => format!("fixed in {label}{caveats}, but {note}"),
        None => format!("fixed in {label}{caveats}"),
    })
}

/// What weakens a fix or a change. It is stale when either side of it is: the last release that
/// fails, or the one that does not.
fn outcome_caveats(
    config: &Config,
    verdict: &Verdict,
    family: &FamilyVerdict,
    places: Places,
) -> Caveats {
    let mut caveats = Caveats::default();
    let (Some(release), Some(&last_failing)) = (family.release, family.toolchains.last()) else {
        return caveats;
    };
    // The release that no longer has the issue, on the targets that had it.
    for cell in config.cells_of(&config.releases[release].toolchains) {
        if family.targets.contains(&cell.target) {
            let of_cell = places.caveats(cell);
            caveats.stale |= of_cell.stale;
            caveats.reported |= of_cell.reported;
        }
    }
    // The last toolchain that has it.
    for cell in config.cells_of_toolchain(last_failing) {
        if verdict.program[cell].has_issue() {
            caveats.stale |= places.caveats(cell).stale;
        }
    }
    caveats
}

/// Whether either side of a regression ran an earlier text of the program.
fn rests_on_stale(config: &Config, regression: &Regression, places: Places) -> bool {
    for release in [regression.release, regression.last_good] {
        for &toolchain in &config.releases[release].toolchains {
            if places
                .caveats(CellId::new(toolchain, regression.target))
                .stale
            {
                return true;
            }
        }
    }
    false
}

/// What must stand beside the word "fixed": `not confirmed on MI250X`.
pub fn not_rerun(config: &Config, family: &FamilyVerdict) -> Option<String> {
    if family.status != Status::Fixed || family.not_rerun.is_empty() {
        return None;
    }
    let targets = cells::targets(config, family.not_rerun.iter().copied());
    Some(format!("not confirmed on {targets}"))
}
