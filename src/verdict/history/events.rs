//! When each defect was first seen, regressed and was fixed.
//!
//! An event has the date of the run that made it known, never that of the clock. Runs of an earlier
//! text of the program count too, so that running everything again moves no event.

use super::{Caveats, History, LastGood};
use crate::catalog::{Date, FamilyId, IssueId, ReleaseId, TargetId};
use crate::keyword::keywords;
use crate::verdict::{Cell, Conclusion, FamilyVerdict, Regression};
use std::cmp::Reverse;
use std::collections::BTreeMap;

keywords! {
    /// Of events with one date, the first here is listed first.
    Happened { Fixed = "fixed", Regressed = "regressed", FirstSeen = "first-seen" }
}

/// One thing that happened to one defect, in one family.
#[derive(Debug)]
pub struct Event {
    /// `None` when the runs that show it have no credible date.
    pub date: Option<Date>,
    pub happened: Happened,
    /// The head of the group.
    pub defect: IssueId,
    /// The program whose run made it known.
    pub program: IssueId,
    pub family: FamilyId,
    /// The release that regressed, or that fixed it.
    pub release: Option<ReleaseId>,
    /// For a regression.
    pub last_good: LastGood,
    /// Of the cells that show it.
    pub caveats: Caveats,
}

/// Every event, the newest first and the undated last. A run dated after `last_credible_date`
/// counts as undated.
pub fn events(history: History, last_credible_date: Option<Date>) -> Vec<Event> {
    let mut events = Vec::new();
    for &defect in history.defects {
        for family in &history.groups[defect].families {
            let timeline = Timeline {
                history,
                defect,
                family,
                last_credible_date,
            };
            events.extend(timeline.first_seen());
            events.extend(timeline.regressions());
            events.extend(timeline.fix());
        }
    }
    events.sort_by_key(|event| {
        let place = (event.defect, event.family, event.release);
        (Reverse(event.date), event.happened, place)
    });
    events
}

/// Whether one date is known and comes before another, which need not be.
fn is_earlier(date: Option<Date>, other: Option<Date>) -> bool {
    match (date, other) {
        (Some(date), Some(other)) => date < other,
        (Some(_), None) => true,
        (None, _) => false,
    }
}

/// The later of two dates, of which the second may not be known.
fn later_of(date: Date, other: Option<Date>) -> Date {
    other.map_or(date, |other| date.max(other))
}

/// One defect in one family.
struct Timeline<'a> {
    history: History<'a>,
    defect: IssueId,
    /// The verdict of the whole group.
    family: &'a FamilyVerdict,
    last_credible_date: Option<Date>,
}

impl<'a> Timeline<'a> {
    /// The first run of any program that shows the issue.
    fn first_seen(&self) -> Option<Event> {
        let mut first: Option<Event> = None;
        for (program, _) in self.failing_programs() {
            let date = self.first_failure(self.family_cells(program));
            let is_first = first
                .as_ref()
                .is_none_or(|first| is_earlier(date, first.date));
            if is_first {
                let failing = self.family_cells(program).filter(|cell| cell.has_issue());
                first = Some(Event {
                    caveats: Caveats::of(failing),
                    ..self.event(Happened::FirstSeen, program, date)
                });
            }
        }
        first
    }

    /// One event for each release that regressed, dated by the first target on which that was
    /// known, and with the last good release of every target.
    fn regressions(&self) -> Vec<Event> {
        let mut by_release = BTreeMap::<ReleaseId, Vec<(IssueId, &Regression)>>::new();
        for (program, verdict) in self.failing_programs() {
            for regression in &verdict.regressions {
                let of_release = by_release.entry(regression.release).or_default();
                of_release.push((program, regression));
            }
        }
        let mut events = Vec::new();
        for (release, regressions) in by_release {
            let mut event = self.event(Happened::Regressed, regressions[0].0, None);
            let (mut failing, mut passing) = (Vec::new(), Vec::new());
            for (program, regression) in regressions {
                let date = self.regression_date(program, regression);
                if is_earlier(date, event.date) {
                    event.date = date;
                    event.program = program;
                }
                let targets = event.last_good.entry(regression.last_good).or_default();
                targets.insert(regression.target);
                let cells = self.history.cells(program, release, regression.target);
                failing.extend(cells.filter(|cell| cell.has_issue()));
                passing.extend(self.history.cells(
                    program,
                    regression.last_good,
                    regression.target,
                ));
            }
            event.release = Some(release);
            event.caveats = Caveats::of(failing);
            event.caveats.stale |= Caveats::of(passing).stale;
            events.push(event);
        }
        events
    }

    /// A regression is known once its release has failed, and one of the correct releases that
    /// lead up to it has passed.
    fn regression_date(&self, program: IssueId, regression: &Regression) -> Option<Date> {
        let target = regression.target;
        let failed = self.first_failure(self.history.cells(program, regression.release, target))?;
        let verdict = &self.history.verdicts[program];
        let did_not_fail = |release: &ReleaseId| {
            let conclusion = verdict.conclusions(*release)[target];
            conclusion == Conclusion::Correct || !conclusion.is_verdict()
        };
        let earlier = self.history.releases_before(regression.release);
        let passed = earlier
            .take_while(did_not_fail)
            .filter_map(|release| self.passed(program, release, target, 1))
            .min();
        Some(later_of(failed, passed))
    }

    /// A defect is fixed once the last of its programs is. The event names the first program that
    /// the group's release fixed.
    fn fix(&self) -> Option<Event> {
        let release = self.family.fixed_in()?;
        let (program, verdict) = self
            .failing_programs()
            .find(|(_, verdict)| verdict.release == Some(release))?;
        let date = self.group_fix_date(program, verdict);
        Some(Event {
            release: Some(release),
            caveats: self.history.fix_caveats(self.defect, self.family),
            ..self.event(Happened::Fixed, program, date)
        })
    }

    /// The latest date on which a program's fix became known. That of the program `named` in the
    /// event must have a date; any other without one is passed over.
    fn group_fix_date(&self, named: IssueId, its_verdict: &FamilyVerdict) -> Option<Date> {
        let mut latest = self.fix_date(named, its_verdict)?;
        for (program, verdict) in self.failing_programs() {
            if let Some(date) = self.fix_date(program, verdict) {
                latest = latest.max(date);
            }
        }
        Some(latest)
    }

    /// A fix is known once the program has been seen to fail, and has passed often enough on each
    /// target where it last did.
    fn fix_date(&self, program: IssueId, family: &FamilyVerdict) -> Option<Date> {
        let verdict = &self.history.verdicts[program];
        let last_failing = self.history.config.toolchains[*family.toolchains.last()?].release;
        let mut passed = Vec::new();
        for target in verdict.targets_with(last_failing, Conclusion::HasIssue) {
            let needed = verdict.demand(last_failing, target).passes;
            passed.extend(self.passed(program, family.release?, target, needed));
        }
        let passed_everywhere = passed.into_iter().max()?;
        let seen = self.first_failure(self.family_cells(program));
        Some(later_of(passed_everywhere, seen))
    }

    /// The programs of the defect that have the issue in the family, each with its own verdict.
    fn failing_programs(&self) -> impl Iterator<Item = (IssueId, &'a FamilyVerdict)> {
        self.history.programs(self.defect).filter_map(|program| {
            let verdict = self.history.in_family(program, self.family.family)?;
            verdict.has_issue().then_some((program, verdict))
        })
    }

    fn family_cells(&self, program: IssueId) -> impl Iterator<Item = &'a Cell> {
        let toolchains = self.history.config.toolchains_of(self.family.family);
        self.history.verdicts[program].program.rows(toolchains)
    }

    fn is_credible(&self, date: &Date) -> bool {
        self.last_credible_date.is_none_or(|last| *date <= last)
    }

    fn first_failure(&self, cells: impl Iterator<Item = &'a Cell>) -> Option<Date> {
        let dates = cells
            .filter(|cell| cell.has_issue())
            .filter_map(Cell::first_seen);
        dates.filter(|date| self.is_credible(date)).min()
    }

    /// When a release had passed so many times on a target. If fewer passes have a date, the last.
    fn passed(
        &self,
        program: IssueId,
        release: ReleaseId,
        target: TargetId,
        times: u32,
    ) -> Option<Date> {
        let mut dates = Vec::new();
        for cell in self.history.cells(program, release, target) {
            dates.extend(cell.pass_dates().iter().copied());
        }
        dates.retain(|date| self.is_credible(date));
        dates.sort_unstable();
        dates.into_iter().take(times as usize).next_back()
    }

    fn event(&self, happened: Happened, program: IssueId, date: Option<Date>) -> Event {
        Event {
            date,
            happened,
            defect: self.defect,
            program,
            family: self.family.family,
            release: None,
            last_good: LastGood::new(),
            caveats: Caveats::default(),
        }
    }
}
