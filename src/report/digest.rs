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
    let mut blocks = digest.opening(&record);
    blocks.extend(digest.main_lists(&record));
    blocks.extend(digest.further_lists(&record));
    let mut entries = record.failing.iter().chain(&record.fixed);
    if entries.any(|entry| entry.caveats.stale) {
        blocks.push(Block::Text(STALE.to_owned()));
    }
    written_for(&site.config.families[toolchain.family], &blocks)
}

/// The defects that a release has, less those that it broke.
fn still_open(record: &ReleaseRecord) -> impl Iterator<Item = &RecordEntry> {
    record.failing.iter().filter(|entry| {
        let mut regressions = record.regressions.iter();
        !regressions.any(|regression| regression.defect == entry.defect)
    })
}

/// Makes the parts of one toolchain's digest.
struct Digest<'a> {
    site: &'a SiteView<'a>,
    id: ToolchainId,
    toolchain: &'a Toolchain,
}

impl Digest<'_> {
    /// The counts, any change of the recipe, and the link to the toolchain's page.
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

    /// The lists that every digest has, even if they are empty.
    fn main_lists(&self, record: &ReleaseRecord) -> Vec<Block<'static>> {
        let lists = [
            ("What it broke", self.items(&record.regressions)),
            ("What it fixed", self.items(&record.fixed)),
            (
                "What it changed: it now fails another way",
                self.items(&record.changed),
            ),
            ("What is still open", self.items(still_open(record))),
        ];
        let mut blocks = Vec::new();
        for (heading, items) in lists {
            blocks.push(Block::Heading(heading));
            if items.is_empty() {
                blocks.push(Block::Text("None known.".to_owned()));
            } else {
                blocks.push(Block::Items(items));
            }
        }
        blocks
    }

    /// The lists that are left out when they are empty.
    fn further_lists(&self, record: &ReleaseRecord) -> Vec<Block<'static>> {
        let lists = [
            (
                "Correct before, and now failing another way",
                self.items(&record.newly_failing_otherwise),
            ),
            (
                "What else fails another way",
                self.items(&record.failing_otherwise),
            ),
            (
                "Passing, but not yet counted as fixed",
                self.unconfirmed_fixes(),
            ),
            (
                "Open in an earlier release, with no verdict for this one",
                self.undecided(),
            ),
        ];
        let mut blocks = Vec::new();
        for (heading, items) in lists {
            if !items.is_empty() {
                blocks.extend([Block::Heading(heading), Block::Items(items)]);
            }
        }
        blocks
    }

    /// Says how the recipe differs from that of the release before, if it does. A new failure or
    /// pass may come from that, and not from the compiler.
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

    /// The defects that this release passes without fixing them, because it is a pre-release or
    /// has too few runs.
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

    /// The defects that an earlier toolchain has, that are not fixed by this release, and that this
    /// toolchain has no verdict for.
    fn undecided(&self) -> Vec<Item> {
        let config = self.site.config;
        let mut items = Vec::new();
        for (defect, family) in self.defects_of_family() {
            // Toolchains are numbered from the oldest to the newest.
            let earlier_failing = family.toolchains.range(..self.id);
            let Some(&last_failing) = earlier_failing.last() else {
                continue;
            };
            let was_fixed = family
                .fixed_in()
                .is_some_and(|release| release <= self.toolchain.release);
            let conclusion = self.site.issue(defect).group.worst_conclusion(self.id);
            if !was_fixed && conclusion == Conclusion::Unknown {
                let note = format!("last seen with {}", config.toolchains[last_failing].name);
                items.push(self.item(defect, &note));
            }
        }
        items
    }

    /// Each defect that has a status in the toolchain's family, with its verdict there.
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
        let legality = labels::legality(view.issue.legality);
        if legality.standing == Standing::Against {
            let doubt = format!("The program's legality is {}.", legality.words);
            under.push(Item::plain(&doubt));
        }
        for each in site.group_facts(view.issue).tickets(site) {
            if each.family == self.toolchain.family {
                under.push(ticket(site.config, view.verdict, each));
            }
        }
        let url = site.issue_url(view.issue);
        let text = match url {
            Some(_) => view.title.to_owned(),
            None => format!("{} ({})", view.title, as_code(&view.issue.id)),
        };
        Item { text, url, under }
    }
}
