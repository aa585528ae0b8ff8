//! Converts a checkout's feature-support records, which it calls atoms, to a file of `support/`.

use super::compilers::{Compilers, MachineMode};
use super::files::{Checkout, json, non_blank};
use crate::catalog::{Lang, SupportState};
use crate::diagnostic::{Diagnostic, Document, Place};
use crate::input::decode;
use crate::keyword::Keyword;
use crate::limits;
use indexmap::IndexMap;
use regex::Regex;
use serde_json::{Map, Value, json};
use std::sync::LazyLock;

const ATOMS: &str = "site/inputs/atoms.json.gz";
/// The most bytes of a note that are shown.
const LONGEST_NOTE: usize = 200;

/// A reference to one of the maintainers' own work items, with the words that lead up to it.
static TASK_REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    // `Task 16`, `Task 49a`, `Task 16's` or `Task 16 fix round 2`
    let task = r"Task \d+[a-z]?\b(?:'s)?(?: fix round \d+)?";
    let in_brackets = format!(r" ?\({task}\)");
    let in_a_list = format!(r"[,;] {task}");
    let in_a_sentence = format!(r"\b(?:(?:since|in|before|after|by) )?{task}[:,]? ?");
    Regex::new(&format!("{in_brackets}|{in_a_list}|{in_a_sentence}")).expect("a valid expression")
});

/// The records as JSON lines, or `None` when there are none to show.
pub fn convert(checkout: Checkout, compilers: &Compilers) -> Option<Document> {
    if !checkout.tree.exists(ATOMS) {
        return None;
    }
    let bytes = checkout
        .diagnostics
        .ok(checkout.tree.unpacked(ATOMS, limits::DATA))?;
    let document = checkout.ok_or_warn(decode(Place::file(ATOMS), bytes))?;
    let atoms: Vec<Value> = checkout.ok_or_warn(json(&document, &document.text))?;
    let columns = columns(compilers);
    let mut text = String::new();
    for atom in &atoms {
        if let Some(test) = checkout.ok_or_warn(feature_test(atom, &columns)) {
            text += &format!("{test}\n");
        }
    }
    Some(Document::new(Place::file(ATOMS), text, Vec::new()))
}

/// Converts one record to a line of `support/`. A record has its result for each of the `columns`
/// under that column's name, and perhaps a note: `{"A1_x1": "wrong", "note_A1_x1": "sum is 0"}`.
fn feature_test(atom: &Value, columns: &IndexMap<String, String>) -> Result<Value, Diagnostic> {
    let field = |key: &str| non_blank(atom[key].as_str());
    let feature = field("atom").filter(|name| name.len() <= limits::NAME);
    let (Some(feature), Some(id)) = (feature, field("id")) else {
        return Err(Place::file(ATOMS).error(
            "a record has no usable `atom` or `id`",
            "write the file again",
        ));
    };
    let mut cells = Map::new();
    for (column, cell_name) in columns {
        let Some(word) = atom.get(column) else {
            continue;
        };
        let mut cell = json!({ "state": state(word) });
        if let Some(note) = field(&format!("note_{column}")) {
            cell["reason"] = public_note(note).into();
        }
        cells.insert(cell_name.clone(), cell);
    }
    // Where a record names no model, the start of its id tells.
    let model = field("model").unwrap_or(id);
    let is_acc = model.starts_with("acc") || model.starts_with("openacc");
    Ok(json!({
        "feature": feature,
        "id": id,
        "model": if is_acc { "acc" } else { "omp" },
        "version": field("version"),
        "lang": field("lang").and_then(Lang::parse),
        "citation": field("citation"),
        "cells": cells,
    }))
}

fn state(word: &Value) -> SupportState {
    match word.as_str() {
        Some("ok") => SupportState::Correct,
        Some("wrong") => SupportState::Incorrect,
        Some("rejected" | "excluded") => SupportState::Unsupported,
        _ => SupportState::Unknown,
    }
}

/// A note without its task references, and clipped.
fn public_note(note: &str) -> String {
    let note = TASK_REFERENCE.replace_all(note, "");
    let note = note.trim();
    if note.len() <= LONGEST_NOTE {
        return note.to_owned();
    }
    // Redaction would not know half of a private name, so the cut falls between words.
    let start = &note[..note.floor_char_boundary(LONGEST_NOTE)];
    let whole_words = start
        .rsplit_once(char::is_whitespace)
        .map_or("", |(words, _)| words);
    format!("{}…", whole_words.trim_end())
}

/// For the name of each column of the records, the cell that it is about, as `toolchain|target`.
///
/// The names start with a base toolchain's `merged_key`, say `AFAR`. Then `AFAR_x1` is that
/// toolchain in mode 1 of its own machine, and `AFAR_g90` is its twin `afar_g90` in the first mode
/// of the twin's machine.
fn columns(compilers: &Compilers) -> IndexMap<String, String> {
    let mut columns = IndexMap::new();
    for base in compilers.bases() {
        let Some(key) = &base.keys.merged_key else {
            continue;
        };
        let cell_on = |target: &MachineMode| format!("{}|{}", base.id, target.id);
        for target in compilers.own_targets(base) {
            let mode = target.mode.row_key.as_deref().unwrap_or_default();
            columns.insert(format!("{key}_x{mode}"), cell_on(target));
        }
        for twin in compilers.twins(base) {
            if let Some(target) = compilers.own_targets(twin).next() {
                let suffix = twin_suffix(&twin.id, &base.id);
                columns.insert(format!("{key}{suffix}"), cell_on(target));
            }
        }
    }
    columns
}

/// What a twin's id adds to its base's: the `_g90` of `afar_g90`. If it does not start with the
/// base's id, this is its part from the last `_` on.
fn twin_suffix<'a>(twin: &'a str, base: &str) -> &'a str {
    let last_part = &twin[twin.rfind('_').unwrap_or(0)..];
    twin.strip_prefix(base).unwrap_or(last_part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_loses_its_task_references_and_nothing_else() {
        let notes = [
            (
                "rejected | since Task 16 the front end refuses it",
                "rejected | the front end refuses it",
            ),
            ("no oracle (Task 49a)", "no oracle"),
            ("excluded (rulings, Task 31)", "excluded (rulings)"),
            ("Task 7: not offered", "not offered"),
            ("a task 16 levels deep", "a task 16 levels deep"),
            ("Task reductions are refused", "Task reductions are refused"),
        ];
        for (written, shown) in notes {
            assert_eq!(public_note(written), shown);
        }
    }

    #[test]
    fn a_long_note_is_cut_between_words() {
        let start = "word ".repeat(39);
        assert_eq!(
            public_note(&format!("{start}wkovacs ran it")),
            format!("{}…", start.trim_end())
        );
    }
}
