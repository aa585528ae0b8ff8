//! The English of the site and of its reports: labels, and sentences made from verdicts.

pub mod cells;
pub mod history;
pub mod issue;
pub mod labels;
pub mod runs;
pub mod summary;
pub mod titles;
