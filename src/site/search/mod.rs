//! The search index. `static/search.js` does the matching.

use super::SiteWriter;
use crate::catalog::IssueId;
use crate::logs::{Cause, Phase, Reader};
use crate::verdict::Shows;
use crate::view::{IssueDetails, SiteView};
use crate::wording::issue::ticket_label;
use crate::{markup, paths, prose};
use index_vec::IndexVec;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::Serialize;

const MOST_LINES: usize = 48;
const LONGEST_LINE: usize = 400;

/// What one issue can be found by.
pub struct Searchable {
    /// Title, id, constructs and tickets.
    names: String,
    summary: String,
    /// Lines of its messages, and whether each is the issue's own.
    lines: Vec<(String, bool)>,
}

impl Searchable {
    pub fn new(details: &IssueDetails) -> Self {
        let issue = details.view.issue;
        let tickets = issue
            .tickets
            .iter()
            .flat_map(|ticket| ticket.url.clone().into_iter().chain([ticket_label(ticket)]));
        let constructs = issue
            .constructs
            .iter()
            .map(|construct| &construct.name)
            .chain(&issue.aliases)
            .cloned();
        let names: Vec<String> = [details.view.title.to_owned(), issue.id.clone()]
            .into_iter()
            .chain(constructs)
            .chain(tickets)
            .collect();
        let (mut seen, mut lines) = (FxHashSet::default(), Vec::new());
        for output in details.messages.0.iter().map(|alike| alike[0].output) {
            let worded = output
                .text()
                .lines()
                .map(str::trim)
                .filter(|line| says_something(line));
            let telling = worded
                .enumerate()
                .filter(|(at, line)| *at < 8 || cause_of(line).is_some())
                .take(MOST_LINES / 3);
            let new = telling.filter(|(_, line)| seen.insert(markup::without_numbers(line)));
            lines.extend(new.map(|(_, line)| {
                (
                    prose::clip(line, LONGEST_LINE),
                    output.shows == Shows::Issue,
                )
            }));
        }
        lines.truncate(MOST_LINES);
        Self {
            names: names.join(" "),
            summary: issue.notes.summary.clone().unwrap_or_default(),
            lines,
        }
    }

    /// The `search` field of the JSON.
    pub fn text(&self) -> String {
        let own = self
            .lines
            .iter()
            .filter(|(_, own)| *own)
            .map(|(line, _)| line.as_str());
        [self.names.as_str(), &self.summary]
            .into_iter()
            .chain(own)
            .collect::<Vec<_>>()
            .join(" ")
            .to_lowercase()
    }
}

/// Not a caret line, and not the compiler's echo of the source: those are the reader's own code in a pasted error.
fn says_something(line: &str) -> bool {
    let echoes_source = line
        .trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ')
        .starts_with('|');
    line.contains(char::is_alphabetic)
        && !echoes_source
        && !line.starts_with("#pragma")
        && !line.starts_with("!$")
}

#[derive(Serialize)]
pub struct SearchIndex<'a> {
    /// Each distinct line, and whether it is generic.
    lines: Vec<(&'a str, bool)>,
    /// In the order of the issue list.
    defects: Vec<Defect<'a>>,
    csv_header: &'static str,
}

#[derive(Serialize)]
struct Defect<'a> {
    names: String,
    summary: String,
    /// Indexes of lines: the issue's own, and those of other failures.
    own: Vec<usize>,
    other: Vec<usize>,
    /// The id of the member that a line comes from, where that is not the head.
    via: IndexMap<usize, &'a str>,
    csv: &'a str,
}

impl<'a> SearchIndex<'a> {
    /// `issues` has, for each issue, what it is found by and its line of CSV.
    pub fn new(
        site: &'a SiteView,
        issues: &IndexVec<IssueId, (&'a Searchable, &'a str)>,
        csv_header: &'static str,
    ) -> Self {
        let mut lines = IndexSet::<&str, FxBuildHasher>::default();
        let mut defects = Vec::new();
        for head in site.defects() {
            let joined = |part: fn(&Searchable) -> &str| {
                head.group
                    .issues
                    .iter()
                    .map(|&i| part(issues[i].0))
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            let (names, summary) = (joined(|issue| &issue.names), joined(|issue| &issue.summary));
            let mut defect = Defect {
                names,
                summary,
                own: Vec::new(),
                other: Vec::new(),
                via: IndexMap::new(),
                csv: issues[head.id].1,
            };
            let mut seen = FxHashSet::default();
            for member in site.members(head) {
                for (line, own) in &issues[member.id].0.lines {
                    let (index, _) = lines.insert_full(line);
                    if seen.insert((index, own)) {
                        if *own {
                            &mut defect.own
                        } else {
                            &mut defect.other
                        }
                        .push(index);
                        defect.via.extend(
                            (member.id != head.id).then_some((index, member.issue.id.as_str())),
                        );
                    }
                }
            }
            defects.push(defect);
        }
        Self {
            lines: lines
                .into_iter()
                .map(|line| (line, cause_of(line).is_some_and(|cause| cause.is_common())))
                .collect(),
            defects,
            csv_header,
        }
    }
}

/// Writes `data/search.js`. `issues` has, for each issue, what it is found by and its line of CSV.
pub(super) fn write(
    out: &SiteWriter,
    issues: &IndexVec<IssueId, (&Searchable, &str)>,
    csv_header: &'static str,
) {
    out.data_script(
        paths::SEARCH_DATA,
        "offtargetSearch",
        &SearchIndex::new(out.site, issues, csv_header),
    );
}

/// What one line says on its own.
fn cause_of(line: &str) -> Option<Cause> {
    static READER: std::sync::LazyLock<Reader> = std::sync::LazyLock::new(Reader::default);
    READER.read(line, Phase::Compile).cause()
}
