//! The published scripts.

mod script;
