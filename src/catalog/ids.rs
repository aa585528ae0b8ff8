//! Typed indexes, so that a toolchain cannot be passed where a target is meant.
//!
//! An id here is a position in a list of the [`Catalog`](super::Catalog). It is not the `id` key
//! that a maintainer writes, which is text.

use index_vec::define_index_type;

define_index_type! {
    /// A family of compilers, in [`Config::families`](super::Config::families).
    pub struct FamilyId = u32;
}

define_index_type! {
    /// A release, in [`Config::releases`](super::Config::releases). Within a family, a later
    /// release has a greater id.
    pub struct ReleaseId = u32;
}

define_index_type! {
    /// An install of a compiler, in [`Config::toolchains`](super::Config::toolchains).
    pub struct ToolchainId = u32;
}

define_index_type! {
    /// A GPU in a memory mode, in [`Config::targets`](super::Config::targets).
    pub struct TargetId = u32;
}

define_index_type! {
    /// An issue, in [`Catalog::issues`](super::Catalog::issues).
    pub struct IssueId = u32;
}

define_index_type! {
    /// A control, in [`Issue::controls`](super::Issue::controls).
    pub struct ControlId = u32;
}

/// Which of an issue's programs is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum VariantId {
    Program,
    Control(ControlId),
}

/// One toolchain on one target. Cells are ordered by toolchain, and then by target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellId {
    pub toolchain: ToolchainId,
    pub target: TargetId,
}

impl CellId {
    /// The cell where a row and a column meet.
    pub fn new(toolchain: ToolchainId, target: TargetId) -> Self {
        Self { toolchain, target }
    }
}
