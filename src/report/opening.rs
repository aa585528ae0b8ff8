//! The start of a report: what fails, how sure that is, and on what machine.

use super::draft::Draft;
use super::style_of;
use crate::catalog::{Outcome, TrackerStyle};
use crate::markup::document::Block;
use crate::verdict::{Staleness, Status, Step};
use crate::wording::issue::kind_of_program;
use crate::wording::labels::{self, Standing};
use crate::wording::{runs, summary};

/// Stands for a fact that only the reporter knows.
const BLANK: &str = "(FILL IN)";

/// The first paragraphs, which a vendor's engineer may stop after.
pub fn summary<'a>(draft: &Draft<'a>) -> Vec<Block<'a>> {
    let Draft {
        config,
        issue,
        verdict,
        family_verdict,
        ..
    } = *draft;
    let kind = FailureKind::of(issue.outcome, verdict.step);
    let mut sentences = vec![what_fails(draft), format!("This is {}.", kind.words)];
    if family_verdict.status == Status::Fixed {
        let fix = summary::outcome(config, verdict, family_verdict, draft.own_places());
        sentences.extend(fix.map(|fix| format!("It appears {fix}.")));
    }
    sentences.extend(runs::unconfirmed_fix(config, family_verdict));
    let may_be_illegal = labels::legality(issue.legality).standing == Standing::Against;
    if may_be_illegal {
        sentences.push("The program may not be legal: see Specification below.".to_owned());
    }

    let mut blocks = vec![Block::Text(sentences.join(" "))];
    if let Some(summary) = &issue.notes.summary
        && summary.trim_end_matches('.') != draft.details.view.title
    {
        blocks.push(draft.paragraph(summary));
    }
    if let Some(reason) = &issue.notes.mixed_reason {
        blocks.push(draft.paragraph(&format!("The evidence is mixed. {reason}")));
    }
    if style_of(draft.family) == TrackerStyle::Bugzilla {
        let mut keywords = Vec::new();
        if let Some(model) = issue.program.stated_model {
            keywords.push(labels::model(model).to_lowercase());
        }
        // `rejects-valid` and the like would claim that the program is legal.
        if !may_be_illegal {
            keywords.push(kind.keyword.to_owned());
        }
        if !keywords.is_empty() {
            blocks.push(Block::Text(format!("Keywords: {}", keywords.join(", "))));
        }
    }
    blocks
}

/// The report's first sentence: which program fails, with what compiler and on what GPU.
///
/// It claims only what the run shows: a stale one is not of this text, and a second-hand one was
/// not seen here.
fn what_fails(draft: &Draft) -> String {
    let cell = &draft.verdict.program[draft.run.cell];
    let (toolchain, target) = draft.config.at(draft.run.cell);
    let program = format!("{} program below", kind_of_program(draft.issue));
    let how_often = if cell.is_intermittent() {
        " in some runs"
    } else {
        ""
    };
    let place = format!("{how_often} with {} on {}", toolchain.name, target.short);
    let is_reported = draft.run.output.source.is_some();
    if !cell.is_stale() {
        let fails = if is_reported {
            "is reported, second-hand, to fail"
        } else {
            "fails"
        };
        return format!("The {program} {fails}{place}.");
    }
    let failed = if is_reported {
        "was reported, second-hand, to fail"
    } else {
        "failed"
    };
    let rest = if draft.staleness == Staleness::All {
        format!(
            "All results of {} here are stale: this text has none yet.",
            draft.family.name
        )
    } else {
        "That result is stale: this text has none there yet.".to_owned()
    };
    format!("An earlier text of the {program} {failed}{place}. {rest}")
}

/// How a compiler's maintainers class a failure.
struct FailureKind {
    /// The words that follow "This is" in a report.
    words: &'static str,
    /// The keyword that GCC's Bugzilla has for it.
    keyword: &'static str,
}

impl FailureKind {
    fn of(outcome: Outcome, step: Step) -> Self {
        let words = match outcome {
            Outcome::WrongAnswer => {
                "a miscompilation, not a compiler crash: the program builds and gives a \
                 wrong answer"
            }
            Outcome::Crash | Outcome::RunError => {
                "a failure at run time, not a compiler crash: the program builds"
            }
            Outcome::FellBackToHost => {
                "a fall back to the host: the program builds, and does not run on the device"
            }
            Outcome::Timeout if step == Step::Run => "a hang at run time: the program builds",
            Outcome::Timeout => "a hang of the compiler",
            Outcome::Ice => "a compiler crash, not a miscompilation",
            Outcome::Rejected => "a refusal to build the program, not a crash or a miscompilation",
        };
        let keyword = match outcome {
            Outcome::Ice => "ice-on-valid-code",
            Outcome::Rejected => "rejects-valid",
            Outcome::Timeout if step != Step::Run => "compile-time-hog",
            Outcome::WrongAnswer
            | Outcome::Crash
            | Outcome::RunError
            | Outcome::FellBackToHost
            | Outcome::Timeout => "wrong-code",
        };
        Self { words, keyword }
    }
}

/// The compiler and the machine, with blanks for what a catalog does not know.
pub fn environment<'a>(draft: &Draft<'a>) -> Vec<Block<'a>> {
    let (toolchain, target) = draft.config.at(draft.run.cell);
    let mut compiler = format!("Compiler: {} {}", draft.family.long_name, toolchain.version);
    if let Some(build) = &toolchain.build {
        compiler += &format!(" ({build} build)");
    }
    let mut facts = vec![
        compiler,
        format!("GPU: {} ({})", target.gpu, target.isa),
        format!("Memory mode: {}", target.memory),
    ];
    facts.extend(toolkit_version(draft));
    facts.push(format!("Operating system: {BLANK}"));
    facts.push(format!("CPU: {BLANK}"));

    let output_of = |option| match driver(draft) {
        Some(driver) => format!("Output of `{driver} {option}`: {BLANK}"),
        None => format!("Output of the compiler's `{option}`: {BLANK}"),
    };
    if style_of(draft.family) == TrackerStyle::Bugzilla {
        facts.push(output_of("-v"));
        facts.push(format!(
            "Preprocessed source, from the compile line with `-save-temps`, as a plain attachment \
             and not an archive: {BLANK}"
        ));
    } else {
        facts.push(output_of("--version"));
    }
    vec![Block::Heading("Environment"), Block::List(facts)]
}

/// `ROCm version: 6.4.3` for an AMD GPU, and CUDA's for an NVIDIA one. The number is that of the
/// recipe's variable, or a blank if it has none.
fn toolkit_version(draft: &Draft) -> Option<String> {
    let cell = draft.run.cell;
    let isa = &draft.config.targets[cell.target].isa;
    let variable = if isa.starts_with("gfx") {
        "rocm"
    } else if isa.starts_with("sm_") {
        "cuda"
    } else {
        return None;
    };
    let install = draft.config.install(cell);
    let version = install.and_then(|install| install.vars.get(variable));
    let version = version.map_or(BLANK, String::as_str);
    Some(format!("{} version: {version}", labels::variable(variable)))
}

/// The compiler's command, without its directory.
fn driver<'d>(draft: &'d Draft) -> Option<&'d str> {
    let command = draft.recipe.as_ref()?.compile.split(' ').next()?;
    command.rsplit('/').next()
}
