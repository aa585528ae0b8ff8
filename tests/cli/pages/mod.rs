//! An issue's page and its reports.

mod digest;
mod groups;
mod honesty;
mod issue_page;
mod programs;
mod report_versions;
mod reports;
mod snapshots;

use crate::support::Catalog;

/// The report of issue `x` for family `a`.
#[track_caller]
fn report(catalog: &Catalog) -> String {
    catalog.run("report x --family a").exits(0).stdout
}

/// The text after the first `start`, up to the next `end`. Both must be there.
#[track_caller]
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let found = text
        .split_once(start)
        .and_then(|(_, rest)| rest.split_once(end));
    found
        .unwrap_or_else(|| panic!("no {start:?} and then {end:?} in:\n{text:.6000}"))
        .0
}
