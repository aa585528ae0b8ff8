//! The built-in rules, read from `tools.toml`, and the form in which scripts get them.

use super::prefilter::Prefilter;
use super::{Fault, LinePattern, Role};
use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// What launchers put before each line. A line may have several of these.
const PREFIX: &str = concat!(
    r"^(?:",
    // Open MPI's tag: `[1,0]<stderr>:`.
    r"\[\d+,\d+\] ?<std(?:err|out)>: ?",
    // A host and a process: `[node:4711] `.
    r"|\[[\w.<>-]+:\d+\] ",
    // A rank in brackets: `[0] `.
    r"|\[\d+\] ",
    // The time stamp of a Slurm daemon: `[2026-05-01T10:00:00.123] `.
    r"|\[\d{4}-\d\d-\d\dT[\d:.]+\] ",
    // A host and a rank: `node07 0: `.
    r"|[a-z][a-z-]*\d[\w.-]* \d+: ",
    // A bare rank: `0: `.
    r"| *\d+: ",
    r")+",
);

/// A line that only points into the line above, which must then be source.
const CARET: &str = r"^[ \t~-]*\^[ ~^]*$";

/// Matches all that stands around the name of the function in a frame of a backtrace.
const AROUND_FUNCTION: &str = concat!(
    // The library before the name, as in `libLLVM.so(`.
    r"^\S*\(",
    // The start of the line, up to the end of the first address.
    r"|^.*?0x[0-9a-f]+\]?",
    r"|\(anonymous namespace\)",
    // The arguments or the template arguments, and all that follows.
    r"|[(<].*",
    // An offset such as `+0x1f` or `+ 31`, and all that follows.
    r"|\+ ?(?:0x|\d).*",
);

/// Words that the machine's lines share with the errors of compilers and programs. A symptom that
/// matches this line is a broad one.
pub(super) const DECOY: &str = "libgomp: fatal error: Error ERROR Fatal FATAL internal: cannot, \
    Cannot, could not, Could not, unable to execute command, Unable to, failed, Failed, FAILED, \
    failure, Failure, not found, No such file, not supported, invalid, Invalid, signal, Signal, \
    memory, Memory, allocate, allocating, allocation, device, exit, Exit, aborted, Aborted, \
    aborting, terminated, Terminated, termination, exception, unexpected, core dumped, \
    internal compiler error: omptarget error: OMP: Error, CUDA error, CUDA_ERROR_, cudaError, \
    hipError, HSA_STATUS_ERROR, ZE_RESULT_ERROR, GPU, Accelerator Fatal Error, forrtl: error";

/// One section of `tools.toml`. Each key but the first and the last three is a [`Role`].
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Tool {
    /// Notes that are tried before every other rule, since they read like a failure of the machine.
    harmless: Vec<LinePattern>,
    source: Vec<LinePattern>,
    machine: IndexMap<Fault, Vec<LinePattern>>,
    machine_if_first: IndexMap<Fault, Vec<LinePattern>>,
    machine_if_last: IndexMap<Fault, Vec<LinePattern>>,
    machine_if_alone: IndexMap<Fault, Vec<LinePattern>>,
    signal: IndexMap<String, Vec<LinePattern>>,
    exit: Vec<LinePattern>,
    launcher: Vec<LinePattern>,
    note: Vec<LinePattern>,
    closing: Vec<LinePattern>,
    vague: Vec<LinePattern>,
    trailer: Vec<LinePattern>,
    opening: Vec<LinePattern>,
    error: Vec<LinePattern>,
    diagnostic: Vec<LinePattern>,
    frame: Vec<LinePattern>,
    link_step: Vec<LinePattern>,
    common: Vec<LinePattern>,
    rewrite: Vec<Rewrite>,
}

/// What a rule says of a line beside its role: which fault of the machine it shows, or the name of
/// the signal that it reports.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
pub(super) enum Label {
    Fault(Fault),
    Signal(String),
}

/// Lines that match `pattern` have `role`.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub role: Role,
    pub label: Option<Label>,
    pub pattern: LinePattern,
}

/// One step from a cause to its key: each match of `find` is replaced with `put`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rewrite {
    pub find: LinePattern,
    pub put: String,
}

/// Everything that the program knows of tools.
pub(super) struct BuiltIn {
    /// In the order in which they are tried.
    pub rules: Vec<Rule>,
    pub rewrites: Vec<Rewrite>,
    /// Finds the `rewrites` that might apply to a message.
    pub rewrite_filter: Prefilter,
    /// Matches in an output that names a link step.
    pub link_step: LinePattern,
    /// Matches a key that many unrelated defects share.
    pub common: LinePattern,
    pub prefix: LinePattern,
    pub caret: LinePattern,
    pub around_function: LinePattern,
}

pub(super) static BUILT_IN: LazyLock<BuiltIn> = LazyLock::new(BuiltIn::read);

impl BuiltIn {
    /// Reads `tools.toml`, and pools the sections of all tools.
    fn read() -> Self {
        let tools: IndexMap<String, Tool> =
            toml::from_str(include_str!("tools.toml")).expect("tools.toml is valid");
        let mut harmless = Vec::new();
        let mut rules = Vec::new();
        let mut rewrites = Vec::<Rewrite>::new();
        let mut link_step = Vec::new();
        let mut common = Vec::new();
        for mut tool in tools.into_values() {
            harmless.append(&mut tool.harmless);
            rewrites.append(&mut tool.rewrite);
            link_step.append(&mut tool.link_step);
            common.append(&mut tool.common);
            tool.add_rules(&mut rules);
        }
        let finds = rewrites.iter().map(|rewrite| rewrite.find.source());
        Self {
            rules: in_order_of_trying(harmless, rules),
            rewrite_filter: Prefilter::new(finds.enumerate()),
            rewrites,
            link_step: any_of(link_step.iter()).into(),
            common: any_of(common.iter()).into(),
            prefix: PREFIX.to_owned().into(),
            caret: CARET.to_owned().into(),
            around_function: AROUND_FUNCTION.to_owned().into(),
        }
    }
}

/// First the `harmless` lines, as notes, and then the other rules in the order of their roles.
fn in_order_of_trying(harmless: Vec<LinePattern>, mut rules: Vec<Rule>) -> Vec<Rule> {
    rules.sort_by(|a, b| (a.role, &a.label).cmp(&(b.role, &b.label)));
    let notes = harmless.into_iter().map(|pattern| Rule {
        role: Role::Note,
        label: None,
        pattern,
    });
    notes.chain(rules).collect()
}

impl Tool {
    /// Adds a rule for each pattern that this tool lists under a role.
    fn add_rules(self, rules: &mut Vec<Rule>) {
        let mut add = |role, label: Option<Label>, patterns: Vec<LinePattern>| {
            for pattern in patterns {
                let label = label.clone();
                rules.push(Rule {
                    role,
                    label,
                    pattern,
                });
            }
        };
        for (role, faults) in [
            (Role::Machine, self.machine),
            (Role::MachineIfFirst, self.machine_if_first),
            (Role::MachineIfLast, self.machine_if_last),
            (Role::MachineIfAlone, self.machine_if_alone),
        ] {
            for (fault, patterns) in faults {
                add(role, Some(Label::Fault(fault)), patterns);
            }
        }
        for (name, patterns) in self.signal {
            add(Role::Signal, Some(Label::Signal(name)), patterns);
        }
        add(Role::Source, None, self.source);
        add(Role::Exit, None, self.exit);
        add(Role::Launcher, None, self.launcher);
        add(Role::Note, None, self.note);
        add(Role::Closing, None, self.closing);
        add(Role::Vague, None, self.vague);
        add(Role::Trailer, None, self.trailer);
        add(Role::Opening, None, self.opening);
        add(Role::Error, None, self.error);
        add(Role::Diagnostic, None, self.diagnostic);
        add(Role::Frame, None, self.frame);
    }
}

/// The source of one pattern that matches wherever any of these does.
fn any_of<'p>(patterns: impl Iterator<Item = &'p LinePattern>) -> String {
    patterns.map(LinePattern::source).join("|")
}

/// A reader's rules as plain data, for `run.sh` and the search. `docs/logs.md` says how they apply.
#[derive(Debug, Serialize)]
pub struct Tables {
    prefix: &'static str,
    caret: &'static str,
    rules: Vec<RuleData>,
    frame_rewrites: [RewriteData; 1],
    rewrites: Vec<RewriteData>,
    decoy: &'static str,
}

#[derive(Debug, Serialize)]
struct RuleData {
    role: Role,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<Label>,
    pattern: String,
}

#[derive(Debug, Serialize)]
struct RewriteData {
    find: &'static str,
    put: &'static str,
}

impl Tables {
    /// The tables for these rules. Neighbouring rules of one role and label are joined into one, so
    /// that a script has fewer patterns to try.
    pub(super) fn new(rules: &[Rule]) -> Self {
        let alike = rules.chunk_by(|a, b| a.role == b.role && a.label == b.label);
        let rules = alike.map(|rules| RuleData {
            role: rules[0].role,
            label: rules[0].label.clone(),
            pattern: any_of(rules.iter().map(|rule| &rule.pattern)),
        });
        let rewrites = BUILT_IN.rewrites.iter().map(|rewrite| RewriteData {
            find: rewrite.find.source(),
            put: &rewrite.put,
        });
        Self {
            prefix: PREFIX,
            caret: CARET,
            rules: rules.collect(),
            frame_rewrites: [RewriteData {
                find: AROUND_FUNCTION,
                put: " ",
            }],
            rewrites: rewrites.collect(),
            decoy: DECOY,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_is_one_that_perl_and_javascript_read_alike() {
        let rules = BUILT_IN.rules.iter().map(|rule| &rule.pattern);
        let rewrites = BUILT_IN.rewrites.iter().map(|rewrite| &rewrite.find);
        for pattern in rules.chain(rewrites).map(LinePattern::source) {
            assert!(pattern.is_ascii(), "{pattern}");
            assert_eq!(LinePattern::new(pattern).err(), None);
        }
    }
}
