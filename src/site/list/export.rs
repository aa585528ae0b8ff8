//! The lines that the list's "Export CSV" chooses from. The page loads them on first use.

use super::data::ListData;
use crate::site::issue::{CSV_HEADER, IssueEntry};
use crate::view::SiteView;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Export {
    header: &'static str,
    /// For each row, a line for each of its statuses. A defect can be fixed in one family and open
    /// in another, and the export has the status of those that the reader has chosen.
    lines: Vec<Vec<String>>,
}

impl Export {
    pub fn new(site: &SiteView, data: &ListData) -> Self {
        let mut lines = Vec::new();
        for (head, row) in site.defects().zip(&data.rows) {
            let entry = IssueEntry::new(site, head, String::new());
            let of_row = row.statuses.iter().map(|each| {
                let release = each.release.map(|release| &site.config.releases[release]);
                entry.csv_line_as(each.status, release.map(|release| release.version.as_str()))
            });
            lines.push(of_row.collect());
        }
        Self {
            header: CSV_HEADER,
            lines,
        }
    }
}
