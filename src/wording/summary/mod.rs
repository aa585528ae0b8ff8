//! An issue's matrix in words: its title, and a sentence for each family of compilers.
//!
//! No text here looks better or worse than its cells: each carries their caveats.

pub mod badges;
mod results;

pub use results::{ResultLine, results, witnesses};

use super::cells::{self, Places};
use super::{labels, runs};
use crate::catalog::{CellId, Config, Issue, TargetId};
use crate::prose;
use crate::verdict::history::Caveats;
use crate::verdict::{
    Cell, Conclusion, FamilyVerdict, Group, Reason, Regression, Staleness, State, Status, Verdict,
};
use serde::Serialize;

/// The issue's own title, or one made from how it fails and its constructs.
pub fn title(config: &Config, issue: &Issue, verdict: &Verdict, group: &Group) -> String {
    let failing = failing_families(config, &group.families);
    if let Some(title) = &issue.notes.title {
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
        let teller = Teller {
            config,
            issue,
            verdict,
            places: Places::new(config, &verdict.program).given(staleness),
        };
        let failure = labels::failure(issue.outcome, verdict.step);
        let failing = failing_families(config, &verdict.families);
        let mut sentences = Vec::new();
        let mut families = Vec::new();
        if failing.is_empty() {
            sentences.push(nothing_shows(verdict).to_owned());
        }
        if let [only] = verdict.families.as_slice() {
            sentences.push(prose::capitalise(&teller.tell(only, failure)));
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
                    text: teller.tell(family, "fails"),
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

fn nothing_shows(verdict: &Verdict) -> &'static str {
    if verdict.program.values().any(|cell| cell.runs() > 0) {
        "No run is known to show this issue."
    } else {
        "No run of this program has a result yet."
    }
}

/// Makes the sentence of each family.
struct Teller<'a> {
    config: &'a Config,
    issue: &'a Issue,
    verdict: &'a Verdict,
    places: Places<'a>,
}

impl Teller<'_> {
    /// `fails` opens the sentence, where the family has the issue.
    fn tell(&self, family: &FamilyVerdict, fails: &str) -> String {
        let config = self.config;
        let mut clauses = Vec::new();
        let failing = self.phrases_where(family, Cell::has_issue);
        if failing.is_empty() {
            let correct = self.phrases_where(family, |cell| cell.state == State::Correct);
            clauses.extend(clause("correct with", ", and with ", correct));
            let otherwise =
                self.phrases_where(family, |cell| cell.state == State::FailsDifferently);
            clauses.extend(clause("fails another way with", ", and with ", otherwise));
        } else {
            clauses.extend(clause(&format!("{fails} with"), ", and with ", failing));
        }
        clauses.extend(self.regressions(family));
        clauses.extend(outcome(config, self.verdict, family, self.places));
        let not_run = self.gaps(family, |cell| cell.reason == Reason::NotRun);
        clauses.extend(clause("not run with", ", nor with ", not_run));
        let undecided = self.gaps(family, |cell| {
            cell.conclusion() == Conclusion::Unknown && cell.reason != Reason::NotRun
        });
        clauses.extend(clause("no verdict with", ", nor with ", undecided));
        if clauses.is_empty() {
            clauses.push(format!(
                "{} has no recipe for it",
                config.families[family.family].name
            ));
        }
        let mut text = clauses.join("; ") + ".";
        if let Some(fix) = runs::unconfirmed_fix(config, family) {
            text.extend([" ", &fix]);
        }
        text
    }

    /// `a regression in CCE 20.0.2 from 19.0.0 on MI300A`, for each pair of releases.
    fn regressions(&self, family: &FamilyVerdict) -> Vec<String> {
        let config = self.config;
        let mut clauses = Vec::new();
        for ((bad, good), targets) in family.regressions_by_release() {
            let is_stale = family
                .regressions
                .iter()
                .filter(|each| each.release == bad && each.last_good == good)
                .all(|each| rests_on_stale(config, each, self.places));
            clauses.push(format!(
                "a regression in {} from {}{}{}",
                config.releases[bad].label,
                config.releases[good].version,
                cells::on_targets(config, targets),
                if is_stale { " (stale)" } else { "" }
            ));
        }
        clauses
    }

    /// The phrases for the family's cells that pass a test.
    fn phrases_where(&self, family: &FamilyVerdict, test: impl Fn(&Cell) -> bool) -> Vec<String> {
        let own = self
            .config
            .cells_of(self.config.toolchains_of(family.family));
        self.places
            .phrases(own.filter(|&cell| test(&self.verdict.program[cell])))
    }

    /// The gaps of one kind that matter: targets where the family has nothing else, releases after
    /// the last that fails, and those that the issue names as affected.
    fn gaps(&self, family: &FamilyVerdict, is_gap: impl Fn(&Cell) -> bool) -> Vec<String> {
        let config = self.config;
        let toolchains = config.toolchains_of(family.family);
        let is_all_gaps = |&target: &TargetId| {
            let applicable: Vec<&Cell> = toolchains
                .iter()
                .map(|&toolchain| &self.verdict.program[CellId::new(toolchain, target)])
                .filter(|cell| cell.state != State::NotApplicable)
                .collect();
            !applicable.is_empty() && applicable.into_iter().all(&is_gap)
        };
        let whole_targets: Vec<TargetId> = config.targets.indices().filter(is_all_gaps).collect();

        let matters = |cell: CellId| match family.toolchains.last() {
            Some(&last_failing) => {
                family.status != Status::Fixed
                    && cell.toolchain > last_failing
                    && family.targets.contains(&cell.target)
            }
            None => self.issue.is_affected(cell.toolchain),
        };
        let single_cells = config.cells_of(toolchains).filter(|&cell| {
            is_gap(&self.verdict.program[cell])
                && matters(cell)
                && !whole_targets.contains(&cell.target)
        });
        let mut gaps = cells::phrases(config, single_cells);
        if !whole_targets.is_empty() {
            let name = &config.families[family.family].name;
            gaps.push(format!(
                "{name}{}",
                cells::on_targets(config, whole_targets)
            ));
        }
        gaps
    }
}

/// `lead` and the phrases; `None` without any.
fn clause(lead: &str, separator: &str, phrases: Vec<String>) -> Option<String> {
    (!phrases.is_empty()).then(|| format!("{lead} {}", phrases.join(separator)))
}

/// The release that fixed or changed it, as a clause: `fixed in CCE 21.0.3 (stale)`.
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
        let failing = own.filter(|&cell| verdict.program[cell].other_failures() > 0);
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
    for cell in config.cells_of(&config.releases[release].toolchains) {
        if family.targets.contains(&cell.target) {
            caveats.stale |= places.caveats(cell).stale;
            caveats.reported |= places.caveats(cell).reported;
        }
    }
    for cell in config.cells_of_toolchain(last_failing) {
        caveats.stale |= verdict.program[cell].has_issue() && places.caveats(cell).stale;
    }
    caveats
}

/// Whether either side of a regression ran an earlier text of the program.
fn rests_on_stale(config: &Config, regression: &Regression, places: Places) -> bool {
    let sides = [regression.release, regression.last_good];
    let mut toolchains = sides
        .iter()
        .flat_map(|&release| &config.releases[release].toolchains);
    toolchains.any(|&toolchain| {
        places
            .caveats(CellId::new(toolchain, regression.target))
            .stale
    })
}

/// What must stand beside the word "fixed": `not confirmed on MI250X`.
pub fn not_rerun(config: &Config, family: &FamilyVerdict) -> Option<String> {
    if family.status != Status::Fixed || family.not_rerun.is_empty() {
        return None;
    }
    let targets = cells::targets(config, family.not_rerun.iter().copied());
    Some(format!("not confirmed on {targets}"))
}
