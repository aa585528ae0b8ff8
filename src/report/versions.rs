//! "Versions": how often each release fails, where the failure began, and what the others do.

use super::STALE;
use super::draft::Draft;
use crate::catalog::{CellId, ReleaseId, TargetId, ToolchainId};
use crate::markup::document::Block;
use crate::prose::count;
use crate::verdict::history::Caveats;
use crate::verdict::{Cell, Conclusion, Staleness, State};
use crate::wording::cells::{self, Places};
use crate::wording::summary;
use std::collections::BTreeMap;

/// A list with the family's own results first, and then those of other compilers.
pub fn versions<'a>(draft: &Draft<'a>) -> Vec<Block<'a>> {
    let mut facts = Vec::new();
    for &toolchain in &draft.family_verdict.toolchains {
        facts.push(failures(draft, toolchain));
    }
    for (onset, targets) in onsets(draft) {
        facts.push(onset.describe(draft, targets));
    }
    for (label, places) in other_results(draft) {
        if !places.is_empty() {
            facts.push(format!("{label}: {places}"));
        }
    }

    let mut blocks = vec![Block::Heading("Versions"), Block::List(facts)];
    let matrix = &draft.verdict.program;
    let has_stale_results = Staleness::of(matrix.values()) != Staleness::None;
    let opening_explains_stale = matrix[draft.run.cell].is_stale();
    if has_stale_results && !opening_explains_stale {
        blocks.push(Block::Text(STALE.to_owned()));
    }
    blocks
}

/// Each result besides the family's having the issue, as a label and the places that have it.
fn other_results(draft: &Draft) -> [(&'static str, String); 5] {
    let own = |test: fn(&Cell) -> bool| draft.own_places().describe(draft.own_cells(test));
    let correct = own(|cell| cell.state == State::Correct);
    let otherwise = own(|cell| cell.state == State::FailsDifferently);
    let unknown = own(|cell| cell.conclusion() == Conclusion::Unknown);

    let places = Places::new(draft.config, &draft.verdict.program);
    let witnesses = summary::witnesses(draft.config, draft.verdict, places);
    let failing = draft.verdict.program.cells_where(Cell::has_issue);
    let of_others = failing.filter(|cell| !draft.family.toolchains.contains(&cell.toolchain));
    [
        ("Correct", correct),
        ("Fails another way", otherwise),
        ("Not run, or no verdict", unknown),
        (
            "Other compilers that run it correctly",
            witnesses.join("; "),
        ),
        (
            "Other compilers that have it too",
            places.describe(of_others),
        ),
    ]
}

/// The failing cells of a toolchain whose runs are counted together share this key.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CountedTogether {
    caveats: Caveats,
    /// Set for an intermittent cell, which so keeps a count of its own.
    own_target: Option<TargetId>,
}

/// How often one toolchain has the issue:
/// `CCE 19.0.0: fails on MI300A, in 8 of 8 runs; intermittent on MI250X, in 1 of 4 runs`.
fn failures(draft: &Draft, toolchain: ToolchainId) -> String {
    let mut groups = BTreeMap::<CountedTogether, Vec<CellId>>::new();
    for cell in draft.config.cells_of_toolchain(toolchain) {
        if draft.verdict.program[cell].has_issue() {
            let caveats = draft.own_places().caveats(cell);
            let key = CountedTogether {
                caveats,
                own_target: caveats.intermittent.then_some(cell.target),
            };
            groups.entry(key).or_default().push(cell);
        }
    }
    let mut parts = Vec::new();
    for (key, group) in groups {
        parts.push(how_often(draft, &group, key.caveats));
    }
    let name = &draft.config.toolchains[toolchain].name;
    format!("{name}: {}", parts.join("; "))
}

/// `fails on MI300A, in 8 of 8 runs (stale)`, for some cells that all have these caveats.
fn how_often(draft: &Draft, group: &[CellId], caveats: Caveats) -> String {
    let matrix = &draft.verdict.program;
    let failed: u32 = group.iter().map(|&cell| matrix[cell].issue_runs()).sum();
    let all: u32 = group.iter().map(|&cell| matrix[cell].runs()).sum();
    let on = cells::on_targets(draft.config, group.iter().map(|cell| cell.target));
    let how = if caveats.intermittent {
        "intermittent"
    } else {
        "fails"
    };
    let brackets = cells::in_brackets(cells::besides_intermittent(caveats));
    format!("{how}{on}, in {failed} of {}{brackets}", count(all, "run"))
}

/// Where a failure begins on some targets.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Onset {
    first_bad: ReleaseId,
    /// The newest earlier release that is correct there.
    last_good: Option<ReleaseId>,
    /// Whether the step from `last_good` is a regression. It is not if a release between the two
    /// fails another way.
    is_regression: bool,
}

/// Where the failure begins on each target that has it: in the first release that has the issue,
/// and again in each that has it after a correct one. Targets with the same onset are listed
/// together.
fn onsets(draft: &Draft) -> BTreeMap<Onset, Vec<TargetId>> {
    let mut onsets = BTreeMap::<Onset, Vec<TargetId>>::new();
    for &target in &draft.family_verdict.targets {
        let mut last_good = None;
        let mut is_failing = false;
        for &release in &draft.family.releases {
            match draft.verdict.conclusions(release)[target] {
                Conclusion::Correct => {
                    last_good = Some(release);
                    is_failing = false;
                }
                Conclusion::HasIssue if !is_failing => {
                    is_failing = true;
                    let onset = Onset {
                        first_bad: release,
                        last_good,
                        is_regression: draft.family_verdict.regressed(release, target),
                    };
                    onsets.entry(onset).or_default().push(target);
                }
                Conclusion::HasIssue
                | Conclusion::FailsOtherwise
                | Conclusion::Unknown
                | Conclusion::NotApplicable => {}
            }
        }
    }
    onsets
}

impl Onset {
    fn describe(&self, draft: &Draft, targets: Vec<TargetId>) -> String {
        let releases = &draft.config.releases;
        let on = cells::on_targets(draft.config, targets);
        let bad = &releases[self.first_bad].label;
        let Some(good) = self.last_good else {
            let good = match self.correct_elsewhere(draft) {
                Some(places) => format!("{places}; no earlier one is known to be correct{on}"),
                None => "none known".to_owned(),
            };
            return format!("First bad release{on}: {bad}. Last good release: {good}");
        };
        let good = &releases[good].label;
        if self.is_regression {
            format!("Regression{on}: last good release {good}, first bad release {bad}")
        } else {
            format!(
                "First bad release{on}: {bad}. Last good release: {good}; one between them \
                 fails another way"
            )
        }
    }

    /// For an onset with no good release on its own targets: where the newest earlier release is
    /// correct on other targets, if any is.
    fn correct_elsewhere(&self, draft: &Draft) -> Option<String> {
        let release_of = |cell: &CellId| draft.config.toolchains[cell.toolchain].release;
        let correct = draft.own_cells(|cell| cell.state == State::Correct);
        let mut earlier: Vec<CellId> = correct
            .filter(|cell| release_of(cell) < self.first_bad)
            .collect();
        let newest = release_of(earlier.last()?);
        earlier.retain(|cell| release_of(cell) == newest);
        Some(draft.own_places().describe(earlier))
    }
}
