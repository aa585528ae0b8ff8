//! Directives and clauses, as the build reads and lists them.

mod spellings;
