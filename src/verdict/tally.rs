//! The runs of one cell, summed up so that their order cannot matter and their number costs no memory.

use super::run::Class;
use super::signature::{Print, Signature, names_link_step};
use crate::catalog::{Date, Row, Stage};
use crate::diagnostic::Place;
use crate::limits;
use std::borrow::Cow;
use std::cmp::Reverse;

/// The runs of one class.
#[derive(Clone, Copy, Debug, Default)]
pub struct Runs {
    pub count: u32,
    /// A bit for each `Env`.
    pub envs: u8,
    pub first: Option<Date>,
    pub last: Option<Date>,
}

impl Runs {
    pub fn join(self, other: Self) -> Self {
        Self {
            count: self.count.saturating_add(other.count),
            envs: self.envs | other.envs,
            first: self.first.into_iter().chain(other.first).min(),
            last: self.last.max(other.last),
        }
    }
}

/// The run that stands for all those of its class that look alike.
#[derive(Debug)]
pub struct Sample {
    pub class: Class,
    likeness: u64,
    pub date: Option<Date>,
    pub stage: Stage,
    pub obs: String,
    pub place: Place,
}

#[derive(Debug, Default)]
pub struct Tally {
    pub symptom: Runs,
    pub other: Runs,
    pub pass: Runs,
    pub harness_error: bool,
    pub on_host: bool,
    pub unchecked: bool,
    /// Of the symptom runs.
    pub names_link_step: bool,
    pub compiler_hung: bool,
    pub prints: Vec<Print>,
    pub samples: Vec<Sample>,
}

/// What can be worked out about a row before its cell is locked.
pub struct Prepared<'a> {
    row: &'a Row<'a>,
    class: Class,
    print: Option<Print>,
}

impl<'a> Prepared<'a> {
    pub fn new(row: &'a Row<'a>, class: Class) -> Self {
        let failed = matches!(class, Class::Symptom | Class::OtherFailure);
        Self {
            row,
            class,
            print: failed.then(|| Signature::of(&row.obs).print()),
        }
    }
}

impl Tally {
    pub fn has_result(&self) -> bool {
        self.symptom.count > 0 || self.other.count > 0 || self.pass.count > 0
    }

    pub fn add(&mut self, Prepared { row, class, print }: Prepared) {
        let run = Runs {
            count: 1,
            envs: 1 << row.env as u8,
            first: row.date,
            last: row.date,
        };
        self.keep_sample(row, class, print.as_ref().map_or(0, Print::key));
        match class {
            Class::Symptom => {
                self.symptom = self.symptom.join(run);
                self.compiler_hung |= row.obs.stage == Stage::CompileTimeout;
                self.names_link_step = self.names_link_step || names_link_step(row.obs.output());
                print.into_iter().for_each(|print| self.keep_print(print));
            }
            Class::OtherFailure => self.other = self.other.join(run),
            Class::Pass => self.pass = self.pass.join(run),
            Class::PassOnHost => self.on_host = true,
            Class::Unchecked => self.unchecked = true,
            Class::NoResult => self.harness_error |= row.obs.stage != Stage::NotApplicable,
        }
    }

    fn keep_print(&mut self, print: Print) {
        if self.prints.last() == Some(&print) {
            return;
        }
        // Duplicates go whenever the vector would grow, which keeps it near the distinct count.
        if self.prints.len() == self.prints.capacity() {
            self.prints.sort_unstable();
            self.prints.dedup();
            self.prints.reserve_exact(self.prints.len().max(1));
        }
        self.prints.push(print);
    }

    /// Keeps the best few unlike runs of each class: the newest, then the first in byte order.
    fn keep_sample(&mut self, row: &Row, class: Class, likeness: u64) {
        let obs = shorten(row.obs.text());
        let peers = || {
            self.samples
                .iter()
                .enumerate()
                .filter(|(_, sample)| sample.class == class)
        };
        let rival = peers()
            .find(|(_, sample)| sample.likeness == likeness)
            .or_else(|| {
                peers()
                    .max_by_key(|(_, sample)| sample.rank())
                    .filter(|_| peers().count() >= limits::KEPT_OUTPUTS)
            });
        if rival.is_some_and(|(_, rival)| rival.rank() <= (Reverse(row.date), &obs, likeness)) {
            return;
        }
        let (stage, place) = (row.obs.stage, row.file.at_line(row.line));
        let sample = Sample {
            class,
            likeness,
            date: row.date,
            stage,
            obs: obs.into_owned(),
            place,
        };
        match rival {
            Some((index, _)) => self.samples[index] = sample,
            None => {
                self.samples.reserve_exact(1);
                self.samples.push(sample);
            }
        }
    }
}

impl Sample {
    pub fn rank(&self) -> (Reverse<Option<Date>>, &str, u64) {
        (Reverse(self.date), &self.obs, self.likeness)
    }
}

/// The start and the end of a long text. Cuts fall on white space, so that no private name is split
/// into a part that redaction would miss.
fn shorten(obs: &str) -> Cow<'_, str> {
    if obs.len() <= limits::KEPT_OUTPUT {
        return obs.into();
    }
    let head = &obs[..obs.floor_char_boundary(limits::KEPT_OUTPUT / 4 * 3)];
    let tail = &obs[obs.ceil_char_boundary(obs.len() - limits::KEPT_OUTPUT / 4)..];
    let line_end = head.rfind('\n').filter(|&end| end > head.len() / 2);
    let head = &head[..line_end.or_else(|| head.rfind([' ', '\n'])).unwrap_or(0)];
    let line_start = tail.find('\n').filter(|&start| start < tail.len() / 2);
    let tail = line_start
        .or_else(|| tail.find([' ', '\n']))
        .map_or("", |start| &tail[start + 1..]);
    format!(
        "{head}\n[{} bytes left out]\n{tail}",
        obs.len() - head.len() - tail.len()
    )
    .into()
}
