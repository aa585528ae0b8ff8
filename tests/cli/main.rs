//! Tests that run the real binary on small catalogs. They are one crate, so that they are linked once.

mod campaign;
mod constructs;
mod input;
mod messages;
mod output;
mod overviews;
mod pages;
mod privacy;
mod rows;
mod runner;
mod serve;
mod support;
mod templates;
mod terminal;
mod verdicts;
