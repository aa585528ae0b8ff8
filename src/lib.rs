//! A static site generator for a catalog of programs that GPU compilers get wrong.
//!
//! Start at [`pipeline`], which has the stages in order. The modules are listed here from the
//! lowest layer to the highest, and each imports only those in the groups before its own.
//! `tests/layers.rs` keeps it so, and `docs/architecture.md` has a glossary.

pub mod keyword;
pub mod limits;
pub mod memo;
pub mod prose;

pub mod diagnostic;
pub mod logs;
pub mod syntax;

pub mod catalog;

pub mod input;
pub mod paths;
pub mod verdict;

pub mod markup;
pub mod privacy;

pub mod wording;

pub mod view;

pub mod diff;
pub mod report;
pub mod runner;

pub mod site;

pub mod output;

pub mod pipeline;

pub mod campaign;

pub mod commands;
