//! The rules of `docs/verdicts.md`, and the commands that explain them.

mod controls;
mod explain;
mod lint;
mod order;
mod reuse;
mod rules_cells;
mod rules_fixes;
mod rules_runs;
mod rules_status;
mod set_aside;
