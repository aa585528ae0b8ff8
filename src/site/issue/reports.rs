//! "Report to the vendor" on an issue's page.

use crate::markup::{self, Html};
use crate::report::{Prefilled, Report};
use serde::Serialize;

/// One of `reports` in `issue.html`.
#[derive(Serialize)]
pub struct ReportBox<'a> {
    family: &'a str,
    tracker: &'a str,
    tracker_url: Option<&'a str>,
    prefilled: Option<Prefilled>,
    title: String,
    body: Html,
}

impl<'a> ReportBox<'a> {
    /// The box of one report. For a family without a tracker, it has the family's name in the
    /// tracker's place.
    pub fn new(report: Report<'a>) -> Self {
        let family = report.family;
        let tracker = family.tracker.as_ref();
        Self {
            family: &family.id,
            tracker: tracker.map_or(&family.long_name, |tracker| &tracker.name),
            tracker_url: tracker.and_then(|tracker| tracker.url.as_deref()),
            prefilled: report.prefilled(),
            body: markup::printed(&report.body),
            title: report.title,
        }
    }
}
