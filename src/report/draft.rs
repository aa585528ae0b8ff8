//! A report while it is written: what all its sections need.

use crate::catalog::{CellId, Config, Family, Issue, Recipe, VariantId};
use crate::markup::document::Block;
use crate::verdict::{Cell, FamilyVerdict, Staleness, Verdict};
use crate::view::{IssueDetails, Observed};
use crate::wording::cells::Places;
use std::borrow::Cow;

/// How many bytes each part of a report may have.
#[derive(Clone, Copy)]
pub struct Budget {
    /// All files of the program together.
    pub program: usize,
    /// Any one output, difference or paragraph.
    pub other_part: usize,
}

/// One issue, as one family's vendor is to see it.
pub struct Draft<'a> {
    pub details: &'a IssueDetails<'a>,
    pub config: &'a Config,
    pub issue: &'a Issue,
    pub verdict: &'a Verdict,
    pub family: &'a Family,
    /// What the rows say about the issue with this family.
    pub family_verdict: &'a FamilyVerdict,
    /// The run that the commands and the output come from.
    pub run: Observed<'a>,
    /// The commands of that run's cell.
    pub recipe: Option<Recipe<'a>>,
    /// How many of the family's own cells are stale.
    pub staleness: Staleness,
    pub budget: Budget,
}

impl<'a> Draft<'a> {
    /// `run` shows the issue with the family of `family_verdict`.
    pub fn new(
        details: &'a IssueDetails<'a>,
        family_verdict: &'a FamilyVerdict,
        run: Observed<'a>,
        budget: Budget,
    ) -> Self {
        let config = details.site.config;
        let issue = details.view.issue;
        let verdict = details.view.verdict;
        let family = &config.families[family_verdict.family];
        Self {
            details,
            config,
            issue,
            verdict,
            family,
            family_verdict,
            run,
            recipe: Recipe::new(config, run.cell, issue.variant(VariantId::Program)),
            staleness: Staleness::of(verdict.program.rows(&family.toolchains)),
            budget,
        }
    }

    /// A paragraph that holds a catalog's text, cut to the budget.
    pub fn paragraph(&self, text: &str) -> Block<'a> {
        Block::Text(cut(text, self.budget.other_part).into_owned())
    }

    /// The family's own cells that pass a test.
    pub fn own_cells(&self, test: impl Fn(&Cell) -> bool) -> impl Iterator<Item = CellId> {
        let all = self.config.cells_of(&self.family.toolchains);
        all.filter(move |&cell| test(&self.verdict.program[cell]))
    }

    /// Names the family's own cells. If all are stale, the opening has said so.
    pub fn own_places(&self) -> Places<'a> {
        Places::new(self.config, &self.verdict.program).unless_all_stale(self.staleness)
    }
}

/// At most about `bytes` of a text. A longer one is cut after its last whole line that fits, if
/// there is one, and a further line says how much is left out.
pub fn cut(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes {
        return text.into();
    }
    let kept = &text[..text.floor_char_boundary(bytes)];
    let kept = kept
        .rsplit_once('\n')
        .map_or(kept, |(whole_lines, _)| whole_lines);
    let left_out = text[kept.len()..].chars().count();
    format!("{kept}\n(cut here to fit the tracker: {left_out} more characters)").into()
}
