//! The passages of a specification that each finding cites.

use super::files::{Checkout, json, non_blank};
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
    /// Its page and lines, which are what follows the section in its text: `p.155 l.12`.
    fn location(&self) -> Option<&str> {
        let mut text = self.text.as_deref()?;
        let section = format!("§{}", self.section.as_deref().unwrap_or_default());
        if let Some((_, after_section)) = text.split_once(&section) {
            text = after_section;
        }
        let location = text.trim_matches([',', ' ']);
        (!location.is_empty()).then_some(location)
    }
}

/// The citations of all findings, by the finding's file.
#[derive(Default)]
pub struct Citations(FxHashMap<String, Vec<Citation>>);

impl Citations {
    /// Reads the file, if the checkout has it. A citation that cannot be read is left out, with a
    /// warning.
    pub fn read(checkout: Checkout) -> Self {
        let mut citations = Self::default();
        let Some(document) = checkout.optional(CITATIONS) else {
            return citations;
        };
        let lists: Option<FxHashMap<String, &RawValue>> =
            checkout.ok_or_warn(json(&document, &document.text));
        for (file, list) in lists.unwrap_or_default() {
            let items: Vec<&RawValue> = checkout
                .ok_or_warn(json(&document, list.get()))
                .unwrap_or_default();
            let readable = items
                .iter()
                .filter_map(|item| checkout.ok_or_warn(json(&document, item.get())));
            citations.0.insert(file, readable.collect());
        }
        citations
    }

    /// Writes the `[[citations]]` of one finding, each once.
    pub fn write(&self, out: &mut TomlText, file: &str) {
        out.at(&Place::file(CITATIONS));
        for citation in self.0.get(file).into_iter().flatten().unique() {
            let spec = non_blank(citation.version.as_deref());
            out.header("[[citations]]");
            out.text("spec", spec.unwrap_or("Specification"));
            out.text("section", citation.section.as_deref().unwrap_or_default());
            out.optional("where", citation.location());
            out.optional("quote", citation.quote.as_deref());
        }
    }
}
