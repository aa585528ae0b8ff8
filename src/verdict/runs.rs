//! Counts of runs, with their environments and dates.

use crate::catalog::{Date, Env};
use crate::keyword::Keyword;
use std::array::from_fn;

/// A set of environments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct EnvSet([bool; Env::ALL.len()]);

impl EnvSet {
    /// Whether it has this one.
    pub fn contains(self, env: Env) -> bool {
        self.0[env as usize]
    }

    /// Its members, in order.
    pub fn iter(self) -> impl Iterator<Item = Env> {
        Env::ALL
            .iter()
            .copied()
            .filter(move |&env| self.contains(env))
    }

    /// Whether it has none.
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// The members of either set.
    pub fn union(self, other: Self) -> Self {
        Self(from_fn(|env| self.0[env] || other.0[env]))
    }

    /// The members that `other` lacks.
    pub fn without(self, other: Self) -> Self {
        Self(from_fn(|env| self.0[env] && !other.0[env]))
    }

    /// The set with a repeat counted as the first environment, since that is where a repeat runs.
    pub fn with_repeat_as_first(mut self) -> Self {
        let has_repeat = std::mem::take(&mut self.0[Env::Repeat as usize]);
        self.0[Env::First as usize] |= has_repeat;
        self
    }
}

impl FromIterator<Env> for EnvSet {
    fn from_iter<I: IntoIterator<Item = Env>>(envs: I) -> Self {
        let mut set = Self::default();
        for env in envs {
            set.0[env as usize] = true;
        }
        set
    }
}

/// Some of a cell's runs, summed up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Runs {
    /// How many there are.
    pub count: u32,
    /// Where they ran.
    pub envs: EnvSet,
    /// The date of the earliest that has one.
    pub first: Option<Date>,
    /// The date of the latest that has one.
    pub last: Option<Date>,
}

impl Runs {
    /// Counts one more.
    pub(super) fn add(&mut self, env: Env, date: Option<Date>) {
        self.count = self.count.saturating_add(1);
        self.envs.0[env as usize] = true;
        self.first = earlier(self.first, date);
        self.last = self.last.max(date);
    }
}

/// The earlier of two dates, or the only one that is known.
pub(super) fn earlier(a: Option<Date>, b: Option<Date>) -> Option<Date> {
    match (a, b) {
        (Some(a), Some(b)) => Some(a.min(b)),
        _ => a.or(b),
    }
}
