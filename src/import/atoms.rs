//! A checkout's feature-support records, as a `support/` file.

use super::Checkout;
use super::compilers::Compilers;
use crate::diagnostic::{Document, Place};
use crate::limits;
use crate::load::{Entry, decode};
use crate::model::SupportState;
use indexmap::IndexMap;
use serde_json::{Map, Value, json};

const ATOMS: &str = "site/inputs/atoms.json.gz";

pub(super) fn convert(checkout: Checkout, compilers: &Compilers) -> Option<(String, Entry)> {
    let unpack = || checkout.tree.unpacked(ATOMS, limits::DATA).and_then(|bytes| decode(Place::file(ATOMS), bytes));
    let document = checkout.diagnostics.ok(checkout.tree.exists(ATOMS).then(unpack)?)?;
    let (atoms, columns) = (checkout.json::<Vec<Map<String, Value>>>(&document, &document.text)?, columns(compilers));
    let mut text = String::new();
    for atom in &atoms {
        let field = |key: &str| atom.get(key).and_then(Value::as_str).filter(|text| !text.is_empty());
        let cell = |(column, cell): (&String, &String)| {
            let state = match atom.get(column)?.as_str() {
                Some("ok") => SupportState::Correct,
                Some("wrong") => SupportState::Incorrect,
                Some("rejected" | "excluded") => SupportState::Unsupported,
                _ => SupportState::Unknown,
            };
            let reason = field(&format!("note_{column}"));
            Some((
                cell.clone(),
                reason.map_or_else(|| json!({ "state": state }), |reason| json!({ "state": state, "reason": reason })),
            ))
        };
        let is_acc =
            field("model").or(field("id")).is_some_and(|name| name.starts_with("acc") || name.starts_with("openacc"));
        let test = json!({
            "feature": field("atom"),
            "id": field("id"),
            "model": if is_acc { "acc" } else { "omp" },
            "version": field("version"),
            "lang": field("lang"),
            "citation": field("citation"),
            "cells": columns.iter().filter_map(cell).collect::<Map<_, _>>(),
        });
        text += &format!("{test}\n");
    }
    Some(("support/features.jsonl".to_owned(), Entry::Made(Document::new(Place::file(ATOMS), text, Vec::new()))))
}

/// Each column of the records, and its `toolchain|target`.
fn columns(compilers: &Compilers) -> IndexMap<String, String> {
    let mut columns = IndexMap::new();
    for (base, key) in compilers.bases().filter_map(|base| Some((base, base.settings.merged_key.as_ref()?))) {
        for target in compilers.own_targets(base, None) {
            columns.insert(
                format!("{key}_x{}", target.mode.row_key.as_deref().unwrap_or_default()),
                format!("{}|{}", base.id, target.id),
            );
        }
        for twin in compilers.twins(base) {
            let suffix = twin
                .id
                .strip_prefix(&base.id)
                .or_else(|| twin.id.rfind('_').map(|at| &twin.id[at..]))
                .unwrap_or(&twin.id);
            columns.extend(
                compilers
                    .own_targets(twin, None)
                    .next()
                    .map(|target| (format!("{key}{suffix}"), format!("{}|{}", base.id, target.id))),
            );
        }
    }
    columns
}
