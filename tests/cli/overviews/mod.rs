//! The pages that look across issues, and `diff`.

mod changes;
mod diff;
mod pages;
mod releases;
