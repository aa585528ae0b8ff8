//! What a bug report says, section by section.

use crate::catalog::{
    CellId, Config, Env, Family, Lang, Outcome, Recipe, ReleaseId, TrackerStyle, VariantId,
    placeholders,
};
use crate::markup::Listing;
use crate::markup::document::Block;
use crate::paths;
use crate::prose::{self, count};
use crate::verdict::{Cell, Conclusion, FamilyVerdict, Output, Shows, Staleness, State, Status};
use crate::view::{IssueDetails, IssueView};
use crate::wording::issue::{self, citation_label, observed_text, ticket_label};
use crate::wording::{cells, labels, summary};
use std::borrow::Cow;

const BLANK: &str = "(FILL IN)";

/// At most about `bytes` of a text, with the cut stated.
pub(super) fn cut(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes {
        return text.into();
    }
    let kept = &text[..text.floor_char_boundary(bytes)];
    let kept = kept.rfind('\n').map_or(kept, |end| &kept[..end]);
    format!(
        "{kept}\n(cut here to fit the tracker: {} more characters)",
        text[kept.len()..].chars().count()
    )
    .into()
}

pub(super) struct Writer<'a, 'd> {
    pub details: &'a IssueDetails<'d>,
    pub config: &'a Config,
    pub family: &'a Family,
    pub verdict: &'a FamilyVerdict,
    /// The cell that the commands and the output come from: the newest release that fails.
    pub cell: CellId,
    pub style: TrackerStyle,
    pub program_budget: usize,
    pub budget: usize,
}

impl<'a> Writer<'a, '_> {
    pub fn blocks(&self) -> Vec<Block<'a>> {
        let mut blocks = Vec::with_capacity(40);
        self.summary(&mut blocks);
        self.environment(&mut blocks);
        self.steps(&mut blocks);
        self.outputs(&mut blocks);
        self.versions(&mut blocks);
        self.controls(&mut blocks);
        self.legality(&mut blocks);
        self.references(&mut blocks);
        blocks
    }

    fn text(&self, text: &str) -> Block<'a> {
        Block::Text(cut(text, self.budget).into_owned())
    }

    fn own_cells(&self) -> impl Iterator<Item = CellId> {
        self.config
            .cells_of(self.config.toolchains_of(self.verdict.family))
    }

    fn summary(&self, blocks: &mut Vec<Block<'a>>) {
        let IssueView { issue, verdict, .. } = self.details.view;
        let (kind, keyword) = match issue.outcome {
            Outcome::WrongAnswer => (
                "a miscompilation, not a compiler crash: the program builds and gives a wrong answer",
                "wrong-code",
            ),
            Outcome::Crash | Outcome::RunError => (
                "a failure at run time, not a compiler crash: the program builds",
                "wrong-code",
            ),
            Outcome::FellBackToHost => (
                "a fall back to the host: the program builds, and does not run on the device",
                "wrong-code",
            ),
            Outcome::Timeout if verdict.step == crate::verdict::Step::Run => {
                ("a hang at run time: the program builds", "wrong-code")
            }
            Outcome::Timeout => ("a hang of the compiler", "compile-time-hog"),
            Outcome::Ice => (
                "a compiler crash, not a miscompilation",
                "ice-on-valid-code",
            ),
            Outcome::Rejected => (
                "a refusal to build the program, not a crash or a miscompilation",
                "rejects-valid",
            ),
        };
        let (toolchain, target) = self.config.at(self.cell);
        let program = format!(
            "{} {}",
            labels::model(issue.model()),
            labels::lang(issue.program.source.lang())
        );
        let mut lead = format!(
            "The {program} program below fails with {} on {}. This is {kind}.",
            toolchain.name, target.short
        );
        if let Some(release) = self
            .verdict
            .release
            .filter(|_| self.verdict.status == Status::Fixed)
        {
            lead += &format!(
                " It appears fixed in {}.",
                self.config.releases[release].label
            );
        }
        if labels::legality(issue.legality).1 == labels::Standing::Against {
            lead += &format!(
                " Its legality is {}: see Specification below.",
                labels::legality(issue.legality).0
            );
        }
        blocks.push(Block::Text(lead));
        blocks.extend(issue.notes.summary.iter().map(|summary| self.text(summary)));
        blocks.extend(
            issue
                .notes
                .mixed_reason
                .iter()
                .map(|reason| self.text(&format!("The evidence is mixed. {reason}"))),
        );
        let ran = self
            .own_cells()
            .filter(|&cell| verdict.program[cell].is_stale());
        let stale = match (
            Staleness::of(verdict.program.rows(&self.family.toolchains)),
            cells::describe(self.config, ran),
        ) {
            (Staleness::None, _) => None,
            (Staleness::All, _) => Some("These results are stale".to_owned()),
            (Staleness::Some, places) => Some(format!("The results of {places} are stale")),
        };
        blocks.extend(stale.map(|which| {
            Block::Text(format!(
                "{which}: they come from another text of the program, and the one below has not been run there."
            ))
        }));
        if self.style == TrackerStyle::Bugzilla {
            blocks.push(Block::Text(format!(
                "Keywords: {}, {keyword}",
                labels::model(issue.model()).to_lowercase()
            )));
        }
    }

    fn environment(&self, blocks: &mut Vec<Block<'a>>) {
        let (toolchain, target) = self.config.at(self.cell);
        let build = toolchain
            .build
            .as_ref()
            .map(|build| format!(" ({build} build)"))
            .unwrap_or_default();
        let mut facts = vec![
            format!(
                "Compiler: {} {}{build}",
                self.family.long_name, toolchain.version
            ),
            format!("GPU: {} ({})", target.gpu, target.isa),
            format!("Memory mode: {}", target.memory),
        ];
        let stack = [("gfx", "rocm"), ("sm_", "cuda")]
            .into_iter()
            .find(|(isa, _)| target.isa.starts_with(isa));
        if let Some((_, variable)) = stack {
            let known = self
                .config
                .install(self.cell)
                .and_then(|install| install.vars.get(variable));
            facts.push(format!(
                "{} version: {}",
                labels::variable(variable),
                known.map_or(BLANK, String::as_str)
            ));
        }
        facts.extend(["Operating system", "CPU"].map(|name| format!("{name}: {BLANK}")));
        let asked = if self.style == TrackerStyle::Bugzilla {
            "-v"
        } else {
            "--version"
        };
        let driver = self.recipe().and_then(|recipe| {
            Some(
                recipe
                    .compile
                    .split(' ')
                    .next()?
                    .rsplit('/')
                    .next()?
                    .to_owned(),
            )
        });
        facts.push(format!(
            "Output of `{} {asked}`: {BLANK}",
            driver.as_deref().unwrap_or("the compiler's")
        ));
        if self.style == TrackerStyle::Bugzilla {
            facts.push(format!("Preprocessed source, from the compile line with `-save-temps`, as a plain attachment and not an archive: {BLANK}"));
        }
        blocks.extend([Block::Heading("Environment"), Block::List(facts)]);
    }

    fn recipe(&self) -> Option<Recipe<'a>> {
        let issue = self.details.view.issue;
        Recipe::new(self.config, self.cell, issue.variant(VariantId::Program))
    }

    fn steps(&self, blocks: &mut Vec<Block<'a>>) {
        let issue = self.details.view.issue;
        let (folded, folded_lines) =
            Listing::long_comment(&issue.program.source).unwrap_or_default();
        let mut save = format!("Save this as `repro.{}`.", issue.program.source.extension);
        if folded > 0 {
            save += &format!(
                " Its leading comment of {folded_lines} lines is left out, so line numbers have moved from those in the messages."
            );
        }
        for (what, value) in [
            ("file name", issue.program.rules.filename.as_deref()),
            ("build directory", issue.program.rules.build_dir(Env::First)),
        ] {
            save.extend(
                value
                    .as_ref()
                    .map(|value| format!(" The failure depends on the {what}: `{value}`.")),
            );
        }
        save.extend(
            issue
                .notes
                .condition
                .as_ref()
                .map(|condition| format!(" Condition: {condition}")),
        );
        let language = match issue.program.source.lang() {
            Lang::C => "c",
            Lang::Cpp => "cpp",
            Lang::Fortran => "fortran",
        };
        let program = cut(&issue.program.source.text()[folded..], self.program_budget);
        blocks.extend([
            Block::Heading("Steps to reproduce"),
            Block::Text(save),
            Block::Verbatim(language, program),
        ]);
        let Some(commands) = self.recipe().map(|recipe| recipe.text()) else {
            return;
        };
        let explain = |name| {
            format!(
                " `${name}` is {}.",
                issue::placeholder_meaning(self.config, self.cell, name)
            )
        };
        let lead = format!(
            "Then build and run it.{}",
            placeholders(&commands)
                .into_iter()
                .map(explain)
                .collect::<String>()
        );
        blocks.extend([Block::Text(lead), Block::Commands(commands)]);
        if let Some(url) = self.details.site.url(&paths::script(&issue.page)) {
            blocks.push(Block::Link(
                "A script that holds the program and gives a verdict",
                url,
            ));
            blocks.push(Block::Commands(issue::script_call(self.config, self.cell)));
        }
    }

    fn outputs(&self, blocks: &mut Vec<Block<'a>>) {
        let IssueView { issue, verdict, .. } = self.details.view;
        blocks.push(Block::Heading("Expected and observed"));
        match self.details.expected() {
            Some(expected) => {
                let from = expected.printed_by.map(|cell| {
                    format!(
                        " (the output of a correct run: {})",
                        self.details.site.cell_name(cell)
                    )
                });
                blocks.extend([
                    Block::Text(format!("Expected{}:", from.unwrap_or_default())),
                    Block::Verbatim("text", cut(expected.text, self.budget)),
                ]);
            }
            None => blocks.push(self.text(&format!(
                "Expected: the program builds, and its run matches `{}`.",
                issue.program.rules.expect.text
            ))),
        }
        let cell = &verdict.program[self.cell];
        let Some(output) = cell
            .outputs()
            .iter()
            .find(|output| output.shows == Shows::Issue)
        else {
            return;
        };
        let lead = format!(
            "Observed in {} of {} ({}):",
            cell.issue_runs(),
            count(cell.runs(), "run"),
            ending(output)
        );
        blocks.extend([
            Block::Text(lead),
            Block::Verbatim("text", cut(observed_text(output), self.budget)),
        ]);
        blocks.extend(
            issue
                .notes
                .workaround
                .iter()
                .map(|workaround| self.text(&format!("Workaround: {workaround}"))),
        );
    }

    fn versions(&self, blocks: &mut Vec<Block<'a>>) {
        let (config, IssueView { verdict, .. }) = (self.config, self.details.view);
        let cells = &verdict.program;
        let place = |test: &dyn Fn(&Cell) -> bool| {
            cells::describe(config, self.own_cells().filter(|&cell| test(&cells[cell])))
        };
        let failing = || {
            cells
                .rows(&self.family.toolchains)
                .filter(|cell| cell.has_issue())
        };
        let (shown, runs): (u32, u32) = (
            failing().map(Cell::issue_runs).sum(),
            failing().map(Cell::runs).sum(),
        );
        let has_issue =
            |&release: &ReleaseId| verdict.conclusions(release).contains(&Conclusion::HasIssue);
        let first_bad = self
            .family
            .releases
            .iter()
            .copied()
            .find(has_issue)
            .map_or("", |release| &config.releases[release].label);
        let mut facts = vec![format!(
            "Fails in {shown} of {}: {}",
            count(runs, "run"),
            place(&Cell::has_issue)
        )];
        for ((bad, good), targets) in self.verdict.regressions_by_release() {
            let [good, bad] = [good, bad].map(|release| &config.releases[release].label);
            facts.push(format!(
                "Regression on {}: last good release {good}, first bad release {bad}",
                cells::targets(config, targets)
            ));
        }
        if self.verdict.regressions.is_empty() {
            facts.push(format!(
                "First bad release: {first_bad}. Last good release: none known"
            ));
        }
        facts.extend(
            summary::outcome(config, verdict, self.verdict).map(|text| prose::capitalise(&text)),
        );
        let others = [
            ("Correct", place(&|cell| cell.state == State::Correct)),
            (
                "Fails another way",
                place(&|cell| cell.state == State::FailsDifferently),
            ),
            (
                "Not run, or no verdict",
                place(&|cell| cell.conclusion() == Conclusion::Unknown),
            ),
            (
                "Other compilers that run it correctly",
                summary::witnesses(config, verdict).join("; "),
            ),
            (
                "Other compilers that have it too",
                cells::describe(
                    config,
                    cells
                        .cells_where(Cell::has_issue)
                        .filter(|cell| !self.family.toolchains.contains(&cell.toolchain)),
                ),
            ),
        ];
        facts.extend(
            others
                .into_iter()
                .filter(|(_, place)| !place.is_empty())
                .map(|(what, place)| format!("{what}: {place}")),
        );
        blocks.extend([Block::Heading("Versions"), Block::List(facts)]);
    }

    fn controls(&self, blocks: &mut Vec<Block<'a>>) {
        let IssueView { issue, verdict, .. } = self.details.view;
        blocks.extend(
            (!issue.controls.is_empty()).then_some(Block::Heading("Same compiler, one change")),
        );
        for (index, comparison) in self.details.comparisons.iter_enumerated() {
            let cells = &verdict.controls[index];
            let results =
                summary::results(self.config, issue.outcome, cells, &self.family.toolchains);
            let mut results: Vec<String> = results
                .into_iter()
                .map(|line| format!("{} with {}", line.words, line.places))
                .collect();
            results.extend(results.is_empty().then(|| "not run yet".to_owned()));
            results.extend(
                cells
                    .rows(&self.family.toolchains)
                    .any(Cell::is_stale)
                    .then(|| "from another text of the control".to_owned()),
            );
            let change: Vec<String> = std::iter::once(issue.controls[index].change.clone())
                .chain(issue::control_settings(issue, &issue.controls[index]))
                .collect();
            blocks.push(self.text(&format!(
                "Change: {}. Result: {}.",
                change.join("; ").trim_end_matches('.'),
                results.join("; ")
            )));
            let diff = comparison.as_ref();
            blocks.extend(diff.map(|diff| {
                Block::Verbatim("diff", cut(&diff.text(), self.budget).into_owned().into())
            }));
        }
    }

    fn legality(&self, blocks: &mut Vec<Block<'a>>) {
        let issue = self.details.view.issue;
        blocks.push(Block::Heading("Specification"));
        for citation in self.details.site.citations(self.details.view).list {
            let note = citation
                .note
                .as_ref()
                .map(|note| format!(": {note}"))
                .unwrap_or_default();
            blocks.push(self.text(&(citation_label(citation) + &note)));
            blocks.extend(
                citation
                    .quote
                    .as_deref()
                    .map(|quote| Block::Quote(cut(quote, self.budget))),
            );
        }
        let why = issue.notes.legality_why.as_deref().unwrap_or_default();
        blocks.push(self.text(&format!(
            "Legality of the program: {}. {why}",
            labels::legality(issue.legality).0
        )));
    }

    fn references(&self, blocks: &mut Vec<Block<'a>>) {
        let issue = self.details.view.issue;
        blocks.push(Block::Heading("References"));
        for ticket in self.details.tickets() {
            let state = ticket
                .state
                .as_ref()
                .map(|state| format!(", {state}"))
                .unwrap_or_default();
            blocks.push(self.text(&format!(
                "Existing ticket ({}{state}): {}",
                self.config.families[ticket.family].name,
                ticket_label(ticket)
            )));
            blocks.extend(ticket.url.clone().map(|url| Block::Link("Ticket", url)));
        }
        blocks.push(self.text(&format!(
            "Catalogued in {} as `{}`.",
            self.config.site.title,
            issue.id.replace('`', "'")
        )));
        blocks.extend(
            self.details
                .site
                .url(&paths::issue(&issue.page))
                .map(|url| Block::Link("Permanent link, with every result", url)),
        );
    }
}

/// `RUN_FAIL rc=134 signal=6`, for someone who does not know the harness.
fn ending(output: &Output) -> String {
    let details = output
        .stage_line()
        .split(' ')
        .filter_map(|word| match word.split_once('=')? {
            ("rc", status) if status != "0" => Some(format!(", exit status {status}")),
            ("signal", signal) => Some(format!(", signal {signal}")),
            _ => None,
        });
    std::iter::once(labels::ending(output.stage).to_owned())
        .chain(details)
        .collect()
}
