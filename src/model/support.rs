//! Feature-support results, for the can-I-use pages.

use super::{Lang, Model, SupportState};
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
    /// A matrix cell, its state and a reason (or nothing), in matrix order.
    pub cells: Vec<(usize, SupportState, String)>,
    pub place: Place,
}
