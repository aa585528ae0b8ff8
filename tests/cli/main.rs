//! Tests that run the real binary on small catalogs. They are one crate, so that they are linked once.

mod checkout;
mod controls;
mod diagnostics;
mod diff;
mod explain;
mod issue_page;
mod limits;
mod lint;
mod order;
mod output;
mod overviews;
mod redaction;
mod reports;
mod rules_cells;
mod rules_runs;
mod rules_status;
mod saved_files;
mod scaffold;
mod script;
mod serve;
mod support;
mod terminal;
