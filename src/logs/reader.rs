//! The rules that apply to one catalog: its own, then the built-in ones.

use super::prefilter::Prefilter;
use super::tables::{BUILT_IN, Label, Rule};
use super::{Fault, LinePattern, Role, Tables};
use crate::prose;
use std::borrow::Cow;
use std::sync::OnceLock;

/// The lines that a catalog adds in `[logs]`. They are tried before the built-in ones.
#[derive(Clone, Debug, Default)]
pub struct OwnLines {
    /// Lines that are a cause.
    pub error: Vec<LinePattern>,
    /// Lines which mean that the machine failed.
    pub machine: Vec<LinePattern>,
    /// Lines that mean nothing, whatever the built-in tables say.
    pub ignore: Vec<LinePattern>,
    /// Lines of a launcher or a wrapper script.
    pub launcher: Vec<LinePattern>,
}

/// Reads logs. Making one is free: the tables are prepared when the first log is read.
#[derive(Debug, Default)]
pub struct Reader {
    own: OwnLines,
    rules: OnceLock<Rules>,
}

/// All rules of a reader. The prefilters know each by its position in `in_order`.
#[derive(Debug)]
struct Rules {
    /// In the order in which they are tried.
    in_order: Vec<Rule>,
    /// Finds the candidates among all the rules.
    any: Prefilter,
    /// Finds the candidates among the rules for failures of the machine.
    machine: Prefilter,
}

impl Rules {
    fn new(own: &OwnLines) -> Self {
        let mut in_order = own.rules();
        in_order.extend_from_slice(&BUILT_IN.rules);
        let mut any = Vec::new();
        let mut machine = Vec::new();
        for (number, rule) in in_order.iter().enumerate() {
            any.push((number, rule.pattern.source()));
            if rule.role.is_machine() {
                machine.push((number, rule.pattern.source()));
            }
        }
        Self {
            any: Prefilter::new(any.into_iter()),
            machine: Prefilter::new(machine.into_iter()),
            in_order,
        }
    }
}

impl Reader {
    /// A reader that knows a catalog's own lines too.
    pub fn new(own: OwnLines) -> Self {
        Self {
            own,
            rules: OnceLock::new(),
        }
    }

    /// The words that tell this message from another: lower-case, and without tool names, paths,
    /// addresses, numbers and ids. The key of `a.c:9:2: error: bad clause` is `bad clause`.
    pub fn key(&self, message: &str) -> String {
        let mut text = Cow::Borrowed(message);
        for step in BUILT_IN.rewrite_filter.candidates(message) {
            let rewrite = &BUILT_IN.rewrites[step];
            if let Some(rewritten) = rewrite.find.replace(&text, &rewrite.put) {
                text = rewritten.into();
            }
        }
        plain_words(&text)
    }

    /// Whether a compiler's output names a linker or another step of linking.
    pub fn names_link_step(&self, output: &str) -> bool {
        BUILT_IN.link_step.is_match(output)
    }

    /// The catalog's own patterns, which `run.sh` and the search publish.
    pub fn own_patterns(&self) -> impl Iterator<Item = &String> {
        let OwnLines {
            error,
            machine,
            ignore,
            launcher,
        } = &self.own;
        [error, machine, ignore, launcher]
            .into_iter()
            .flatten()
            .map(LinePattern::source)
    }

    /// The rules as data, for scripts.
    pub fn tables(&self) -> Tables {
        Tables::new(&self.rules().in_order)
    }

    /// The first rule that matches a line.
    pub(super) fn rule_for(&self, line: &str) -> Option<&Rule> {
        let rules = self.rules();
        let candidates = rules.any.candidates(line).into_iter();
        candidates
            .map(|number| &rules.in_order[number])
            .find(|rule| rule.pattern.is_match(line))
    }

    /// The rules for failures of the machine that might match somewhere in an output.
    pub(super) fn machine_rules_for(&self, output: &str) -> Vec<&Rule> {
        let rules = self.rules();
        let candidates = rules.machine.candidates(output).into_iter();
        candidates.map(|number| &rules.in_order[number]).collect()
    }

    fn rules(&self) -> &Rules {
        self.rules.get_or_init(|| Rules::new(&self.own))
    }
}

/// The words of a text that do not start with a digit, in lower case and with one space between.
fn plain_words(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    prose::lower_case_line(words.filter(|word| !is_number(word)))
}

impl OwnLines {
    /// A rule for each line, in the order in which they are tried.
    fn rules(&self) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (role, patterns) in [
            (Role::Machine, &self.machine),
            (Role::Launcher, &self.launcher),
            (Role::Note, &self.ignore),
            (Role::Error, &self.error),
        ] {
            rules.extend(patterns.iter().map(|pattern| Rule {
                role,
                label: role.is_machine().then_some(Label::Fault(Fault::Listed)),
                pattern: pattern.clone(),
            }));
        }
        rules
    }
}
