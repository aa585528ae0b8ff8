//! The scripts that build, run and judge an issue's programs: `run.sh`, the suites, and the one
//! that `offtarget-site run` drives.
//!
//! All three are the runner of `bash/` and `perl/`, with a catalog's data before it and a `main`
//! of their own. The runner has no tables: it gets the site's rules as data. [`Scripts`] puts them
//! together, and a [`Request`] and its [`Answer`] are how a program talks to one.

mod answer;
mod baseline;
mod helpers;
mod issue;
mod probe;
mod recipes;
mod rules;
mod shell;

pub use answer::{Answer, Request, RunVerdict};
pub use probe::{Probe, Reach};

use crate::catalog::{FamilyId, IssueId};
use crate::view::{IssueView, SiteView};
use helpers::Helpers;
use index_vec::IndexVec;
use issue::IssueWriter;
use itertools::Itertools;
use std::sync::OnceLock;

const HEADER: &str = include_str!("bash/header.sh");

const RUNNER: [&str; 10] = [
    include_str!("bash/options.sh"),
    include_str!("bash/recipe.sh"),
    include_str!("bash/machine.sh"),
    include_str!("bash/gpu.sh"),
    include_str!("bash/compiler.sh"),
    include_str!("bash/probe.sh"),
    include_str!("bash/program.sh"),
    include_str!("bash/verdict.sh"),
    include_str!("bash/process.sh"),
    include_str!("bash/files.sh"),
];

/// Nothing runs before this line, so a script that is cut short does nothing, and one can be read
/// from standard input.
const LAST_LINE: &str = "\nmain \"$@\" </dev/null\n";

/// About the bytes that a script has besides its issues.
const ROOM_FOR_THE_REST: usize = 160 << 10;

/// What a script is for, which decides its `main`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    OneIssue,
    Suite(FamilyId),
    Campaign,
}

/// Makes a catalog's scripts. The text that they share is made once.
pub struct Scripts<'a> {
    site: &'a SiteView<'a>,
    recipes: String,
    helpers: Helpers,
    issues: IssueWriter<'a>,
    /// Each issue's part of `load_issue`. It is in its own script, and in the suites.
    arms: IndexVec<IssueId, OnceLock<String>>,
}

impl<'a> Scripts<'a> {
    /// Prepares the recipes and the helpers.
    pub fn new(site: &'a SiteView<'a>) -> Self {
        let config = site.config;
        let issues = site.published.catalog.issues.iter();
        Self {
            site,
            recipes: recipes::of(config, &config.toolchains.indices().collect_vec()),
            helpers: Helpers::new(&config.log_reader),
            issues: IssueWriter::new(config),
            arms: issues.map(|_| OnceLock::new()).collect(),
        }
    }

    /// An issue's `run.sh`.
    pub fn issue(&self, issue: IssueId) -> String {
        self.assemble(Purpose::OneIssue, &[self.site.issue(issue)])
    }

    /// Whether a family has a [`suite`](Self::suite): it has had an issue.
    pub fn has_suite(site: &SiteView, family: FamilyId) -> bool {
        site.listed_issues().any(|view| has_had(view, family))
    }

    /// The script with every issue that a family has had, if there is any.
    pub fn suite(&self, family: FamilyId) -> Option<String> {
        let listed = self.site.listed_issues();
        let issues = listed.filter(|&view| has_had(view, family)).collect_vec();
        (!issues.is_empty()).then(|| self.assemble(Purpose::Suite(family), &issues))
    }

    /// A script that answers a [`Request`] about these issues. Bash reads the whole script each
    /// time that it starts, so give it no more issues than it needs.
    pub fn for_campaign(&self, issues: &[IssueId]) -> String {
        let issues = issues.iter().map(|&id| self.site.issue(id)).collect_vec();
        self.assemble(Purpose::Campaign, &issues)
    }

    fn assemble(&self, purpose: Purpose, issues: &[IssueView]) -> String {
        let config = self.site.config;
        let arms = issues.iter().map(|&view| self.arm(view)).collect_vec();
        let arms_size: usize = arms.iter().map(|arm| arm.len()).sum();
        let mut script = String::with_capacity(arms_size + ROOM_FOR_THE_REST);
        script.push_str(HEADER);
        IssueWriter::write(&mut script, issues, &arms);
        if let Purpose::Suite(family) = purpose {
            baseline::write(&mut script, config, family, issues);
            script.push_str(&recipes::of(config, config.toolchains_of(family)));
        } else {
            script.push_str(&self.recipes);
        }
        probe::write_programs(&mut script, issues);
        for part in RUNNER {
            script.extend(["\n", part]);
        }
        script.push('\n');
        script.push_str(match purpose {
            Purpose::OneIssue => include_str!("bash/one_issue.sh"),
            Purpose::Suite(_) => include_str!("bash/suite.sh"),
            Purpose::Campaign => include_str!("bash/answer.sh"),
        });
        let is_suite = matches!(purpose, Purpose::Suite(_));
        self.helpers.write(&mut script, issues, is_suite);
        script + LAST_LINE
    }

    /// An issue's part of `load_issue`, made on first use.
    fn arm(&self, view: IssueView) -> &str {
        self.arms[view.id].get_or_init(|| self.issues.arm(view))
    }
}

/// Whether a family shows the issue, once did, or is named in its `affected`.
fn has_had(view: IssueView, family: FamilyId) -> bool {
    let mut families = view.verdict.families.iter();
    families.any(|verdict| verdict.family == family)
}
