//! Finds broken installs. Controls are meant to pass, so a cause that fails most of them on one
//! toolchain and target is a fault of the install, and says nothing about any issue.
//!
//! An install can break and be repaired. The dates of the controls' runs tell when it was *sound*,
//! which is to say working, and failures from those periods still count.

use super::reading::CauseId;
use super::run::Class;
use super::tally::Run;
use crate::catalog::{ControlId, Date, IssueId, Lang};
use std::collections::{BTreeMap, BTreeSet};

/// The fewest issues whose controls must show one cause.
const FEWEST_ISSUES: usize = 5;

/// A run of some issue's control, on the toolchain and target in question.
#[derive(Clone, Copy)]
pub(super) struct ControlRun<'a> {
    pub issue: IssueId,
    pub control: ControlId,
    pub lang: Lang,
    pub run: &'a Run,
}

/// Tells one control from all others of the catalog.
type ControlKey = (IssueId, ControlId);

impl ControlRun<'_> {
    fn key(&self) -> ControlKey {
        (self.issue, self.control)
    }
}

/// The issues that some runs of controls belong to, by the language of the control.
#[derive(Default)]
struct IssuesByLang(BTreeMap<Lang, BTreeSet<IssueId>>);

impl IssuesByLang {
    fn add(&mut self, control: &ControlRun) {
        self.0
            .entry(control.lang)
            .or_default()
            .insert(control.issue);
    }

    fn langs(&self) -> impl Iterator<Item = Lang> {
        self.0.keys().copied()
    }

    /// How many issues there are. One with controls in two languages counts once.
    fn count(&self) -> usize {
        let issues: BTreeSet<&IssueId> = self.0.values().flatten().collect();
        issues.len()
    }

    fn count_in(&self, lang: Lang) -> usize {
        self.0.get(&lang).map_or(0, BTreeSet::len)
    }
}

/// One cause that broke one toolchain on one target.
#[derive(Debug)]
pub(super) struct Breakage {
    cause: CauseId,
    /// Languages whose controls ran, and never showed the cause.
    sound_langs: BTreeSet<Lang>,
    /// When the install is known to have worked.
    sound_periods: Vec<Period>,
}

/// A span of time in seconds since 1970, both ends included.
type Period = std::ops::RangeInclusive<i64>;

impl Breakage {
    /// The causes that broke an install. `controls` are the runs of all controls on its toolchain
    /// and target that have a result.
    pub fn find(controls: &[ControlRun]) -> Vec<Self> {
        let none_failed = controls.iter().all(|control| control.run.cause().is_none());
        if none_failed {
            return Vec::new();
        }
        let mut ran = IssuesByLang::default();
        let mut failed_by_cause = BTreeMap::<CauseId, IssuesByLang>::new();
        for control in controls {
            ran.add(control);
            if let Some(cause) = control.run.cause() {
                failed_by_cause.entry(cause).or_default().add(control);
            }
        }

        let mut breakages = Vec::new();
        for (cause, failed) in failed_by_cause {
            let fails_most_in = |lang| 2 * failed.count_in(lang) > ran.count_in(lang);
            if failed.count() >= FEWEST_ISSUES && ran.langs().any(fails_most_in) {
                let sound_langs = ran.langs().filter(|&lang| failed.count_in(lang) == 0);
                breakages.push(Self {
                    cause,
                    sound_langs: sound_langs.collect(),
                    sound_periods: sound_periods(cause, controls),
                });
            }
        }
        breakages
    }

    /// Whether the broken install is to blame for a failure with this cause, of a program in this
    /// language. A failure without a date is taken to be from when it was broken.
    pub fn explains(&self, cause: CauseId, lang: Lang, date: Option<Date>) -> bool {
        let was_sound = |date: Date| {
            let mut periods = self.sound_periods.iter();
            periods.any(|period| period.contains(&date.seconds()))
        };
        cause == self.cause && !self.sound_langs.contains(&lang) && !date.is_some_and(was_sound)
    }
}

/// A dated run in which a control passed, or showed the cause. Events sort by time, and at one
/// instant passes come first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Event {
    time: i64,
    shows_cause: bool,
    control: ControlKey,
}

/// The events of the `suspects`, which are the controls that ever showed the cause, the earliest
/// first.
fn timeline(
    cause: CauseId,
    controls: &[ControlRun],
    suspects: &BTreeSet<ControlKey>,
) -> Vec<Event> {
    let mut events = Vec::new();
    for control in controls {
        let shows_cause = control.run.cause() == Some(cause);
        if let Some(date) = control.run.date
            && suspects.contains(&control.key())
            && (shows_cause || control.run.class == Class::Pass)
        {
            events.push(Event {
                time: date.seconds(),
                shows_cause,
                control: control.key(),
            });
        }
    }
    events.sort();
    events
}

/// What the latest run of each control says of the install.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Health {
    /// Most pass.
    Sound,
    /// Most show the cause.
    Broken,
    Unclear,
}

/// The health of the install after each of the `events`. "Most" is more than half of
/// `control_count`, which includes controls that have not run yet.
fn health_after_each(events: &[Event], control_count: usize) -> Vec<Health> {
    let is_most = |controls: &BTreeSet<ControlKey>| 2 * controls.len() > control_count;
    let mut passing = BTreeSet::new();
    let mut failing = BTreeSet::new();
    let mut health = Vec::new();
    for event in events {
        if event.shows_cause {
            passing.remove(&event.control);
            failing.insert(event.control);
        } else {
            failing.remove(&event.control);
            passing.insert(event.control);
        }
        health.push(if is_most(&passing) {
            Health::Sound
        } else if is_most(&failing) {
            Health::Broken
        } else {
            Health::Unclear
        });
    }
    health
}

/// The periods in which the install worked. It is judged by the controls that ever showed the
/// cause: it is sound while the latest run of most of them is a pass.
fn sound_periods(cause: CauseId, controls: &[ControlRun]) -> Vec<Period> {
    let suspects: BTreeSet<ControlKey> = controls
        .iter()
        .filter(|control| control.run.cause() == Some(cause))
        .map(ControlRun::key)
        .collect();
    let events = timeline(cause, controls, &suspects);
    let healths = health_after_each(&events, suspects.len());

    let mut periods = Vec::new();
    let mut was_ever_broken = false;
    // The start of the sound period that is under way, if one is.
    let mut sound_since = None;
    for (position, health) in healths.into_iter().enumerate() {
        was_ever_broken |= health == Health::Broken;
        match (sound_since, health) {
            // It has been repaired.
            (None, Health::Sound) if was_ever_broken => sound_since = Some(events[position].time),
            // As far as anyone saw, it has always worked. This takes in any earlier time in which
            // its health was only unclear, since those failures never added up to a broken install.
            (None, Health::Sound) => sound_since = Some(i64::MIN),
            // It has stopped working.
            (Some(start), Health::Broken | Health::Unclear) => {
                periods.push(start..=time_of_breaking(&events[..=position]));
                sound_since = None;
            }
            (Some(_), Health::Sound) | (None, Health::Broken | Health::Unclear) => {}
        }
    }
    if let Some(start) = sound_since {
        periods.push(start..=i64::MAX);
    }
    periods
}

/// The last second of a sound period, given the `events` up to the failure that ended it. Nobody
/// saw the install break, so that is put halfway between the last pass and the failure after it.
fn time_of_breaking(events: &[Event]) -> i64 {
    let last_pass = events
        .iter()
        .rposition(|event| !event.shows_cause)
        .expect("a sound period starts with a pass");
    let passed_at = events[last_pass].time;
    let failed_at = events[last_pass + 1].time;
    // The failure's own second must lie outside the period.
    passed_at.midpoint(failed_at - 1)
}
