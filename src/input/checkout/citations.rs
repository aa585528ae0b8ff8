//! The passages of a specification that each finding cites.

use super::files::{Checkout, json};
use super::toml_text::TomlText;
use crate::diagnostic::Place;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

const CITATIONS: &str = "site/inputs/citations.json";

#[derive(Deserialize, PartialEq, Eq, Hash)]
struct Citation {
    /// As the finding words it: `5.2 §5.8.3, p.155 l.12`, or only `p.155`.
    text: Option<String>,
    /// The specification: `OpenMP 5.2`.
    version: Option<String>,
    section: Option<String>,
    quote: Option<String>,
}

impl Citation {
    /// Its page and lines.
    fn location(&self) -> Option<&str> {
        let text = self.text.as_deref()?;
        let section = format!("§{}", self.section.as_deref().unwrap_or_default());
        let rest = text.split_once(&section).map_or(text, |(_, rest)| rest);
        Some(rest.trim_matches([',', ' '])).filter(|location| !location.is_empty())
    }
}

/// The citations of all findings, by the finding's file.
#[derive(Default)]
pub struct Citations(FxHashMap<String, Vec<Citation>>);

impl Citations {
    /// Citations are only displayed, so one that cannot be read is left out, with a warning.
    pub fn read(checkout: Checkout) -> Self {
        let mut citations = Self::default();
        let Some(document) = checkout.optional(CITATIONS) else {
            return citations;
        };
        let lists: Option<FxHashMap<String, &RawValue>> =
            checkout.displayed(json(&document, &document.text));
        for (file, list) in lists.unwrap_or_default() {
            let items: Vec<&RawValue> = checkout
                .displayed(json(&document, list.get()))
                .unwrap_or_default();
            let readable = items
                .iter()
                .filter_map(|item| checkout.displayed(json(&document, item.get())));
            citations.0.insert(file, readable.collect());
        }
        citations
    }

    /// Writes the `[[citations]]` of one finding, each once.
    pub fn write(&self, out: &mut TomlText, file: &str) {
        out.at(&Place::file(CITATIONS));
        for citation in self.0.get(file).into_iter().flatten().unique() {
            let spec = citation
                .version
                .as_deref()
                .filter(|spec| !spec.trim().is_empty());
            out.header("[[citations]]");
            out.text("spec", spec.unwrap_or("Specification"));
            out.text("section", citation.section.as_deref().unwrap_or_default());
            out.optional("where", citation.location());
            out.optional("quote", citation.quote.as_deref());
        }
    }
}
