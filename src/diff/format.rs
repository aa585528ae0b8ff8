//! A diff for a terminal, for a pull request, and in one line.

use super::{Change, Diff, Kind};
use crate::markup::document::{self, Block};
use std::fmt::Write;

/// A heading, the words for one change and for several, and which changes belong under it.
const SECTIONS: [(&str, [&str; 2], Kind, bool); 7] = [
    (
        "Regressions",
        ["regression", "regressions"],
        Kind::Regression,
        false,
    ),
    ("Fixes", ["fix", "fixes"], Kind::Fixed, false),
    (
        "Status changes",
        ["status change", "status changes"],
        Kind::Status,
        false,
    ),
    (
        "New issues",
        ["new issue", "new issues"],
        Kind::Added,
        false,
    ),
    (
        "Removed issues",
        ["removed issue", "removed issues"],
        Kind::Removed,
        false,
    ),
    (
        "Cells that changed",
        ["changed cell", "changed cells"],
        Kind::Cell,
        false,
    ),
    (
        "Coverage lost",
        ["lost cell", "lost cells"],
        Kind::Cell,
        true,
    ),
];
const NOTHING: &str = "No verdict changed.";

impl Diff {
    fn sections(&self) -> impl Iterator<Item = (&'static str, [&'static str; 2], Vec<&Change>)> {
        let section = |(heading, noun, kind, lost)| {
            (
                heading,
                noun,
                self.changes
                    .iter()
                    .filter(|change| change.kind == kind && change.coverage_lost == lost)
                    .collect::<Vec<_>>(),
            )
        };
        SECTIONS
            .into_iter()
            .map(section)
            .filter(|(.., changes)| !changes.is_empty())
    }

    /// The counts; then the first regressions and fixes by name.
    pub fn summary(&self, most_named: usize) -> String {
        let counts: Vec<String> = self
            .sections()
            .map(|(_, noun, changes)| {
                format!("{} {}", changes.len(), noun[usize::from(changes.len() > 1)])
            })
            .collect();
        let mut out = if counts.is_empty() {
            NOTHING.to_owned()
        } else {
            format!("{}.", counts.join(", "))
        };
        for change in self
            .changes
            .iter()
            .filter(|change| change.kind <= Kind::Fixed)
            .take(most_named)
        {
            let _ = write!(
                out,
                "\n  {}: {}: {}",
                crate::keyword::Keyword::as_str(change.kind),
                change.issue,
                change.text
            );
        }
        out
    }

    pub fn text(&self) -> String {
        let mut out = String::new();
        for (heading, _, changes) in self.sections() {
            let _ = writeln!(out, "{heading}");
            for of_issue in changes.chunk_by(|a, b| a.issue == b.issue) {
                let _ = writeln!(out, "  {}", of_issue[0].issue);
                of_issue
                    .iter()
                    .for_each(|change| out.extend(["    ", &change.text, "\n"]));
            }
            out.push('\n');
        }
        out + &self.summary(0) + "\n"
    }

    pub fn markdown(&self) -> String {
        let item = |change: &&Change| {
            let title = if change.title.is_empty() || change.kind == Kind::Cell {
                String::new()
            } else {
                format!(" ({})", change.title)
            };
            format!(
                "`{}`: {}{title}",
                change.issue.replace('`', "'"),
                change.text
            )
        };
        let sections = self.sections().flat_map(|(heading, _, changes)| {
            [
                Block::Heading(heading),
                Block::List(changes.iter().map(item).collect()),
            ]
        });
        document::markdown(
            &std::iter::once(Block::Text(self.summary(0)))
                .chain(sections)
                .collect::<Vec<_>>(),
        )
    }
}
