//! Finds broken installs. Controls are meant to pass, so a cause that fails most of them on one
//! toolchain and target is a fault of the install, and says nothing about any issue.

use super::run::Class;
use super::tally::{CauseId, Run};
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
    /// What the runs of all controls on one toolchain and target show. They must have a result.
    pub fn find(controls: &[ControlRun]) -> Vec<Self> {
        if controls.iter().all(|control| control.run.cause().is_none()) {
            return Vec::new();
        }
        let mut ran = BTreeMap::<Lang, BTreeSet<IssueId>>::new();
        let mut showed = BTreeMap::<CauseId, BTreeMap<Lang, BTreeSet<IssueId>>>::new();
        for control in controls {
            ran.entry(control.lang).or_default().insert(control.issue);
            if let Some(cause) = control.run.cause() {
                let by_lang = showed.entry(cause).or_default();
                by_lang
                    .entry(control.lang)
                    .or_default()
                    .insert(control.issue);
            }
        }

        let mut breakages = Vec::new();
        for (cause, by_lang) in showed {
            let issues: BTreeSet<&IssueId> = by_lang.values().flatten().collect();
            let fails_most = by_lang
                .iter()
                .any(|(lang, shown)| 2 * shown.len() > ran[lang].len());
            if issues.len() >= FEWEST_ISSUES && fails_most {
                let sound_langs = ran
                    .keys()
                    .copied()
                    .filter(|lang| !by_lang.contains_key(lang));
                breakages.push(Self {
                    cause,
                    sound_langs: sound_langs.collect(),
                    sound_periods: sound_periods(cause, controls),
                });
            }
        }
        breakages
    }

    /// Whether a failure of a program in `lang` is this install's. An undated one always is.
    pub fn explains(&self, cause: CauseId, lang: Lang, date: Option<Date>) -> bool {
        let was_sound = |date: Date| {
            let mut periods = self.sound_periods.iter();
            periods.any(|period| period.contains(&date.seconds()))
        };
        cause == self.cause && !self.sound_langs.contains(&lang) && !date.is_some_and(was_sound)
    }
}

/// A control passed, or showed the cause. At one instant, passes come first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Event {
    time: i64,
    shows_cause: bool,
    control: ControlKey,
}

/// The dated runs of the `hit` controls that pass or show the cause, in order.
fn timeline(cause: CauseId, controls: &[ControlRun], hit: &BTreeSet<ControlKey>) -> Vec<Event> {
    let mut events = Vec::new();
    for control in controls {
        let shows_cause = control.run.cause() == Some(cause);
        if let Some(date) = control.run.date
            && hit.contains(&control.key())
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

/// The health after each of the `events`, which are those of so many controls.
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

/// The periods in which the latest run of most of the controls that ever showed the cause is a
/// pass. An install that was not yet seen broken counts as sound from the beginning of time.
fn sound_periods(cause: CauseId, controls: &[ControlRun]) -> Vec<Period> {
    let hit: BTreeSet<ControlKey> = controls
        .iter()
        .filter(|control| control.run.cause() == Some(cause))
        .map(ControlRun::key)
        .collect();
    let events = timeline(cause, controls, &hit);
    let health = health_after_each(&events, hit.len());
    let first_broken = health.iter().position(|&health| health == Health::Broken);

    let mut periods = Vec::new();
    let mut sound_since = None;
    for (position, event) in events.iter().enumerate() {
        let is_sound = health[position] == Health::Sound;
        if is_sound && sound_since.is_none() {
            let is_repair = first_broken.is_some_and(|broken| broken < position);
            sound_since = Some(if is_repair { event.time } else { i64::MIN });
        } else if !is_sound && let Some(start) = sound_since.take() {
            periods.push(start..=time_of_breaking(&events[..=position]));
        }
    }
    if let Some(start) = sound_since {
        periods.push(start..=i64::MAX);
    }
    periods
}

/// Nobody saw the install break, so that is put halfway between the last pass of the `events` and
/// the failure that follows it.
fn time_of_breaking(events: &[Event]) -> i64 {
    let mut neighbours = events.iter().zip(&events[1..]);
    let (last_pass, next_failure) = neighbours
        .rfind(|(earlier, _)| !earlier.shows_cause)
        .expect("a sound period starts with a pass");
    last_pass.time.midpoint(next_failure.time - 1)
}
