//! Reads `support/*.jsonl`.

use crate::catalog::{CellId, Config, FeatureResult, FeatureTest, Lang, Model, SupportState};
use crate::diagnostic::{Checked, Diagnostics, Place, Problem};
use crate::input::lines::{each_line, is_json_lines};
use crate::input::{Links, Tree, names};
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct RawTest {
    feature: String,
    id: String,
    model: Option<Model>,
    version: Option<String>,
    lang: Option<Lang>,
    citation: Option<String>,
    cells: BTreeMap<String, RawCell>,
}

#[derive(Deserialize)]
struct RawCell {
    state: SupportState,
    reason: Option<String>,
}

pub fn read(tree: &Tree, config: &Config, diagnostics: &Diagnostics) -> Vec<FeatureTest> {
    let mut tests = Vec::new();
    for path in tree.list("support", Links::Inside, diagnostics) {
        let file = tree.place(&path);
        if !is_json_lines(&path) {
            diagnostics.push(file.warning(
                "this file is not read",
                "support files end in .jsonl or .jsonl.gz",
            ));
            continue;
        }
        each_line(tree, &path, diagnostics, |line, number| {
            tests.push(convert(
                serde_json::from_str(line)?,
                config,
                file.at_line(number),
            )?);
            Ok(())
        });
    }
    tests.sort_by(|a, b| {
        let key = |t: &'_ FeatureTest| (t.model, t.lang);
        (&a.feature, &a.version, key(a), &a.id, &a.results).cmp(&(
            &b.feature,
            &b.version,
            key(b),
            &b.id,
            &b.results,
        ))
    });
    tests
}

fn convert(raw: RawTest, config: &Config, place: Place) -> Checked<FeatureTest> {
    if raw.feature.trim().is_empty() || raw.feature.len() > crate::limits::NAME {
        return Err(Problem::new(
            "`feature` is empty or too long".to_owned(),
            "use a name such as clause.map.present".to_owned(),
        ));
    }
    let mut cells = Vec::new();
    for (key, cell) in raw.cells {
        let malformed = || {
            Problem::new(
                format!("`{key}` does not name a cell"),
                "write `toolchain|target`".to_owned(),
            )
        };
        let (toolchain, target) = key.split_once('|').ok_or_else(malformed)?;
        let index = CellId::new(
            names::toolchain(config, toolchain)?,
            names::target(config, target)?,
        );
        cells.push(FeatureResult {
            cell: index,
            state: cell.state,
            reason: cell.reason.unwrap_or_default(),
        });
    }
    cells.sort();
    Ok(FeatureTest {
        feature: raw.feature,
        id: raw.id,
        model: raw.model.unwrap_or(Model::Omp),
        version: raw.version.unwrap_or_default(),
        lang: raw.lang,
        citation: raw.citation.unwrap_or_default(),
        results: cells,
        place,
    })
}
