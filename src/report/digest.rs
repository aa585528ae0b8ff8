//! A digest to send with a release: what it fixed, broke and changed, and what is still open.
//!
//! Its lists are those of the release's page, so their numbers agree.

use super::references::{as_code, ticket};
use super::{STALE, written_for};
use crate::catalog::{IssueId, Toolchain, ToolchainId};
use crate::markup::document::{Block, Item};
use crate::paths;
use crate::prose::count;
use crate::verdict::history::{RecordEntry, ReleaseRecord, recipe_changes};
use crate::verdict::{Conclusion, FamilyVerdict};
use crate::view::SiteView;
use crate::wording::labels::{self, Standing};
use crate::wording::{history, runs};
use itertools::Itertools;

/// The digest of one toolchain, in the style of its family's tracker.
pub fn digest(site: &SiteView, id: ToolchainId) -> String {
    let toolchain = &site.config.toolchains[id];
    let record = ReleaseRecord::new(site.history(), id);
    let digest = Digest {
        site,
        id,
        toolchain,
    };
    let is_regression = |entry: &RecordEntry| {
        record
            .regressions
            .iter()
            .any(|regression| regression.defect == entry.defect)
    };
    let still_failing = record.failing.iter().filter(|entry| !is_regression(entry));

    let mut blocks = digest.opening(&record);
    let always = [
        ("What it broke", digest.items(&record.regressions)),
        ("What it fixed", digest.items(&record.fixed)),
        (
            "What it changed: it now fails another way",
            digest.items(&record.changed),
        ),
        ("What is still open", digest.items(still_failing)),
    ];
    for (heading, items) in always {
        blocks.push(Block::Heading(heading));
        blocks.push(if items.is_empty() {
            Block::Text("None known.".to_owned())
        } else {
            Block::Items(items)
        });
    }
    let if_any = [
        (
            "Correct before, and now failing another way",
            digest.items(&record.newly_failing_otherwise),
        ),
        (
            "What else fails another way",
            digest.items(&record.failing_otherwise),
        ),
        (
            "Passing, but not yet counted as fixed",
            digest.unconfirmed_fixes(),
        ),
        (
            "Open in an earlier release, with no verdict for this one",
            digest.undecided(),
        ),
    ];
    for (heading, items) in if_any {
        if !items.is_empty() {
            blocks.extend([Block::Heading(heading), Block::Items(items)]);
        }
    }
    let mut entries = record.failing.iter().chain(&record.fixed);
    if entries.any(|entry| entry.caveats.stale) {
        blocks.push(Block::Text(STALE.to_owned()));
    }
    written_for(&site.config.families[toolchain.family], &blocks)
}

struct Digest<'a> {
    site: &'a SiteView<'a>,
    id: ToolchainId,
    toolchain: &'a Toolchain,
}

impl Digest<'_> {
    fn opening(&self, record: &ReleaseRecord) -> Vec<Block<'static>> {
        let name = &self.toolchain.name;
        let catalog = &self.site.config.site.title;
        let all = count(self.site.defects.len(), "issue");
        if record.tested == 0 {
            let text = format!("{name} has no result yet for any of the {all} in {catalog}.");
            return vec![Block::Text(text)];
        }
        let broke = record.regressions.len();
        let mut blocks = vec![Block::Text(format!(
            "{name} was tested for {} of the {all} in {catalog}. Broken: {broke}. Fixed: {}. \
             Changed: {}. Still open: {}.",
            record.tested,
            record.fixed.len(),
            record.changed.len(),
            record.failing.len() - broke,
        ))];
        blocks.extend(self.recipe_changes());
        if let Some(url) = self.site.url(&paths::compiler(&self.toolchain.id)) {
            blocks.push(Block::Link("Its page", url));
        }
        blocks
    }

    /// A difference between two releases may be the recipe's doing.
    fn recipe_changes(&self) -> Option<Block<'static>> {
        let config = self.site.config;
        let release = self.toolchain.release;
        let changes = recipe_changes(config, config.previous_release(release)?, release);
        let changes = changes.keys().map(history::recipe_change).join("; ");
        let text = format!("Since the release before, our commands changed too: {changes}.");
        (!changes.is_empty()).then_some(Block::Text(text))
    }

    fn items<'e>(&self, entries: impl IntoIterator<Item = &'e RecordEntry>) -> Vec<Item> {
        let mut items = Vec::new();
        for entry in entries {
            let note = history::entry_note(self.site.history(), self.id, entry);
            items.push(self.item(entry.program, &note));
        }
        items
    }

    /// The defects that this release passes, though it is a pre-release or has too few runs.
    fn unconfirmed_fixes(&self) -> Vec<Item> {
        let release = self.toolchain.release;
        let mut items = Vec::new();
        for (defect, family) in self.defects_of_family() {
            let lacks_runs = family.shortfalls.iter().any(|each| each.release == release);
            if (family.fixed_in_prerelease == Some(release) || lacks_runs)
                && let Some(why) = runs::unconfirmed_fix(self.site.config, family)
            {
                items.push(self.item(defect, &why));
            }
        }
        items
    }

    /// The defects that no release before this one fixed, and that it has no verdict for.
    fn undecided(&self) -> Vec<Item> {
        let config = self.site.config;
        let mut items = Vec::new();
        for (defect, family) in self.defects_of_family() {
            let Some(&earlier) = family.toolchains.range(..self.id).next_back() else {
                continue;
            };
            let was_fixed = family
                .fixed_in()
                .is_some_and(|release| release <= self.toolchain.release);
            let conclusion = self.site.issue(defect).group.worst_conclusion(self.id);
            if !was_fixed && conclusion == Conclusion::Unknown {
                let note = format!("last seen with {}", config.toolchains[earlier].name);
                items.push(self.item(defect, &note));
            }
        }
        items
    }

    fn defects_of_family(&self) -> impl Iterator<Item = (IssueId, &FamilyVerdict)> {
        let family = self.toolchain.family;
        self.site
            .defects()
            .filter_map(move |head| Some((head.id, head.group.family(family)?)))
    }

    /// An issue with its address. Under it stand the note, any doubt that the program is legal, and
    /// this family's tickets.
    fn item(&self, program: IssueId, note: &str) -> Item {
        let site = self.site;
        let view = site.issue(program);
        let mut under = vec![Item::plain(note)];
        let (legality, standing) = labels::legality(view.issue.legality);
        if standing == Standing::Against {
            under.push(Item::plain(&format!(
                "The program's legality is {legality}."
            )));
        }
        for each in site.group_facts(view.issue).tickets(site) {
            if each.family == self.toolchain.family {
                under.push(ticket(site.config, view.verdict, each));
            }
        }
        let url = site.url(&paths::issue(&view.issue.page));
        let text = match url {
            Some(_) => view.title.to_owned(),
            None => format!("{} ({})", view.title, as_code(&view.issue.id)),
        };
        Item { text, url, under }
    }
}
