//! What a cell's rows showed: counts, dates and a few outputs.

use super::excerpt;
use super::reading::CauseId;
use super::run::{Class, Shows, Why, read_output};
use super::runs::{Runs, earlier};
use super::tally::{Run, Sample, Tally};
use crate::catalog::{Date, Env, Stage};
use crate::diagnostic::Place;
use crate::limits;
use crate::logs::{Log, Reader};
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

/// About how many lines of an output make its message.
const MESSAGE_LINES: usize = 8;

/// What the runs of a cell showed. Only a cell that has rows has this.
///
/// The *counted* runs are those of the present text of the program. If only runs of earlier texts
/// have a result, those count instead.
#[derive(Debug)]
pub struct Evidence {
    /// All counted runs with a result. Each is in one of the next four too.
    pub runs: Runs,
    /// Those that show this issue.
    pub issue: Runs,
    /// Those that fail in another way.
    pub other: Runs,
    /// Symptoms with nothing to compare with.
    pub uncompared: Runs,
    /// Those that pass.
    pub pass: Runs,
    /// The counted runs with a result that were observed, and not reported by someone else.
    pub first_hand: Runs,
    /// Whether a symptom matches any counted run.
    pub has_symptoms: bool,
    /// What this cell's symptom runs were found to be.
    pub symptoms_show: Shows,
    /// The counted runs are of an earlier text of the program.
    pub stale: bool,
    /// The output of a symptom run names a step of linking.
    pub names_link_step: bool,
    /// In a symptom run, the compiler timed out.
    pub compiler_hung: bool,
    /// A few unlike outputs. The one that speaks for the cell comes first, and those set aside
    /// last.
    pub outputs: Vec<Output>,
    /// How many runs were set aside, for each reason.
    pub(super) set_aside: Vec<SetAside>,
    /// The cause and date of each run of a broken install.
    pub(super) of_broken_install: Vec<(CauseId, Option<Date>)>,
    /// The date of the earliest row, whatever came of it.
    pub(super) first_run: Option<Date>,
    /// The date of the earliest symptom run, counted or not.
    pub(super) first_seen: Option<Date>,
    /// All passes that have a date, counted or not, in no order.
    pub(super) dated_passes: Vec<DatedPass>,
    /// All runs, counted or not.
    pub(super) recorded: Recorded,
}

/// When and where a run passed. Passes sort by their date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DatedPass {
    pub date: Date,
    pub env: Env,
}

/// The runs of a cell that were set aside for one reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SetAside {
    /// What failed.
    pub why: Why,
    /// How many runs.
    pub runs: u32,
}

/// All rows of a cell: those of any text of the program, and those with no result too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Recorded {
    /// How many there are.
    pub rows: u32,
    /// How many of them have a result.
    pub results: u32,
    /// How many of them pass.
    pub passes: u32,
    /// The date of the latest that has a result.
    pub newest_result: Option<Date>,
}

/// What one run printed. It stands for all the cell's runs that look alike.
#[derive(Debug)]
pub struct Output {
    /// What the run shows.
    pub shows: Shows,
    /// Why it shows nothing, if the machine or the install failed.
    pub set_aside: Option<Why>,
    /// How far it got.
    pub stage: Stage,
    /// When it ran.
    pub date: Option<Date>,
    /// The stage line and the output.
    pub obs: Arc<str>,
    /// Where a second-hand run was reported.
    pub source: Option<String>,
    /// For diagnostics alone: the site never names a row's file.
    pub place: Place,
    message: OnceLock<String>,
}

impl Evidence {
    /// Sums up the runs of a cell, whose symptom runs were found to show `symptoms_show`.
    pub(super) fn new(tally: Tally, symptoms_show: Shows) -> Self {
        let mut evidence = Self {
            runs: Runs::default(),
            issue: Runs::default(),
            other: Runs::default(),
            uncompared: Runs::default(),
            pass: Runs::default(),
            first_hand: Runs::default(),
            has_symptoms: false,
            symptoms_show,
            stale: tally.is_stale(),
            names_link_step: false,
            compiler_hung: false,
            outputs: Vec::new(),
            set_aside: Vec::new(),
            of_broken_install: Vec::new(),
            first_run: tally.runs.iter().filter_map(|run| run.date).min(),
            first_seen: None,
            dated_passes: Vec::new(),
            recorded: Recorded::default(),
        };
        for run in tally.counted() {
            evidence.add_counted(run);
        }
        for run in &tally.runs {
            evidence.add_to_history(run);
        }
        evidence.set_aside.sort_by_key(|set_aside| set_aside.why);
        evidence.outputs = best_outputs(tally, symptoms_show);
        evidence
    }

    /// Adds a counted run to the sums that decide the cell's state.
    fn add_counted(&mut self, run: &Run) {
        let of_its_result = match shows(run.class, self.symptoms_show) {
            Shows::Issue => &mut self.issue,
            Shows::OtherFailure => &mut self.other,
            Shows::Uncompared => &mut self.uncompared,
            Shows::Pass => &mut self.pass,
            Shows::NoResult => return,
        };
        of_its_result.add(run.env, run.date);
        self.runs.add(run.env, run.date);
        if !run.is_second_hand {
            self.first_hand.add(run.env, run.date);
        }
        if run.class == Class::Symptom {
            self.has_symptoms = true;
            self.compiler_hung |= run.stage == Stage::CompileTimeout;
            self.names_link_step |= run.failure.as_ref().is_some_and(|how| how.names_link_step);
        }
    }

    /// Adds a run, counted or not, to the dates and totals that cover every text of the program.
    fn add_to_history(&mut self, run: &Run) {
        self.recorded.rows += 1;
        if run.class.has_result() {
            self.recorded.results += 1;
            self.recorded.newest_result = self.recorded.newest_result.max(run.date);
        }
        match run.class {
            Class::Symptom => self.first_seen = earlier(self.first_seen, run.date),
            Class::Pass => {
                self.recorded.passes += 1;
                if let Some(date) = run.date {
                    self.dated_passes.push(DatedPass { date, env: run.env });
                }
            }
            Class::SetAside(why) => self.add_set_aside(run, why),
            _ => {}
        }
    }

    fn add_set_aside(&mut self, run: &Run, why: Why) {
        match self.set_aside.iter_mut().find(|each| each.why == why) {
            Some(set_aside) => set_aside.runs += 1,
            None => self.set_aside.push(SetAside { why, runs: 1 }),
        }
        if why == Why::BrokenInstall
            && let Some(cause) = run.cause()
        {
            self.of_broken_install.push((cause, run.date));
        }
    }
}

/// What a run of this class shows, in a cell whose symptom runs show `symptoms_show`.
fn shows(class: Class, symptoms_show: Shows) -> Shows {
    match class {
        Class::Symptom => symptoms_show,
        Class::OtherFailure => Shows::OtherFailure,
        Class::Pass => Shows::Pass,
        Class::PassOnHost
        | Class::Unchecked
        | Class::SetAside(_)
        | Class::NoResult
        | Class::NotApplicable => Shows::NoResult,
    }
}

/// The order in which a cell lists its outputs.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    ShowsTheIssue,
    OtherResult,
    NoResult,
    SetAside,
}

impl Precedence {
    fn of(class: Class, symptoms_show: Shows) -> Self {
        if let Class::SetAside(_) = class {
            return Self::SetAside;
        }
        match shows(class, symptoms_show) {
            Shows::Issue => Self::ShowsTheIssue,
            Shows::OtherFailure | Shows::Uncompared | Shows::Pass => Self::OtherResult,
            Shows::NoResult => Self::NoResult,
        }
    }
}

/// The best few outputs of each class, from the runs that count and those that were set aside.
fn best_outputs(tally: Tally, symptoms_show: Shows) -> Vec<Output> {
    let counts_current_runs = tally.counts_current_runs();
    let mut samples = tally.samples;
    samples.retain(|sample| {
        let is_counted = sample.run.is_current == counts_current_runs;
        is_counted || matches!(sample.run.class, Class::SetAside(_))
    });
    let precedence = |sample: &Sample| Precedence::of(sample.run.class, symptoms_show);
    samples.sort_by(|a, b| (precedence(a), a.rank()).cmp(&(precedence(b), b.rank())));

    let mut kept_classes = Vec::new();
    let mut outputs = Vec::with_capacity(samples.len());
    for sample in samples {
        let class = sample.run.class;
        let kept_of_class = kept_classes.iter().filter(|&&kept| kept == class).count();
        if kept_of_class < limits::KEPT_OUTPUTS {
            kept_classes.push(class);
            outputs.push(Output::new(sample, symptoms_show));
        }
    }
    outputs
}

impl Output {
    fn new(sample: Sample, symptoms_show: Shows) -> Self {
        let run = sample.run;
        Self {
            shows: shows(run.class, symptoms_show),
            set_aside: match run.class {
                Class::SetAside(why) => Some(why),
                _ => None,
            },
            stage: run.stage,
            date: run.date,
            obs: sample.obs,
            source: sample.source,
            place: sample.place,
            message: OnceLock::new(),
        }
    }

    /// The first line of its `obs`, such as `RUN_FAIL rc=139 signal=11`.
    pub fn stage_line(&self) -> &str {
        &self.obs[..self.stage_line_end()]
    }

    /// What the compiler or the program printed.
    pub fn text(&self) -> &str {
        self.obs
            .get(self.stage_line_end() + 1..)
            .unwrap_or_default()
    }

    fn stage_line_end(&self) -> usize {
        memchr::memchr(b'\n', self.obs.as_bytes()).unwrap_or(self.obs.len())
    }

    /// Its text as the log reader sees it.
    pub fn log<'a>(&'a self, reader: &'a Reader) -> Log<'a> {
        read_output(reader, self.stage, self.text())
    }

    /// About eight lines around the cause, with each cut marked. It is made once, so ask for it
    /// only after redaction.
    pub fn message(&self, reader: &Reader) -> &str {
        self.message
            .get_or_init(|| self.log(reader).excerpt(MESSAGE_LINES))
    }

    /// Its text if that fits in `bytes`; else its start, cause and end, with each cut marked.
    pub fn excerpt_within(&self, reader: &Reader, bytes: usize) -> Cow<'_, str> {
        if self.text().len() <= bytes {
            return self.text().into();
        }
        excerpt::within(&self.log(reader), bytes).into()
    }

    /// Whether the compiler or the program failed.
    pub fn is_failure(&self) -> bool {
        matches!(
            self.shows,
            Shows::Issue | Shows::OtherFailure | Shows::Uncompared
        )
    }
}
