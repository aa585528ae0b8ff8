//! A static site generator for a catalog of programs that GPU compilers get wrong.
//!
//! `load → judge → publish → view → render → write`: each stage borrows the ones before it.
//! `docs/architecture.md` says what each must not know.

pub mod diagnostic;
pub mod diff;
pub mod explain;
pub mod import;
pub mod judge;
pub mod limits;
pub mod lint;
pub mod load;
pub mod markup;
pub mod model;
pub mod prose;
pub mod publish;
pub mod redact;
pub mod render;
pub mod scaffold;
pub mod serve;
pub mod syntax;
pub mod vendor;
pub mod view;
pub mod write;

mod memo;
mod pipeline;
mod relative;

pub use pipeline::{Built, Input, Job, Progress};
