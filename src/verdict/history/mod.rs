//! Questions that are asked of many verdicts at once: what an upgrade breaks and fixes.

mod upgrade;

pub use upgrade::Upgrade;
