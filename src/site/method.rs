//! The method page: the parts of it that depend on the catalog.

use super::SiteWriter;
use crate::catalog::{Legality, Matrix, Spec};
use crate::keyword::Keyword;
use crate::markup::{self, Html, Markdown};
use crate::paths;
use crate::verdict::{Reason, State};
use crate::view::SiteView;
use crate::view::grid::{self, Row};
use crate::wording::labels::{self, Standing};
use crate::wording::titles;
use serde::Serialize;
use std::collections::BTreeSet;

/// The anchors of `method.html`.
const SECTIONS: [&str; 7] = [
    "main",
    "verdicts",
    "terms",
    "legality",
    "coverage",
    "privacy",
    "specifications",
];

#[derive(Serialize)]
pub struct MethodPage<'a> {
    legality: Vec<LegalityRow>,
    coverage: Vec<Row<'a, Option<Coverage>>>,
    to_run: usize,
    specs: Vec<Spec>,
    /// The OpenMP specification may be quoted only with a notice.
    quotes_openmp: bool,
    own: Option<Html>,
}

#[derive(Serialize)]
struct LegalityRow {
    key: Legality,
    words: &'static str,
    standing: Standing,
}

/// The programs of one cell.
#[derive(Clone, Copy, Default, Serialize)]
struct Coverage {
    ran: usize,
    to_run: usize,
}

impl<'a> MethodPage<'a> {
    pub fn new(site: &'a SiteView) -> Self {
        let mut coverage = Matrix::from_fn(site.config, |_| Coverage::default());
        for (total, cell) in site
            .listed_issues()
            .flat_map(|view| view.verdict.program.iter())
        {
            coverage[total].ran += usize::from(cell.runs() > 0);
            coverage[total].to_run += usize::from(
                cell.state == State::Unknown
                    && matches!(
                        cell.reason,
                        Reason::NotRun | Reason::NoResult | Reason::RanOnHost
                    ),
            );
        }
        let issues = site.published.catalog.issues.iter();
        let quoted: BTreeSet<&str> = issues
            .flat_map(|issue| &issue.citations)
            .map(|citation| citation.spec.as_str())
            .collect();
        let own = site
            .published
            .catalog
            .pages
            .iter()
            .find(|page| page.name == "method");
        Self {
            legality: Legality::ALL
                .iter()
                .map(|&verdict| {
                    let (words, standing) = labels::legality(verdict);
                    LegalityRow {
                        key: verdict,
                        words,
                        standing,
                    }
                })
                .collect(),
            to_run: coverage.values().map(|cell| cell.to_run).sum(),
            coverage: grid::rows(site, |cell| {
                site.config.install(cell).map(|_| coverage[cell])
            }),
            quotes_openmp: quoted.iter().any(|name| name.starts_with("OpenMP")),
            specs: quoted
                .into_iter()
                .map(|name| {
                    site.config
                        .specs
                        .iter()
                        .find(|spec| spec.name == name)
                        .cloned()
                        .unwrap_or_else(|| known_spec(name))
                })
                .collect(),
            own: own.map(|page| {
                markup::markdown(
                    &page.markdown,
                    Markdown {
                        under_heading: 1,
                        taken_ids: &SECTIONS,
                        ..Markdown::default()
                    },
                )
            }),
        }
    }
}

/// The credit for a specification that has no `[[specs]]` table.
fn known_spec(name: &str) -> Spec {
    let (title, copyright) = match name.split_once(' ') {
        Some(("OpenMP", version)) => {
            let years = [
                ("4.5", 2015),
                ("5.0", 2018),
                ("5.1", 2020),
                ("5.2", 2021),
                ("6.0", 2024),
            ];
            let years = years
                .iter()
                .find(|(known, _)| *known == version)
                .map(|(_, year)| format!("1997-{year} "))
                .unwrap_or_default();
            (
                format!("OpenMP Application Programming Interface, Version {version}"),
                format!("Copyright © {years}OpenMP Architecture Review Board."),
            )
        }
        Some(("OpenACC", version)) => (
            format!("The OpenACC Application Programming Interface, Version {version}"),
            "Copyright © OpenACC-Standard.org.".to_owned(),
        ),
        _ => (name.to_owned(), "Copyright its publisher.".to_owned()),
    };
    Spec {
        name: name.to_owned(),
        title,
        copyright,
    }
}

/// Writes `method.html`.
pub(super) fn write(out: &SiteWriter) {
    out.page(
        "method.html",
        paths::METHOD,
        paths::METHOD,
        titles::method(),
        &MethodPage::new(out.site),
    );
}
