//! Reads what a compiler, a program or a launcher printed, and finds why the run failed.
//!
//! All knowledge of tools is in `tools.toml`. A [`Reader`] holds those tables and a catalog's own
//! lines; a [`Log`] is one output as the reader sees it. Verdicts, messages, the search and
//! `run.sh` all go by this one reading: the last two get the rules as [`Tables`].
//!
//! ```
//! use offtarget_site::logs::{Phase, Reader};
//!
//! let output = "a.c:3:1: warning: unused\na.c:9:2: error: bad clause\n1 error generated.\n";
//! let reader = Reader::default();
//! let cause = reader.read(output, Phase::Compile).cause().unwrap();
//! assert_eq!(cause.lines, [1]);
//! assert_eq!(cause.key, "bad clause");
//! ```

mod cause;
mod excerpt;
mod log;
mod machine;
mod pattern;
mod prefilter;
mod reader;
mod required;
mod role;
mod tables;

pub use cause::{Cause, CauseKind};
pub use log::{Log, Phase};
pub use machine::MachineFailure;
pub use pattern::LinePattern;
pub use reader::{OwnLines, Reader};
pub use role::{Fault, Role};
pub use tables::Tables;
