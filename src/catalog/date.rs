//! When a run happened.

use jiff::Timestamp;
use jiff::fmt::temporal::{DateTimePrinter, Pieces};
use jiff::tz::Offset;

const MICROSECONDS_IN_A_SECOND: i64 = 1_000_000;

/// An instant, to the microsecond. A time without a zone is taken as UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date(i64);

impl Date {
    /// Reads ISO 8601, with or without time and zone.
    pub fn parse(text: &str) -> Option<Self> {
        let pieces = Pieces::parse(text).ok()?;
        let civil = pieces.date().to_datetime(pieces.time().unwrap_or_default());
        let offset = pieces.to_numeric_offset().unwrap_or(Offset::UTC);
        let instant = offset.to_timestamp(civil).ok()?;
        Some(Self(instant.as_microsecond()))
    }

    /// The inverse of [`Self::seconds`]. `None` outside the years -9999 to 9999.
    pub fn from_seconds(seconds: i64) -> Option<Self> {
        Some(Self(Timestamp::from_second(seconds).ok()?.as_microsecond()))
    }

    /// The present moment.
    pub fn now() -> Self {
        Self(Timestamp::now().as_microsecond())
    }

    /// `2026-10-22`
    pub fn day(self) -> String {
        let date = Offset::UTC.to_datetime(self.instant()).date();
        let mut day = String::with_capacity("2026-10-22".len());
        // Writing to a string cannot fail.
        let _ = DateTimePrinter::new().print_date(&date, &mut day);
        day
    }

    /// `2026-10-22T09:14:03Z`
    pub fn rfc3339(self) -> String {
        format!("{:.0}", self.instant())
    }

    /// The whole seconds since the start of 1970.
    pub fn seconds(self) -> i64 {
        self.0 / MICROSECONDS_IN_A_SECOND
    }

    fn instant(self) -> Timestamp {
        Timestamp::from_microsecond(self.0).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zones_are_compared_as_instants() {
        let date = |text| Date::parse(text).unwrap();
        assert_eq!(date("2026-10-01"), date("2026-09-30T19:00:00-05:00"));
        assert_eq!(date("2026-10-01 08:00"), date("2026-10-01T08:00:00Z"));
        assert_eq!(
            date("2026-10-01T08:00:00.25+0200").rfc3339(),
            "2026-10-01T06:00:00Z"
        );
        assert_eq!(Date::parse("10/01/2026"), None);
    }
}
