//! The findings of a checkout: those in its index, and fuzz programs with a header.
//!
//! A *finding* is a checkout's name for one program that fails. Each becomes an issue.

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
    // Listing also checks each link once, instead of on every read.
    let paths = checkout
        .tree
        .list(FINDINGS, Links::Inside, checkout.diagnostics);
    let mut findings = Vec::new();
    let mut ids = FxHashSet::default();
    for item in checkout.diagnostics.ok(index(&checkout.document(INDEX)?))? {
        let Some(finding) = checkout.diagnostics.ok(listed(item)) else {
            continue;
        };
        if ids.insert(finding.id().to_owned()) {
            findings.push(finding);
        } else {
            let cause = format!("two findings have the id `{}`", finding.id());
            checkout
                .diagnostics
                .push(finding.place.error(cause, "drop or rename one"));
        }
    }
    for path in &paths {
        let file = path.trim_start_matches(FINDINGS).trim_start_matches('/');
        let is_fuzz = file
            .strip_prefix("fuzz/")
            .is_some_and(|name| name.ends_with(".f90") && !name.contains('/'));
        if is_fuzz
            && !ids.contains(without_extension(file))
            && let Some(program) = checkout
                .diagnostics
                .ok(checkout.tree.document(path, limits::SOURCE))
        {
            findings.extend(from_header(file, &program));
        }
    }
    Some(findings)
}

/// An index that lists nothing was cut short or overwritten, and must not empty the site.
fn index(document: &Document) -> Result<Vec<Spanned<Finding>>, Diagnostic> {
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

fn listed(item: Spanned<Finding>) -> Result<Finding, Diagnostic> {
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

fn header_line(program: &Document, key: &str) -> Option<HeaderLine> {
    let mut lines = program.text.lines().enumerate();
    let (index, first) = lines.find_map(|(index, line)| Some((index, line.strip_prefix(key)?)))?;
    let mut value = first.to_owned();
    for (_, line) in lines {
        match line.strip_prefix("!   ") {
            Some(more) if more.starts_with(|c: char| !c.is_whitespace()) => {
                value.extend([" ", more])
            }
            _ => break,
        }
    }
    Some(HeaderLine {
        value: value.trim().to_owned(),
        place: program.line(index + 1),
    })
}

/// The finding that a fuzz program is, if it has `! toolchain:` and `! failure:`.
fn from_header(file: &str, program: &Document) -> Option<Finding> {
    let toolchain = header_line(program, "! toolchain:")?;
    let failure = header_line(program, "! failure:")?;
    let kind = first_word(&failure.value);
    let detail = failure.value[kind.len()..].trim_start();
    let outcome = match kind {
        "wrong_code" => "wrong_answer",
        "host_fallback" => "fell_back_to_host",
        "run_error" if detail.starts_with("(crash") => "crash",
        other => other,
    };
    let others = header_line(program, "! also fails on:")
        .map(|line| line.value)
        .unwrap_or_default();
    let names = [toolchain.value.as_str()]
        .into_iter()
        .chain(others.split(','))
        .map(first_word);
    Some(Finding {
        file: file.to_owned(),
        toolchains: Some(
            names
                .filter(|name| !name.is_empty())
                .map(str::to_owned)
                .collect(),
        ),
        outcome: Some(outcome.to_owned()),
        place: failure.place,
        ..Finding::default()
    })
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
