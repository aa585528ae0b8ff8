//! Cuts a long output down to the lines around its cause.

use super::Log;
use crate::prose;
use std::collections::BTreeSet;

/// Lines kept above a cause. gfortran prints the place, the source and a marker first.
const CONTEXT: usize = 3;

impl Log<'_> {
    /// About `most` lines that are not blank: the first ones, or those around the cause if it comes
    /// later. A line such as `[12 lines left out]` marks each cut.
    pub fn excerpt(&self, most: usize) -> String {
        let is_filled = |&line: &usize| !self.printed(line).trim().is_empty();
        let filled: Vec<&str> = self
            .numbers()
            .filter(is_filled)
            .map(|line| self.printed(line))
            .collect();
        if filled.len() <= most {
            return filled.join("\n");
        }
        let position = |line: usize| (0..line).filter(is_filled).count();
        let telling: Vec<usize> = self.telling_lines().into_iter().map(position).collect();
        let start = match (telling.first(), telling.last()) {
            (Some(first), Some(&last)) if last >= most => {
                first.saturating_sub(CONTEXT).min(filled.len() - most)
            }
            _ => 0,
        };
        let kept: BTreeSet<usize> = (start..start + most).chain(telling).collect();

        let mut lines = Vec::new();
        let mut next = 0;
        for position in kept {
            lines.extend(cut_mark(position - next));
            lines.push(filled[position].to_owned());
            next = position + 1;
        }
        lines.extend(cut_mark(filled.len() - next));
        lines.join("\n")
    }

    /// The lines that no excerpt may lose: the machine's failure, the cause, or else the last
    /// line with a value.
    pub fn telling_lines(&self) -> Vec<usize> {
        if let Some(failure) = self.machine_failure(false) {
            return vec![failure.line];
        }
        match self.cause() {
            Some(cause) => cause.lines,
            None => self.last_value_line().into_iter().collect(),
        }
    }

    /// The last of the program's own lines that has a `=`.
    pub fn last_value_line(&self) -> Option<usize> {
        let own_lines = self.own_lines().into_iter();
        own_lines.rev().find(|&line| self.line(line).contains('='))
    }
}

fn cut_mark(lines: usize) -> Option<String> {
    (lines > 0).then(|| format!("[{} left out]", prose::count(lines, "line")))
}
