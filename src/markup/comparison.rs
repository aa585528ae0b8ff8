//! How a control differs from the program, comments, blank lines and indentation aside.

use super::{Html, escape};
use crate::catalog::Source;
use crate::prose;
use similar::{Algorithm, DiffOp, DiffTag};
use std::iter::zip;
use std::ops::Range;

/// The unchanged lines shown on each side of a change.
const CONTEXT: usize = 2;
/// Myers' algorithm is quadratic on unlike texts: past this many lines, all count as changed.
const MOST_COMPARED: usize = 3000;
/// A comparison shows this many lines, and then only counts the changed ones.
const MOST_SHOWN: usize = 200;
/// A line with more bytes is cut, and its changed words are not marked.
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
        let old = non_blank_lines(&program.lexed.code);
        let new = non_blank_lines(&control.lexed.code);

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

    /// Adds `lines` with one sign, as far as there is room. `counterparts` are the lines on the
    /// other side of the change: the words in which a line differs from the one at its own index
    /// there are marked.
    fn push(&mut self, sign: Sign, lines: &[&str], counterparts: &[&str]) {
        // Half the room at most, so that a long removal leaves some for what replaces it.
        let room = MOST_SHOWN
            .saturating_sub(self.lines.len())
            .min(MOST_SHOWN / 2);
        if matches!(sign, Sign::Removed | Sign::Added) {
            self.left_out += lines.len().saturating_sub(room);
        }
        for (index, line) in lines.iter().take(room).enumerate() {
            let marks = match counterparts.get(index) {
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

fn non_blank_lines(code: &str) -> Vec<&str> {
    let lines = code.lines().map(str::trim_end);
    lines.filter(|line| !line.is_empty()).collect()
}

/// The steps from `old` to `new`. Indentation does not count as a change.
fn operations(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let old: Vec<&str> = old.iter().map(|line| line.trim_start()).collect();
    let new: Vec<&str> = new.iter().map(|line| line.trim_start()).collect();
    let middle = Middle::between(&old, &new);
    let has_both_sides = middle.old_len > 0 && middle.new_len > 0;
    if has_both_sides && middle.old_len + middle.new_len <= MOST_COMPARED {
        similar::capture_diff_slices(Algorithm::Myers, &old, &new)
    } else {
        middle.as_one_change()
    }
}

/// What is left of two texts without the lines that both start with and both end with. Each field
/// is a number of lines.
struct Middle {
    same_before: usize,
    old_len: usize,
    new_len: usize,
    same_after: usize,
}

impl Middle {
    fn between(old: &[&str], new: &[&str]) -> Self {
        let same_before = zip(old, new).take_while(|(a, b)| a == b).count();
        let old = &old[same_before..];
        let new = &new[same_before..];
        let from_the_end = zip(old.iter().rev(), new.iter().rev());
        let same_after = from_the_end.take_while(|(a, b)| a == b).count();
        Self {
            same_before,
            old_len: old.len() - same_after,
            new_len: new.len() - same_after,
            same_after,
        }
    }

    /// The steps that replace the whole middle, without looking for like lines in it.
    fn as_one_change(&self) -> Vec<DiffOp> {
        let mut steps = vec![
            DiffOp::Equal {
                old_index: 0,
                new_index: 0,
                len: self.same_before,
            },
            DiffOp::Replace {
                old_index: self.same_before,
                old_len: self.old_len,
                new_index: self.same_before,
                new_len: self.new_len,
            },
            DiffOp::Equal {
                old_index: self.same_before + self.old_len,
                new_index: self.same_before + self.new_len,
                len: self.same_after,
            },
        ];
        steps.retain(|step| !step.old_range().is_empty() || !step.new_range().is_empty());
        steps
    }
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

/// Splits a line into names, numbers and single other characters: `a1 +b` gives `a1`, a blank, `+`
/// and `b`. Put together, they are the line again.
fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let length = match rest.find(|c: char| !c.is_alphanumeric() && c != '_') {
            Some(0) => first.len_utf8(),
            Some(name_end) => name_end,
            None => rest.len(),
        };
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
