//! What a suite compares a run with: the catalog's last word on a toolchain and a target.

use super::shell::Case;
use crate::catalog::{CellId, Config, FamilyId, Matrix};
use crate::verdict::{Cell, Conclusion};

/// Sets `$before` for each of a family's cells that has a result, or follows one that has.
pub(super) fn of_family(config: &Config, family: FamilyId, cells: &Matrix<Cell>) -> Case {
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
