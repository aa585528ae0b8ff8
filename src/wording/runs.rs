//! Says what a verdict rests on: how many runs, where and when, what was set aside, and what a fix
//! still lacks.

use crate::catalog::{Config, Date, Env};
use crate::logs::Fault;
use crate::prose::{self, count};
use crate::verdict::{
    Cell, Evidence, FamilyVerdict, Loss, Reason, Runs, SetAside, Shortfall, Verdict, Why,
};
use itertools::Itertools;
use std::borrow::Cow;
use std::cmp::Reverse;

/// How many runs agree, in which environments and when; and which were set aside.
pub fn describe(cell: &Cell) -> Cow<'static, str> {
    let Some(evidence) = &cell.evidence else {
        return "Not run yet.".into();
    };
    let counted = counted(cell.reason, evidence);
    match set_aside(cell) {
        Some(set_aside) => format!("{counted} {set_aside}").into(),
        None => counted,
    }
}

/// A sentence about the runs that count, or about why there are none.
fn counted(reason: Reason, evidence: &Evidence) -> Cow<'static, str> {
    let runs = count(evidence.runs.count, "run");
    let mut text = match reason {
        Reason::NotApplicable => return "The harness found this cell not applicable.".into(),
        Reason::RanOnHost => {
            return "It passed, but reported running on the host, which says nothing about the GPU."
                .into();
        }
        Reason::Unchecked => {
            return "It ended normally, but nothing shows that its answer was checked.".into();
        }
        Reason::NoResult | Reason::NotRun => return "The harness gave no result.".into(),
        Reason::MachineFailed | Reason::BrokenInstall => return "There is no result.".into(),
        Reason::NothingToCompare => format!(
            "{runs} failed, with nothing to compare with: no affected compiler has shown the \
             symptom"
        ),
        Reason::None if evidence.runs.count == 1 => runs,
        Reason::None => format!("All {runs} agree"),
        Reason::VariesBetweenRuns => {
            format!(
                "The result varies between runs: of {runs}, {}",
                shares(evidence)
            )
        }
        Reason::VariesBetweenEnvironments => {
            format!(
                "The result varies between environments: of {runs}, {}",
                shares(evidence)
            )
        }
    };
    add_where_and_when(&mut text, evidence.runs);
    text.into()
}

/// How many runs had each result: `1 with this issue and 7 correct`.
fn shares(evidence: &Evidence) -> String {
    let mut parts = Vec::new();
    for (runs, what) in [
        (evidence.issue.count, "with this issue"),
        (
            evidence.other.count + evidence.uncompared.count,
            "failing otherwise",
        ),
        (evidence.pass.count, "correct"),
    ] {
        if runs > 0 {
            parts.push(format!("{runs} {what}"));
        }
    }
    prose::and(parts)
}

/// Ends a sentence with the environments and the days of some runs, such as
/// ` (first run, a repeat), on 2026-10-01.`
fn add_where_and_when(text: &mut String, runs: Runs) {
    let day_number = |date: Date| date.seconds().div_euclid(24 * 60 * 60);
    // Room for all that follows, so that the text grows only once.
    text.reserve(128);
    for (position, env) in runs.envs.iter().enumerate() {
        text.extend([if position == 0 { " (" } else { ", " }, environment(env)]);
    }
    text.push(')');
    match runs.first.zip(runs.last) {
        Some((first, last)) if day_number(first) == day_number(last) => {
            text.extend([", on ", &first.day()])
        }
        Some((first, last)) => text.extend([", from ", &first.day(), " to ", &last.day()]),
        None => {}
    }
    text.push('.');
}

/// An environment, as readers know it.
pub fn environment(env: Env) -> &'static str {
    match env {
        Env::First => "first run",
        Env::OtherDirectory => "another build directory",
        Env::OtherNode => "another node",
        Env::Repeat => "a repeat",
    }
}

/// Why runs were set aside, as a clause to follow "because".
pub fn why(why: Why) -> &'static str {
    match why {
        Why::BrokenInstall => "the install was broken (most controls fail in the same way)",
        Why::Machine(Fault::Time) => "the job hit its time limit",
        Why::Machine(Fault::Memory) => "the job hit its memory limit",
        Why::Machine(Fault::Scheduler) => "the scheduler did not run the job",
        Why::Machine(Fault::Licence) => "the compiler had no licence",
        Why::Machine(Fault::Disk) => "a disk was full or failed",
        Why::Machine(Fault::Command) => "a command was missing",
        Why::Machine(Fault::Module) => "an environment module did not load",
        Why::Machine(Fault::Library) => "a shared library was missing",
        Why::Machine(Fault::Gpu) => "no GPU could be used",
        Why::Machine(Fault::Killed) => "the job was killed, as when memory runs out",
        Why::Machine(Fault::Cancelled) => "the job was cancelled",
        Why::Machine(Fault::Listed) => "the machine failed",
    }
}

/// `Set aside: 2 runs because the job hit its time limit.` `None` if the cell has no such run.
pub fn set_aside(cell: &Cell) -> Option<String> {
    let part = |runs: &SetAside| format!("{} because {}", count(runs.runs, "run"), why(runs.why));
    let parts = cell.set_aside().iter().map(part).join("; ");
    (!parts.is_empty()).then(|| format!("Set aside: {parts}."))
}

/// `2 runs of CCE 21.0.3 on MI250X, because the job hit its time limit`, and a line that shows it.
pub fn loss(config: &Config, loss: &Loss) -> String {
    let (toolchain, target) = config.at(loss.cell);
    let runs = count(loss.runs, "run");
    let reason = why(loss.why);
    let mut text = format!(
        "{runs} of {} on {}, because {reason}",
        toolchain.name, target.short
    );
    if let Some(example) = loss.example {
        let log = example.log(&config.log_reader);
        let line = match log.telling_lines().first() {
            Some(&number) => log.line(number),
            None => example.stage_line(),
        };
        text.extend([": ", &prose::clip(line.trim(), 160)]);
    }
    text
}

/// What was set aside in a whole catalog and why, a line for each of the largest losses.
pub fn set_aside_summary(config: &Config, verdicts: &[Verdict]) -> Option<String> {
    const MOST_LISTED: usize = 6;
    let mut losses = Loss::all(verdicts.iter());
    if losses.is_empty() {
        return None;
    }
    losses.sort_by_key(|loss| Reverse(loss.runs));
    let runs = |losses: &[Loss]| count(losses.iter().map(|loss| loss.runs).sum::<u32>(), "run");
    let (listed, others) = losses.split_at(losses.len().min(MOST_LISTED));
    let mut text = format!("{} set aside:", runs(&losses));
    for each in listed {
        text.extend(["\n  ", &loss(config, each)]);
    }
    if !others.is_empty() {
        text.extend(["\n  and ", &runs(others), " elsewhere; each cell says why"]);
    }
    Some(text)
}

/// Why an issue is not called fixed though a later build passes: that is a pre-release, or it has
/// too few passes. `None` if neither is so.
pub fn unconfirmed_fix(config: &Config, family: &FamilyVerdict) -> Option<String> {
    let mut sentences = Vec::new();
    if let Some(release) = family.fixed_in_prerelease {
        let label = &config.releases[release].label;
        sentences.push(format!("It is fixed in the pre-release {label}."));
    }
    for shortfalls in family.shortfalls.chunk_by(|a, b| a.release == b.release) {
        let label = &config.releases[shortfalls[0].release].label;
        let each = shortfalls.iter().map(|shortfall| need(config, shortfall));
        let needs = prose::and(each.unique());
        sentences.push(format!(
            "{label} passes, but the failure is intermittent: to count as a fix it needs {needs}."
        ));
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// What a release lacks on one target to count as a fix: `17 more passes on MI250X`.
fn need(config: &Config, shortfall: &Shortfall) -> String {
    let noun = if shortfall.passes == 1 {
        "pass"
    } else {
        "passes"
    };
    let target = &config.targets[shortfall.target].short;
    let passes = format!("{} more {noun} on {target}", shortfall.passes);
    if shortfall.envs.is_empty() {
        return passes;
    }
    let envs = shortfall.envs.iter().map(environment).join(", ");
    format!("{passes}, where it failed ({envs})")
}
