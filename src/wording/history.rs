//! The words for what releases and upgrades did: a release's record, a comparison, and events.

use super::cells::{self, in_brackets};
use super::{labels, summary};
use crate::catalog::{Config, IssueId, ToolchainId};
use crate::prose;
use crate::verdict::history::{
    EntryKind, Event, Happened, History, LastGood, Outcome, RecipeChange, RecordEntry, Side,
    Upgrade,
};
use crate::verdict::{Conclusion, FamilyVerdict};

/// What must follow a family's status, such as `, not confirmed on MI250X`; mostly nothing.
pub fn status_caveat(config: &Config, family: &FamilyVerdict) -> String {
    if let Some(note) = summary::not_rerun(config, family) {
        format!(", {note}")
    } else if let Some(release) = family.fixed_in_prerelease {
        let version = &config.releases[release].version;
        format!(", fixed in the pre-release {version}")
    } else {
        String::new()
    }
}

/// What must follow a defect's status in one family: the caveats of its fix, if it has one, and
/// then the [`status_caveat`]. For example ` (stale), not confirmed on MI250X`.
pub fn status_note(history: History, defect: IssueId, family: &FamilyVerdict) -> String {
    in_brackets(history.fix_caveats(defect, family)) + &status_caveat(history.config, family)
}

/// The note beside an entry of a release's record: where it holds, and with what caveats.
///
/// `MI300A · intermittent · Fixed in CCE 21.0.3, not confirmed on MI250X`
pub fn entry_note(history: History, toolchain: ToolchainId, entry: &RecordEntry) -> String {
    let config = history.config;
    let mut parts = Vec::new();
    if entry.last_good.is_empty() {
        parts.push(cells::targets(config, entry.targets.iter().copied()));
    } else {
        parts.push(last_good(config, &entry.last_good));
    }
    parts.extend(cells::caveat_words(entry.caveats).map(str::to_owned));
    parts.extend(other_reproducers(config, entry));
    parts.extend(status_beside_entry(history, toolchain, entry));
    parts.join(" · ")
}

/// `also 2 other reproducers, adding MI250X`, if more programs of the group belong in the entry.
fn other_reproducers(config: &Config, entry: &RecordEntry) -> Option<String> {
    if entry.more_programs == 0 {
        return None;
    }
    let others = prose::count(entry.more_programs, "other reproducer");
    let mut text = format!("also {others}");
    if !entry.more_targets.is_empty() {
        text += ", adding ";
        text += &cells::targets(config, entry.more_targets.iter().copied());
    }
    Some(text)
}

/// What an entry says of its defect's status in the toolchain's family. One that fails says the
/// whole status. One that is listed as fixed says only where that is not confirmed.
fn status_beside_entry(
    history: History,
    toolchain: ToolchainId,
    entry: &RecordEntry,
) -> Option<String> {
    let config = history.config;
    let family = history.groups[entry.defect].family(config.toolchains[toolchain].family)?;
    match entry.kind {
        EntryKind::Failing | EntryKind::Regression => {
            let status = labels::status(config, family.status, family.release);
            Some(status.words + &status_note(history, entry.defect, family))
        }
        EntryKind::Fixed => summary::not_rerun(config, family),
        EntryKind::Changed | EntryKind::NewlyFailingOtherwise | EntryKind::FailingOtherwise => None,
    }
}

/// What stands beside a member of a group, where it is named in place of the group's head.
pub fn reproducer_of(head_title: &str) -> String {
    format!("a reproducer of “{}”", without_ticks(head_title))
}

/// A title for a place that cannot show code as code.
pub fn without_ticks(title: &str) -> String {
    title.replace('`', "")
}

/// `correct in 19.0.0 on MI250X; correct in 20.0.2 on MI300A`
fn last_good(config: &Config, last_good: &LastGood) -> String {
    let mut phrases = Vec::new();
    for (&release, targets) in last_good {
        let version = &config.releases[release].version;
        let targets = cells::targets(config, targets.iter().copied());
        phrases.push(format!("correct in {version} on {targets}"));
    }
    phrases.join("; ")
}

/// The heading of a group of a comparison.
pub fn upgrade_name(upgrade: Upgrade) -> &'static str {
    match upgrade {
        Upgrade::NewlyFailing => "Newly failing",
        Upgrade::NewlyFailingOtherwise => "Newly failing another way",
        Upgrade::NowCorrect => "Now correct",
        Upgrade::StillFailing => "Still failing",
        Upgrade::CannotTell => "Cannot tell",
    }
}

/// What a group of a comparison counts.
pub fn upgrade_meaning(upgrade: Upgrade) -> &'static str {
    match upgrade {
        Upgrade::NewlyFailing => {
            "Correct before, and has the issue after. A release’s regressions can be more, \
             because they look past a release that has no verdict."
        }
        Upgrade::NewlyFailingOtherwise => {
            "Correct before, and fails after, though not as this issue does."
        }
        Upgrade::NowCorrect => {
            "Had the issue, and now passes: often enough to rule it out, if it was intermittent."
        }
        Upgrade::StillFailing => "Has the issue before and after.",
        Upgrade::CannotTell => {
            "Not run on one side, hidden by another failure, or passed too few times to rule out \
             an intermittent one."
        }
    }
}

/// What an upgrade does to one cell, such as `intermittent → correct, in too few runs to tell`.
pub fn outcome(outcome: &Outcome) -> String {
    let before = side(outcome.before);
    let after = side(outcome.after);
    let passes_now = outcome.before.conclusion == Conclusion::HasIssue
        && outcome.after.conclusion == Conclusion::Correct;
    if before == after {
        format!("{before} in both")
    } else if passes_now && outcome.upgrade == Upgrade::CannotTell {
        format!("{before} → {after}, in too few runs to tell")
    } else {
        format!("{before} → {after}")
    }
}

/// A cell before or after an upgrade, such as `correct (stale)`.
fn side(side: Side) -> String {
    if side.conclusion == Conclusion::HasIssue && side.caveats.intermittent {
        let others = cells::besides_intermittent(side.caveats);
        format!("intermittent{}", in_brackets(others))
    } else {
        labels::conclusion(side.conclusion).to_owned() + &in_brackets(side.caveats)
    }
}

/// `ROCm 6.4.3 → 7.2.0`
pub fn recipe_change(change: &RecipeChange) -> String {
    match change {
        RecipeChange::Variable {
            name,
            before,
            after,
        } => format!("{} {before} → {after}", labels::variable(name)),
        RecipeChange::SetupDrops(line) => format!("the setup drops {line}"),
        RecipeChange::SetupAdds(line) => format!("the setup adds {line}"),
        RecipeChange::CompileLine => "the compile line differs".to_owned(),
    }
}

/// The label of an event.
pub fn happened(happened: Happened) -> &'static str {
    match happened {
        Happened::Fixed => "Fixed",
        Happened::Regressed => "Regressed",
        Happened::FirstSeen => "First seen",
    }
}

/// What follows an event's label: `in CCE 21.0.3, correct in 20.0.2 on MI300A (intermittent)`.
pub fn event_detail(history: History, event: &Event) -> String {
    let config = history.config;
    let mut detail = match event.release {
        Some(release) => format!("in {}", config.releases[release].label),
        None => format!("with {}", config.families[event.family].name),
    };
    match event.happened {
        Happened::FirstSeen => {}
        Happened::Regressed => detail += &format!(", {}", last_good(config, &event.last_good)),
        Happened::Fixed => {
            if let Some(family) = history.groups[event.defect].family(event.family) {
                detail += &status_caveat(config, family);
            }
        }
    }
    detail + &in_brackets(event.caveats)
}

/// Why a feed lacks some events; `None` when it lacks none.
pub fn undated_events(count: usize) -> Option<String> {
    let (verb, whose) = match count {
        0 => return None,
        1 => ("is", "its"),
        _ => ("are", "their"),
    };
    let events = prose::count(count, "event");
    Some(format!(
        "{events} {verb} not in this feed, because a feed’s entry needs a date and {whose} runs \
         have none, or one far past all others. The Changes page lists every event."
    ))
}
