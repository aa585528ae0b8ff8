//! The findings of a checkout: those in its index, and fuzz programs with a header.
//!
//! A *finding* is a checkout's name for one program that fails. Each becomes an issue. A program
//! that the fuzzer wrote needs no item in the index, since it starts with a header:
//!
//! ```text
//! ! toolchain: a1 (-O2)
//! ! failure: run_error
//! !   (crash, signal 11): at the first kernel
//! ! also fails on: a2, b1
//! ```

use super::files::{Checkout, FINDINGS, INDEX, yaml};
use crate::diagnostic::{Diagnostic, Document, Place};
use crate::input::Links;
use crate::input::relative;
use crate::limits;
use crate::syntax::Dialect;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::Value;
use serde_saphyr::Spanned;

#[derive(Deserialize)]
struct Index {
    findings: Option<Vec<Spanned<Finding>>>,
}

/// What the index, or a fuzz program's header, says of a finding.
#[derive(Default, Deserialize)]
pub struct Finding {
    /// Relative to the findings' folder.
    #[serde(default)]
    pub file: String,
    pub toolchains: Option<Vec<String>>,
    pub outcome: Option<String>,
    pub expected: Option<String>,
    /// A list, unless someone has mistyped it. It is only displayed.
    pub constructs: Option<Value>,
    #[serde(skip)]
    pub place: Place,
}

impl Finding {
    /// The id of its issue.
    pub fn id(&self) -> &str {
        without_extension(&self.file)
    }
}

/// A path without the extension of a source file. Any other dot stays.
pub fn without_extension(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, _)) if Dialect::of_file(path).is_some() => stem,
        _ => path,
    }
}

/// A source file's name, without its folder and its extension.
pub fn stem(path: &str) -> &str {
    without_extension(path.rsplit('/').next().unwrap_or(path))
}

/// All findings, or `None` when the index is missing, broken or empty.
pub fn read(checkout: Checkout) -> Option<Vec<Finding>> {
    let Checkout { tree, diagnostics } = checkout;
    // Listing also checks each link once, instead of on every read.
    let paths = tree.list(FINDINGS, Links::Inside, diagnostics);
    let index = checkout.document(INDEX)?;
    let items = diagnostics.ok(items_of_index(&index))?;

    let mut findings = Vec::new();
    let mut ids = FxHashSet::default();
    for item in items {
        let Some(finding) = diagnostics.ok(from_index(item)) else {
            continue;
        };
        if ids.insert(finding.id().to_owned()) {
            findings.push(finding);
        } else {
            let cause = format!("two findings have the id `{}`", finding.id());
            diagnostics.push(finding.place.error(cause, "drop or rename one"));
        }
    }
    for path in &paths {
        let file = path.trim_start_matches(FINDINGS).trim_start_matches('/');
        if !is_fuzz_program(file) || ids.contains(without_extension(file)) {
            continue;
        }
        if let Some(program) = diagnostics.ok(tree.document(path, limits::SOURCE)) {
            findings.extend(from_header(file, &program));
        }
    }
    Some(findings)
}

/// Whether a file is `fuzz/NAME.f90`.
fn is_fuzz_program(file: &str) -> bool {
    file.strip_prefix("fuzz/")
        .is_some_and(|name| name.ends_with(".f90") && !name.contains('/'))
}

/// Parses the index. One that lists nothing is an error: it was cut short or overwritten, and must
/// not empty the site.
fn items_of_index(document: &Document) -> Result<Vec<Spanned<Finding>>, Diagnostic> {
    let index: Option<Index> = yaml(document)?;
    let items = index.and_then(|index| index.findings).unwrap_or_default();
    if items.is_empty() {
        return Err(document.line(1).error(
            "the index lists no findings",
            "restore it, with a list under `findings:`",
        ));
    }
    Ok(items)
}

/// The finding that an item of the index is, with its place and a tidy path.
fn from_index(item: Spanned<Finding>) -> Result<Finding, Diagnostic> {
    let place = Place::file(INDEX).at_line(item.defined.line() as usize);
    match relative::join_written("", &item.value.file) {
        Some(file) if !file.is_empty() => Ok(Finding {
            file,
            place,
            ..item.value
        }),
        _ => Err(place.error(
            format!("its `file` is missing, or is not inside {FINDINGS}"),
            "name the program, relative to that folder",
        )),
    }
}

/// A comment line such as `! failure: ice`, with its continuation lines joined.
struct HeaderLine {
    value: String,
    place: Place,
}

/// The first line that starts with `key`, if there is one.
fn header_line(program: &Document, key: &str) -> Option<HeaderLine> {
    let mut lines = program.text.lines().enumerate();
    let (index, line) = lines.find(|(_, line)| line.starts_with(key))?;
    let mut value = line[key.len()..].to_owned();
    for (_, next_line) in lines {
        let Some(more) = continuation(next_line) else {
            break;
        };
        value.extend([" ", more]);
    }
    Some(HeaderLine {
        value: value.trim().to_owned(),
        place: program.line(index + 1),
    })
}

/// The words of a comment that continues the line above. It has exactly three blanks after its `!`.
fn continuation(line: &str) -> Option<&str> {
    line.strip_prefix("!   ")
        .filter(|words| words.starts_with(|c: char| !c.is_whitespace()))
}

/// The finding that a fuzz program is, if it has `! toolchain:` and `! failure:`.
fn from_header(file: &str, program: &Document) -> Option<Finding> {
    let toolchain = header_line(program, "! toolchain:")?;
    let failure = header_line(program, "! failure:")?;
    let mut toolchains = vec![first_word(&toolchain.value).to_owned()];
    if let Some(others) = header_line(program, "! also fails on:") {
        for other in others.value.split(',') {
            toolchains.push(first_word(other).to_owned());
        }
    }
    toolchains.retain(|id| !id.is_empty());
    Some(Finding {
        file: file.to_owned(),
        toolchains: Some(toolchains),
        outcome: Some(outcome_of(&failure.value).to_owned()),
        place: failure.place,
        ..Finding::default()
    })
}

/// A catalog's `outcome` for the fuzzer's words, such as `run_error (crash, signal 11)`.
fn outcome_of(failure: &str) -> &str {
    let kind = first_word(failure);
    let detail = failure[kind.len()..].trim_start();
    match kind {
        "wrong_code" => "wrong_answer",
        "host_fallback" => "fell_back_to_host",
        "run_error" if detail.starts_with("(crash") => "crash",
        other => other,
    }
}

/// The id or keyword that a text starts with.
fn first_word(text: &str) -> &str {
    let ends_word = |c: char| !c.is_ascii_alphanumeric() && !"_-.@".contains(c);
    text.trim()
        .split(ends_word)
        .next()
        .unwrap_or_default()
        .trim_end_matches('.')
}
