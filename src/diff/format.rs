//! A diff for a terminal, for a pull request, and in one line.

use super::{Change, Diff, Kind};
use crate::catalog::page_name;
use crate::keyword::Keyword;
use crate::markup::document::markdown_text;
use crate::{paths, prose};
use itertools::Itertools;

/// The changes under one heading.
struct Section<'a> {
    heading: &'static str,
    /// The words for one of its changes, and for several.
    singular: &'static str,
    plural: &'static str,
    changes: Vec<&'a Change>,
}

impl<'a> Section<'a> {
    /// The section for some changes, which must all belong under the heading of the first.
    fn new(changes: &[&'a Change]) -> Self {
        let first = changes[0];
        let (heading, singular, plural) = match first.kind {
            Kind::Regression => ("Regressions", "regression", "regressions"),
            Kind::Fixed => ("Fixes", "fix", "fixes"),
            Kind::Status => ("Status changes", "status change", "status changes"),
            Kind::Added => ("New issues", "new issue", "new issues"),
            Kind::Removed => ("Removed issues", "removed issue", "removed issues"),
            Kind::Cell if first.coverage_lost => ("Coverage lost", "lost cell", "lost cells"),
            Kind::Cell => ("Cells that changed", "changed cell", "changed cells"),
        };
        Self {
            heading,
            singular,
            plural,
            changes: changes.to_vec(),
        }
    }

    /// `1 fix`, `2 fixes`
    fn count(&self) -> String {
        match self.changes.len() {
            1 => format!("1 {}", self.singular),
            count => format!("{count} {}", self.plural),
        }
    }
}

impl Diff {
    /// The sections that have any change. Lost coverage comes last.
    fn sections(&self) -> Vec<Section<'_>> {
        let mut changes: Vec<&Change> = self.changes.iter().collect();
        // They are in the order of their kinds already, and this sort keeps that.
        changes.sort_by_key(|change| change.coverage_lost);
        changes
            .chunk_by(|a, b| a.kind == b.kind && a.coverage_lost == b.coverage_lost)
            .map(Section::new)
            .collect()
    }

    /// The counts in one line; then up to `most_named` regressions and fixes, one a line.
    pub fn summary(&self, most_named: usize) -> String {
        if self.changes.is_empty() {
            return "No verdict changed.".to_owned();
        }
        let counts: Vec<String> = self.sections().iter().map(Section::count).collect();
        let mut out = counts.join(", ") + ".";
        let is_named = |change: &&Change| matches!(change.kind, Kind::Regression | Kind::Fixed);
        for change in self.changes.iter().filter(is_named).take(most_named) {
            let kind = change.kind.as_str();
            out += &format!("\n  {kind}: {}: {}", change.issue, change.text);
        }
        out
    }

    /// For a terminal: by section, then by issue, and the counts last.
    pub fn text(&self) -> String {
        let mut out = String::new();
        for section in self.sections() {
            out += &format!("{}\n", section.heading);
            for of_issue in section.changes.chunk_by(|a, b| a.issue == b.issue) {
                out += &format!("  {}\n", of_issue[0].issue);
                for change in of_issue {
                    out += &format!("    {}\n", change.text);
                }
            }
            out.push('\n');
        }
        out + &self.summary(0) + "\n"
    }

    /// For a pull request: the counts first, then a list for each section. Cells that merely
    /// gained a result are folded, since a new release brings hundreds.
    pub fn markdown(&self) -> String {
        let mut out = format!("{}\n", self.summary(0));
        for section in self.sections() {
            out += &format!("\n### {}\n", section.heading);
            let changes = section.changes.into_iter();
            let (folded, shown): (Vec<_>, Vec<_>) = changes.partition(|each| each.first_result);
            if !shown.is_empty() {
                out += "\n";
                out.extend(shown.iter().map(|change| self.markdown_item(change)));
            }
            if !folded.is_empty() {
                out += &self.markdown_fold(&folded);
            }
        }
        out
    }

    fn markdown_item(&self, change: &Change) -> String {
        let mut text = change.text.clone();
        if !change.title.is_empty() && change.kind != Kind::Cell {
            text += &format!(" ({})", change.title);
        }
        format!(
            "- {}: {}\n",
            self.markdown_link(change),
            markdown_text(&text)
        )
    }

    /// A closed `<details>` element, with one line for each issue and its cells.
    fn markdown_fold(&self, changes: &[&Change]) -> String {
        let cells = prose::count(changes.len(), "cell");
        let mut out = format!("\n<details><summary>{cells} gained a result</summary>\n\n");
        for of_issue in changes.chunk_by(|a, b| a.issue == b.issue) {
            let texts = of_issue.iter().map(|change| &change.text).join("; ");
            let link = self.markdown_link(of_issue[0]);
            out += &format!("- {link}: {}\n", markdown_text(&texts));
        }
        out + "\n</details>\n"
    }

    /// The issue's id. It is a link, unless the issue was removed or the site's address is unknown.
    fn markdown_link(&self, change: &Change) -> String {
        let id = format!("`{}`", change.issue.replace('`', "'"));
        match &self.base_url {
            Some(base_url) if change.kind != Kind::Removed => {
                let page = paths::href(&paths::issue(&page_name(&change.issue)));
                // A bracket would end the link in Markdown.
                let base_url = base_url.replace('(', "%28").replace(')', "%29");
                format!("[{id}]({base_url}{page})")
            }
            Some(_) | None => id,
        }
    }
}
