//! Reads `support/*.jsonl`, in which each line has the results of one test of a feature.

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

/// All feature tests, in an order that does not depend on their files.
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
            let raw = serde_json::from_str(line)?;
            tests.push(convert(raw, config, file.at_line(number))?);
            Ok(())
        });
    }
    tests.sort_by(|a, b| sort_key(a).cmp(&sort_key(b)));
    tests
}

fn sort_key(test: &FeatureTest) -> impl Ord {
    (
        &test.feature,
        &test.version,
        test.model,
        test.lang,
        &test.id,
        &test.results,
    )
}

fn convert(raw: RawTest, config: &Config, place: Place) -> Checked<FeatureTest> {
    if raw.feature.trim().is_empty() || raw.feature.len() > crate::limits::NAME {
        let fix = "use a name such as clause.map.present";
        return Err(Problem::new("`feature` is empty or too long", fix));
    }
    let mut results = Vec::new();
    for (name, result) in raw.cells {
        results.push(FeatureResult {
            cell: cell(config, &name)?,
            state: result.state,
            reason: result.reason.unwrap_or_default(),
        });
    }
    results.sort();
    Ok(FeatureTest {
        feature: raw.feature,
        id: raw.id,
        model: raw.model.unwrap_or(Model::Omp),
        version: raw.version.unwrap_or_default(),
        lang: raw.lang,
        citation: raw.citation.unwrap_or_default(),
        results,
        place,
    })
}

/// Reads `toolchain|target`.
fn cell(config: &Config, name: &str) -> Checked<CellId> {
    let Some((toolchain, target)) = name.split_once('|') else {
        let cause = format!("`{name}` does not name a cell");
        return Err(Problem::new(cause, "write `toolchain|target`"));
    };
    let toolchain = names::toolchain(config, toolchain)?;
    Ok(CellId::new(toolchain, names::target(config, target)?))
}
