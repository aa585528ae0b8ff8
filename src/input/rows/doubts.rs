//! Warns of rows that count, but may not say what their writer meant.

use super::rows_by::{Rows, RowsBy};
use crate::catalog::{Config, Date, Obs, Stage, ToolchainId};
use crate::diagnostic::{Diagnostics, Place, Problem};

/// In seconds.
const DAY: i64 = 24 * 60 * 60;

/// A date that is more than this long after the one before it may be a mistake.
const LONGEST_GAP_IN_DAYS: i64 = 2 * 365;

const MEND_THE_DATE: &str = "mend the `date`, and the clock of the machine that wrote it";

/// What is odd about a row.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// Its stage line has output, which most patterns do not see: they read what follows that line.
    OutputOnTheStageLine,
    /// Its toolchain has a `since`, which cannot tell whether the row is older.
    Undated(ToolchainId),
    /// Dated in the last century, and so taken as undated.
    ClockNotSet,
}

impl Doubt {
    fn problem(&self, config: &Config) -> Problem {
        match self {
            Self::OutputOnTheStageLine => Problem::new(
                "`obs` has output on its stage line, where no pattern sees it",
                "end the stage line, such as `RUN_OK rc=0`, with a line end",
            ),
            Self::Undated(toolchain) => Problem::new(
                format!(
                    "`{}` has a `since`, and a run with no date counts however old it is",
                    config.toolchains[*toolchain].id
                ),
                "give each row its `date`, or delete those from before the install was mended",
            ),
            Self::ClockNotSet => Problem::new(
                "a date before the year 2000 is taken as no date",
                MEND_THE_DATE,
            ),
        }
    }
}

/// The doubtful rows, and what it takes to find those whose date is far off.
#[derive(Debug, Default)]
pub struct Doubts {
    doubts: RowsBy<Doubt>,
    /// The rows of each day, counted from 1970.
    days: RowsBy<i64>,
}

impl Doubts {
    /// Notes a doubt about the row on this line of a file.
    pub fn add(&mut self, doubt: Doubt, file: &Place, line: usize) {
        self.doubts.add(doubt, file, line);
    }

    /// Notes the date of a row. Whether it is credible shows only when all dates are known.
    pub fn add_date(&mut self, date: Date, file: &Place, line: usize) {
        self.days.add(date.seconds() / DAY, file, line);
    }

    /// Adds what another thread has noted.
    pub fn merge(&mut self, other: Self) {
        self.doubts.merge(other.doubts);
        self.days.merge(other.days);
    }

    /// The latest date to believe, if some rows are dated years past all others: the last second of
    /// the day before that gap. No clock is asked, so that a catalog builds the same on any day.
    pub fn last_credible_date(&self) -> Option<Date> {
        let start_of_next_day = (self.last_credible_day()? + 1) * DAY;
        Date::from_seconds(start_of_next_day - 1)
    }

    /// The day before the first long gap that has no more rows after it than before it.
    fn last_credible_day(&self) -> Option<i64> {
        let all_rows = self.days.total();
        let mut rows_before = 0;
        let mut previous_day = None;
        for (&day, rows) in self.days.iter() {
            let rows_after = all_rows - rows_before;
            if let Some(previous_day) = previous_day
                && day - previous_day > LONGEST_GAP_IN_DAYS
                && rows_after <= rows_before
            {
                return Some(previous_day);
            }
            rows_before += rows.count;
            previous_day = Some(day);
        }
        None
    }

    /// The rows that are dated past the last credible day, if there are any.
    fn rows_dated_too_late(&self) -> Option<Rows> {
        let last_day = self.last_credible_day()?;
        let later = self.days.iter().filter(|&(&day, _)| day > last_day);
        Rows::sum(later.map(|(_, rows)| rows))
    }

    /// Gives one warning for each kind of doubt, at the first row that raised it.
    pub fn report(&self, config: &Config, diagnostics: &Diagnostics) {
        for (doubt, rows) in self.doubts.iter() {
            let Problem { cause, fix } = doubt.problem(config);
            diagnostics.push(rows.first.warning(format!("{cause} ({rows})"), fix));
        }
        if let Some(rows) = self.rows_dated_too_late() {
            diagnostics.push(rows.first.warning(
                format!("this date is years past all others, and stays out of feeds ({rows})"),
                MEND_THE_DATE,
            ));
        }
    }
}

/// Whether a date is so early that it must come from a machine whose clock was never set.
pub fn is_from_an_unset_clock(date: Date) -> bool {
    const YEAR_2000: i64 = 946_684_800;
    date.seconds() < YEAR_2000
}

/// Whether a stage line has more than its stage, `rc=N` and `signal=N`. A stage that is no result
/// may give its reason there.
pub fn has_output_on_the_stage_line(obs: &Obs) -> bool {
    if matches!(obs.stage, Stage::HarnessError | Stage::NotApplicable) {
        return false;
    }
    let mut after_the_stage = obs.stage_line().split_ascii_whitespace().skip(1);
    !after_the_stage.all(is_status)
}

/// Whether a word is `rc=N` or `signal=N`, and no more. A harness that escapes its line ends twice
/// writes `rc=0\nsum=3` as one word, which is not.
fn is_status(word: &str) -> bool {
    match word.strip_prefix("rc=").or(word.strip_prefix("signal=")) {
        Some(value) => !value.contains(['\\', '=']),
        None => false,
    }
}
