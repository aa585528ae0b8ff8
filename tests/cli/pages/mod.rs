//! An issue's page and its reports.

mod issue_page;
mod reports;
