//! What a suite compares a run with: the catalog's last word on a toolchain and a target.

use super::shell::{cell_key, push_line};
use crate::catalog::{CellId, Config, FamilyId, Matrix, shell_quote};
use crate::verdict::{Cell, Conclusion};
use crate::view::IssueView;
use std::collections::BTreeMap;

/// Writes `load_before`, which sets `$before` where the catalog has a result to compare with. For
/// each program and control it has an arm such as:
///
/// ```sh
/// 'delete-twice:repro')
///   case $toolchain/$target in
///     'cce19/mi250x' | 'cce20/mi250x') before=fails ;;
///   esac ;;
/// ```
pub(super) fn write(script: &mut String, config: &Config, family: FamilyId, issues: &[IssueView]) {
    let quoted_keys = Matrix::from_fn(config, |cell| {
        let (toolchain, target) = config.at(cell);
        shell_quote(&cell_key(toolchain, target))
    });
    script.push_str("\nload_before() {\n  case \"$issue:$variant\" in\n");
    for view in issues {
        for variant in view.issue.variants() {
            let key = shell_quote(&[&view.issue.id, ":", variant.name].concat());
            push_line(script, 2, &(key + ")"));
            push_line(script, 3, "case $toolchain/$target in");
            for (word, cells) in cells_by_word(config, family, view.verdict.matrix(variant.id)) {
                let keys: Vec<&str> = cells.iter().map(|&cell| &*quoted_keys[cell]).collect();
                let arm = [&keys.join(" | "), ") before=", word, " ;;"].concat();
                push_line(script, 4, &arm);
            }
            push_line(script, 3, "esac ;;");
        }
    }
    script.push_str("  esac\n}\n");
}

/// The family's cells that have an install, grouped by their value of `$before`. A cell with no
/// result takes that of the nearest earlier toolchain on its target.
fn cells_by_word(
    config: &Config,
    family: FamilyId,
    cells: &Matrix<Cell>,
) -> BTreeMap<&'static str, Vec<CellId>> {
    let mut by_word = BTreeMap::<_, Vec<_>>::new();
    for target in config.targets.indices() {
        let mut last_word = None;
        for &toolchain in config.toolchains_of(family) {
            let cell = CellId::new(toolchain, target);
            last_word = word_for(&cells[cell]).or(last_word);
            if let Some(word) = last_word
                && config.install(cell).is_some()
            {
                by_word.entry(word).or_default().push(cell);
            }
        }
    }
    by_word
}

/// A cell's result in the words that `suite.sh` knows; `None` if it has none.
fn word_for(cell: &Cell) -> Option<&'static str> {
    match cell.conclusion() {
        Conclusion::HasIssue if cell.is_intermittent() => Some("intermittent"),
        Conclusion::HasIssue => Some("fails"),
        Conclusion::FailsOtherwise => Some("another-way"),
        Conclusion::Correct if cell.is_stale() => Some("unknown"),
        Conclusion::Correct => Some("correct"),
        Conclusion::Unknown | Conclusion::NotApplicable => None,
    }
}
