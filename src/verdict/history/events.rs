//! When each defect was first seen, regressed and was fixed.
//!
//! An event has the date of the run that made it known, never that of the clock. Runs of an earlier
//! text of the program count too, so that running everything again moves no event.

use super::{Caveats, History, LastGood};
use crate::catalog::{Date, FamilyId, IssueId, ReleaseId, TargetId};
use crate::keyword::keywords;
use crate::verdict::{Cell, Conclusion, DatedPass, Demand, FamilyVerdict, Passes, Regression};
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
    /// For a regression, the releases that were last correct. Otherwise it is empty.
    pub last_good: LastGood,
    /// The caveats of the cells that show it.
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

/// The date of the pass with which a demand was met, among passes in the order of their dates.
fn date_when_met(demand: Demand, passes: &[DatedPass]) -> Option<Date> {
    let mut so_far = Passes::default();
    for pass in passes {
        so_far.add(pass.env);
        if demand.is_met_by(so_far) {
            return Some(pass.date);
        }
    }
    // Other passes, which have no date, made up the rest. This is the latest date that is known.
    passes.last().map(|pass| pass.date)
}

/// Whether `date` comes before `other`. An unknown date counts as later than any known one.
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

/// A regression of one of a defect's programs.
struct ProgramRegression {
    program: IssueId,
    regression: Regression,
}

/// Finds the events of one defect in one family.
struct Timeline<'a> {
    history: History<'a>,
    defect: IssueId,
    /// The verdict of the whole group.
    family: &'a FamilyVerdict,
    last_credible_date: Option<Date>,
}

impl<'a> Timeline<'a> {
    /// The event for the first run that shows the issue, among all programs of the defect.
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

    /// One event for each release that regressed.
    fn regressions(&self) -> Vec<Event> {
        let mut by_release = BTreeMap::<ReleaseId, Vec<ProgramRegression>>::new();
        for (program, verdict) in self.failing_programs() {
            for &regression in &verdict.regressions {
                let of_release = by_release.entry(regression.release).or_default();
                of_release.push(ProgramRegression {
                    program,
                    regression,
                });
            }
        }
        let mut events = Vec::new();
        for (release, regressions) in by_release {
            events.push(self.regression_event(release, &regressions));
        }
        events
    }

    /// The event for all regressions of one release, of which there is at least one. It has the
    /// date and the program of the one that was known first, and the last good releases of all.
    fn regression_event(&self, release: ReleaseId, regressions: &[ProgramRegression]) -> Event {
        let mut event = Event {
            release: Some(release),
            caveats: self.regression_caveats(regressions),
            ..self.event(Happened::Regressed, regressions[0].program, None)
        };
        for &ProgramRegression {
            program,
            regression,
        } in regressions
        {
            let date = self.regression_date(program, regression);
            if is_earlier(date, event.date) {
                event.date = date;
                event.program = program;
            }
            let targets = event.last_good.entry(regression.last_good).or_default();
            targets.insert(regression.target);
        }
        event
    }

    /// The caveats of some regressions: those of the cells that fail, and of the cells that last
    /// passed.
    fn regression_caveats(&self, regressions: &[ProgramRegression]) -> Caveats {
        let mut failing = Vec::new();
        let mut passing = Vec::new();
        for &ProgramRegression {
            program,
            regression,
        } in regressions
        {
            let cells_of = |release| self.history.cells(program, release, regression.target);
            failing.extend(cells_of(regression.release).filter(|cell| cell.has_issue()));
            passing.extend(cells_of(regression.last_good));
        }
        Caveats::of_change(passing, failing)
    }

    /// The date on which a regression became known: its release had failed, and one of the correct
    /// releases that lead up to it had passed.
    fn regression_date(&self, program: IssueId, regression: Regression) -> Option<Date> {
        let target = regression.target;
        let failed = self.first_failure(self.history.cells(program, regression.release, target))?;
        let mut first_passes = Vec::new();
        for release in self.history.releases_before(regression.release) {
            let conclusion = self.history.verdicts[program].conclusions(release)[target];
            if matches!(
                conclusion,
                Conclusion::HasIssue | Conclusion::FailsOtherwise
            ) {
                break;
            }
            let first_pass = self
                .dated_passes(program, release, target)
                .into_iter()
                .next();
            first_passes.extend(first_pass.map(|pass| pass.date));
        }
        Some(later_of(failed, first_passes.into_iter().min()))
    }

    /// The event for the fix, if the defect is fixed. That is once the last of its programs is, so
    /// the event names a program that was fixed in that last release.
    fn fix(&self) -> Option<Event> {
        let release = self.family.fixed_in()?;
        let (last_to_be_fixed, _) = self
            .failing_programs()
            .find(|(_, in_family)| in_family.release == Some(release))?;
        Some(Event {
            release: Some(release),
            caveats: self.history.fix_caveats(self.defect, self.family),
            ..self.event(
                Happened::Fixed,
                last_to_be_fixed,
                self.date_all_were_fixed(),
            )
        })
    }

    /// The date by which the fix of each of the defect's programs was known. `None` if one of those
    /// fixes has no date, since it may have been the last.
    fn date_all_were_fixed(&self) -> Option<Date> {
        let mut dates = Vec::new();
        for (program, in_family) in self.failing_programs() {
            dates.push(self.fix_date(program, in_family)?);
        }
        dates.into_iter().max()
    }

    /// The date on which one program's fix became known: it had been seen to fail, and the fixing
    /// release had the passes that it needs on each target where the last failing release had it.
    /// `None` if the passes on any of those targets have no date.
    fn fix_date(&self, program: IssueId, in_family: &FamilyVerdict) -> Option<Date> {
        let verdict = &self.history.verdicts[program];
        let fixing = in_family.release?;
        let last_failing = in_family.last_failing_release(self.history.config)?;
        let mut proofs = Vec::new();
        for target in verdict.targets_with(last_failing, Conclusion::HasIssue) {
            let passes = self.dated_passes(program, fixing, target);
            let demand = verdict.demand(last_failing, target);
            proofs.push(date_when_met(demand, &passes)?);
        }
        let proved_everywhere = proofs.into_iter().max()?;
        let first_seen = self.first_failure(self.family_cells(program));
        Some(later_of(proved_everywhere, first_seen))
    }

    /// The programs of the defect that have the issue in the family, each with its own verdict.
    fn failing_programs(&self) -> impl Iterator<Item = (IssueId, &'a FamilyVerdict)> {
        self.history.programs(self.defect).filter_map(|program| {
            let verdict = self.history.in_family(program, self.family.family)?;
            verdict.has_issue().then_some((program, verdict))
        })
    }

    /// A program's cells, on every toolchain of the family and every target.
    fn family_cells(&self, program: IssueId) -> impl Iterator<Item = &'a Cell> {
        let toolchains = self.history.config.toolchains_of(self.family.family);
        self.history.verdicts[program].program.rows(toolchains)
    }

    fn is_credible(&self, date: &Date) -> bool {
        self.last_credible_date.is_none_or(|last| *date <= last)
    }

    /// The earliest credible date on which one of these cells showed the issue.
    fn first_failure(&self, cells: impl Iterator<Item = &'a Cell>) -> Option<Date> {
        let dates = cells
            .filter(|cell| cell.has_issue())
            .filter_map(Cell::first_seen);
        dates.filter(|date| self.is_credible(date)).min()
    }

    /// A release's passes on a target that have a credible date, the earliest first.
    fn dated_passes(
        &self,
        program: IssueId,
        release: ReleaseId,
        target: TargetId,
    ) -> Vec<DatedPass> {
        let mut passes = Vec::new();
        for cell in self.history.cells(program, release, target) {
            passes.extend_from_slice(cell.dated_passes());
        }
        passes.retain(|pass| self.is_credible(&pass.date));
        passes.sort_unstable();
        passes
    }

    /// An event of this defect and family, with no release and no caveats.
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
