//! Shows redaction what each row reveals of private names.

use super::raw::RawRow;
use crate::catalog::plain_text;
use memchr::memmem::Finder;
use serde_json::Value;
use std::sync::LazyLock;

/// Is shown what each row reveals of private names. Redaction implements this.
pub trait Learner: Default + Send {
    /// A row's `host`: names or ranges, between quotes, commas or blanks.
    fn add_hosts(&mut self, list: &str);
    /// A row's `build_dir`.
    fn add_build_dir(&mut self, dir: &str);
    /// Any text of a row, which may hold paths.
    fn learn_from(&mut self, text: &str);
    /// Joins what two threads have learnt.
    fn merge(self, other: Self) -> Self;
}

/// Shows the learner a row's hosts and build folder, and then all of the `line` that it was read
/// from: any field may hold a path, even one that nothing else reads.
pub fn teach(learner: &mut impl Learner, row: &RawRow, line: &str) {
    if let Some(hosts) = row.hosts() {
        learner.add_hosts(hosts);
    }
    if let Some(dir) = row.build_dir() {
        learner.add_build_dir(dir);
    }
    if may_hide_a_path(line)
        && let Ok(value) = serde_json::from_str(line)
    {
        teach_strings(learner, &value);
    } else {
        learner.learn_from(line);
    }
}

/// Whether JSON has an escape that a path can hide behind, as in `\/home` or `\u002fhome`. Without
/// one, the line can be searched as it is, and needs no decoding.
fn may_hide_a_path(json: &str) -> bool {
    static ESCAPES: LazyLock<[Finder; 2]> = LazyLock::new(|| [r"\/", r"\u"].map(Finder::new));
    ESCAPES
        .iter()
        .any(|escape| escape.find(json.as_bytes()).is_some())
}

/// Shows the learner every string in a JSON value, however deep.
fn teach_strings(learner: &mut impl Learner, value: &Value) {
    match value {
        Value::String(text) => learner.learn_from(&plain_text(text)),
        Value::Array(items) => items.iter().for_each(|item| teach_strings(learner, item)),
        Value::Object(fields) => fields
            .values()
            .for_each(|field| teach_strings(learner, field)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
