//! Writes a catalog's text into a script as data, which the shell never runs.

use crate::catalog::{Pairs, shell_quote};
use indexmap::IndexMap;
use itertools::Itertools;

/// `name='value'`
pub(super) fn set(name: &str, value: &str) -> String {
    [name, "=", &shell_quote(value)].concat()
}

/// `name=('first' 'second')`
pub(super) fn set_array(name: &str, items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut assignment = String::new();
    push_array(&mut assignment, name, items);
    assignment
}

/// Adds [`set_array`] to a script. Programs are written this way, to copy them less often.
pub(super) fn push_array(
    script: &mut String,
    name: &str,
    items: impl IntoIterator<Item = impl AsRef<str>>,
) {
    script.extend([name, "=("]);
    for (position, item) in items.into_iter().enumerate() {
        let gap = if position == 0 { "" } else { " " };
        script.extend([gap, &shell_quote(item.as_ref())]);
    }
    script.push(')');
}

/// An array of names and values in turn.
pub(super) fn set_pairs(name: &str, pairs: &Pairs) -> String {
    set_array(name, pairs.iter().flat_map(|(name, value)| [name, value]))
}

/// Adds a line, indented by two spaces for each `depth`.
pub(super) fn push_line(script: &mut String, depth: usize, line: &str) {
    script.extend(std::iter::repeat_n("  ", depth));
    script.push_str(line);
    script.push('\n');
}

/// A `case` statement in which keys with the same commands share an arm.
#[derive(Default)]
pub(super) struct Case {
    patterns_by_commands: IndexMap<String, Vec<String>>,
}

impl Case {
    /// Runs `commands` for exactly this key.
    pub fn add(&mut self, key: &str, commands: String) {
        self.add_pattern(shell_quote(key), commands);
    }

    /// Runs `commands` for a pattern that is already quoted.
    pub fn add_pattern(&mut self, pattern: String, commands: String) {
        let patterns = self.patterns_by_commands.entry(commands).or_default();
        patterns.push(pattern);
    }

    /// Writes the statement, which tests the shell word `subject`.
    pub fn write(&self, script: &mut String, depth: usize, subject: &str) {
        push_line(script, depth, &format!("case {subject} in"));
        for (commands, patterns) in &self.patterns_by_commands {
            let arm = format!("{}) {commands} ;;", patterns.join(" | "));
            push_line(script, depth + 1, &arm);
        }
        push_line(script, depth, "esac");
    }

    /// For a subject that is always one of the keys: where all are alike, no test is written.
    pub fn write_or_inline(&self, script: &mut String, depth: usize, subject: &str) {
        match self.patterns_by_commands.keys().exactly_one() {
            Ok(commands) => push_line(script, depth, commands),
            Err(_) => self.write(script, depth, subject),
        }
    }

    /// Writes a function that holds only this statement.
    pub fn write_function(&self, script: &mut String, name: &str, subject: &str) {
        script.extend(["\n", name, "() {\n"]);
        self.write(script, 1, subject);
        script.push_str("}\n");
    }
}
