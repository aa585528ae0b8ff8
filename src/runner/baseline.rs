//! What a suite compares a run with: the catalog's last word on a toolchain and a target.

use super::shell::{Case, push_line};
use crate::catalog::{CellId, Config, FamilyId, Matrix, shell_quote};
use crate::verdict::{Cell, Conclusion};
use crate::view::IssueView;

/// Writes `load_before`, which sets `$before` where the catalog has a result to compare with.
pub(super) fn write(script: &mut String, config: &Config, family: FamilyId, issues: &[IssueView]) {
    script.push_str("\nload_before() {\n  case \"$issue:$variant\" in\n");
    for view in issues {
        for variant in view.issue.variants() {
            let key = shell_quote(&[&view.issue.id, ":", variant.name].concat());
            push_line(script, 2, &(key + ")"));
            let known = of_cells(config, family, view.verdict.matrix(variant.id));
            known.write(script, 3, "$toolchain/$target");
            push_line(script, 3, ";;");
        }
    }
    script.push_str("  esac\n}\n");
}

/// A cell with no result takes that of the nearest earlier toolchain on its target.
fn of_cells(config: &Config, family: FamilyId, cells: &Matrix<Cell>) -> Case {
    let mut case = Case::default();
    for target in config.targets.indices() {
        let mut last_word = None;
        for &toolchain in config.toolchains_of(family) {
            let cell = CellId::new(toolchain, target);
            last_word = word_for(&cells[cell]).or(last_word);
            if let Some(word) = last_word.filter(|_| config.install(cell).is_some()) {
                let (toolchain, target) = config.at(cell);
                case.add(
                    &format!("{}/{}", toolchain.id, target.id),
                    format!("before={word}"),
                );
            }
        }
    }
    case
}

/// The words that `suite.sh` knows.
fn word_for(cell: &Cell) -> Option<&'static str> {
    match cell.conclusion() {
        Conclusion::HasIssue if cell.is_intermittent() => Some("intermittent"),
        Conclusion::HasIssue => Some("fails"),
        Conclusion::FailsOtherwise => Some("another-way"),
        Conclusion::Correct => Some("correct"),
        Conclusion::Unknown | Conclusion::NotApplicable => None,
    }
}
