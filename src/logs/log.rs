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

/// One line, and what has been worked out about it so far.
#[derive(Debug)]
struct Line<'a> {
    printed: &'a str,
    /// Without a launcher's prefix and without trailing blanks.
    text: OnceCell<&'a str>,
    /// The first rule that matches `text`.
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
    /// Notes that the step which printed this output exited with status 0.
    #[must_use]
    pub fn of_success(mut self) -> Self {
        self.has_succeeded = true;
        self
    }

    fn lines(&self) -> &[Line<'a>] {
        self.lines.get_or_init(|| split_into_lines(self.output))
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
        text.get_or_init(|| text_of(printed))
    }

    /// The role of a line; `None` if it is blank, or if the tables do not know it.
    pub fn role(&self, number: usize) -> Option<Role> {
        if self.is_caret(number) || self.is_above_a_caret(number) {
            return Some(Role::Source);
        }
        let role = self.rule(number)?.role;
        if role == Role::Diagnostic && self.phase == Phase::Run {
            // The program may have printed `error: ...` itself.
            return None;
        }
        Some(role)
    }

    /// The fault or the signal that a line names, if it names one.
    pub(super) fn label(&self, number: usize) -> Option<&'a Label> {
        self.rule(number)?.label.as_ref()
    }

    fn rule(&self, number: usize) -> Option<&'a Rule> {
        let rule = &self.lines()[number].rule;
        *rule.get_or_init(|| self.reader.rule_for(self.line(number)))
    }

    /// Whether there is such a line, and it only points into the line above, as `  ~~^~~` does.
    fn is_caret(&self, number: usize) -> bool {
        // Few lines have a `^`, and looking for one is cheaper than the pattern.
        self.numbers().contains(&number)
            && memchr::memchr(b'^', self.printed(number).as_bytes()).is_some()
            && BUILT_IN.caret.is_match(self.line(number))
    }

    fn is_above_a_caret(&self, number: usize) -> bool {
        self.is_caret(number + 1) && !self.line(number).is_empty()
    }

    /// Whether a line has text that the tables do not know.
    pub(super) fn is_unknown(&self, number: usize) -> bool {
        self.role(number).is_none() && !self.line(number).is_empty()
    }

    /// What the program or the compiler itself printed, as far as that can be told. A run that has
    /// no cause is compared by these lines.
    ///
    /// They are the lines that the tables do not know. If the tables know every line, they are all
    /// but the launcher's.
    pub fn own_lines(&self) -> impl Iterator<Item = &'a str> {
        self.own_line_numbers().map(|number| self.line(number))
    }

    /// The number of the last of the [own lines](Self::own_lines) that has a `=`, as `sum=36` does.
    pub fn last_value_line(&self) -> Option<usize> {
        self.own_line_numbers()
            .rfind(|&number| self.line(number).contains('='))
    }

    fn own_line_numbers(&self) -> impl DoubleEndedIterator<Item = usize> {
        let has_unknown_lines = self.numbers().any(|number| self.is_unknown(number));
        self.numbers().filter(move |&number| {
            if has_unknown_lines {
                self.is_unknown(number)
            } else {
                self.role(number).is_some_and(|role| !role.is_launcher())
            }
        })
    }
}

fn split_into_lines(output: &str) -> Vec<Line<'_>> {
    let ends = memchr::memchr_iter(b'\n', output.as_bytes());
    let mut lines = Vec::with_capacity(ends.clone().count() + 1);
    let mut start = 0;
    for end in ends {
        lines.push(Line::new(&output[start..end]));
        start = end + 1;
    }
    if start < output.len() {
        lines.push(Line::new(&output[start..]));
    }
    lines
}

/// The part of a printed line that the rules see: `sum=3`, of `[0] sum=3  `.
fn text_of(printed: &str) -> &str {
    let line = &printed[..printed.floor_char_boundary(LONGEST_LINE)];
    let start = match BUILT_IN.prefix.regex().find(line.as_bytes()) {
        Some(prefix) => prefix.end(),
        None => 0,
    };
    line[start..].trim_ascii_end()
}
