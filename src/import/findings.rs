//! The findings of a checkout: those in its index, and fuzz programs with a header.

use super::{Checkout, FINDINGS};
use crate::diagnostic::{Document, Place};
use crate::limits;
use crate::load::Links;
use crate::relative;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_saphyr::Spanned;

pub const INDEX: &str = "data/findings/index.yaml";

#[derive(Deserialize)]
struct Index {
    findings: Option<Vec<Spanned<Finding>>>,
}

#[derive(Default, Deserialize)]
pub struct Finding {
    /// Relative to `data/findings`.
    #[serde(default)]
    pub file: String,
    pub toolchains: Option<Vec<String>>,
    pub outcome: Option<String>,
    pub expected: Option<String>,
    pub constructs: Option<Vec<String>>,
    #[serde(skip)]
    pub place: Place,
}

impl Finding {
    pub fn id(&self) -> &str {
        without_extension(&self.file)
    }
}

pub fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|_| crate::syntax::Dialect::of_file(path).is_some()).map_or(path, |(stem, _)| stem)
}

pub(super) fn read(checkout: Checkout) -> Option<Vec<Finding>> {
    // Listing also checks each link once, instead of on every read.
    let files = checkout.tree.list(FINDINGS, Links::Inside, checkout.diagnostics);
    let (mut findings, mut ids) = (Vec::new(), FxHashSet::default());
    for entry in checkout.yaml::<Index>(INDEX)?.findings.unwrap_or_default() {
        let place = Place::file(INDEX).at_line(entry.defined.line() as usize);
        let Some(file) = relative::join_written("", &entry.value.file).filter(|file| !file.is_empty()) else {
            checkout.diagnostics.push(place.error(
                format!("its `file` is missing, or is not inside {FINDINGS}"),
                "name the program, relative to that folder",
            ));
            continue;
        };
        let finding = Finding { file, place, ..entry.value };
        if ids.insert(finding.id().to_owned()) {
            findings.push(finding);
        } else {
            checkout.diagnostics.push(
                finding.place.error(format!("two findings have the id `{}`", finding.id()), "drop or rename one"),
            );
        }
    }
    for path in &files {
        let file = &path[FINDINGS.len() + 1..];
        let is_fuzz = file.strip_prefix("fuzz/").is_some_and(|name| name.ends_with(".f90") && !name.contains('/'));
        if is_fuzz && !ids.contains(without_extension(file)) {
            let document = checkout.diagnostics.ok(checkout.tree.document(path, limits::SOURCE));
            findings.extend(document.and_then(|document| from_header(file, &document)));
        }
    }
    Some(findings)
}

fn from_header(file: &str, document: &Document) -> Option<Finding> {
    let mut lines: Vec<String> = Vec::new();
    for line in document.text.lines() {
        match (
            line.strip_prefix("!   ").filter(|rest| rest.starts_with(|c: char| !c.is_whitespace())),
            lines.last_mut(),
        ) {
            (Some(rest), Some(last)) => last.extend([" ", rest]),
            _ => lines.push(line.to_owned()),
        }
    }
    let value = |key: &str| lines.iter().find_map(|line| line.strip_prefix(key)).map(str::trim);
    fn word(text: &str) -> &str {
        text.trim()
            .split(|c: char| !c.is_ascii_alphanumeric() && !"_-.@".contains(c))
            .next()
            .unwrap_or_default()
            .trim_end_matches('.')
    }
    let (toolchain, failure) = (value("! toolchain:")?, value("! failure:")?);
    let outcome = match word(failure) {
        "wrong_code" => "wrong_answer",
        "host_fallback" => "fell_back_to_host",
        kind @ "run_error" if failure[kind.len()..].trim_start().starts_with("(crash") => "crash",
        kind => kind,
    };
    let toolchains =
        std::iter::once(toolchain).chain(value("! also fails on:").into_iter().flat_map(|list| list.split(',')));
    Some(Finding {
        file: file.to_owned(),
        toolchains: Some(toolchains.map(word).filter(|name| !name.is_empty()).map(str::to_owned).collect()),
        outcome: Some(outcome.to_owned()),
        place: document.locate("! failure:"),
        ..Finding::default()
    })
}
