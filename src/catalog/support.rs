//! Feature-support results, for the can-I-use pages.

use super::{CellId, Lang, Model, SupportState};
use crate::diagnostic::Place;

/// One test of one feature.
#[derive(Debug)]
pub struct FeatureTest {
    pub feature: String,
    pub id: String,
    pub model: Model,
    pub version: String,
    pub lang: Option<Lang>,
    pub citation: String,
    /// In the order of the matrix.
    pub results: Vec<FeatureResult>,
    pub place: Place,
}

/// What a feature test found in one cell.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FeatureResult {
    pub cell: CellId,
    pub state: SupportState,
    /// Empty when the test gives none.
    pub reason: String,
}
