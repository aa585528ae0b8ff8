//! Cuts a long output down to the lines around its cause.

use super::Log;
use crate::prose;
use std::collections::BTreeSet;
use std::ops::Range;

/// Lines kept above a cause. gfortran prints the place, the source and a marker first.
const CONTEXT: usize = 3;

impl Log<'_> {
    /// About `most` lines that are not blank: the first ones, or those around the cause if it comes
    /// later. A line such as `[12 lines left out]` marks each cut.
    pub fn excerpt(&self, most: usize) -> String {
        let mut filled = Vec::new();
        for line in self.numbers() {
            if !self.is_printed_blank(line) {
                filled.push(self.printed(line));
            }
        }
        if filled.len() <= most {
            return filled.join("\n");
        }
        // From here on, a line is known by its position in `filled`.
        let mut telling = self.telling_lines();
        for line in &mut telling {
            *line = self.filled_lines_before(*line);
        }
        let window = window(&telling, most, filled.len());
        let kept: BTreeSet<usize> = window.chain(telling).collect();
        join_with_cut_marks(&filled, kept)
    }

    /// The numbers of the lines that no excerpt may lose: the machine's failure, or else the cause,
    /// or else the last line with a value.
    pub fn telling_lines(&self) -> Vec<usize> {
        let timed_out = false;
        if let Some(failure) = self.machine_failure(timed_out) {
            return vec![failure.line];
        }
        if let Some(lines) = self.cause_lines() {
            return lines;
        }
        Vec::from_iter(self.last_value_line())
    }

    fn is_printed_blank(&self, line: usize) -> bool {
        self.printed(line).trim().is_empty()
    }

    fn filled_lines_before(&self, line: usize) -> usize {
        (0..line)
            .filter(|&earlier| !self.is_printed_blank(earlier))
            .count()
    }
}

/// Chooses `length` lines in a row, of `total`. They are the first ones if those hold all the
/// `telling` lines, and else start a little above the first of them.
fn window(telling: &[usize], length: usize, total: usize) -> Range<usize> {
    if telling.iter().all(|&position| position < length) {
        return 0..length;
    }
    let latest_start = total - length;
    let start = telling[0].saturating_sub(CONTEXT).min(latest_start);
    start..start + length
}

/// Joins the lines at the `kept` positions, with a mark for each stretch of the others.
fn join_with_cut_marks(lines: &[&str], kept: BTreeSet<usize>) -> String {
    let mut excerpt = Vec::new();
    let mut next = 0;
    for position in kept {
        excerpt.extend(cut_mark(position - next));
        excerpt.push(lines[position].to_owned());
        next = position + 1;
    }
    excerpt.extend(cut_mark(lines.len() - next));
    excerpt.join("\n")
}

/// The line that stands for so many lines; `None` for none.
fn cut_mark(lines: usize) -> Option<String> {
    (lines > 0).then(|| format!("[{} left out]", prose::count(lines, "line")))
}
