//! The citations of a checkout's findings.

use super::Checkout;
use super::toml_text::TomlText;
use crate::diagnostic::Place;
use rustc_hash::FxHashMap;
use serde::Deserialize;

#[derive(Deserialize)]
struct Citation {
    text: Option<String>,
    version: Option<String>,
    section: Option<String>,
    quote: Option<String>,
}

/// By finding file.
#[derive(Default)]
pub struct Citations(FxHashMap<String, Vec<Citation>>);

impl Citations {
    const FILE: &str = "site/inputs/citations.json";

    pub(super) fn read(checkout: Checkout) -> Self {
        Self(
            checkout
                .optional(Self::FILE)
                .and_then(|document| checkout.json(&document, &document.text))
                .unwrap_or_default(),
        )
    }

    /// Writes the tables of one finding.
    pub(super) fn write(&self, out: &mut TomlText, file: &str) {
        out.at(&Place::file(Self::FILE));
        for citation in self.0.get(file).into_iter().flatten() {
            let [text, spec, section] =
                [&citation.text, &citation.version, &citation.section].map(|text| text.as_deref().unwrap_or_default());
            // `5.2 §5.8.3 p.155 l.12`
            let location = text.split_once(&format!("§{section}")).map_or(text, |(_, rest)| rest).trim();
            out.header("[[citations]]")
                .text("spec", if spec.is_empty() { "Specification" } else { spec })
                .text("section", section);
            out.optional("where", Some(location).filter(|text| !text.is_empty()))
                .optional("quote", citation.quote.as_deref());
        }
    }
}
