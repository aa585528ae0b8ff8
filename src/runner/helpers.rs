//! The Perl programs that a script writes to its temporary folder, and their tables.

use crate::logs::Reader;
use crate::privacy::script as redaction;
use crate::view::IssueView;
use itertools::Itertools;
use serde_json::Value;

/// Ends the here-document of each program. No line of a program can be this word, because the line
/// ends in a catalog's text are escaped in the tables.
const END_MARK: &str = "END_OF_PERL";

const PROGRAMS: [(&str, &str); 8] = [
    ("limit.pl", include_str!("perl/limit.pl")),
    ("version.pl", include_str!("perl/version.pl")),
    ("observe.pl", include_str!("perl/observe.pl")),
    ("judge.pl", include_str!("perl/judge.pl")),
    ("row.pl", include_str!("perl/row.pl")),
    ("Files.pm", include_str!("perl/Files.pm")),
    ("Log.pm", include_str!("perl/Log.pm")),
    ("Signature.pm", include_str!("perl/Signature.pm")),
];

/// Writes a script's `write_helpers` function.
pub(super) struct Helpers {
    /// The part that every script has.
    pub common: String,
}

impl Helpers {
    pub fn new(log_reader: &Reader) -> Self {
        let mut common = String::new();
        for (name, text) in PROGRAMS {
            push_file(&mut common, name, text);
        }
        let tables = serde_json::to_value(log_reader.tables()).expect("tables are plain data");
        let tables = format!(
            "# The site's rules for reading logs.\npackage LogTables;\n\
             sub tables {{ return {} }}\n1;\n",
            perl_literal(&tables)
        );
        push_file(&mut common, "LogTables.pm", &tables);
        let redaction = format!(
            "# The site's rules for taking private names out of an output.\npackage Redaction;\n\
             {}\n{}\n1;\n",
            redaction::PERL,
            redaction::perl_rules()
        );
        push_file(&mut common, "Redaction.pm", &redaction);
        Self { common }
    }

    /// Adds to the common programs only those that these issues, or a suite, need.
    pub fn write(&self, script: &mut String, issues: &[IssueView], is_suite: bool) {
        script.push_str("\n# ---- The Perl helpers ----\n\nwrite_helpers() {\n");
        let mut variants = issues.iter().flat_map(|view| view.issue.variants());
        if variants.any(|variant| !variant.rules.build_dirs.is_empty()) {
            push_file(script, "keeper.pl", include_str!("perl/keeper.pl"));
        }
        if is_suite {
            push_file(script, "junit.pl", include_str!("perl/junit.pl"));
        }
        script.push_str(&self.common);
        script.push_str("}\n");
    }
}

/// Appends the command that writes `text`, which must end its last line, to a file in `$work`.
fn push_file(script: &mut String, name: &str, text: &str) {
    let command = format!("\n  cat >\"$work/{name}\" <<'{END_MARK}' || return\n");
    script.extend([&command, text, END_MARK, "\n"]);
}

/// A JSON value as Perl source, with a line for each entry of a list. The strings are regular
/// expressions, in which `\n` means the same as a line end, and stands for it here.
fn perl_literal(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[\n{}\n]", items.iter().map(perl_literal).join(",\n")),
        Value::Object(fields) => {
            let field = |(name, value)| format!("{name} => {}", perl_literal(value));
            format!("{{ {} }}", fields.iter().map(field).join(", "))
        }
        Value::String(text) => {
            let escaped = text.replace('\n', r"\n").replace('\\', r"\\");
            format!("'{}'", escaped.replace('\'', r"\'"))
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => format!("'{value}'"),
    }
}
