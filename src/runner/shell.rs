//! Writes a catalog's text into a script as data, which the shell never runs.

use crate::catalog::{Lang, Model, Pairs, Target, Toolchain, shell_quote};
use crate::keyword::Keyword;
use indexmap::IndexMap;
use itertools::Itertools;

/// What a script calls the recipe for one model and language, its *kind*: `omp.c`.
pub(super) fn recipe_kind(model: Model, lang: Lang) -> String {
    format!("{}.{}", model.as_str(), lang.as_str())
}

/// What a script calls a cell, which it compares with `$toolchain/$target`: `cce19/mi250x`.
pub(super) fn cell_key(toolchain: &Toolchain, target: &Target) -> String {
    format!("{}/{}", toolchain.id, target.id)
}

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

/// Appends what [`set_array`] gives straight to a script, which saves a copy of long items such as
/// whole programs.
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
    push_indent(script, depth);
    script.push_str(line);
    script.push('\n');
}

/// Starts a line with two spaces for each `depth`.
pub(super) fn push_indent(script: &mut String, depth: usize) {
    script.extend(std::iter::repeat_n("  ", depth));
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

    /// As [`Self::write`], but if all keys have the same commands, writes those alone, with no
    /// `case`. So `subject` must always be one of the keys.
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
