//! What `templates/compilers.html` gets: a table for each family, with a bar for each release.

use super::links;
use crate::catalog::{FamilyId, ToolchainId};
use crate::keyword::Keyword;
use crate::verdict::Step;
use crate::verdict::history::ReleaseRecord;
use crate::view::{Link, SiteView};
use crate::wording::labels::{self, Tag};
use index_vec::IndexVec;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct CompilersPage<'a> {
    families: Vec<FamilyTable<'a>>,
    /// The legend of the bars.
    steps: Vec<Tag>,
}

#[derive(Serialize)]
struct FamilyTable<'a> {
    name: &'a str,
    /// The address of its suite.
    suite: Option<&'a str>,
    bars: Vec<Bar>,
}

/// One toolchain. Its numbers are those of its own page.
#[derive(Serialize)]
struct Bar {
    name: String,
    href: String,
    total: usize,
    tested: usize,
    segments: Vec<Segment>,
    otherwise: usize,
    regressions: usize,
    fixes: usize,
    compare: Option<Link>,
}

/// The issues that show at one step.
#[derive(Serialize)]
struct Segment {
    step: Step,
    words: &'static str,
    count: usize,
    /// Its length, in percent of the longest bar of its own family. Each family has its own scale,
    /// since families are not to be ranked against each other.
    percent: usize,
}

impl<'a> CompilersPage<'a> {
    pub fn new(
        site: &'a SiteView,
        records: &IndexVec<ToolchainId, ReleaseRecord>,
        suites: &'a IndexVec<FamilyId, Option<String>>,
    ) -> Self {
        let mut families = Vec::new();
        for (id, family) in site.config.families.iter_enumerated() {
            let records = family.toolchains.iter().map(|&each| &records[each]);
            let lengths = records.clone().map(|record| record.failing.len());
            let longest = lengths.max().unwrap_or(0);
            families.push(FamilyTable {
                name: &family.long_name,
                suite: suites[id].as_deref(),
                bars: records.map(|record| bar(site, record, longest)).collect(),
            });
        }
        let steps = Step::ALL.iter().map(|&step| Tag {
            key: step.as_str(),
            words: labels::step(step).to_owned(),
        });
        Self {
            families,
            steps: steps.collect(),
        }
    }
}

/// The bar of one toolchain. `longest` is the most issues that any toolchain of its family has.
fn bar(site: &SiteView, record: &ReleaseRecord, longest: usize) -> Bar {
    let mut segments = Vec::new();
    for &step in Step::ALL {
        let programs = record.failing.iter().map(|entry| site.issue(entry.program));
        let count = programs.filter(|view| view.verdict.step == step).count();
        if count > 0 {
            segments.push(Segment {
                step,
                words: labels::step(step),
                count,
                percent: count * 100 / longest,
            });
        }
    }
    let toolchain = &site.config.toolchains[record.toolchain];
    let page = links::release(toolchain);
    Bar {
        name: page.text,
        href: page.href,
        total: record.failing.len(),
        tested: record.tested,
        segments,
        otherwise: record.fails_otherwise,
        regressions: record.regressions.len(),
        fixes: record.fixed.len(),
        compare: links::upgrade_to(site.config, toolchain.release),
    }
}
