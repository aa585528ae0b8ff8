//! The rules that apply to one catalog: its own, then the built-in ones.

use super::prefilter::Prefilter;
use super::tables::{BUILT_IN, Label, Rule};
use super::{Fault, LinePattern, Role, Tables};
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

#[derive(Debug)]
struct Rules {
    in_order: Vec<Rule>,
    any: Prefilter,
    machine: Prefilter,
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
    /// addresses, numbers and ids.
    pub fn key(&self, message: &str) -> String {
        let mut text = Cow::Borrowed(message);
        for step in BUILT_IN.rewrite_filter.candidates(message) {
            let rewrite = &BUILT_IN.rewrites[step];
            if let Some(rewritten) = rewrite.find.replace(&text, &rewrite.put) {
                text = rewritten.into();
            }
        }
        let mut key = String::with_capacity(text.len());
        for word in text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_') {
            if word.starts_with(|c: char| !c.is_ascii_digit()) {
                key.push_str(word);
                key.push(' ');
            }
        }
        key.pop();
        key.make_ascii_lowercase();
        key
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
        self.rules.get_or_init(|| {
            let mut in_order = self.own.rules();
            in_order.extend_from_slice(&BUILT_IN.rules);
            let numbered = || {
                in_order
                    .iter()
                    .map(|rule| rule.pattern.source())
                    .enumerate()
            };
            let of_machine = numbered().filter(|(number, _)| in_order[*number].role.is_machine());
            Rules {
                any: Prefilter::new(numbered()),
                machine: Prefilter::new(of_machine),
                in_order,
            }
        })
    }
}

impl OwnLines {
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
