//! Warns of rows that count, but may not say what their writer meant.

use super::rows_by::{Rows, RowsBy};
use crate::catalog::{Config, Date, Obs, Stage, ToolchainId};
use crate::diagnostic::{Diagnostics, Place, Problem};

const DAY: i64 = 24 * 60 * 60;

/// A date that is this long after the one before it may be a mistake.
const LONGEST_GAP_IN_DAYS: i64 = 2 * 365;

const MEND_THE_DATE: &str = "mend the `date`, and the clock of the machine that wrote it";

/// What is odd about a row.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// The rule sees only what follows the stage line.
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

#[derive(Debug, Default)]
pub struct Doubts {
    doubts: RowsBy<Doubt>,
    /// The rows of each day, counted from 1970.
    days: RowsBy<i64>,
}

impl Doubts {
    pub fn add(&mut self, doubt: Doubt, file: &Place, line: usize) {
        self.doubts.add(doubt, file, line);
    }

    pub fn add_date(&mut self, date: Date, file: &Place, line: usize) {
        self.days.add(date.seconds() / DAY, file, line);
    }

    pub fn merge(&mut self, other: Self) {
        self.doubts.merge(other.doubts);
        self.days.merge(other.days);
    }

    /// The end of the last day before those that lie far past all others, if any do. No clock is
    /// asked, so that a catalog builds the same on any day.
    pub fn last_credible_date(&self) -> Option<Date> {
        Date::from_seconds((self.last_credible_day()? + 1) * DAY - 1)
    }

    /// The day before the first long gap that has no more rows after it than before it.
    fn last_credible_day(&self) -> Option<i64> {
        let all: usize = self.days.iter().map(|(_, rows)| rows.count).sum();
        let mut so_far = 0;
        for ((&day, rows), (&next, _)) in self.days.iter().zip(self.days.iter().skip(1)) {
            so_far += rows.count;
            if next - day > LONGEST_GAP_IN_DAYS && so_far >= all - so_far {
                return Some(day);
            }
        }
        None
    }

    pub fn report(&self, config: &Config, diagnostics: &Diagnostics) {
        for (doubt, rows) in self.doubts.iter() {
            let Problem { cause, fix } = doubt.problem(config);
            diagnostics.push(rows.first.warning(format!("{cause} ({rows})"), fix));
        }
        if let Some(last) = self.last_credible_day() {
            let later = self.days.iter().filter(|&(&day, _)| day > last);
            if let Some(rows) = Rows::sum(later.map(|(_, rows)| rows)) {
                diagnostics.push(rows.first.warning(
                    format!("this date is years past all others, and stays out of feeds ({rows})"),
                    MEND_THE_DATE,
                ));
            }
        }
    }
}

/// Whether a machine with no clock gave this date.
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

/// Whether a word is `rc=N` or `signal=N`. In `rc=0\nsum=3`, a harness escaped a line end twice.
fn is_status(word: &str) -> bool {
    match word.strip_prefix("rc=").or(word.strip_prefix("signal=")) {
        Some(value) => !value.contains(['\\', '=']),
        None => false,
    }
}
