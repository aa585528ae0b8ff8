//! How a control differs from the program, comments and blank lines aside.

use super::{Html, escape};
use crate::catalog::Source;
use similar::{Algorithm, DiffOp, DiffTag};
use std::fmt::Write;
use std::ops::Range;

const CONTEXT: usize = 2;
/// Myers' algorithm is quadratic on unlike texts: past this many differing lines, all count as changed.
const MOST_COMPARED: usize = 3000;
const MOST_SHOWN: usize = 200;
const LONGEST_LINE: usize = 600;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Same,
    Removed,
    Added,
    /// Lines that are alike stand between.
    Gap,
}

struct Line {
    sign: Sign,
    text: String,
    /// The words that changed.
    marks: Vec<Range<usize>>,
}

pub struct Comparison {
    lines: Vec<Line>,
    left_out: usize,
}

impl Comparison {
    pub fn new(program: &Source, control: &Source) -> Self {
        let [old, new] =
            [program, control].map(|source| source.lexed.without_comments(source.text()));
        let [old, new] = [&old, &new].map(|code| {
            crate::prose::lines(code)
                .map(str::trim_end)
                .filter(|l| !l.is_empty())
                .collect::<Vec<_>>()
        });
        let mut comparison = Self {
            lines: Vec::new(),
            left_out: 0,
        };
        for (index, hunk) in similar::group_diff_ops(operations(&old, &new), CONTEXT)
            .iter()
            .enumerate()
        {
            if index > 0 {
                comparison.push(Sign::Gap, &[""], &[]);
            }
            for (tag, before, after) in hunk.iter().map(DiffOp::as_tag_tuple) {
                if tag == DiffTag::Equal {
                    comparison.push(Sign::Same, &old[before], &[]);
                } else {
                    comparison.push(Sign::Removed, &old[before.clone()], &new[after.clone()]);
                    comparison.push(Sign::Added, &new[after], &old[before]);
                }
            }
        }
        comparison
    }

    /// Each line is marked against the one in the same position of `others`.
    fn push(&mut self, sign: Sign, lines: &[&str], others: &[&str]) {
        let room = MOST_SHOWN
            .saturating_sub(self.lines.len())
            .min(MOST_SHOWN / 2);
        self.left_out += if matches!(sign, Sign::Removed | Sign::Added) {
            lines.len().saturating_sub(room)
        } else {
            0
        };
        for (index, line) in lines.iter().take(room).enumerate() {
            let other = others
                .get(index)
                .filter(|other| other.len().max(line.len()) <= LONGEST_LINE);
            let marks = other
                .map(|other| changed_words(line, other))
                .unwrap_or_default();
            self.lines.push(Line {
                sign,
                text: crate::prose::clip(line, LONGEST_LINE),
                marks,
            });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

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

    pub fn text(&self) -> String {
        let mut out = String::new();
        for line in &self.lines {
            let sign = match line.sign {
                Sign::Same => " ",
                Sign::Removed => "-",
                Sign::Added => "+",
                Sign::Gap => "@@",
            };
            let _ = writeln!(out, "{sign}{}", line.text);
        }
        out + &self.cut_note()
    }

    fn cut_note(&self) -> String {
        if self.left_out == 0 {
            String::new()
        } else {
            format!("[{} more changed lines left out]\n", self.left_out)
        }
    }
}

/// Indentation does not count as a change.
fn operations(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let alike = |(a, b): &(&&str, &&str)| a.trim_start() == b.trim_start();
    let head = old.iter().zip(new).take_while(alike).count();
    let tail = old[head..]
        .iter()
        .rev()
        .zip(new[head..].iter().rev())
        .take_while(alike)
        .count();
    let (old_len, new_len) = (old.len() - head - tail, new.len() - head - tail);
    let equal = |old_index, new_index, len| {
        (len > 0).then_some(DiffOp::Equal {
            old_index,
            new_index,
            len,
        })
    };
    if old_len + new_len > MOST_COMPARED || old_len.min(new_len) == 0 {
        let middle = (old_len + new_len > 0).then_some(DiffOp::Replace {
            old_index: head,
            old_len,
            new_index: head,
            new_len,
        });
        return [
            equal(0, 0, head),
            middle,
            equal(head + old_len, head + new_len, tail),
        ]
        .into_iter()
        .flatten()
        .collect();
    }
    let [old, new] = [old, new].map(|lines| {
        lines
            .iter()
            .map(|line| line.trim_start())
            .collect::<Vec<_>>()
    });
    similar::capture_diff_slices(Algorithm::Myers, &old, &new)
}

/// The parts of `line` that `other` lacks; none when the two have little in common.
fn changed_words(line: &str, other: &str) -> Vec<Range<usize>> {
    let (ours, theirs) = (words(line), words(other));
    let operations = similar::capture_diff_slices(Algorithm::Myers, &ours, &theirs);
    if similar::diff_ratio(&operations, ours.len(), theirs.len()) < 0.5 {
        return Vec::new();
    }
    let offset = |word: usize| ours[..word].iter().map(|word| word.len()).sum::<usize>();
    let changed = operations
        .iter()
        .filter(|op| op.tag() != DiffTag::Equal)
        .map(DiffOp::old_range);
    changed
        .map(|range| offset(range.start)..offset(range.end))
        .filter(|range| !line[range.clone()].trim().is_empty())
        .collect()
}

fn words(line: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), line);
    while let Some(first) = rest.chars().next() {
        let length = rest
            .find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(rest.len());
        let (word, tail) = rest.split_at(length.max(first.len_utf8()));
        words.push(word);
        rest = tail;
    }
    words
}
