//! Reads `[logs]`: the lines that a catalog adds to the log reader's tables.

use crate::diagnostic::{Checked, Problem};
use crate::input::Fields;
use crate::logs::{LinePattern, OwnLines, Reader};

/// The reader for this catalog's outputs.
pub fn reader(top: &mut Fields) -> Reader {
    let Some(mut fields) = top.table("logs") else {
        return Reader::default();
    };
    let mut patterns = |key| fields.list_of(key, pattern).unwrap_or_default();
    Reader::new(OwnLines {
        error: patterns("error"),
        machine: patterns("machine"),
        ignore: patterns("ignore"),
        launcher: patterns("launcher"),
    })
}

fn pattern(source: &str) -> Checked<LinePattern> {
    let fix = "write a regular expression for part of one line, without flags or look-around";
    LinePattern::new(source).map_err(|cause| Problem::new(cause, fix))
}
