//! The pages that look across issues, and `diff`.

mod diff;
mod pages;
