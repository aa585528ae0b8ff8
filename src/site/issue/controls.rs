//! The controls on an issue's page: each one's change, its results and its difference.

use crate::catalog::{ControlId, ToolchainId};
use crate::markup::{self, Comparison, Html};
use crate::verdict::Staleness;
use crate::view::{IssueDetails, IssueView, Link};
use crate::wording::issue::control_settings;
use crate::wording::summary::{self, ResultLine};
use serde::Serialize;

/// One of `page.controls`.
#[derive(Serialize)]
pub struct Control<'a> {
    id: &'a str,
    change: Html,
    /// Empty when it has no row.
    results: Vec<ResultLine>,
    /// All its results come from an earlier text of it.
    stale: bool,
    /// Its flags, arguments and so on, where they are not the issue's.
    settings: Vec<String>,
    /// `None` when it has the program's code.
    diff: Option<Html>,
    source: Option<Html>,
    file: Link,
    /// The file that it changes, where the program has several.
    changes_file: Option<String>,
}

impl<'a> Control<'a> {
    /// One control of the issue, with its results on every toolchain.
    pub fn new(details: &IssueDetails<'a>, id: ControlId) -> Self {
        let config = details.site.config;
        let IssueView { issue, verdict, .. } = details.view;
        let control = &issue.controls[id];
        let cells = &verdict.controls[id];
        let download = &details.downloads.controls[id];
        let toolchains: Vec<ToolchainId> = config.toolchains.indices().collect();
        let has_several_files = details.downloads.program.len() > 1;
        Self {
            id: &control.name,
            change: markup::inline(&control.change),
            results: summary::results(config, issue.outcome, cells, &toolchains),
            stale: Staleness::of(cells.values()) == Staleness::All,
            settings: control_settings(issue, control),
            diff: details.comparisons[id].as_ref().map(Comparison::html),
            source: control.own_source.as_ref().map(markup::highlight_source),
            file: download.link(),
            changes_file: has_several_files.then(|| download.name.clone()),
        }
    }
}
