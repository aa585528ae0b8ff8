//! Every limit on input. `docs/catalog.md` lists them for users.

use std::time::Duration;

const MIB: usize = 1 << 20;

/// One line of a rows file, in bytes.
pub const ROW_LINE: usize = 32 * MIB;
/// A program or a control, in bytes.
pub const SOURCE: usize = 16 * MIB;
/// `catalog.toml`, an `issue.md`, a prose page or a template, in bytes.
pub const METADATA: usize = 2 * MIB;
/// A support file, a static file, or an index of a checkout once unpacked, in bytes.
pub const DATA: usize = 128 * MIB;
/// Folders inside one another.
pub const FOLDER_DEPTH: usize = 32;
/// An id or a page name, in bytes: with an extension it must still be a file name.
pub const NAME: usize = 200;
/// Backtracking steps of one pattern on one text.
pub const BACKTRACKS: usize = 40_000_000;
/// The time that one pattern with look-around may spend on one long text.
pub const PATTERN_TIME: Duration = Duration::from_secs(3);
/// What is published of one run's output, in bytes. Verdicts read all of it.
pub const KEPT_OUTPUT: usize = 64 << 10;
/// Distinct outputs that a cell keeps for each class of run.
pub const KEPT_OUTPUTS: usize = 3;

/// A limit in bytes, as users read it.
pub fn in_mib(bytes: usize) -> String {
    format!("{} MiB", bytes / MIB)
}
