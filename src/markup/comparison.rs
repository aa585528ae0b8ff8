//! How a control differs from the program, comments, blank lines and indentation aside.

use super::{Html, escape};
use crate::catalog::Source;
use crate::prose;
use similar::{Algorithm, DiffOp, DiffTag};
use std::ops::Range;

/// The unchanged lines shown on each side of a change.
const CONTEXT: usize = 2;
/// Myers' algorithm is quadratic on unlike texts: past this many lines, all count as changed.
const MOST_COMPARED: usize = 3000;
const MOST_SHOWN: usize = 200;
const LONGEST_LINE: usize = 600;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Same,
    Removed,
    Added,
    /// Stands for the unchanged lines between two changes.
    Gap,
}

struct Line {
    sign: Sign,
    text: String,
    /// The words that changed.
    marks: Vec<Range<usize>>,
}

/// The changed lines of a control with their context, for a page or a report.
pub struct Comparison {
    lines: Vec<Line>,
    /// The changed lines that there was no room for.
    left_out: usize,
}

impl Comparison {
    /// What must change in `program` to give `control`.
    pub fn new(program: &Source, control: &Source) -> Self {
        let old = filled_lines(&program.lexed.code);
        let new = filled_lines(&control.lexed.code);

        let mut comparison = Self {
            lines: Vec::new(),
            left_out: 0,
        };
        let hunks = similar::group_diff_ops(operations(&old, &new), CONTEXT);
        for (index, hunk) in hunks.iter().enumerate() {
            if index > 0 {
                comparison.push(Sign::Gap, &[""], &[]);
            }
            for operation in hunk {
                let before = &old[operation.old_range()];
                let after = &new[operation.new_range()];
                if operation.tag() == DiffTag::Equal {
                    comparison.push(Sign::Same, before, &[]);
                } else {
                    comparison.push(Sign::Removed, before, after);
                    comparison.push(Sign::Added, after, before);
                }
            }
        }
        comparison
    }

    /// Each line is marked against the one in the same position of `others`.
    fn push(&mut self, sign: Sign, lines: &[&str], others: &[&str]) {
        // Half the room at most, so that a long removal leaves some for what replaces it.
        let room = MOST_SHOWN
            .saturating_sub(self.lines.len())
            .min(MOST_SHOWN / 2);
        if matches!(sign, Sign::Removed | Sign::Added) {
            self.left_out += lines.len().saturating_sub(room);
        }
        for (index, line) in lines.iter().take(room).enumerate() {
            let marks = match others.get(index) {
                Some(other) if other.len().max(line.len()) <= LONGEST_LINE => {
                    changed_words(line, other)
                }
                _ => Vec::new(),
            };
            let text = prose::clip(line, LONGEST_LINE);
            self.lines.push(Line { sign, text, marks });
        }
    }

    /// Whether the two have the same code.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The content of a `<pre>`: an element for each line, with the changed words marked.
    pub fn html(&self) -> Html {
        let mut out = String::new();
        for line in &self.lines {
            let (opening, closing) = match line.sign {
                Sign::Same => ("<span>  ", "\n</span>"),
                Sign::Removed => ("<del>- ", "\n</del>"),
                Sign::Added => ("<ins>+ ", "\n</ins>"),
                Sign::Gap => ("<span class=gap>  ⋯", "\n</span>"),
            };
            out.push_str(opening);
            let mut copied = 0;
            for mark in &line.marks {
                escape(&mut out, &line.text[copied..mark.start]);
                out.push_str("<mark>");
                escape(&mut out, &line.text[mark.clone()]);
                out.push_str("</mark>");
                copied = mark.end;
            }
            escape(&mut out, &line.text[copied..]);
            out.push_str(closing);
        }
        Html::new(&(out + &self.cut_note()))
    }

    /// In the form of a unified diff, without line numbers.
    pub fn text(&self) -> String {
        let mut out = String::new();
        for line in &self.lines {
            let sign = match line.sign {
                Sign::Same => " ",
                Sign::Removed => "-",
                Sign::Added => "+",
                Sign::Gap => "@@",
            };
            out.extend([sign, &line.text, "\n"]);
        }
        out + &self.cut_note()
    }

    fn cut_note(&self) -> String {
        match self.left_out {
            0 => String::new(),
            lines => format!("[{lines} more changed lines left out]\n"),
        }
    }
}

fn filled_lines(code: &str) -> Vec<&str> {
    let lines = code.lines().map(str::trim_end);
    lines.filter(|line| !line.is_empty()).collect()
}

/// The steps from `old` to `new`. Indentation does not count as a change.
fn operations(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let old: Vec<&str> = old.iter().map(|line| line.trim_start()).collect();
    let new: Vec<&str> = new.iter().map(|line| line.trim_start()).collect();
    let same_start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let from_the_end = std::iter::zip(
        old[same_start..].iter().rev(),
        new[same_start..].iter().rev(),
    );
    let same_end = from_the_end.take_while(|(a, b)| a == b).count();
    let old_len = old.len() - same_start - same_end;
    let new_len = new.len() - same_start - same_end;
    if old_len > 0 && new_len > 0 && old_len + new_len <= MOST_COMPARED {
        return similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    }

    // All that lies between the common start and the common end is one change.
    let mut operations = vec![
        DiffOp::Equal {
            old_index: 0,
            new_index: 0,
            len: same_start,
        },
        DiffOp::Replace {
            old_index: same_start,
            old_len,
            new_index: same_start,
            new_len,
        },
        DiffOp::Equal {
            old_index: same_start + old_len,
            new_index: same_start + new_len,
            len: same_end,
        },
    ];
    operations.retain(|step| !step.old_range().is_empty() || !step.new_range().is_empty());
    operations
}

/// The parts of `line` that `other` lacks; none when the two have little in common.
fn changed_words(line: &str, other: &str) -> Vec<Range<usize>> {
    let ours = words(line);
    let theirs = words(other);
    let operations = similar::capture_diff_slices(Algorithm::Myers, &ours, &theirs);
    if similar::diff_ratio(&operations, ours.len(), theirs.len()) < 0.5 {
        return Vec::new();
    }
    let offset_of = |word: usize| ours[..word].iter().map(|word| word.len()).sum::<usize>();
    let mut marks = Vec::new();
    for operation in operations {
        let changed = operation.old_range();
        let bytes = offset_of(changed.start)..offset_of(changed.end);
        if operation.tag() != DiffTag::Equal && !line[bytes.clone()].trim().is_empty() {
            marks.push(bytes);
        }
    }
    marks
}

/// Each name or number, and each other character alone.
fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let name_end = rest.find(|c: char| !c.is_alphanumeric() && c != '_');
        let length = name_end.unwrap_or(rest.len()).max(first.len_utf8());
        words.push(&rest[..length]);
        rest = &rest[length..];
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changed_words_are_marked_only_in_lines_that_are_alike() {
        let line = "map(tofrom: a)";
        let marks = changed_words(line, "map(to: a)");
        let marked: Vec<&str> = marks.into_iter().map(|mark| &line[mark]).collect();
        assert_eq!(marked, ["tofrom"]);
        assert!(changed_words(line, "return 0;").is_empty());
    }
}
