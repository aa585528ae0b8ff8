//! One output, as lines with roles.

use super::tables::{BUILT_IN, Label, Rule};
use super::{Reader, Role};
use std::cell::OnceCell;

/// What is read of one line, in bytes. This bounds the work of backtracking engines.
const LONGEST_LINE: usize = 4096;

/// Whose output a log is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// A compiler's or a linker's.
    Compile,
    /// A program's, with that of its runtime and its launcher.
    Run,
}

/// An output, split into lines. Lines are numbered from 0, and classed when first asked for.
#[derive(Debug)]
pub struct Log<'a> {
    pub(super) reader: &'a Reader,
    pub(super) output: &'a str,
    pub(super) phase: Phase,
    pub(super) has_succeeded: bool,
    lines: OnceCell<Vec<Line<'a>>>,
}

#[derive(Debug)]
struct Line<'a> {
    printed: &'a str,
    text: OnceCell<&'a str>,
    rule: OnceCell<Option<&'a Rule>>,
}

impl<'a> Line<'a> {
    fn new(printed: &'a str) -> Self {
        Self {
            printed,
            text: OnceCell::new(),
            rule: OnceCell::new(),
        }
    }
}

impl Reader {
    /// Reads an output that has LF line ends and no colour codes.
    pub fn read<'a>(&'a self, output: &'a str, phase: Phase) -> Log<'a> {
        Log {
            reader: self,
            output,
            phase,
            has_succeeded: false,
            lines: OnceCell::new(),
        }
    }
}

impl<'a> Log<'a> {
    /// The same output, of a step that is known to have exited with status 0.
    #[must_use]
    pub fn of_success(mut self) -> Self {
        self.has_succeeded = true;
        self
    }

    fn lines(&self) -> &[Line<'a>] {
        self.lines.get_or_init(|| {
            let ends = memchr::memchr_iter(b'\n', self.output.as_bytes());
            let mut lines = Vec::with_capacity(ends.clone().count() + 1);
            let mut start = 0;
            for end in ends {
                lines.push(Line::new(&self.output[start..end]));
                start = end + 1;
            }
            if start < self.output.len() {
                lines.push(Line::new(&self.output[start..]));
            }
            lines
        })
    }

    /// The numbers of all lines, blank ones included.
    pub fn numbers(&self) -> std::ops::Range<usize> {
        0..self.lines().len()
    }

    /// The whole output.
    pub fn output(&self) -> &'a str {
        self.output
    }

    /// Where a line starts in the output, in bytes.
    pub fn offset(&self, number: usize) -> usize {
        (0..number).map(|line| self.printed(line).len() + 1).sum()
    }

    /// A line as it was printed.
    pub fn printed(&self, number: usize) -> &'a str {
        self.lines()[number].printed
    }

    /// A line without a launcher's prefix and without trailing blanks.
    pub fn line(&self, number: usize) -> &'a str {
        let Line { printed, text, .. } = &self.lines()[number];
        text.get_or_init(|| {
            let line = &printed[..printed.floor_char_boundary(LONGEST_LINE)];
            let prefix = BUILT_IN.prefix.regex().find(line.as_bytes());
            line[prefix.map_or(0, |prefix| prefix.end())..].trim_ascii_end()
        })
    }

    /// The role of a line; `None` if it is blank, or if the tables do not know it.
    pub fn role(&self, number: usize) -> Option<Role> {
        if self.is_caret(number) || self.is_caret(number + 1) && !self.line(number).is_empty() {
            return Some(Role::Source);
        }
        let role = self.rule(number)?.role;
        let may_be_the_programs = role == Role::Diagnostic && self.phase == Phase::Run;
        (!may_be_the_programs).then_some(role)
    }

    pub(super) fn label(&self, number: usize) -> Option<&'a Label> {
        self.rule(number)?.label.as_ref()
    }

    fn rule(&self, number: usize) -> Option<&'a Rule> {
        let rule = &self.lines()[number].rule;
        *rule.get_or_init(|| self.reader.rule_for(self.line(number)))
    }

    fn is_caret(&self, number: usize) -> bool {
        self.numbers().contains(&number)
            && memchr::memchr(b'^', self.printed(number).as_bytes()).is_some()
            && BUILT_IN.caret.is_match(self.line(number))
    }

    /// Whether a line has text that the tables do not know.
    pub(super) fn is_unknown(&self, number: usize) -> bool {
        self.role(number).is_none() && !self.line(number).is_empty()
    }

    /// What stands for a run that has no cause: the lines that the tables do not know, or else
    /// all but the launcher's.
    pub fn own_lines(&self) -> Vec<usize> {
        let unknown: Vec<usize> = self
            .numbers()
            .filter(|&line| self.is_unknown(line))
            .collect();
        if !unknown.is_empty() {
            return unknown;
        }
        let is_own = |&line: &usize| self.role(line).is_some_and(|role| !role.is_launcher());
        self.numbers().filter(is_own).collect()
    }
}
