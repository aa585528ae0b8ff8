//! The method page: the parts of it that depend on the catalog. Its rules and terms are in
//! `templates/method.html`.

use super::SiteWriter;
use crate::catalog::{Legality, Spec};
use crate::keyword::Keyword;
use crate::markup::{self, Html, Markdown};
use crate::paths;
use crate::verdict::history::{Coverage, is_still_to_run};
use crate::view::grid::{self, Row};
use crate::view::{Mention, SiteView};
use crate::wording::labels::{self, LegalityLabel, Standing};
use crate::wording::{cells, titles};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::collections::BTreeSet;

/// The anchors of `method.html` that a heading of the catalog's own text could also get.
const SECTIONS: [&str; 8] = [
    "main",
    "verdicts",
    "terms",
    "legality",
    "coverage",
    "to-run",
    "privacy",
    "specifications",
];

/// Writes `method.html`.
pub(super) fn write(out: &SiteWriter) {
    let page = MethodPage::new(out.site);
    let path = paths::METHOD;
    out.page("method.html", path, path, titles::method(), &page);
}

#[derive(Serialize)]
struct MethodPage<'a> {
    legality: Vec<LegalityRow>,
    /// `None` where a toolchain lacks the target.
    coverage: Vec<Row<'a, Option<Coverage>>>,
    /// How many cells are still to run, over all programs.
    to_run: usize,
    /// Each program that has such cells, with a note that names them.
    still_to_run: Vec<Mention<'a>>,
    specs: Vec<Spec>,
    /// The OpenMP specification may be quoted only with a notice.
    quotes_openmp: bool,
    /// The catalog's `pages/method.md`.
    own: Option<Html>,
}

#[derive(Serialize)]
struct LegalityRow {
    key: Legality,
    words: &'static str,
    standing: Standing,
}

impl<'a> MethodPage<'a> {
    fn new(site: &'a SiteView) -> Self {
        let coverage = Coverage::of(site.history());
        let specs = cited_specs(site);
        let mut pages = site.published.catalog.pages.iter();
        let own = pages.find(|page| page.name == "method");
        let options = Markdown {
            under_heading: 1,
            taken_ids: &SECTIONS,
            ..Markdown::default()
        };
        Self {
            legality: Legality::ALL.iter().copied().map(legality_row).collect(),
            to_run: coverage.values().map(|cell| cell.to_run).sum(),
            coverage: grid::rows(site, |cell| {
                site.config.install(cell).map(|_| coverage[cell])
            }),
            still_to_run: still_to_run(site),
            quotes_openmp: specs.iter().any(|spec| spec.name.starts_with("OpenMP")),
            specs,
            own: own.map(|page| markup::markdown(&page.markdown, options)),
        }
    }
}

fn legality_row(key: Legality) -> LegalityRow {
    let LegalityLabel { words, standing } = labels::legality(key);
    LegalityRow {
        key,
        words,
        standing,
    }
}

fn still_to_run<'a>(site: &'a SiteView) -> Vec<Mention<'a>> {
    // A campaign leaves the same gaps in many programs, so each set of cells is worded once.
    let mut worded = FxHashMap::default();
    let mut mentions = Vec::new();
    for view in site.listed_issues() {
        let gaps: Vec<_> = view.verdict.program.cells_where(is_still_to_run).collect();
        if !gaps.is_empty() {
            let words = worded
                .entry(gaps)
                .or_insert_with_key(|gaps| cells::describe(site.config, gaps.iter().copied()));
            mentions.push(site.mention(view.id, words.clone()));
        }
    }
    mentions
}

/// The credit of each specification that an issue cites, by name.
fn cited_specs(site: &SiteView) -> Vec<Spec> {
    let issues = site.published.catalog.issues.iter();
    let citations = issues.flat_map(|issue| &issue.citations);
    let names: BTreeSet<&str> = citations.map(|citation| citation.spec.as_str()).collect();
    let credit = |name: &str| {
        let given = site.config.specs.iter().find(|spec| spec.name == name);
        given.cloned().unwrap_or_else(|| default_credit(name))
    };
    names.into_iter().map(credit).collect()
}

/// The credit for a specification that has no `[[specs]]` table.
fn default_credit(name: &str) -> Spec {
    let spec = |title: String, copyright: &str| Spec {
        name: name.to_owned(),
        title,
        copyright: copyright.to_owned(),
    };
    if let Some(version) = name.strip_prefix("OpenMP ") {
        let years = match version {
            "4.5" => "1997-2015 ",
            "5.0" => "1997-2018 ",
            "5.1" => "1997-2020 ",
            "5.2" => "1997-2021 ",
            "6.0" => "1997-2024 ",
            _ => "",
        };
        spec(
            format!("OpenMP Application Programming Interface, Version {version}"),
            &format!("Copyright © {years}OpenMP Architecture Review Board."),
        )
    } else if let Some(version) = name.strip_prefix("OpenACC ") {
        spec(
            format!("The OpenACC Application Programming Interface, Version {version}"),
            "Copyright © OpenACC-Standard.org.",
        )
    } else {
        spec(name.to_owned(), "Copyright its publisher.")
    }
}
