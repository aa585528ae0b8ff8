//! Making rows: by a campaign, which fills one toolchain's cells on one target, or one at a time
//! from another harness.
//!
//! A campaign goes through these steps:
//!
//! 1. It takes a [`Claim`] on its column, so that no second campaign makes the same runs.
//! 2. [`plan()`] lists the runs that the cells lack. The rows are the record of progress, which is
//!    why a campaign that was killed can simply be started again.
//! 3. [`Campaign::carry_out`] hands each run to the [`runner`](crate::runner), in a process of its
//!    own, and appends each row to a [`RowsFile`] as it comes.
//!
//! Nothing here compiles, runs or judges a program. For one row from outside, see [`Observation`].

mod claim;
mod drive;
mod observation;
mod plan;
mod processes;
mod rows_file;

pub use claim::Claim;
pub use drive::{Campaign, Outcome, Summary};
pub use observation::{Observation, Step};
pub use plan::{Goal, Need, PlannedRun, plan};
pub use processes::Launcher;
pub use rows_file::{RowsFile, WrittenRow};
