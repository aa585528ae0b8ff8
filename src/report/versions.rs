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

/// A list with the family's own results first.
pub fn versions<'a>(draft: &Draft<'a>) -> Vec<Block<'a>> {
    let Draft {
        config,
        verdict,
        family,
        ..
    } = *draft;
    let failing = draft.family_verdict.toolchains.iter();
    let mut facts: Vec<String> = failing
        .map(|&toolchain| failures(draft, toolchain))
        .collect();
    for (onset, targets) in onsets(draft) {
        facts.push(onset.describe(draft, targets));
    }

    let mut add = |what: &str, places: String| {
        if !places.is_empty() {
            facts.push(format!("{what}: {places}"));
        }
    };
    let own = |test: fn(&Cell) -> bool| draft.own_places().describe(draft.own_cells(test));
    add("Correct", own(|cell| cell.state == State::Correct));
    add(
        "Fails another way",
        own(|cell| cell.state == State::FailsDifferently),
    );
    add(
        "Not run, or no verdict",
        own(|cell| cell.conclusion() == Conclusion::Unknown),
    );

    let places = Places::new(config, &verdict.program);
    let witnesses = summary::witnesses(config, verdict, places);
    add(
        "Other compilers that run it correctly",
        witnesses.join("; "),
    );
    let failing = verdict.program.cells_where(Cell::has_issue);
    let of_others = failing.filter(|cell| !family.toolchains.contains(&cell.toolchain));
    add(
        "Other compilers that have it too",
        places.describe(of_others),
    );

    let mut blocks = vec![Block::Heading("Versions"), Block::List(facts)];
    let opening_explains = verdict.program[draft.run.cell].is_stale();
    if !opening_explains && Staleness::of(verdict.program.values()) != Staleness::None {
        blocks.push(Block::Text(STALE.to_owned()));
    }
    blocks
}

/// `CCE 19.0.0: fails on MI300A in 8 of 8 runs; intermittent on MI250X, in 1 of 4 runs`
fn failures(draft: &Draft, toolchain: ToolchainId) -> String {
    let config = draft.config;
    let matrix = &draft.verdict.program;
    // Steady cells are summed. An intermittent one keeps its own count.
    let mut groups = BTreeMap::<(Caveats, Option<TargetId>), Vec<CellId>>::new();
    for cell in config.cells_of_toolchain(toolchain) {
        if matrix[cell].has_issue() {
            let caveats = draft.own_places().caveats(cell);
            let alone = caveats.intermittent.then_some(cell.target);
            groups.entry((caveats, alone)).or_default().push(cell);
        }
    }
    let mut parts = Vec::new();
    for ((caveats, _), group) in groups {
        let shown: u32 = group.iter().map(|&cell| matrix[cell].issue_runs()).sum();
        let runs: u32 = group.iter().map(|&cell| matrix[cell].runs()).sum();
        let on = cells::on_targets(config, group.iter().map(|cell| cell.target));
        let how = if caveats.intermittent {
            "intermittent"
        } else {
            "fails"
        };
        let unsaid = cells::in_brackets(Caveats {
            intermittent: false,
            ..caveats
        });
        parts.push(format!(
            "{how}{on}, in {shown} of {}{unsaid}",
            count(runs, "run")
        ));
    }
    format!(
        "{}: {}",
        config.toolchains[toolchain].name,
        parts.join("; ")
    )
}

/// Where a failure begins on some targets.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Onset {
    first_bad: ReleaseId,
    /// The newest earlier release that is correct there.
    last_good: Option<ReleaseId>,
    /// Otherwise a release between the two fails another way.
    is_regression: bool,
}

/// On each failing target: its first bad release, and each later one that regressed.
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

    /// The correct cells of the newest earlier release that has any.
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
